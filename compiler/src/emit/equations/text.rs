//! The equations as text, with expressions spelled as in the model language.

use super::formula::{Formula, Id, Junction, Relation};
use super::numbers::decimal;
use super::sheet::{Part, Section};
use super::terms::Term;
use super::view::{Bond, Summand, View};

struct Writer<'a> {
    view: View<'a>,
    text: String,
}

pub fn write(view: View<'_>, sections: &[Section]) -> String {
    let mut writer = Writer { view, text: String::new() };
    for section in sections {
        writer.text += &format!("{}{}:\n", if writer.text.is_empty() { "" } else { "\n" }, section.title);
        for entry in &section.entries {
            writer.line("  ", &entry.head);
            entry.body.iter().for_each(|line| writer.line("    ", line));
        }
    }
    writer.text
}

impl<'a> Writer<'a> {
    fn push(&mut self, text: &str) {
        self.text.push_str(text);
    }

    fn line(&mut self, indent: &str, parts: &[Part]) {
        self.push(indent);
        for part in parts {
            match *part {
                Part::Words(words) => self.push(words),
                Part::Label(ref label) => self.push(label),
                Part::Math(id) => self.whole(id),
                Part::Definition(id) => {
                    self.whole(id);
                    self.push(" = ");
                    self.formula(self.view.formulas.get(id));
                }
            }
        }
        self.push("\n");
    }

    fn whole(&mut self, id: Id) {
        match self.view.name(id) {
            Some(name) => self.push(name),
            None => self.formula(self.view.formulas.get(id)),
        }
    }

    fn within(&mut self, id: Id, least: Bond) {
        if self.view.bond(id) as u8 >= least as u8 {
            return self.whole(id);
        }
        self.push("(");
        self.whole(id);
        self.push(")");
    }

    fn list(&mut self, [open, joint, close]: [&str; 3], items: &[Id], least: Bond) {
        self.push(open);
        for (index, &item) in items.iter().enumerate() {
            self.push(if index == 0 { "" } else { joint });
            self.within(item, least);
        }
        self.push(close);
    }

    fn formula(&mut self, formula: &'a Formula) {
        match *formula {
            Formula::Name(ref name) | Formula::Word(ref name) => self.push(name),
            Formula::Sum(ref terms) => self.sum(terms, false),
            Formula::Root(square) => self.list(["sqrt(", "", ")"], &[square], Bond::Cases),
            Formula::Power(base, exponent) => self.list(["", "^", ""], &[base, exponent], Bond::Atom),
            Formula::Call(name, ref arguments) => {
                self.push(name);
                self.list(["(", ", ", ")"], arguments, Bond::Cases);
            }
            Formula::List(ref items) => self.list(["[", ", ", "]"], items, Bond::Cases),
            Formula::Cases(condition, yes, no) => {
                let (branches, last) = self.view.branches(condition, yes, no);
                for (condition, value) in branches {
                    self.list(["if ", "", " "], &[condition], Bond::Or);
                    self.list(["{ ", "", " } else "], &[value], Bond::Cases);
                }
                self.list(["{ ", "", " }"], &[last], Bond::Cases);
            }
            Formula::Relation(left, relation, right) => {
                let least = if relation == Relation::Is { Bond::Cases } else { Bond::Sum };
                self.list(["", sign(relation), ""], &[left, right], least);
            }
            Formula::Junction(junction, ref operands) => {
                let joint = if junction == Junction::And { " && " } else { " || " };
                self.list(["", joint, ""], operands, Bond::Relation);
            }
            Formula::Not(truth) => self.list(["!", "", ""], &[truth], Bond::Atom),
        }
    }

    fn sum(&mut self, terms: &'a [Term], is_negated: bool) {
        let summands = self.view.summands(terms, is_negated);
        self.push(if summands.is_empty() { "0" } else { "" });
        for index in 0..summands.len() {
            self.push([["", "-"], [" + ", " - "]][usize::from(index > 0)][usize::from(summands[index].is_negative)]);
            self.product(summands[index]);
        }
    }

    fn product(&mut self, summand: Summand<'a>) {
        let (numeral, start) = (summand.numeral(), self.text.len());
        if numeral.above != 1.0 {
            self.number(numeral.above);
        }
        if let Some(constant) = numeral.constant {
            self.push(if self.text.len() == start { "" } else { " * " });
            self.push(constant.text);
        }
        let mut divisors = usize::from(numeral.below != 1.0);
        for &(base, exponent) in &summand.term.factors {
            if exponent > 0 {
                self.push(if self.text.len() == start { "" } else { " * " });
                self.factor(base, exponent, summand.reversed);
            } else {
                divisors += 1;
            }
        }
        self.push(if self.text.len() == start { "1" } else { "" });
        if divisors == 0 {
            return;
        }
        self.push(if divisors == 1 { " / " } else { " / (" });
        let start = self.text.len();
        if numeral.below != 1.0 {
            self.number(numeral.below);
        }
        for &(base, exponent) in summand.term.factors.iter().filter(|factor| factor.1 < 0) {
            self.push(if self.text.len() == start { "" } else { " * " });
            self.factor(base, -exponent, summand.reversed);
        }
        self.push(if divisors == 1 { "" } else { ")" });
    }

    fn factor(&mut self, base: Id, exponent: i32, reversed: Option<Id>) {
        match self.view.unnamed(base) {
            Some(Formula::Sum(terms)) if reversed == Some(base) => {
                self.push("(");
                self.sum(terms, true);
                self.push(")");
            }
            _ if exponent == 1 => self.within(base, Bond::Power),
            Some(&Formula::Root(square)) => {
                self.within(square, Bond::Atom);
                self.push(&match (exponent / 2, exponent % 2) {
                    (1, 0) => String::new(),
                    (whole, 0) => format!("^{whole}"),
                    _ => format!("^({exponent}/2)"),
                });
            }
            _ => {
                self.within(base, Bond::Atom);
                self.push(&format!("^{exponent}"));
            }
        }
    }

    fn number(&mut self, size: f64) {
        if !size.is_finite() {
            return self.push(if size.is_nan() { "(0 / 0)" } else { "(1 / 0)" });
        }
        let (digits, power) = decimal(size);
        self.push(&digits);
        if let Some(power) = power {
            self.push(&format!("e{power}"));
        }
    }
}

fn sign(relation: Relation) -> &'static str {
    match relation {
        Relation::Less => " < ",
        Relation::AtMost => " <= ",
        Relation::Greater => " > ",
        Relation::AtLeast => " >= ",
        Relation::Equal => " == ",
        Relation::Unequal => " != ",
        Relation::Is => " = ",
    }
}
