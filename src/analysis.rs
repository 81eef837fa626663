//! Everything that tfmoved concludes from a set of stacks.

use crate::catalog::Catalog;
use crate::stack::{Pair, Stack};
use crate::value::{AttributePath, Secrets};

pub(crate) struct Analysis {
    pub(crate) catalog: Catalog,
    pub(crate) moves: Vec<Move>,
    /// The secrets of all the stacks.
    pub(crate) secrets: Secrets,
}

pub(crate) struct Move {
    pub(crate) pair: Pair,
    pub(crate) prediction: Prediction,
}

/// What the plan will still do to an object once it has moved.
pub(crate) struct Prediction {
    pub(crate) effect: Effect,
    pub(crate) changed: Vec<AttributePath>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effect {
    Unchanged,
    Updated,
    Replaced,
}

impl Prediction {
    /// Whether a change to this top-level attribute is predicted, or cannot be ruled out before apply.
    pub(crate) fn allows_change_to(&self, attribute: &str) -> bool {
        self.changed.iter().any(|path| path.attribute() == attribute)
    }
}

impl Move {
    /// Whether a replacement after the move leaves the pair unrefuted.
    pub(crate) fn may_be_replaced(&self) -> bool {
        self.prediction.effect == Effect::Replaced
    }
}

impl Analysis {
    pub(crate) fn new(_stacks: &[Stack]) -> Self {
        Self { catalog: Catalog::with_rules(&[]), moves: Vec::new(), secrets: Secrets::default() }
    }

    pub(crate) fn pairs(&self) -> Vec<Pair> {
        self.moves.iter().map(|found| found.pair).collect()
    }

    /// Each deleted object that a create of another type stands for, where no move can cross the types.
    pub(crate) fn handovers(&self) -> Vec<Pair> {
        Vec::new()
    }
}
