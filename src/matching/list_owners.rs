//! What `lists` finds out about two counted lists, and the state remembers for a round.

use rustc_hash::FxHashMap;

use crate::address::Endpoint;
use crate::config::Replay;
use crate::model::{New, Old};
use crate::stack::StackId;

/// The address of its items, without their index.
pub(super) type List = (StackId, Endpoint);

pub(super) struct ListOwners {
    /// For each object that has users of its own. Empty unless some of those had such a name.
    pub(super) named: FxHashMap<Old, Vec<New>>,
    /// What the users say if every index is kept.
    pub(super) by_index: Option<Replay>,
}
