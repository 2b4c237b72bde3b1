//! The model's names as symbols: Greek letters, subscripts and dots. No character of a name reaches TeX as a command.

use super::row::{LETTER, SCRIPT};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// The letters that TeX has commands for. The other capitals and omicron look like Latin letters.
#[rustfmt::skip]
const GREEK: [(&str, char); 39] = [
    ("alpha", 'α'), ("beta", 'β'), ("gamma", 'γ'), ("delta", 'δ'), ("epsilon", 'ϵ'), ("varepsilon", 'ε'), ("zeta", 'ζ'),
    ("eta", 'η'), ("theta", 'θ'), ("vartheta", 'ϑ'), ("iota", 'ι'), ("kappa", 'κ'), ("lambda", 'λ'), ("mu", 'μ'),
    ("nu", 'ν'), ("xi", 'ξ'), ("varpi", 'ϖ'), ("rho", 'ρ'), ("varrho", 'ϱ'), ("sigma", 'σ'), ("varsigma", 'ς'),
    ("tau", 'τ'), ("upsilon", 'υ'), ("phi", 'ϕ'), ("varphi", 'φ'), ("chi", 'χ'), ("psi", 'ψ'), ("omega", 'ω'),
    ("Gamma", 'Γ'), ("Delta", 'Δ'), ("Theta", 'Θ'), ("Lambda", 'Λ'), ("Xi", 'Ξ'), ("Pi", 'Π'), ("Sigma", 'Σ'),
    ("Upsilon", 'Υ'), ("Phi", 'Φ'), ("Psi", 'Ψ'), ("Omega", 'Ω'),
];

#[derive(Clone)]
pub struct Symbol {
    pub text: String,
    pub width: usize,
    /// Whether it has several letters, and so needs space beside it in a product.
    pub is_word: bool,
    pub has_superscript: bool,
}

/// A path such as `bird.x` or `q[0]`, before it gets dots or marks.
#[derive(Clone)]
struct Stem {
    base: String,
    subscripts: String,
    width: usize,
    is_word: bool,
}

#[derive(Default)]
pub struct Symbols {
    stems: FxHashMap<String, Stem>,
    taken: FxHashSet<(String, String)>,
    /// The characters that are neither ASCII nor Greek.
    foreign: BTreeSet<char>,
}

