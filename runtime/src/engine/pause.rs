//! Spares a short cut that keeps failing most of its tries.

/// After each failure in a row it sits out twice as many turns, up to this many.
const LONGEST_PAUSE: u32 = 64;

#[derive(Clone, Copy, Default)]
pub struct Pause {
    length: u32,
    left: u32,
}

impl Pause {
    #[inline]
    pub fn is_over(self) -> bool {
        self.left == 0
    }

    /// Makes a try, unless this turn is sat out. Says whether it succeeded.
    #[inline(always)]
    pub fn attempt(&mut self, attempt: impl FnOnce() -> bool) -> bool {
        if self.left > 0 {
            self.left -= 1;
            return false;
        }
        let has_succeeded = attempt();
        self.length = if has_succeeded { 0 } else { (2 * self.length).clamp(1, LONGEST_PAUSE) };
        self.left = self.length;
        has_succeeded
    }
}
