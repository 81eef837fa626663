//! The user's word for a comparison of code, in which there are no states to tell apart.

use super::{Acceptance, IgnoreRule};
use crate::address::Endpoint;
use crate::catalog::Rule;
use crate::config::MovedBlock;

#[derive(Clone, Default)]
pub(crate) struct Directions {
    pub(crate) pairs: Vec<DirectedPair>,
    pub(crate) keep_apart: Vec<Endpoint>,
    pub(crate) ignore: Vec<IgnoreRule>,
    pub(crate) rules: Vec<Rule>,
    pub(crate) accepted: Vec<Acceptance>,
}

#[derive(Clone)]
pub(crate) struct DirectedPair {
    pub(crate) block: MovedBlock,
    /// A flag's must. A settings file's outlives the change that it was for.
    pub(crate) must_fit: bool,
}

impl Directions {
    pub(crate) fn extend(&mut self, other: Self) {
        self.pairs.extend(other.pairs);
        self.keep_apart.extend(other.keep_apart);
        self.ignore.extend(other.ignore);
        self.rules.extend(other.rules);
        self.accepted.extend(other.accepted);
    }
}
