//! How verifying can end.

use super::check::Fault;
use super::comparison::Means;
use crate::engine::EngineError;
use crate::plan::Totals;
use crate::stack::{Pair, StackId};
use crate::state::States;

/// What a successful `--verify` showed.
pub(crate) struct Verification {
    pub(crate) means: Means,
    /// How many trial plans were made for each stack.
    pub(crate) rounds: usize,
    /// How many moves the last trial plans carried out.
    pub(crate) tried: usize,
    /// How many moves were found only by planning again.
    pub(crate) revealed: usize,
    /// Moves that the means cannot express.
    pub(crate) untried: Vec<Pair>,
    /// Pairs that arrived at their address, but that the engine then replaces.
    pub(crate) replaced: Vec<Pair>,
    /// Creates, updates and deletes in the last trial plans.
    pub(crate) totals: Totals,
    /// Those that the moves were tried on, as they were pulled.
    pub(crate) states: States,
}

pub(crate) enum Failure {
    /// The stack's folder holds no code to plan.
    NoConfiguration(StackId),
    /// The engine's words are not masked yet.
    Engine(StackId, EngineError),
    Refuted(Means, Vec<Fault>),
    Interrupted(EngineError),
}
