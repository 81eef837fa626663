//! What a stage is given, and what it proposes.

use std::cmp::Reverse;

use super::state::State;
use super::trace::Trace;
use crate::model::{Comparison, Evidence, New, Old, Pool};

/// What a stage proposes from.
pub(super) struct Round<'r> {
    pub(super) state: &'r State<'r>,
    pub(super) pool: &'r Pool,
    /// What the surer stages of this round made of it.
    pub(super) trace: &'r Trace,
    /// Set where only the neighbours of these new pairs are looked at.
    pub(super) fresh: Option<&'r [(Old, New)]>,
}

pub(super) struct Candidate {
    pub(super) old: Old,
    pub(super) new: New,
    pub(super) evidence: Evidence,
    pub(super) comparison: Box<Comparison>,
    pub(super) rank: Rank,
    /// The instance stands for a large group, as a rival to the object's other candidates.
    pub(super) is_sample: bool,
}

/// Which of a stage's candidates for one object is the better. Equals are rivals, and neither is paired.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    pub(super) is_in_same_state: bool,
    pub(super) agreements: usize,
    pub(super) tolerated_differences: Reverse<usize>,
    /// The user has paired their resources.
    pub(super) is_bonded: bool,
}

#[derive(Default)]
pub(super) struct Proposals {
    pub(super) candidates: Vec<Candidate>,
    pub(super) large_groups: Vec<Pool>,
}

impl Candidate {
    pub(super) fn new(old: Old, new: New, evidence: Evidence, comparison: Comparison) -> Self {
        Self { old, new, evidence, comparison: comparison.into(), rank: Rank::default(), is_sample: false }
    }

    /// An object is looked for in its own state first.
    pub(super) fn at_home_first(mut self, state: &State<'_>) -> Self {
        self.rank.is_in_same_state = state.model[self.old].id.stack == state.model[self.new].id.stack;
        self
    }

    pub(super) fn by_agreements(mut self) -> Self {
        self.rank.agreements = self.comparison.agreements;
        self.rank.tolerated_differences = Reverse(self.comparison.tolerated_differences.len());
        self
    }
}

impl FromIterator<Candidate> for Proposals {
    fn from_iter<I: IntoIterator<Item = Candidate>>(candidates: I) -> Self {
        Self { candidates: candidates.into_iter().collect(), large_groups: Vec::new() }
    }
}
