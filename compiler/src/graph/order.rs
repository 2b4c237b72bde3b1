//! Orders things that depend on each other.

/// Given what each thing needs: an order in which each comes after those, or else a cycle, from its first member on.
pub fn in_order(needs: &[Vec<usize>]) -> Result<Vec<usize>, Vec<usize>> {
    let (mut order, mut is_done, mut is_open) = (Vec::new(), vec![false; needs.len()], vec![false; needs.len()]);
    for root in 0..needs.len() {
        let mut path = vec![root];
        while let Some(&last) = path.last().filter(|&&last| !is_done[last]) {
            is_open[last] = true;
            match needs[last].iter().find(|&&need| !is_done[need]) {
                Some(&need) if is_open[need] => {
                    let mut cycle = path.split_off(path.iter().position(|&member| member == need).unwrap_or(0));
                    let first = (0..cycle.len()).min_by_key(|&index| cycle[index]).unwrap_or(0);
                    cycle.rotate_left(first);
                    return Err(cycle);
                }
                Some(&need) => path.push(need),
                None => {
                    is_done[last] = true;
                    order.extend(path.pop());
                }
            }
        }
    }
    Ok(order)
}
