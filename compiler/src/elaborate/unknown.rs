//! What is said of a name that stands for nothing.

use super::Elaborator;
use super::builtins::signatures;
use super::scope::declared_name;
use crate::diagnostics::{Reported, Result, likely};
use crate::syntax::{
    Expression, Kind, MODULES, Name, Operator, Statement, StatementKind, Table, foreign_function, is_among, look_up,
};

/// Names from mathematics and from other languages.
const FOREIGN: &Table = &[
    ("π PI M_PI", "write `pi`"),
    ("TAU", "write `2 * pi`"),
    ("e", "declare it, as in `param e = 1;`, or for a power of Euler's number write `exp(x)`"),
    ("time", "the time is `t`"),
    ("True TRUE", "write `true`"),
    ("False FALSE", "write `false`"),
    ("inf Inf INFINITY oo", "every number is finite, so write a large one, such as `1e30`"),
    ("end", "the last of `N` entries is `v[N - 1]`"),
];

/// Whether a statement passes the test, and if so whether inside a block.
pub fn search(statements: &[Statement], test: &impl Fn(&Statement) -> bool) -> Option<bool> {
    statements.iter().find_map(|statement| {
        let within = statement.blocks().find_map(|block| search(&block.statements, test)).map(|_| true);
        within.or(test(statement).then_some(false))
    })
}

impl<'a> Elaborator<'a> {
    /// Whether nothing is to be said: it may be declared in text that could not be read, or a loop has come back to it.
    fn is_excused(&self, name: &Name) -> bool {
        self.file.unread.contains(&name.text) || self.diagnostics.has(name.place)
    }

    pub(super) fn unknown_name(&mut self, name: &Name) -> Reported {
        let text = &name.text;
        self.unknown(name, &format!("declare it, as in `param {text} = 1;` or `coord {text} = 0;`"))
    }

    /// Refuses an expression that is just an unknown name, where the statement suggests a fix of its own. Later uses of
    /// the name are then passed over.
    pub(super) fn check_known(&mut self, expression: &'a Expression, fix: impl FnOnce(&str) -> String) -> Result<()> {
        let Kind::Name(name) = &expression.kind else { return Ok(()) };
        if is_among(&name.text, "t pi mode") || self.find(&name.text).is_some() {
            return Ok(());
        }
        let reported = self.unknown(name, &fix(&name.text));
        if self.declaration_of(&name.text).is_none() {
            self.poison(name);
        }
        Err(reported)
    }

    fn declaration_of(&self, name: &str) -> Option<bool> {
        let statements = self.scope.levels[self.scope.context.level].statements;
        search(statements, &|statement| declared_name(statement).is_some_and(|declared| declared.0 == name))
    }

    /// `fallback` is the fix if nothing shows what was meant.
    fn unknown(&mut self, name: &Name, fallback: &str) -> Reported {
        if self.is_excused(name) {
            return Reported;
        }
        let (text, level) = (name.text.as_str(), &self.scope.levels[self.scope.context.level]);
        let declaration = self.declaration_of(text);
        let current = level.statements.get(self.scope.context.order).and_then(declared_name);
        let is_being_declared = declaration == Some(false) && current.is_some_and(|own| own.0 == text);
        let message = match (declaration, likely(text, self.visible_names().chain(["pi"]))) {
            _ if level.items.contains_key(text) || is_being_declared => {
                format!("`{text}` is defined in terms of itself; break the circle, or give one of them another name")
            }
            (None, _) if let Some(fix) = self.usual_spelling(text) => format!("unknown name `{text}`; {fix}"),
            (Some(false), _) => format!("`{text}` is not declared until further down; move its declaration above this"),
            (Some(true), _) => format!(
                "`{text}` is not known here; to use it after its block, declare it outside, as in \
                 `let {text} = if … {{ … }} else {{ … }};`, or in a loop give it an index: `{text}[i]`"
            ),
            (None, Some(known)) if known.len() > 1 => format!("unknown name `{text}`; did you mean `{known}`?"),
            // In physics a capital often names another thing.
            (None, Some(known)) if known.eq_ignore_ascii_case(text) && known != "t" => {
                format!("unknown name `{text}`; did you mean `{known}`? If not, {fallback}")
            }
            (None, _) if self.scope.context.level == 0 => {
                format!("unknown name `{text}`; a shared item sees only other shared items, so pass it as an argument")
            }
            (None, _) if let Some(base) = self.base_of(text, &["d", "v", "v_"], &["d", "p"]) => {
                format!("unknown name `{text}`; for the rate of `{base}` write `der({base})`, or else {fallback}")
            }
            (None, _) => format!("unknown name `{text}`; {fallback}"),
        };
        self.refuse(name.place, message)
    }

