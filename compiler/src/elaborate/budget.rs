//! Bounds on the work of a pass, so that a runaway loop or recursion is an error and not a hang.

use super::Elaborator;
use crate::diagnostics::{Place, Reported, Result};
use crate::syntax::Name;
use std::cell::Cell;

/// The steps of one pass. A step is an expression, a statement, or an entry of an array.
pub const MOST_STEPS: usize = 4_000_000;

/// Expressions, statements and calls may be this deep in all, which a stack of 2 MiB holds in a debug build.
const DEEPEST_EVALUATION: usize = 300;
const DEEPEST_CALL: usize = 100;

/// Spelling this many letters takes about as long as a step.
const LETTERS_OF_A_STEP: usize = 16;

#[derive(Default)]
pub struct Budget<'a> {
    /// The steps that are left. Once there are none, nothing more is done or reported.
    pub steps: usize,
    /// How much text has been spelled, for names and messages, since the last step.
    letters: Cell<usize>,
    depth: usize,
    /// The calls in progress, the outermost first.
    calls: Vec<&'a Name>,
    /// Whether those calls are being given up, since a function that calls itself twice would fail 2¹⁰⁰ times.
    is_unwinding: bool,
    /// The outermost loop or call in progress, which takes the blame for too much work.
    culprit: Option<Place>,
}

impl Budget<'_> {
    pub fn of(steps: usize) -> Self {
        Self { steps, ..Self::default() }
    }

    /// Charges for the text at the next step.
    pub fn spelled(&self, text: String) -> String {
        self.letters.update(|letters| letters + text.len());
        text
    }

    pub fn is_spent(&self) -> bool {
        self.steps == 0
    }
}

impl<'a> Elaborator<'a> {
    pub(super) fn spend(&mut self, steps: usize, place: Place) -> Result<()> {
        let steps = steps + self.budget.letters.take() / LETTERS_OF_A_STEP;
        if steps >= self.budget.steps || self.graph.is_full() {
            let excess = if self.graph.is_full() { "a million operations" } else { "four million steps" };
            let fix = "shorten its loops, or name repeated calls with `let`";
            let message = format!("the model is too large to expand, with over {excess}; {fix}");
            return Err(self.give_up(self.budget.culprit.unwrap_or(place), message));
        }
        self.budget.steps -= steps;
        Ok(())
    }

    /// Refuses a model that is past a limit.
    pub(super) fn give_up(&mut self, place: Place, message: String) -> Reported {
        let reported = self.refuse(place, message);
        self.budget.steps = 0;
        reported
    }

    pub(super) fn deeper<T>(&mut self, place: Place, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.spend(1, place)?;
        if self.budget.depth == DEEPEST_EVALUATION {
            return Err(self.too_deep(place));
        }
        self.budget.depth += 1;
        let result = work(self);
        self.budget.depth -= 1;
        result
    }

    fn too_deep(&mut self, place: Place) -> Reported {
        let calls = &self.budget.calls;
        let is_repeated = |&index: &usize| calls[..index].iter().any(|earlier| earlier.text == calls[index].text);
        match (0..calls.len()).find(is_repeated).map(|index| calls[index]) {
            _ if self.budget.is_unwinding => Reported,
            Some(Name { text, place, .. }) => {
                self.budget.is_unwinding = true;
                let fix = "a function is inlined, so end the recursion with an `if` on consts, or use a loop";
                self.refuse(*place, format!("`{text}` calls itself too deeply; {fix}"))
            }
            None => {
                let fix = "name its parts with `let`, and declare each name above its uses";
                self.give_up(place, format!("this is nested too deeply, with all that it calls and reads; {fix}"))
            }
        }
    }

    /// Does the work of a loop or a call at `place`.
    pub(super) fn blaming<T>(&mut self, place: Place, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.budget.culprit;
        self.budget.culprit = outer.or(Some(place));
        let result = work(self);
        self.budget.culprit = outer;
        result
    }

    pub(super) fn calling<T>(&mut self, name: &'a Name, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.budget.is_unwinding {
            return Err(Reported);
        }
        if self.budget.calls.len() == DEEPEST_CALL {
            return Err(self.too_deep(name.place));
        }
        self.budget.calls.push(name);
        let result = self.blaming(name.place, work);
        self.budget.calls.pop();
        self.budget.is_unwinding &= !self.budget.calls.is_empty();
        result
    }
}
