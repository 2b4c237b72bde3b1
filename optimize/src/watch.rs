//! Lets the command line follow the solves that a problem's own code makes.

use crate::Iterate;
use std::sync::OnceLock;

/// Says whether the solve may go on. One that may not ends as at its limit on iterations.
type Watcher = Box<dyn Fn(&Iterate) -> bool + Send + Sync>;

static WATCHER: OnceLock<Watcher> = OnceLock::new();

/// Shows `watcher` each iterate of every later solve in this process. Only the first call counts.
pub fn watch(watcher: Watcher) {
    _ = WATCHER.set(watcher);
}

pub(crate) fn may_follow(iterate: &Iterate) -> bool {
    WATCHER.get().is_none_or(|watcher| watcher(iterate))
}
