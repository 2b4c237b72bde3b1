//! The equations as LaTeX that needs only amsmath.
//!
//! `routh-report` reads this layout. A section is a line `\subsection*{…}` and then `align*` environments. In those each row
//! has a line to itself, which starts with `&` if it begins an equation and with spaces if it goes on with one.

mod row;
pub(super) mod symbols;

use super::formula::{Formula, Id, Junction, Relation};
use super::numbers::decimal;
use super::sheet::{Part, Section};
use super::terms::{Factor, Term};
use super::view::{Bond, Summand, View};
use row::{Between, INDENT, LETTER, OPERATOR, Row, SCRIPT, WIDEST_UNBROKEN};
use symbols::{Symbol, Symbols};

/// A row fits a page with margins of an inch. A case and its condition fit side by side, with room for what is before them.
const WIDEST_ROW: usize = 430;
const WIDEST_CASES: usize = 350;

/// TeX holds a whole environment in memory, so a new one begins after so many rows.
const MOST_ROWS: usize = 100;

const BRACKETS: [&str; 2] = ["(", ")"];

struct Writer<'a> {
    view: View<'a>,
    symbols: Symbols,
    /// For each formula that is a name or has one, once it has been written.
    known: Vec<Option<Symbol>>,
}

pub fn write(view: View<'_>, sections: &[Section]) -> String {
    let mut writer = Writer { view, symbols: Symbols::default(), known: vec![None; view.formulas.count()] };
    let mut latex = String::from(if sections.is_empty() { "" } else { "\\allowdisplaybreaks\n" });
    for section in sections {
        let mut rows = Vec::new();
        for entry in &section.entries {
            writer.line(&entry.head, ["& ", "  & \\qquad "], WIDEST_ROW, &mut rows);
            for line in &entry.body {
                writer.line(line, ["  & \\quad ", "  & \\qquad\\quad "], WIDEST_ROW - INDENT, &mut rows);
            }
        }
        latex += &format!("\\subsection*{{{}}}\n", section.title);
        for rows in rows.chunks(MOST_ROWS) {
            latex += &format!("\\begin{{align*}}\n{}\n\\end{{align*}}\n", rows.join(" \\\\\n"));
        }
    }
    writer.symbols.fallbacks() + &latex
}

impl<'a> Writer<'a> {
    /// `starts` has what begins the first row, and what begins the others.
    fn line(&mut self, parts: &[Part], starts: [&str; 2], widest: usize, rows: &mut Vec<String>) {
        let mut row = Row::default();
        for part in parts {
            match *part {
                Part::Words(words) => row.words(words),
                Part::Label(ref label) => row.push(&self.symbols.upright(label), LETTER * label.chars().count()),
                Part::Math(id) => self.whole(&mut row, id),
                Part::Definition(id) => {
                    self.whole(&mut row, id);
                    row.push(" = ", OPERATOR);
                    let formula = self.view.formulas.get(id);
                    if let Formula::Relation(..) | Formula::Junction(..) = formula {
                        let mut truth = Row::default();
                        self.formula(&mut truth, formula);
                        row.enclose(BRACKETS, &truth);
                    } else {
                        self.formula(&mut row, formula);
                    }
                }
            }
        }
        if row.width <= widest {
            return rows.push(starts[0].to_owned() + &row.text);
        }
        let pieces = row.broken(widest).into_iter().enumerate();
        rows.extend(pieces.map(|(index, piece)| starts[usize::from(index > 0)].to_owned() + &piece.0));
    }

    /// The symbol of a formula that is a name or goes by one.
    fn symbol(&mut self, id: Id) -> Option<&Symbol> {
        let known = &mut self.known.as_mut_slice()[id.index()];
        if known.is_none() {
            let name = match self.view.unnamed(id) {
                Some(Formula::Name(name)) => name,
                Some(_) => return None,
                None => self.view.name(id)?,
            };
            *known = Some(self.symbols.symbol(name));
        }
        known.as_ref()
    }

    fn whole(&mut self, row: &mut Row, id: Id) {
        match self.symbol(id) {
            Some(symbol) => row.push(&symbol.text, symbol.width),
            None => self.formula(row, self.view.formulas.get(id)),
        }
    }

