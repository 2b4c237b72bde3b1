//! Reads printed equations back and evaluates them. It shares no code with the printers, but for the symbol of each name.

use crate::emit::equations::latex::symbols::Symbols;
use rustc_hash::FxHashMap;
use std::cell::RefCell;

pub type Tokens = Vec<String>;

const FUNCTIONS: &str =
    "sin cos tan asin acos atan atan2 sinh cosh tanh exp ln sqrt abs sign floor rem min max clamp random normal choose";
const KEYWORDS: &str = "if else while with and against";

fn is_among(words: &str, token: &str) -> bool {
    words.split(' ').any(|word| word == token)
}

/// The length of the bracket at the start, with all that is in it.
fn bracketed(text: &str, [open, close]: [char; 2]) -> usize {
    let mut depth = 0;
    let mut is_end = |own: char| (depth += i32::from(own == open) - i32::from(own == close), depth == 0).1;
    text.find(&mut is_end).unwrap() + 1
}

/// A name is one token, with its indices and its `der`s.
fn tokenize(mut text: &str) -> Tokens {
    let mut tokens = Vec::new();
    let is_word = |own: char| own.is_alphanumeric() || own == '_' || own == '.';
    while let Some(first) = (text = text.trim_start(), text.chars().next()).1 {
        let mut end = text.find(|own| !is_word(own)).unwrap_or(text.len());
        if first.is_ascii_digit() && text[..end].ends_with('e') {
            end += 1 + text[end + 1..].find(|own: char| !own.is_ascii_digit()).unwrap_or(text.len() - end - 1);
        } else if is_among("der pre next reaction", &text[..end]) && text[end..].starts_with('(') {
            end += bracketed(&text[end..], ['(', ')']);
        } else if end == 0 {
            end = 1 + usize::from(text.get(..2).is_some_and(|pair| is_among("<= >= == != && ||", pair)));
        } else {
            while !first.is_ascii_digit() && text[end..].starts_with('[') {
                end += bracketed(&text[end..], ['[', ']']);
                end += text[end..].find(|own| !is_word(own)).unwrap_or(text.len() - end);
            }
        }
        tokens.push(text[..end].replace("==", "="));
        text = &text[end..];
    }
    tokens
}

/// The lines of each section, by its title.
pub fn read_text(text: &str) -> FxHashMap<String, Vec<Tokens>> {
    let section = |section: &str| {
        let (title, lines) = section.split_once(":\n").unwrap();
        (title.into(), lines.lines().map(tokenize).collect())
    };
    text.split_terminator("\n\n").map(section).collect()
}

/// The same, from LaTeX. `names` are those that it may have symbols for.
pub fn read_latex<'a>(latex: &str, names: impl Iterator<Item = &'a str>) -> FxHashMap<String, Vec<Tokens>> {
    let mut symbols = Symbols::default();
    let symbols: FxHashMap<String, &str> = names.map(|name| (symbols.symbol(name).text, name)).collect();
    let section = |section: &str| {
        let (title, rows) = section.split_once("}\n").unwrap();
        let mut lines: Vec<String> = Vec::new();
        for row in rows.lines().filter(|row| !row.ends_with("{align*}")).map(|row| row.trim_end_matches(" \\\\")) {
            match row.strip_prefix("  & \\qquad") {
                Some(rest) => *lines.last_mut().unwrap() += &format!(" {rest}"),
                None => lines.push(row.trim_start()[1..].into()),
            }
        }
        let flat = |line: &String| {
            line.replace("\\begin{aligned} &", "").replace("\\\\ & \\qquad", "").replace("\\end{aligned}", "")
        };
        (title.into(), lines.iter().map(|line| tokenize(&translate(&flat(line), &symbols))).collect())
    };
    latex.split("\\subsection*{").skip(1).map(section).collect()
}

fn argument<'a>(latex: &mut &'a str) -> &'a str {
    let (group, rest) = latex.split_at(bracketed(latex, ['{', '}']));
    *latex = rest;
    &group[1..group.len() - 1]
}

