//! What people bring from mathematics, Python, MATLAB, Modelica, C and Rust, and what to write instead.

use super::numbers::is_suffix;
use super::parser::{Parser, TokenKind};
use super::{Expression, Kind, Name, Spelling};
use crate::diagnostics::{Reported, Result};
use crate::dimension::Dimension;
use proc_macro2::Delimiter;

/// Words, with spaces between them, and what is said of any of them.
pub type Table = [(&'static str, &'static str)];

pub fn look_up(table: &Table, word: &str) -> Option<&'static str> {
    table.iter().find(|row| is_among(word, row.0)).map(|row| row.1)
}

pub fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|own| own == word)
}

pub const TYPES: &str = "f32 f64 bool usize isize u8 u16 u32 u64 i8 i16 i32 i64 double float int Real Integer Boolean";

/// What stands before a dot in other languages, as in `np.sin(x)`.
pub const MODULES: &str = "np numpy math Math sp sym sympy jnp self this";

const OPERATORS: &Table = &[
    ("** ^^", "write a power with `^`"),
    (".^ .* ./", "drop the dot, or to go entry by entry write `[a[i] * b[i] for i in 0..N]`"),
    ("%", "write a remainder as `rem(a, b)`, and start a comment with `//`"),
    ("& and", "join conditions with `&&`"),
    ("| or", "join conditions with `||`"),
    ("as", "every number is real, so drop the cast"),
    ("?", "write `if c { a } else { b }`"),
    ("@", "write `*` for a product of matrices, or `dot(a, b)`"),
    ("~= <>", "write `!=`"),
    ("===", "write `==`"),
    ("=<", "write `<=`"),
    ("=>", "compare with `>=`, and put a block in braces"),
    (":=", "write `=`"),
    ("++", "write `+= 1`"),
    ("...", "write `0..N`, or `0..=N` to include the end"),
    ("'", "write a derivative as `der(x)`"),
    ("::", "a model cannot read Rust items, so declare a `const` or a `param`; π is `pi`, and a sine `sin(x)`"),
];

const NO_CLOSURES: &str = "a function is declared as `fn f(x) { … }`";

const OPERANDS: &Table = &[
    (".", "a number starts with a digit, as in `0.5`"),
    ("+ &", "drop this sign"),
    ("~", "negate a condition with `!`"),
    ("|", "a size is `abs(x)` or `norm(v)`, and a function is declared as `fn f(x) { … }`"),
    ("@ ||", NO_CLOSURES),
];

/// Words that are keywords elsewhere, and so stand right before an operand.
const PREFIXES: &Table = &[
    ("not", "negate a condition with `!(…)`"),
    ("lambda", NO_CLOSURES),
    ("match switch", "write `if … { … } else if … { … } else { … }`"),
];

const FUNCTIONS: &Table = &[
    ("log", "write `ln(x)`"),
    ("log10", "write `ln(x) / ln(10)`"),
    ("log2", "write `ln(x) / ln(2)`"),
    ("pow powi powf power", "write `x^n`"),
    ("cbrt", "write `x^(1/3)`"),
    ("recip", "write `1 / x`"),
    ("hypot", "write `norm([x, y])`"),
    ("length magnitude mag", "write `norm(v)`"),
    ("norm_squared", "write `dot(v, v)`"),
    ("normalize unit", "write `v / norm(v)`"),
    ("diff Derivative derivative d D ddt Dt", "write `der(x)`"),
    ("signum", "write `sign(x)`"),
    ("ceil", "write `-floor(-x)`"),
    ("round", "write `floor(x + 0.5)`"),
    ("mod fmod Mod rem_euclid", "write `rem(a, b)`, or `a - b * floor(a / b)` to keep the sign of `b`"),
    ("clip saturate", "write `clamp(x, low, high)`"),
    ("heaviside Heaviside step", "write `if x > 0 { 1 } else { 0 }`"),
    ("where Piecewise ifelse", "write `if c { a } else { b }`"),
    ("asinh arcsinh", "write `ln(x + sqrt(x^2 + 1))`"),
    ("acosh arccosh", "write `ln(x + sqrt(x^2 - 1))`"),
    ("atanh arctanh", "write `ln((1 + x) / (1 - x)) / 2`"),
    ("cot", "write `1 / tan(x)`"),
    ("sec", "write `1 / cos(x)`"),
    ("radians deg2rad to_radians", "write `30deg`, or `x * pi / 180`"),
    ("degrees rad2deg to_degrees", "write `x * 180 / pi`"),
    ("not", "write `!(…)`"),
    ("zeros ones fill", "write `[0; N]`, with the value of each entry"),
    ("array Matrix vec vec2 vec3", "write `[a, b]`"),
    ("len size numel", "name the length with a `const`, and size the array by it"),
    ("range arange", "write `0..N`"),
    ("rev reversed", "write `for i in 0..N { let j = N - 1 - i; … }`"),
    ("step_by", "write `for i in 0..N { let j = 2 * i; … }`"),
    ("iter into_iter map enumerate zip", "write `[f(v[i]) for i in 0..N]`, or `for i in 0..N { … }`"),
    ("rand", "write `random(0, 1)` in an event"),
    ("randn", "write `normal(0, 1)` in an event"),
    ("circle sphere", "write `disc(radius)`"),
    ("box rect", "write `rectangle(width, height)`"),
    ("plane", "write `wall(normal)`"),
];

