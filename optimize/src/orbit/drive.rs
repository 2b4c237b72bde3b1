//! Makes the first period of an input's table repeat.

/// The rows of so many periods from the time `start`. Until its first row, the input has the value `declared`.
pub fn repeated(
    rows: &[(f64, f64)],
    declared: f64,
    is_ramped: bool,
    [start, period]: [f64; 2],
    count: usize,
) -> Vec<(f64, f64)> {
    let value = |t: f64, passed: usize| match (rows[..passed].last(), rows.get(passed)) {
        (None, _) => declared,
        (Some(last), Some(next)) if is_ramped => last.1 + (next.1 - last.1) * ((t - last.0) / (next.0 - last.0)),
        (Some(last), _) => last.1,
    };
    let end = start + period;
    let (first, last) = (rows.partition_point(|row| row.0 <= start), rows.partition_point(|row| row.0 < end));
    let mut once = vec![(start, value(start, first))];
    once.extend((first == 0 && last > 0).then(|| (rows[0].0, declared)));
    once.extend(&rows[first..last]);
    once.push((end, value(end, last)));
    let shifted = |turn: usize| {
        let [from, to] = [turn, turn + 1].map(|own| start + own as f64 * period);
        once.iter().map(move |&(t, value)| (if t == end { to } else { (from + (t - start)).min(to) }, value))
    };
    (0..count).flat_map(shifted).collect()
}