    fn alone(&mut self, id: Id) -> Row {
        let mut row = Row::default();
        self.whole(&mut row, id);
        row
    }

    fn within(&mut self, row: &mut Row, id: Id, least: Bond) {
        if self.view.bond(id) as u8 >= least as u8 {
            self.whole(row, id)
        } else {
            row.enclose(BRACKETS, &self.alone(id))
        }
    }

    fn formula(&mut self, row: &mut Row, formula: &'a Formula) {
        match *formula {
            Formula::Name(ref word) | Formula::Word(ref word) => {
                row.push(&self.symbols.upright(word), LETTER * word.chars().count());
            }
            Formula::Sum(ref terms) => self.sum(row, terms, false),
            Formula::Root(square) => self.root(row, square, 1),
            Formula::Power(base, exponent) => {
                let exponent = self.alone(exponent);
                self.raised(row, base, &exponent.text, exponent.width);
            }
            Formula::Call(name, ref arguments) => self.call(row, name, arguments, 1),
            Formula::List(ref items) => row.enclose(["[", "]"], &self.list(items)),
            Formula::Cases(condition, yes, no) => self.cases(row, condition, yes, no),
            Formula::Relation(left, relation, right) => {
                let least = if relation == Relation::Is { Bond::Cases } else { Bond::Sum };
                self.within(row, left, least);
                row.gap(Between::Sides);
                row.push(sign(relation), OPERATOR);
                self.within(row, right, least);
            }
            Formula::Junction(junction, ref operands) => {
                for (index, &operand) in operands.iter().enumerate() {
                    if index > 0 {
                        row.gap(Between::Clauses);
                        row.push(
                            if junction == Junction::And { " \\text{ and } " } else { " \\text{ or } " },
                            5 * LETTER,
                        );
                    }
                    self.within(row, operand, Bond::Relation);
                }
            }
            Formula::Not(truth) => {
                row.push("\\text{not }", 4 * LETTER);
                self.within(row, truth, Bond::Atom);
            }
        }
    }

    fn list(&mut self, items: &[Id]) -> Row {
        let mut row = Row::default();
        for (index, &item) in items.iter().enumerate() {
            if index > 0 {
                row.push(", ", LETTER);
                row.gap(Between::Clauses);
            }
            self.whole(&mut row, item);
        }
        row
    }

    /// Only a function with a name can take the exponent.
    fn call(&mut self, row: &mut Row, name: &str, arguments: &[Id], exponent: i32) {
        let arguments = self.list(arguments);
        let operator = match name {
            "abs" => return row.enclose(["\\lvert ", "\\rvert "], &arguments),
            "floor" => return row.enclose(["\\lfloor ", "\\rfloor "], &arguments),
            "sin" | "cos" | "tan" | "sinh" | "cosh" | "tanh" | "exp" | "ln" | "min" | "max" => format!("\\{name}"),
            "asin" | "acos" | "atan" => format!("\\arc{}", &name[1..]),
            _ => format!("\\operatorname{{{name}}}"),
        };
        row.push(&operator, LETTER * name.len());
        if exponent != 1 {
            row.push(&format!("^{{{exponent}}}"), SCRIPT);
        }
        row.enclose(BRACKETS, &arguments);
    }

    fn cases(&mut self, row: &mut Row, condition: Id, yes: Id, no: Id) {
        let (branches, last) = self.view.branches(condition, yes, no);
        let values: Vec<Row> = branches.iter().map(|own| own.1).chain([last]).map(|own| self.alone(own)).collect();
        let conditions: Vec<Row> = branches.iter().map(|own| self.alone(own.0)).collect();
        // Each column may have half the width, and what the other leaves.
        let widest = |rows: &[Row]| rows.iter().map(|own| own.width).fold(0, usize::max);
        let room = |other: &[Row]| WIDEST_CASES - widest(other).min(WIDEST_CASES / 2);
        let rooms = [room(&conditions), room(&values)];
        let [values, conditions] = [(values, rooms[0]), (conditions, rooms[1])]
            .map(|(rows, room)| rows.into_iter().map(|own| own.stacked(room)).collect::<Vec<_>>());
        let mut text = String::from("\\begin{cases} ");
        for (value, condition) in values.iter().zip(&conditions) {
            text += &format!("{} & \\text{{if }} {} \\\\ ", value.text, condition.text);
        }
        text += &format!("{} & \\text{{otherwise}} \\end{{cases}}", values[branches.len()].text);
        row.push(&text, widest(&values) + widest(&conditions).max(7 * LETTER) + 2 * INDENT);
        row.is_tall = true;
    }