/// LaTeX as text, in which a product may have no sign.
fn translate(mut latex: &str, symbols: &FxHashMap<String, &str>) -> String {
    let (mut text, inner) = (String::new(), |latex: &str| translate(latex, symbols));
    let mut sets: Vec<Vec<String>> = Vec::new();
    while let Some(first) = latex.chars().next() {
        let may_be_name = first == '\\' || first.is_alphabetic();
        let mut ends = (1..=latex.len().min(if may_be_name { 80 } else { 0 })).rev();
        let is_whole = |end: usize| !latex[end..].starts_with(|next: char| next.is_alphabetic() || next == '_');
        if let Some((end, name)) =
            ends.find_map(|end| Some((end, symbols.get(latex.get(..end)?).filter(|_| is_whole(end))?)))
        {
            (text, latex) = (format!("{text} {name} "), &latex[end..]);
            continue;
        }
        let letters = latex[1..].find(|own: char| !own.is_ascii_alphabetic()).unwrap_or(latex.len() - 1);
        let command;
        (command, latex) = latex.split_at(if first == '\\' { 1 + letters.max(1) } else { first.len_utf8() });
        let piece = match command {
            "\\frac" | "\\tfrac" => format!("(({}) / ({}))", inner(argument(&mut latex)), inner(argument(&mut latex))),
            "\\sqrt" => format!(" sqrt({})", inner(argument(&mut latex))),
            "^" => format!("^({})", inner(argument(&mut latex))),
            "\\mathrm" | "\\operatorname" => format!(" {} ", argument(&mut latex).replace("\\_", "_")),
            "\\text" => match argument(&mut latex) {
                " and " => " && ".into(),
                " or " => " || ".into(),
                "not " => " ! ".into(),
                words => format!(" {words} "),
            },
            "\\begin" => {
                argument(&mut latex);
                sets.push(vec![std::mem::take(&mut text)]);
                continue;
            }
            "&" | "\\\\" => {
                sets.last_mut().unwrap().push(std::mem::take(&mut text));
                continue;
            }
            "\\end" => {
                argument(&mut latex);
                let cells = sets.pop().unwrap();
                text.clear();
                let branch = |pair: &[String]| match pair {
                    [value, condition] => format!("{condition} {{ {value} }} else "),
                    last => format!("{{ {} }}", last[0]),
                };
                format!("{} {}", cells[0], cells[1..].chunks(2).map(branch).collect::<String>())
            }
            "\\left" | "\\right" | "\\biggl" | "\\biggr" | "\\," | "\\quad" => " ".into(),
            "\\cdot" | "\\times" => " * ".into(),
            "\\lvert" => " abs(".into(),
            "\\lfloor" => " floor(".into(),
            "\\rvert" | "\\rfloor" => ")".into(),
            "\\le" => "<=".into(),
            "\\ge" => ">=".into(),
            "\\ne" => "!=".into(),
            _ if first == '\\' => format!(" {} ", command[1..].replace("arc", "a")),
            _ => command.into(),
        };
        text += &piece;
    }
    text
}

/// What names stand for.
pub struct Scope<'a> {
    /// The value of each variable, param and mode.
    pub given: &'a dyn Fn(&str) -> Option<f64>,
    /// The standard number of the draw with this name, or of one with none.
    pub drawn: &'a dyn Fn(&str) -> f64,
    pub definitions: FxHashMap<&'a str, &'a [String]>,
    pub known: RefCell<FxHashMap<String, f64>>,
}

pub struct Reader<'a> {
    pub tokens: &'a [String],
    pub scope: &'a Scope<'a>,
    /// What it is reading the definition of, if anything.
    pub defined: &'a str,
}