/// The fix for a function of another language.
pub fn foreign_function(name: &str) -> Option<&'static str> {
    look_up(FUNCTIONS, name)
}

impl Parser<'_> {
    /// Refuses what can follow an expression only in another language.
    pub fn refuse_foreign_operator(&mut self) -> Result<()> {
        let (symbol, ends_choice) =
            (self.text(0), |ahead| self.is_group(ahead, Delimiter::Brace) || self.text(ahead) == ";");
        let message = match (symbol, look_up(OPERATORS, symbol)) {
            ("and", _) if self.usage.starts_with("collide") => "put commas between the bodies, or write `with`".into(),
            ("::", _) if self.text_before().ends_with("Mode") => "write the name of the mode alone".into(),
            ("!", _) if matches!(self.peek(1), Some(TokenKind::Group(..))) => {
                "a model cannot call Rust macros; an array is `[a, b]` or `[x; N]`".into()
            }
            ("if", _)
                if (1..self.left()).take_while(|&ahead| !ends_choice(ahead)).any(|own| self.text(own) == "else") =>
            {
                "the condition comes first; write `if c { a } else { b }`".into()
            }
            (_, Some(fix)) => format!("`{symbol}` is not part of the model language; {fix}"),
            _ => return Ok(()),
        };
        Err(self.refuse(self.here(), message))
    }

    pub fn missing_operand(&mut self) -> Reported {
        match look_up(OPERANDS, self.text(0)) {
            Some(fix) => self.refuse(self.here(), format!("expected an expression; {fix}")),
            None => self.expected("an expression"),
        }
    }

    /// Reports the token that has ended an expression too soon, if it shows what was meant. `what` was expected.
    pub fn unfinished_expression(&mut self, what: &str) -> Option<Reported> {
        let (word, before) = (self.text(0), self.text_before());
        let follows_number = matches!(self.tokens[self.next - 1].kind, TokenKind::Literal(_));
        let is_number =
            |ahead| matches!(self.peek(ahead), Some(TokenKind::Literal(own)) if !own.to_string().ends_with('"'));
        let fix = match self.peek(0)? {
            TokenKind::Word(..) if let Some(fix) = look_up(PREFIXES, before) => {
                return Some(
                    self.refuse(self.previous(), format!("`{before}` is not part of the model language; {fix}")),
                );
            }
            _ if follows_number && is_suffix(word) => format!("write `{word}` right after its number, with no space"),
            _ if follows_number && Dimension::named(word).is_some() => {
                "a product needs its `*`, and a unit goes after the name, as in `param g: m/s^2 = 9.81;`".into()
            }
            _ if what == "`{`" || self.text(1) == ":" || word == "if" => return None,
            _ if follows_number && word == "," && is_number(1) && what == "`;`" => {
                "a number takes a decimal point, as in `1000.5`, and a vector square brackets".into()
            }
            TokenKind::Literal(_) if !is_number(0) => "a description goes in a `///` comment above".into(),
            TokenKind::Symbol(_) | TokenKind::Group(Delimiter::Brace, ..) => return None,
            _ => {
                let message =
                    format!("expected {what} or an operator; a product needs its `*`, and a call its parentheses");
                return Some(self.refuse(self.here(), message));
            }
        };
        Some(self.refuse(self.here(), format!("expected {what}; {fix}")))
    }

    /// Refuses `receiver.name(…)`, whose parentheses are next.
    pub fn refuse_method(&mut self, receiver: &Expression, name: &Name) -> Reported {
        let arguments =
            self.quietly(|this| this.inside(Delimiter::Parenthesis, |own| own.separated(Parser::expression)));
        let receiver = match &receiver.kind {
            Kind::Name(module) if is_among(&module.text, MODULES) => None,
            Kind::Parenthesized(inner) => Some(&**inner),
            _ => Some(receiver),
        };
        let arguments: Vec<String> = receiver.into_iter().chain(arguments.iter().flatten()).map(Spelling::of).collect();
        let fix = foreign_function(&name.text)
            .map_or_else(|| format!("write `{}({})`", name.text, arguments.join(", ")), String::from);
        self.refuse(name.place, format!("the model language has no methods or modules; {fix}"))
    }
}
