//! The settings for a comparison of code, in which there are no states to tell apart.

use super::acceptance::Acceptance;
use super::lists::Lists;
use crate::address::Endpoint;
use crate::config::MovedBlock;

pub(crate) type Directions = Lists<DirectedPair, Endpoint, Acceptance>;

#[derive(Clone)]
pub(crate) struct DirectedPair {
    pub(crate) block: MovedBlock,
    /// True for `--pair`. A pair in a settings file may be left over from an earlier change.
    pub(crate) must_fit: bool,
}