    fn sum(&mut self, row: &mut Row, terms: &'a [Term], is_negated: bool) {
        let summands = self.view.summands(terms, is_negated);
        if summands.is_empty() {
            row.push("0", LETTER);
        }
        for index in 0..summands.len() {
            match (index, summands[index].is_negative) {
                (0, false) => {}
                (0, true) => row.push("-", 2 * SCRIPT),
                (_, is_negative) => {
                    row.gap(Between::Terms);
                    row.push(if is_negative { " - " } else { " + " }, OPERATOR);
                }
            }
            self.product(row, summands[index]);
        }
    }

    /// A fraction of numbers stands before the factors. One with other divisors takes them in, if they fit.
    fn product(&mut self, row: &mut Row, summand: Summand<'a>) {
        let (numeral, factors) = (summand.numeral(), &*summand.term.factors);
        let is_quotient = factors.iter().any(|factor| factor.1 < 0);
        if !is_quotient
            && numeral.above == 1.0
            && numeral.below == 1.0
            && numeral.constant.is_none()
            && !factors.is_empty()
        {
            return self.factors(row, factors, 1, summand.reversed, false);
        }
        let [mut above, mut below] = [numeral.above, numeral.below].map(number);
        if let Some(constant) = numeral.constant {
            above.push(constant.latex, 2 * LETTER);
        }
        if !is_quotient {
            if below.text.is_empty() {
                row.append(&or_one(above))
            } else {
                fraction(row, "tfrac", &or_one(above), &below)
            }
            return self.factors(row, factors, 1, summand.reversed, true);
        }
        let [is_sum_above, _] =
            [(&mut above, 1), (&mut below, -1)].map(|(side, sign)| self.side_of_fraction(side, summand, sign));
        let above = or_one(above);
        if above.width <= WIDEST_UNBROKEN && below.width <= WIDEST_UNBROKEN {
            return fraction(row, "frac", &above, &below);
        }
        if below.width <= WIDEST_UNBROKEN {
            fraction(row, "frac", &or_one(Row::default()), &below);
            row.push(" \\cdot ", OPERATOR);
        }
        if is_sum_above {
            row.enclose(BRACKETS, &above)
        } else {
            row.append(&above)
        }
        if below.width > WIDEST_UNBROKEN {
            row.push(" / ", OPERATOR);
            row.enclose(BRACKETS, &below);
        }
    }

    /// Adds the factors whose exponents have this sign. A sum that stands alone needs no brackets, and then it says so.
    fn side_of_fraction(&mut self, side: &mut Row, summand: Summand<'a>, sign: i32) -> bool {
        let mut factors = summand.term.factors.iter().filter(|factor| factor.1 * sign > 0);
        if let (Some(&(base, exponent)), None, true) = (factors.next(), factors.next(), side.text.is_empty())
            && let (Some(Formula::Sum(terms)), 1) = (self.view.unnamed(base), exponent * sign)
        {
            self.sum(side, terms, summand.reversed == Some(base));
            return true;
        }
        self.factors(side, &summand.term.factors, sign, summand.reversed, !side.text.is_empty());
        false
    }

