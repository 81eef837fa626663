//! The reasons to refuse a pair, as far as the code shows them. They have the ids of the guards for plans.

mod arguments;
mod items;
mod keys;
mod modules;
mod renaming;
mod users;
mod variables;

use std::collections::BTreeSet;

use crate::address::Endpoint;
use crate::diff::contents;
use crate::diff::evidence::Consumer;
use crate::diff::inputs::Premise;
use crate::diff::proposal::Proposal;
use crate::diff::sides::type_of;
use crate::value::{AttributePath, Text};
use arguments::OTHER_TYPE;
pub(super) use arguments::{
    DEFINING_DIFFERENCE, NOTHING_TELLING, OTHER_IDENTITY, OTHER_NAME, OTHER_SCOPE, RELABELLED, UNKNOWN_SCOPE,
    WAITING_PARENT,
};
use items::OTHER_ITEM;
pub(super) use items::other_item;
pub(super) use keys::{KEY_EXCHANGED, OPEN_KEYS, has_same_keys, key_change};
use modules::OTHER_MODULE;
use renaming::OTHER_OWNER;
pub(super) use renaming::{BLUE_GREEN, ROTATION};
use users::{OTHER_KEY, REPOINTED_USER, UNRELATED_USERS};
use variables::SWITCHED_OFF;
pub(super) use variables::UNPROVEN_PREMISE;

/// How many parts that stay are compared with a new one.
const MAX_SIBLINGS: usize = 256;

#[derive(Clone, Copy)]
pub(crate) struct Guard {
    pub(crate) id: &'static str,
    /// What its objection means, to follow "but".
    pub(crate) says: &'static str,
    check: fn(&Proposal<'_>) -> Option<(Force, Detail)>,
}

/// What an objection does beyond stopping the pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Force {
    /// The pair may well be right, so it remains a rival to others.
    Doubts,
    /// The pair is no rival, but the user is still asked.
    SpeaksAgainst,
    /// They are two objects.
    RulesOut,
}

/// What an objection is about. It never holds a value of the code.
#[derive(Clone)]
pub(crate) enum Detail {
    None,
    Argument(AttributePath),
    /// An identifying argument whose expression has changed, and perhaps not its value.
    Rewritten(AttributePath),
    Scope(Text),
    Part(Endpoint),
    Users {
        lost: Option<Consumer>,
        gained: Option<Consumer>,
    },
    /// The word of the address that went, and the one that came.
    Words([String; 2]),
    /// A part that leaves, and one that joins.
    Exchange([Endpoint; 2]),
    /// Both have open keys, but from collections that are written differently.
    OtherCollection,
    /// The collection stays, and its items must pass a further test.
    NewFilter,
    Premises(BTreeSet<Premise>),
}

#[derive(Clone)]
pub(crate) struct Refusal {
    pub(crate) guard: Guard,
    pub(crate) detail: Detail,
    pub(super) force: Force,
}

/// The first that objects gives the report its wording, so the plainest come first.
pub(super) const GUARDS: &[Guard] = &[
    OTHER_TYPE,
    OPEN_KEYS,
    OTHER_SCOPE,
    OTHER_IDENTITY,
    DEFINING_DIFFERENCE,
    UNKNOWN_SCOPE,
    BLUE_GREEN,
    ROTATION,
    OTHER_NAME,
    RELABELLED,
    OTHER_ITEM,
    OTHER_MODULE,
    REPOINTED_USER,
    UNRELATED_USERS,
    KEY_EXCHANGED,
    OTHER_KEY,
    OTHER_OWNER,
    UNPROVEN_PREMISE,
    SWITCHED_OFF,
    WAITING_PARENT,
    NOTHING_TELLING,
];

/// Every refusal, in the table's order.
pub(super) fn refusals<'p>(proposal: &'p Proposal<'_>, waives: &'p [Guard]) -> impl Iterator<Item = Refusal> + 'p {
    let heeded = GUARDS.iter().filter(|guard| waives.iter().all(|own| own.id != guard.id));
    heeded.filter_map(|guard| (guard.check)(proposal).map(|(force, detail)| Refusal { guard: *guard, detail, force }))
}

/// The refusal that counts: the first of the strongest.
pub(super) fn judge(proposal: &Proposal<'_>, waives: &[Guard]) -> Option<Refusal> {
    refusals(proposal, waives).min_by_key(|refusal| std::cmp::Reverse(refusal.force))
}

impl Refusal {
    pub(super) fn about(self, detail: Detail) -> Self {
        Self { detail, ..self }
    }
}

impl Guard {
    const fn new(id: &'static str, says: &'static str, check: fn(&Proposal<'_>) -> Option<(Force, Detail)>) -> Self {
        Self { id, says, check }
    }

    /// For what the solver or the user holds against a pair.
    pub(super) fn refusal(self) -> Refusal {
        Refusal { guard: self, detail: Detail::None, force: Force::Doubts }
    }
}

pub(super) const RIVAL: Guard = Guard::new("rival", "another pair is as good", |_| None);
pub(super) const TAKEN: Guard = Guard::new("taken", "one of the two is paired otherwise", |_| None);
pub(super) const KEPT_APART: Guard = Guard::new("kept-apart", "you keep one of the two apart", |_| None);
pub(super) const NO_EVIDENCE: Guard = Guard::new("no-evidence", "nothing shows that they are one object", |_| None);

/// A module whose paired contents name it is as good as named.
fn is_nameless(proposal: &Proposal<'_>) -> bool {
    !proposal.is_named() && (type_of(proposal.to()).is_some() || !contents::go_along(proposal))
}