impl Symbols {
    /// `name` is spelled as in the text, such as `next(der(q[0]))`.
    pub fn symbol(&mut self, name: &str) -> Symbol {
        fn within<'a>(name: &'a str, mark: &str) -> Option<&'a str> {
            name.strip_prefix(mark)?.strip_prefix('(')?.strip_suffix(')')
        }
        let marks = [("next", "^{+}"), ("pre", "^{-}")].into_iter();
        let marked = marks.filter(|_| name.ends_with(')')).find_map(|(mark, sign)| Some((within(name, mark)?, sign)));
        let ((mut path, superscript), mut dots) = (marked.unwrap_or((name, "")), 0);
        while let Some(inner) = within(path, "der").filter(|_| dots < 2) {
            (path, dots) = (inner, dots + 1);
        }
        let Stem { base, subscripts, width, is_word } = match within(path, "reaction") {
            Some(label) => {
                let width = LETTER + SCRIPT * label.chars().count();
                Stem { base: "\\lambda".into(), subscripts: self.upright(label), width, is_word: false }
            }
            None => self.stem(path),
        };
        let mut text = if dots == 0 { base } else { format!("\\{}ot{{{base}}}", "d".repeat(dots)) };
        if !subscripts.is_empty() {
            text += &format!("_{{{subscripts}}}");
        }
        Symbol { text: text + superscript, width, is_word, has_superscript: marked.is_some() }
    }

    /// Where two paths would look alike, as `q1` and `q[1]` do, the later one is spelled out. If need be it gets a tilde.
    fn stem(&mut self, path: &str) -> Stem {
        if let Some(known) = self.stems.get(path) {
            return known.clone();
        }
        let mut stem = self.subscripted(path);
        let mut other = None;
        while !self.taken.insert((stem.base.clone(), stem.subscripts.clone())) {
            let base = other.map_or_else(|| self.upright(path), |last| format!("\\tilde{{{last}}}"));
            other = Some(base.clone());
            stem = Stem { base, subscripts: String::new(), width: LETTER * path.chars().count(), is_word: true };
        }
        self.stems.insert(path.into(), stem.clone());
        stem
    }

    /// The last name of a path is the base. Its suffix, its owner and its indices are the subscripts.
    fn subscripted(&mut self, path: &str) -> Stem {
        let (mut depth, mut last_dot) = (0, None);
        for (byte, character) in path.bytes().enumerate() {
            depth += i32::from(character == b'[') - i32::from(character == b']');
            last_dot = if character == b'.' && depth == 0 { Some(byte) } else { last_dot };
        }
        let (owner, own) = last_dot.map_or(("", path), |dot| (&path[..dot], &path[dot + 1..]));
        let (word, indices) = own.split_once('[').unwrap_or((own, ""));
        let (head, suffix) = match word.split_once('_') {
            Some((head, suffix)) if letter(head).is_some() && !suffix.is_empty() => (head, suffix),
            _ => match word.trim_end_matches(|own: char| own.is_ascii_digit()) {
                head if head.ends_with('_') => (word, ""),
                head => word.split_at(head.len()),
            },
        };
        let indices = indices.strip_suffix(']').unwrap_or(indices).split("][");
        let (mut subscripts, mut width) = (String::new(), 0);
        for subscript in [suffix, owner].into_iter().chain(indices).filter(|own| !own.is_empty()) {
            subscripts += if subscripts.is_empty() { "" } else { "," };
            subscripts += &letter(subscript).unwrap_or_else(|| self.upright(subscript));
            width += SCRIPT * subscript.chars().count() + 1;
        }
        match letter(head) {
            Some(base) => Stem { base, subscripts, width: width + LETTER + 1, is_word: false },
            None => Stem {
                base: self.upright(head),
                subscripts,
                width: width + LETTER * head.chars().count(),
                is_word: true,
            },
        }
    }

    /// Any text as upright letters, for use in mathematics. It is one group, so it can carry a script.
    pub fn upright(&mut self, text: &str) -> String {
        if text.bytes().all(|byte| byte.is_ascii_digit()) {
            return text.into();
        }
        let (characters, mut latex, mut pieces) = (text.chars().collect::<Vec<_>>(), String::new(), 0);
        let is_foreign = |own: &char| !own.is_ascii() && command(*own).is_none();
        for run in characters.chunk_by(|a, b| (a.is_ascii() && b.is_ascii()) || (is_foreign(a) && is_foreign(b))) {
            pieces += 1;
            if is_foreign(&run[0]) {
                self.foreign.extend(run);
                latex += &format!("\\text{{{}}}", String::from_iter(run));
            } else if run[0].is_ascii() {
                latex += "\\mathrm{";
                for &character in run {
                    match character {
                        '_' => latex += "\\_",
                        '.' | '[' | ']' | '(' | ')' | '-' => latex.push(character),
                        _ if character.is_ascii_alphanumeric() => latex.push(character),
                        _ => latex.push('-'),
                    }
                }
                latex += "}";
            } else {
                latex.extend(command(run[0]));
            }
        }
        if pieces > 1 { format!("{{{latex}}}") } else { latex }
    }

    /// pdfTeX stops at a character that it has no glyph for. These lines make it print the code point, and do nothing elsewhere.
    pub fn fallbacks(&self) -> String {
        let fallback = |&own: &char| {
            let code = u32::from(own);
            format!("\\expandafter\\providecommand\\csname u8:\\detokenize{{{own}}}\\endcsname{{[U+{code:04X}]}}\n")
        };
        self.foreign.iter().map(fallback).collect()
    }
}

fn command(character: char) -> Option<String> {
    GREEK.iter().find(|own| own.1 == character).map(|own| format!("\\{}", own.0))
}

/// A name that is one Latin or Greek letter, or spells a Greek one.
fn letter(name: &str) -> Option<String> {
    let mut characters = name.chars();
    match (characters.next()?, characters.next()) {
        (only, None) if only.is_ascii_alphabetic() => Some(name.into()),
        (only, None) => command(only),
        (first, _) if first.is_ascii_digit() => None,
        _ => GREEK.iter().find(|own| own.0 == name).map(|own| format!("\\{}", own.0)),
    }
}
