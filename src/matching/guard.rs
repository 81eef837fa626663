//! What a guard is. The guards themselves are in `guards/`.

use super::check::{Check, Force, Refusal};
use super::proposal::Proposal;

/// One reason to refuse a pair.
#[derive(Clone, Copy)]
pub(super) struct Guard {
    /// Stable: `explain` prints it, and the manual defines it.
    pub(super) id: &'static str,
    pub(super) force: Force,
    /// What its objection means, to follow "but".
    pub(super) says: &'static str,
    pub(super) check: fn(&Proposal<'_>) -> Check,
}

/// A guard that a stage does not heed.
#[derive(Clone, Copy)]
pub(super) struct Waiver {
    pub(super) guards: &'static [Guard],
    #[expect(dead_code, reason = "it is for the reader of the table")]
    pub(super) because: &'static str,
}

impl Guard {
    pub(super) fn refusal(&self, check: Check) -> Option<Refusal> {
        let force = match check {
            Check::Clear => return None,
            Check::Objects(_) => self.force,
            Check::Wait(_) | Check::Inconclusive(_) => Force::Doubts,
        };
        Some(Refusal { id: self.id, says: self.says, check, force })
    }
}
