//! A table against time that thins itself to stay within its size.

/// However much is thinned, a row is kept for each of so many equal stretches of the run, if there is room.
const STRETCHES: usize = 2000;

/// How much a row matters. Those of lower ranks are thinned first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    #[default]
    Plain,
    /// Either side of a jump that is no event.
    Tick,
    /// Either side of an event.
    Event,
    /// It is never dropped.
    Landmark,
}

pub struct Rows {
    pub times: Vec<f64>,
    /// One that has never changed has a single value.
    pub columns: Vec<Vec<f64>>,
    /// Each row's rank, and how many were offered before it.
    marks: Vec<(Rank, usize)>,
    offered: usize,
    varying: usize,
    /// Of the rows up to this rank, only every `stride`-th is kept.
    thinned: Rank,
    stride: usize,
    next_landmark: f64,
    stretch: f64,
    most_bytes: usize,
}

/// In a page a time takes eight bytes, and a value four.
fn row_bytes(columns: usize) -> usize {
    8 + 4 * columns
}

impl Rows {
    pub fn new([start, end]: [f64; 2], width: usize, most_bytes: usize) -> Self {
        let stretches = (most_bytes / row_bytes(width) / 4).clamp(1, STRETCHES);
        Self {
            times: Vec::new(),
            columns: vec![Vec::new(); width],
            marks: Vec::new(),
            offered: 0,
            varying: 0,
            thinned: Rank::Plain,
            stride: 1,
            next_landmark: start,
            stretch: (end - start) / stretches as f64,
            most_bytes,
        }
    }

    pub fn push(&mut self, t: f64, mut rank: Rank, values: &[f64]) {
        if t >= self.next_landmark {
            (rank, self.next_landmark) = (Rank::Landmark, t + self.stretch);
        }
        let mark = (rank, self.offered);
        self.offered += 1;
        // A change that no kept row shows may still be a peak.
        let (is_kept, length) = (self.keeps(mark), self.times.len());
        for (column, &value) in self.columns.iter_mut().zip(values) {
            let is_constant = column.len() == 1 && column[0].to_bits() == value.to_bits();
            if column.len() == 1 && !is_constant {
                self.varying += 1;
                column.resize(length, column[0]);
            }
            if !is_constant && is_kept {
                column.push(value);
            }
        }
        if is_kept {
            self.times.push(t);
            self.marks.push(mark);
        }
        while self.times.len() * row_bytes(self.varying) > self.most_bytes && self.stride < self.offered {
            self.thin();
        }
    }

    fn keeps(&self, (rank, serial): (Rank, usize)) -> bool {
        rank > self.thinned || serial % self.stride == 0
    }

    /// Jumps are spared until they take half the room.
    fn thin(&mut self) {
        let spared = self.marks.iter().filter(|mark| mark.0 > self.thinned && mark.0 < Rank::Landmark).count();
        match self.thinned {
            Rank::Plain if 2 * spared > self.marks.len() => self.thinned = Rank::Tick,
            Rank::Tick if 2 * spared > self.marks.len() => self.thinned = Rank::Event,
            _ => self.stride *= 2,
        }
        let kept: Vec<bool> = self.marks.iter().map(|&mark| self.keeps(mark)).collect();
        self.columns.iter_mut().filter(|column| column.len() > 1).for_each(|column| retain(column, &kept));
        retain(&mut self.times, &kept);
        retain(&mut self.marks, &kept);
    }

    pub fn is_thinned(&self) -> bool {
        self.stride > 1
    }

    pub fn varies(&self, column: usize) -> bool {
        self.columns[column].len() > 1
    }

    /// From its least value to its greatest.
    pub fn range(&self, column: usize) -> f64 {
        let finite = || self.columns[column].iter().copied().filter(|value| value.is_finite());
        (finite().fold(f64::NEG_INFINITY, f64::max) - finite().fold(f64::INFINITY, f64::min)).max(0.0)
    }

    pub fn value(&self, row: usize, column: usize) -> f64 {
        *self.columns[column].get(row).unwrap_or(&self.columns[column][0])
    }

    pub fn row(&self, row: usize) -> Vec<f64> {
        (0..self.columns.len()).map(|column| self.value(row, column)).collect()
    }

    /// About so many rows at even times, up to this share of the run.
    pub fn glances(&self, count: u32, share: f64) -> impl Iterator<Item = Vec<f64>> {
        let (start, end) = (self.times[0], self.times[self.times.len() - 1]);
        let times = (0..=count).map(|k| end - (end - start) * (1.0 - share * f64::from(k) / f64::from(count)));
        let mut rows: Vec<usize> = times.map(|t| self.times.partition_point(|&own| own <= t).max(1) - 1).collect();
        rows.dedup();
        rows.into_iter().map(|row| self.row(row))
    }
}

fn retain<T>(items: &mut Vec<T>, kept: &[bool]) {
    let mut kept = kept.iter();
    items.retain(|_| kept.next() == Some(&true));
}
