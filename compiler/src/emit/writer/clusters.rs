//! Cuts tasks into clusters, in such a way that each turn of a loop in the model tends to give the same ones.
//!
//! What ties the turns together are totals, and *hubs*: values with many uses. These part the tasks into *stages*, and
//! what still hangs together within a stage is a cluster: the force of one pair, say, added to both its bodies' totals.
//! Where neighbours share values, as along a rope, that leaves one huge cluster, which is cut into single results.

use super::work::{Action, Task};

/// A value with so many uses is a hub.
const LEAST_USES: usize = 16;

/// The most tasks of a cluster that is kept whole, and of one that is cut from a larger one.
const MOST_WHOLE: usize = 800;
const MOST_CUT: usize = 64;

const NONE: usize = usize::MAX;

pub struct Cluster {
    /// It needs only clusters of a lower rank.
    pub rank: (usize, usize),
    /// In order.
    pub tasks: Vec<usize>,
}

/// The clusters, and the one that each task is in. What is given is in none.
pub fn clusters(tasks: &[Task]) -> (Vec<Cluster>, Vec<usize>) {
    let stages = stages(tasks);
    let mut leaders = connect(tasks, &stages);
    cut_large(tasks, &mut leaders);
    let (mut clusters, mut homes) = (Vec::<Cluster>::new(), vec![NONE; tasks.len()]);
    let (own, stages) = (&mut *homes, &*stages);
    // The level of a cluster within its stage is kept with its leader, which is its last task.
    let levels = &mut *vec![0; tasks.len()];
    for (index, task) in tasks.iter().enumerate().filter(|task| !task.1.is_given()) {
        let leader = leaders[index];
        if own[leader] == NONE {
            own[leader] = clusters.len();
            clusters.push(Cluster { rank: (0, 0), tasks: Vec::new() });
        }
        own[index] = own[leader];
        for &(operand, _) in task.operands() {
            if own[operand] != NONE && own[operand] != own[index] && stages[operand] == stages[index] {
                levels[leader] = levels[leader].max(levels[operand] + 1);
            }
        }
        let cluster = &mut clusters[own[index]];
        cluster.rank = (stages[index], levels[leader]);
        cluster.tasks.push(index);
    }
    (clusters, homes)
}

/// Hubs, terms and outputs come as early as they can, and the rest as late, so that little waits for a later stage.
fn stages(tasks: &[Task]) -> Vec<usize> {
    let mut all = vec![0; tasks.len()];
    let (stages, latest) = (&mut *all, &mut *vec![NONE; tasks.len()]);
    for (index, task) in tasks.iter().enumerate() {
        for &(operand, _) in task.operands() {
            let is_hub = tasks[operand].uses >= LEAST_USES && !tasks[operand].is_given();
            let earliest = stages[operand] + is_hub as usize;
            if earliest > stages[index] {
                stages[index] = earliest;
            }
        }
        if let Action::AddTo(total) = task.action {
            stages[total] = stages[total].max(stages[index] + 1);
        }
    }
    for (index, task) in tasks.iter().enumerate().rev() {
        if 0 < task.uses && task.uses < LEAST_USES {
            stages[index] = latest[index];
        }
        for &(operand, _) in task.operands() {
            if stages[index] < latest[operand] {
                latest[operand] = stages[index];
            }
        }
    }
    all
}

/// For each task, the last of those that it hangs together with in its stage.
fn connect(tasks: &[Task], stages: &[usize]) -> Vec<usize> {
    let mut all: Vec<usize> = (0..tasks.len()).collect();
    let leaders = &mut *all;
    for (index, task) in tasks.iter().enumerate() {
        for &(mut member, _) in task.operands() {
            if stages[member] == stages[index] && !tasks[member].is_given() {
                while member != index {
                    (leaders[member], member) =
                        (index, if leaders[member] == member { index } else { leaders[member] });
                }
            }
        }
    }
    for index in (0..tasks.len()).rev() {
        leaders[index] = leaders[leaders[index]];
    }
    all
}

/// In a cluster that is too large, a task goes with its users if they are all together, and else leads a new one.
fn cut_large(tasks: &[Task], leaders: &mut [usize]) {
    let wholes = &mut *vec![0; tasks.len()];
    leaders.iter().for_each(|&leader| wholes[leader] += 1);
    if wholes.iter().all(|&size| size <= MOST_WHOLE) {
        return;
    }
    let (mut offers, mut sizes, old) = (vec![NONE; tasks.len()], vec![0; tasks.len()], leaders.to_vec());
    for (index, task) in tasks.iter().enumerate().rev() {
        if wholes[old[index]] > MOST_WHOLE {
            let offer = offers[index];
            let joins = offer != NONE && old[offer] == old[index] && sizes[offer] < MOST_CUT;
            leaders[index] = if joins { offer } else { index };
            sizes[leaders[index]] += 1;
        }
        for &(operand, _) in task.operands() {
            let is_agreed = offers[operand] == NONE || offers[operand] == leaders[index];
            offers[operand] = if is_agreed { leaders[index] } else { operand };
        }
    }
}