impl<'a> Reader<'a> {
    pub fn peek(&self) -> &'a str {
        self.tokens.first().map_or("", String::as_str)
    }

    pub fn next(&mut self) -> &'a str {
        let token = self.peek();
        self.tokens = &self.tokens[1..];
        token
    }

    /// Takes these tokens, if they come next.
    pub fn takes(&mut self, words: &str) -> bool {
        let count = words.split(' ').count();
        let is_next = self.tokens.iter().take(count).map(String::as_str).eq(words.split(' '));
        self.tokens = &self.tokens[if is_next { count } else { 0 }..];
        is_next
    }

    #[track_caller]
    pub fn expect(&mut self, words: &str) {
        assert!(self.takes(words), "`{words}` is not next in {:?}", self.tokens);
    }

    pub fn expression(&mut self) -> f64 {
        if self.takes("if") {
            let (condition, yes) = (self.expression(), self.enclosed("{", "}")[0]);
            self.expect("else");
            let no = if self.peek() == "if" { self.expression() } else { self.enclosed("{", "}")[0] };
            return if condition == 1.0 { yes } else { no };
        }
        let mut any = self.conjunction();
        while self.takes("||") {
            any = any.max(self.conjunction());
        }
        any
    }

    fn conjunction(&mut self) -> f64 {
        let mut all = self.comparison();
        while self.takes("&&") {
            all = all.min(self.comparison());
        }
        all
    }

    fn comparison(&mut self) -> f64 {
        let left = self.sum();
        if !is_among("< <= > >= = !=", self.peek()) {
            return left;
        }
        let (sign, right) = (self.next(), self.sum());
        let holds = [('<', left < right), ('>', left > right), ('=', left == right)];
        f64::from(holds.iter().any(|own| own.1 && sign.contains(own.0)) != sign.starts_with('!'))
    }

    pub fn sum(&mut self) -> f64 {
        let mut sum = if self.takes("-") { -self.product() } else { self.product() };
        while is_among("+ -", self.peek()) {
            sum += if self.next() == "+" { self.product() } else { -self.product() };
        }
        sum
    }

    fn product(&mut self) -> f64 {
        let mut product = self.power();
        loop {
            let is_operand = self.peek().starts_with(|first: char| first.is_alphanumeric() || "(_".contains(first));
            if self.takes("/") {
                product /= self.power();
            } else if self.takes("*") || (is_operand && !is_among(KEYWORDS, self.peek())) {
                product *= self.power();
            } else {
                return product;
            }
        }
    }

    fn power(&mut self) -> f64 {
        let base = self.atom();
        if self.takes("^") { base.powf(self.atom()) } else { base }
    }

    pub fn enclosed(&mut self, open: &str, close: &str) -> Vec<f64> {
        self.expect(open);
        let mut items = if self.peek() == "[" { self.enclosed("[", "]") } else { vec![self.expression()] };
        while self.takes(",") {
            items.push(self.expression());
        }
        self.expect(close);
        items
    }

    fn atom(&mut self) -> f64 {
        if self.peek() == "(" {
            return self.enclosed("(", ")")[0];
        }
        match self.next() {
            "!" => 1.0 - self.atom(),
            "pi" => std::f64::consts::PI,
            "true" => 1.0,
            "false" => 0.0,
            number if number.starts_with(|first: char| first.is_ascii_digit()) => number.parse().unwrap(),
            name if is_among(FUNCTIONS, name) => {
                let exponent = if self.takes("^") { self.atom() } else { 1.0 };
                let arguments = self.enclosed("(", ")");
                self.call(name, &arguments).powf(exponent)
            }
            name => self.value(name),
        }
    }

    fn value(&self, name: &str) -> f64 {
        let known = self.scope.known.borrow().get(name).copied();
        known.or_else(|| (self.scope.given)(name)).unwrap_or_else(|| {
            let (defined, tokens) =
                self.scope.definitions.get_key_value(name).unwrap_or_else(|| panic!("what is `{name}`?"));
            let mut reader = Reader { tokens, scope: self.scope, defined };
            let value = reader.expression();
            assert!(reader.tokens.is_empty(), "{tokens:?}");
            self.scope.known.borrow_mut().insert(name.into(), value);
            value
        })
    }

    fn call(&self, name: &str, arguments: &[f64]) -> f64 {
        let drawn = || (self.scope.drawn)(self.defined);
        match (name, arguments) {
            ("choose", items) => items[(drawn() * items.len() as f64) as usize],
            ("random", &[low, high]) => low + (high - low) * drawn(),
            ("normal", &[mean, deviation]) => mean + deviation * drawn(),
            ("clamp", &[x, low, high]) => {
                if x < low {
                    low
                } else {
                    x.min(high)
                }
            }
            ("min", &[a, b]) => a.min(b),
            ("max", &[a, b]) => a.max(b),
            ("rem", &[a, b]) => a % b,
            ("atan2", &[y, x]) => y.atan2(x),
            ("sign", &[x]) => f64::from(x > 0.0) - f64::from(x < 0.0),
            (_, &[x]) => {
                let names = "sin cos tan asin acos atan sinh cosh tanh exp ln sqrt abs floor".split(' ');
                let circular = [x.sin(), x.cos(), x.tan(), x.asin(), x.acos(), x.atan(), x.sinh(), x.cosh(), x.tanh()];
                let values = circular.into_iter().chain([x.exp(), x.ln(), x.sqrt(), x.abs(), x.floor()]);
                names.zip(values).find(|own| own.0 == name).unwrap().1
            }
            _ => panic!("{name}{arguments:?}"),
        }
    }
}
