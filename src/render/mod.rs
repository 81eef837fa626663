//! One file for each output.

pub(crate) mod blocks;
pub(crate) mod report;
pub(crate) mod script;
mod syntax;
pub(crate) mod tfmigrate;

use crate::stack::Pair;

/// What a successful `--verify` showed.
pub(crate) struct Verification {
    /// How many trial plans were made for each stack.
    pub(crate) rounds: usize,
    /// Pairs that arrived at their address, but that the engine then replaces.
    pub(crate) replaced: Vec<Pair>,
    /// Creates, updates and deletes in the last trial plans.
    pub(crate) totals: crate::plan::Totals,
}
