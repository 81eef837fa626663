//! What became of the users of an old part and a new one.

use super::uses::User;

#[derive(Default)]
pub(super) struct Tally {
    /// One that holds the old part and then the new one, in the same place. It is the new code's.
    pub(super) shared: Option<User>,
    /// One that holds both, in other places, or that changes with the name.
    pub(super) altered: Option<User>,
    /// One of those two stays, is paired or has a name. Otherwise each only vouches for the other.
    pub(super) is_firm: bool,
    /// One that stays, and holds another part in that place.
    pub(super) repointed: Option<User>,
    /// Of the old part alone, and of the new part alone. Resources come before outputs.
    pub(super) lost: Vec<User>,
    pub(super) gained: Vec<User>,
    pub(super) is_incomplete: bool,
    /// Some user has the new one under another key or label than it had the old one.
    pub(super) has_changed_place: bool,
}

impl Tally {
    /// One resource gives it up, and another takes it.
    pub(super) fn is_exchanged(&self) -> bool {
        [&self.lost, &self.gained].iter().all(|users| matches!(users.first(), Some(User::Part(_))))
    }

    pub(super) fn is_unused(&self) -> bool {
        self.shared.is_none() && self.altered.is_none() && self.lost.is_empty() && self.gained.is_empty()
    }
}
