//! A model's names as the arrays and tables of a config spell them out: `bird.x`, `q[2]`, `der(bird.x)`.

use crate::slots::{self, Target};
use routh::__private::Table;
use routh_tables::Names;
use std::collections::HashMap;

/// What a name stands for.
#[derive(Clone, Copy)]
pub enum Node {
    Scalar(Target),
    Array(usize),
    Fields,
}

/// Each name of the model, and each start of one that ends before a `[` or a `.`.
pub struct Paths {
    nodes: Vec<(String, Node)>,
    names: Names<usize>,
}

impl Paths {
    pub fn new(table: &'static Table) -> Self {
        let (mut nodes, mut places) = (Vec::<(String, Node)>::new(), HashMap::new());
        for (target, slot) in slots::targets(table) {
            let (name, closing) = (slot.name, if slot.name.starts_with("der(") { ")" } else { "" });
            for (end, mark) in name.match_indices(['[', '.']) {
                let index = name[end + 1..].split(']').next().and_then(|index| index.parse::<usize>().ok());
                let node = index.filter(|_| mark == "[").map_or(Node::Fields, |index| Node::Array(index + 1));
                let start = format!("{}{closing}", &name[..end]);
                let place = *places.entry(start.clone()).or_insert_with(|| {
                    nodes.push((start, node));
                    nodes.len() - 1
                });
                if let (Node::Array(known), Node::Array(length)) = (&mut nodes[place].1, node) {
                    *known = length.max(*known);
                }
            }
            nodes.push((name.into(), Node::Scalar(target)));
        }
        Self { names: nodes.iter().enumerate().map(|(place, own)| (&own.0, place)).collect(), nodes }
    }

    /// The model's own spelling of a name, and what it stands for.
    pub fn find(&self, name: &str) -> Result<Option<(&str, Node)>, String> {
        Ok(self.names.find(name)?.map(|place| (self.nodes[place].0.as_str(), self.nodes[place].1)))
    }
}

/// `der.q[0]` as in Rust, and `der(q)[0]`, are `der(q[0])`.
pub fn name_at(path: &str) -> String {
    match path.split_at_checked(4) {
        Some((der, name)) if der.eq_ignore_ascii_case("der.") => format!("der({name})"),
        Some((der, name)) if der.eq_ignore_ascii_case("der(") => format!("der({})", name.replacen(')', "", 1)),
        _ => path.into(),
    }
}
