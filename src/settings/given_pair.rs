//! A pair that matching must take as it is given.

use super::scoped::Scoped;
use crate::address::Endpoint;
use crate::stack::{Pair, Stack};

#[derive(Clone, Debug)]
pub(crate) struct GivenPair {
    pub(crate) from: Scoped<Endpoint>,
    pub(crate) to: Scoped<Endpoint>,
    pub(crate) origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// A flag or an answer: it must fit this plan.
    Command,
    /// A settings file, where a pair outlives the plan that it was for.
    File,
    /// A trial plan of `--verify`.
    Trial,
}

impl GivenPair {
    pub(crate) fn new(stacks: &[Stack], pair: Pair, origin: Origin) -> Self {
        let [from, to] = [pair.from, pair.to].map(|id| Scoped::instance(id.stack, &id.of(stacks).address));
        Self { from, to, origin }
    }
}