    /// The known name that is left without one of these affixes.
    fn base_of<'n>(&self, name: &'n str, prefixes: &[&str], suffixes: &[&str]) -> Option<&'n str> {
        let bases = prefixes.iter().map(|own| name.strip_prefix(own));
        let mut bases = bases.chain(suffixes.iter().map(|own| name.strip_suffix(own))).flatten();
        bases.find(|&base| self.visible_names().any(|known| known == base))
    }

    fn usual_spelling(&self, name: &str) -> Option<String> {
        let is_surface =
            |own: &Statement| matches!(&own.kind, StatementKind::Impact { label, .. } if label.name.text == name);
        // Rust's lexer joins a letter and its dot, where Unicode has the two as one.
        let name = &name.replace('ẋ', "x\u{307}").replace('ẏ', "y\u{307}").replace('ż', "z\u{307}");
        Some(if let Some(fix) = look_up(FOREIGN, name) {
            fix.into()
        } else if let Some(base) = self.base_of(name, &[], &["_dot", "dot", "_prime", "\u{307}"]) {
            format!("write `der({base})`")
        } else if let Some(base) = self.base_of(name, &[], &["_ddot", "ddot", "\u{308}"]) {
            format!("an `output` can read `der(der({base}))`, and a `force` changes it")
        } else if search(self.scope.levels[self.scope.context.level].statements, &is_surface).is_some() {
            format!("that is a surface, so write `on impact({name})` or `reaction({name})`")
        } else if is_among(name, MODULES) {
            format!("a name stands by itself, so drop any `{name}.`")
        } else {
            let (_, signature) = signatures().find(|known| known.0 == name)?;
            format!("declare it, or call the function, as in `{signature}`")
        })
    }

    /// Refuses `dx/dt` as a whole, and not each of its names.
    pub(super) fn check_no_differential(&mut self, first: &Expression, rest: &[(Operator, Expression)]) -> Result<()> {
        for (index, (operator, below)) in rest.iter().enumerate() {
            if *operator == Operator::Divide
                && matches!(&below.kind, Kind::Name(name) if name.text == "dt" && !self.is_excused(name))
                && let above = index.checked_sub(1).map_or(first, |index| &rest[index].1)
                && let Some((name, base)) = differential(above)
                && self.find(name).is_none()
                && self.find("dt").is_none()
            {
                return Err(self.refuse(above.place.to(below.place), format!("write a derivative as `der({base})`")));
            }
        }
        Ok(())
    }

    /// `is_declared` says that the model has a value of this name.
    pub(super) fn unknown_function(&mut self, name: &Name, arguments: &[Expression], is_declared: bool) -> Reported {
        if self.is_excused(name) && !is_declared {
            return Reported;
        }
        let text = name.text.as_str();
        let is_of_time = matches!(arguments, [Expression { kind: Kind::Name(own), .. }] if own.text == "t");
        let known = || likely(text, signatures().map(|known| known.0).chain(self.visible_names()).collect::<Vec<_>>());
        let message = match foreign_function(text) {
            _ if is_declared && is_of_time => format!("`{text}` is not a function; it is its value at `t` already"),
            _ if is_declared || matches!(text, "t" | "pi") => {
                format!("`{text}` is not a function; for a product write `{text} * (…)`, and for an entry `{text}[…]`")
            }
            _ if matches!(text, "line" | "text") => format!("a `{text}` can only be drawn; write `draw {text}(…);`"),
            Some(fix) => format!("unknown function `{text}`; {fix}"),
            None if let Some(known) = known() => format!("unknown function `{text}`; did you mean `{known}`?"),
            None => format!("unknown function `{text}`; declare it, as in `fn {text}(x) {{ … }}`"),
        };
        self.refuse(name.place, message)
    }
}

/// The name that `dx` or `d(x)` looks up, and the x.
fn differential(expression: &Expression) -> Option<(&str, &str)> {
    match &expression.kind {
        Kind::Name(name) => Some((&name.text, name.text.strip_prefix('d')?.trim_start_matches('_'))),
        Kind::Call(name, _) if name.text == "d" => Some(("d", "…")),
        Kind::Negate(operand) => differential(operand),
        _ => None,
    }
}
