//! A row of LaTeX that knows about how wide it is, and where it may be broken.

/// Widths are in points, for type of 10 points.
pub const LETTER: usize = 5;
pub const SCRIPT: usize = 4;
pub const OPERATOR: usize = 13;
pub const INDENT: usize = 20;

/// The most that is put between `\left` and `\right` or in a fraction, none of which can be broken.
pub const WIDEST_UNBROKEN: usize = 260;

#[derive(Clone, Copy)]
struct Gap {
    byte: usize,
    width: usize,
    /// The lower, the better a place to break.
    level: usize,
    is_in_product: bool,
}

#[derive(Default)]
pub struct Row {
    pub text: String,
    pub width: usize,
    /// Whether brackets around it must grow.
    pub is_tall: bool,
    gaps: Vec<Gap>,
}

/// What stands on either side of a gap.
#[derive(Clone, Copy)]
pub enum Between {
    Clauses,
    Sides,
    Terms,
    Factors,
}

impl Row {
    pub fn push(&mut self, text: &str, width: usize) {
        self.text.push_str(text);
        self.width += width;
    }

    /// Plain words, before which a clause may end. A comma stays with what it follows.
    pub fn words(&mut self, words: &str) {
        let (stop, words) = words.split_at(usize::from(words.starts_with(',')));
        self.push(stop, 0);
        if !self.text.is_empty() && !words.starts_with(':') {
            self.gap(Between::Clauses);
        }
        self.push(&format!("\\text{{{words}}}"), LETTER * words.len());
    }

    pub fn gap(&mut self, between: Between) {
        let is_in_product = matches!(between, Between::Factors);
        self.gaps.push(Gap { byte: self.text.len(), width: self.width, level: between as usize, is_in_product });
    }

    /// Adds another row, whose gaps are worse places to break than any of its own.
    pub fn append(&mut self, inner: &Self) {
        for gap in &inner.gaps {
            let (byte, width) = (self.text.len() + gap.byte, self.width + gap.width);
            self.gaps.push(Gap { byte, width, level: gap.level + Between::Terms as usize, ..*gap });
        }
        self.push(&inner.text, inner.width);
        self.is_tall |= inner.is_tall;
    }

    /// Adds another row between two delimiters.
    pub fn enclose(&mut self, [open, close]: [&str; 2], inner: &Self) {
        let [left, right] = match (inner.is_tall, inner.width > WIDEST_UNBROKEN && !inner.gaps.is_empty()) {
            (false, _) => ["", ""],
            (true, false) => {
                self.is_tall = true;
                return self.push(&format!("\\left{open}{}\\right{close}", inner.text), inner.width + 3 * LETTER);
            }
            (true, true) => ["\\biggl", "\\biggr"],
        };
        self.text.push_str(left);
        self.push(open, SCRIPT);
        self.append(inner);
        self.text.push_str(right);
        self.push(close, SCRIPT);
    }

    /// The text in pieces of at most this width, as far as its gaps allow, each with its width. All but the first will be indented.
    pub fn broken(&self, widest: usize) -> Vec<(String, usize)> {
        let (mut pieces, mut gaps) = (Vec::new(), &*self.gaps);
        let (mut start, mut room) = (Gap { byte: 0, width: 0, level: 0, is_in_product: false }, widest);
        while self.width - start.width > room && !gaps.is_empty() {
            // A better level outweighs a shorter piece, unless that is under a quarter of the room.
            let (mut best, mut index) = ((true, usize::MAX, 0), 0);
            while index < gaps.len() && gaps[index].width - start.width <= room {
                let rank = (4 * (gaps[index].width - start.width) < room, gaps[index].level);
                if rank <= (best.0, best.1) {
                    best = (rank.0, rank.1, index);
                }
                index += 1;
            }
            let end = gaps[best.2];
            pieces.push((self.piece(start, end.byte), end.width - start.width));
            (start, room, gaps) = (end, widest - INDENT - OPERATOR, &gaps[best.2 + 1..]);
        }
        pieces.push((self.piece(start, self.text.len()), self.width - start.width));
        pieces
    }

    /// One that goes on with a product starts with a cross, in place of whatever joined the factors.
    fn piece(&self, start: Gap, end: usize) -> String {
        let text = self.text[start.byte..end].trim();
        if !start.is_in_product {
            return text.into();
        }
        format!("\\times {}", text.trim_start_matches("\\cdot ").trim_start_matches("\\, "))
    }

    /// The row as a block of at most this width.
    pub fn stacked(self, widest: usize) -> Self {
        if self.width <= widest || self.gaps.is_empty() {
            return self;
        }
        let (rows, widths): (Vec<String>, Vec<usize>) = self.broken(widest).into_iter().unzip();
        let text = format!("\\begin{{aligned}} & {} \\end{{aligned}}", rows.join(" \\\\ & \\qquad "));
        Self { text, width: widths.into_iter().max().unwrap_or(0) + INDENT, is_tall: true, gaps: Vec::new() }
    }
}