    /// Those whose exponents have this sign.
    fn factors(&mut self, row: &mut Row, factors: &[Factor], sign: i32, reversed: Option<Id>, follows_number: bool) {
        let mut follows_word = if follows_number { Some(false) } else { None };
        for &(base, exponent) in factors {
            if exponent * sign < 0 {
                continue;
            }
            let formula = self.view.unnamed(base);
            let is_word = self.symbol(base).map_or(matches!(formula, Some(Formula::Call(..))), |symbol| symbol.is_word);
            if let Some(follows_word) = follows_word {
                row.gap(Between::Factors);
                match formula {
                    // It may start with a digit.
                    Some(Formula::Power(..)) => row.push(" \\cdot ", OPERATOR),
                    Some(Formula::Call(name, _)) if !matches!(*name, "abs" | "floor") => row.push(" ", 2),
                    _ if is_word || follows_word => row.push(" \\, ", 2),
                    _ => row.push(" ", 0),
                }
            }
            self.factor(row, base, exponent * sign, reversed);
            follows_word = Some(is_word);
        }
    }

    fn factor(&mut self, row: &mut Row, base: Id, exponent: i32, reversed: Option<Id>) {
        match self.view.unnamed(base) {
            Some(Formula::Sum(terms)) if reversed == Some(base) => {
                let mut inner = Row::default();
                self.sum(&mut inner, terms, true);
                row.enclose(BRACKETS, &inner);
            }
            Some(&Formula::Root(square)) => self.root(row, square, exponent),
            _ if exponent == 1 => self.within(row, base, Bond::Power),
            Some(Formula::Call(name @ ("sin" | "cos" | "tan" | "sinh" | "cosh" | "tanh"), angle)) => {
                self.call(row, name, angle, exponent);
            }
            _ => self.raised(row, base, &exponent.to_string(), SCRIPT),
        }
    }

    fn root(&mut self, row: &mut Row, square: Id, halves: i32) {
        if halves != 1 {
            let exponent = if halves % 2 == 0 { (halves / 2).to_string() } else { format!("{halves}/2") };
            return self.raised(row, square, &exponent, SCRIPT * exponent.len());
        }
        let inner = self.alone(square);
        if inner.width > WIDEST_UNBROKEN {
            row.enclose(BRACKETS, &inner);
            return row.push("^{1/2}", 3 * SCRIPT);
        }
        row.is_tall |= inner.is_tall;
        row.push(&format!("\\sqrt{{{}}}", inner.text), inner.width + 2 * LETTER);
    }

    fn raised(&mut self, row: &mut Row, base: Id, exponent: &str, width: usize) {
        let is_bare = match self.view.unnamed(base) {
            Some(Formula::Call(name, _)) => matches!(*name, "abs" | "floor"),
            Some(Formula::Root(_)) => false,
            _ => self.view.bond(base) == Bond::Atom && !self.symbol(base).is_some_and(|own| own.has_superscript),
        };
        if is_bare {
            self.whole(row, base)
        } else {
            row.enclose(BRACKETS, &self.alone(base))
        }
        if exponent != "1" {
            row.push(&format!("^{{{exponent}}}"), width);
        }
    }
}

/// Nothing, for 1.
fn number(size: f64) -> Row {
    let mut row = Row::default();
    if !size.is_finite() {
        row.push(if size.is_nan() { "\\mathrm{NaN}" } else { "\\infty " }, 3 * LETTER);
    } else if size != 1.0 {
        match decimal(size) {
            (digits, None) => row.push(&digits, LETTER * digits.len()),
            (digits, Some(power)) if digits == "1" => row.push(&format!("10^{{{power}}}"), 5 * LETTER),
            (digits, Some(power)) => row.push(&format!("{digits} \\cdot 10^{{{power}}}"), LETTER * (digits.len() + 7)),
        }
    }
    row
}

fn or_one(mut row: Row) -> Row {
    if row.text.is_empty() {
        row.push("1", LETTER);
    }
    row
}

fn fraction(row: &mut Row, command: &str, above: &Row, below: &Row) {
    row.push(&format!("\\{command}{{{}}}{{{}}}", above.text, below.text), above.width.max(below.width) + SCRIPT);
    row.is_tall |= command == "frac";
}

fn sign(relation: Relation) -> &'static str {
    match relation {
        Relation::Less => " < ",
        Relation::AtMost => " \\le ",
        Relation::Greater => " > ",
        Relation::AtLeast => " \\ge ",
        Relation::Equal | Relation::Is => " = ",
        Relation::Unequal => " \\ne ",
    }
}
