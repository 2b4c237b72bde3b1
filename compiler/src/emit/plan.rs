//! Finds the nodes that some outputs need, and the form of each.

use super::forms::{Form, Storage, Style};
use crate::graph::{Expr, Graph};
use rustc_hash::{FxHashMap, FxHashSet};

/// What is known of one node.
pub struct Plan {
    pub form: Form,
    pub uses: usize,
    /// The operations and the depth of its text, if that is written where it is used.
    pub inlined: Option<(usize, usize)>,
}

/// The nodes that some outputs need.
pub struct Plans {
    pub plans: FxHashMap<Expr, Plan>,
    pub order: Vec<Expr>,
}

impl Plans {
    /// Each after its operands, with its form and the number of its uses.
    pub fn in_order(&self) -> impl Iterator<Item = (Expr, Form, usize)> {
        self.order.iter().map(|node| (*node, self.plans[node].form, self.plans[node].uses))
    }

    pub fn operations(&self) -> usize {
        self.plans.values().filter(|plan| !plan.form.is_leaf()).count()
    }
}

/// The nodes under `roots` that `is_new` lets in, each after its operands. Depth first keeps few values alive at once.
pub fn post_order(
    roots: impl IntoIterator<Item = Expr>,
    mut is_new: impl FnMut(Expr) -> bool,
    mut form: impl FnMut(Expr) -> Form,
) -> Vec<Expr> {
    let (mut order, mut stack) = (Vec::new(), Vec::new());
    for root in roots {
        stack.push((root.plain(), false));
        while let Some((node, is_ready)) = stack.pop() {
            if is_ready {
                order.push(node);
            } else if is_new(node) {
                stack.push((node, true));
                stack.extend(form(node).operands().rev().map(|operand| (operand.plain(), false)));
            }
        }
    }
    order
}

pub fn plan(graph: &mut Graph, storage: &mut Storage, style: Style, outputs: &[(usize, Expr)]) -> Plans {
    let (mut plans, mut seen, roots) =
        (FxHashMap::default(), FxHashSet::default(), outputs.iter().map(|output| output.1));
    let order = post_order(
        roots.clone(),
        |node| seen.insert(node),
        |node| {
            let form = storage.form(graph, node, style);
            plans.insert(node, Plan { form, uses: 0, inlined: None });
            form
        },
    );
    let used: Vec<Expr> = order.iter().flat_map(|node| plans[node].form.operands()).chain(roots).collect();
    used.into_iter().for_each(|operand| _ = plans.entry(operand.plain()).and_modify(|plan| plan.uses += 1));
    Plans { plans, order }
}
