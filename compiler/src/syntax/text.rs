//! Spells an expression as the user wrote it, for the names of switches and terms.

use super::{Block, Expression, Kind, Loop, Operator};

/// Text in which each loop variable is replaced by what it stands for.
pub struct Spelling<'a> {
    text: String,
    /// The variables of the loops around, and their spellings.
    loops: &'a [(String, String)],
    is_used: Vec<bool>,
}

impl<'a> Spelling<'a> {
    pub fn new(loops: &'a [(String, String)]) -> Self {
        Self { text: String::new(), loops, is_used: vec![false; loops.len()] }
    }

    pub fn of(expression: &Expression) -> String {
        let mut spelling = Self::new(&[]);
        spelling.expression(expression);
        spelling.text
    }

    pub fn into_text(self) -> String {
        self.text
    }

    /// The text, and after it the loop variables that it does not show, so that each turn has a name of its own.
    pub fn into_name(mut self) -> String {
        let hidden = self.loops.iter().zip(&self.is_used).filter(|(_, is_used)| !**is_used);
        for (index, ((variable, spelling), _)) in hidden.enumerate() {
            self.text += &format!("{} {variable} = {spelling}", if index == 0 { " for" } else { "," });
        }
        self.text
    }

    pub fn word(&mut self, word: &str) -> &mut Self {
        self.text += word;
        self
    }

    pub fn expression(&mut self, expression: &Expression) -> &mut Self {
        match &expression.kind {
            Kind::Number { text, .. } => self.word(text),
            Kind::Text(text) => self.word(&format!("{text:?}")),
            Kind::Truth(truth) => self.word(&truth.to_string()),
            Kind::Name(name) => match self.loops.iter().rposition(|(variable, _)| *variable == name.text) {
                Some(index) => {
                    self.is_used[index] = true;
                    self.word(&self.loops[index].1)
                }
                None => self.word(&name.text),
            },
            Kind::Parenthesized(inner) => self.word("(").expression(inner).word(")"),
            Kind::Negate(operand) => self.word("-").expression(operand),
            Kind::Not(operand) => self.word("!").expression(operand),
            Kind::Chain(first, rest) => rest.iter().fold(self.expression(first), |text, (operator, operand)| {
                let space = if *operator == Operator::Power { "" } else { " " };
                text.word(space).word(operator.symbol()).word(space).expression(operand)
            }),
            Kind::Range { from, to, is_inclusive } => {
                self.expression(from).word(if *is_inclusive { "..=" } else { ".." }).expression(to)
            }
            Kind::Call(name, arguments) => self.word(&name.text).word("(").list(arguments).word(")"),
            Kind::Index(array, index) => self.expression(array).word("[").expression(index).word("]"),
            Kind::Field(owner, field) => self.expression(owner).word(".").word(&field.text),
            Kind::Array(items) => self.word("[").list(items).word("]"),
            Kind::Repeat(item, count) => self.word("[").expression(item).word("; ").expression(count).word("]"),
            Kind::Each(item, loops) => loops.iter().fold(self.word("[").expression(item), Self::loop_head).word("]"),
            Kind::If(branches) => {
                for (condition, block) in &branches.branches {
                    self.word("if ").expression(condition).word(" ").block(block).word(" else ");
                }
                branches.otherwise.iter().fold(self, Self::block)
            }
            Kind::Block(block) => self.block(block),
            Kind::Invalid => self.word("…"),
        }
    }

    fn list(&mut self, items: &[Expression]) -> &mut Self {
        items
            .iter()
            .enumerate()
            .fold(self, |text, (index, item)| text.word(if index == 0 { "" } else { ", " }).expression(item))
    }

    fn loop_head(&mut self, head: &Loop) -> &mut Self {
        self.word(" for ").word(&head.variable.text).word(" in ").expression(&head.items)
    }

    fn block(&mut self, block: &Block) -> &mut Self {
        self.word(if block.statements.is_empty() { "{ " } else { "{ …; " });
        block.value.iter().fold(self, |text, value| text.expression(value)).word(" }")
    }
}
