//! Puts a proposed pair before the guards.

use super::proposal::Proposal;
use crate::model::NodeId;
use crate::value::{AttributePath, Text};

/// One reason to refuse a pair.
#[derive(Clone, Copy)]
pub(super) struct Guard {
    /// Stable: `explain` prints it, and the manual defines it.
    pub(super) id: &'static str,
    pub(super) force: Force,
    /// What its objection means, to follow "but".
    pub(super) says: &'static str,
    pub(super) check: fn(&Proposal<'_>) -> Check,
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

/// One guard's answer. Only `Clear` lets a pair be made, so a bound on work can cost a move but never make one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Check {
    Clear,
    Objects(Detail),
    /// The answer depends on this node, which is not paired.
    Wait(NodeId),
    Inconclusive(Bound),
}

/// What an objection is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    None,
    Attribute(AttributePath),
    Scope(Text),
    Node(NodeId),
    /// One that uses only the old object, and one that uses only the new.
    Users {
        lost: Option<User>,
        gained: Option<User>,
    },
    /// The word of the address that went, and the one that came.
    Words {
        gone: String,
        come: String,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum User {
    Node(NodeId),
    Output(AttributePath),
}

/// What could not all be checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bound {
    Candidates,
    Users,
    /// A printed plan does not show them.
    UnlistedUsers,
    Parents,
    Siblings,
}

/// A guard that a stage does not heed.
#[derive(Clone, Copy)]
pub(super) struct Waiver {
    pub(super) guards: &'static [Guard],
    #[expect(dead_code, reason = "it is for the reader of the table")]
    pub(super) because: &'static str,
}

/// An answer other than `Clear`, with the guard that gave it.
#[derive(Clone, Debug)]
pub(crate) struct Refusal {
    pub(crate) id: &'static str,
    pub(crate) says: &'static str,
    pub(crate) check: Check,
    pub(super) force: Force,
}

impl Check {
    pub(super) fn unless(is_clear: bool, detail: impl FnOnce() -> Detail) -> Self {
        if is_clear { Self::Clear } else { Self::Objects(detail()) }
    }

    /// Objects if there is such a path.
    pub(super) fn at(path: Option<&AttributePath>) -> Self {
        path.map_or(Self::Clear, |path| Self::Objects(Detail::Attribute(path.clone())))
    }
}

impl Guard {
    pub(super) fn refusal(&self, check: Check) -> Option<Refusal> {
        let force = match check {
            Check::Clear => return None,
            Check::Objects(_) => self.force,
            Check::Wait(_) | Check::Inconclusive(_) => Force::Doubts,
        };
        Some(Refusal { id: self.id, says: self.says, check, force })
    }
}

/// Every refusal, in the table's order. Staying at an address is no move, and needs no proof.
pub(super) fn refusals<'p>(proposal: &'p Proposal<'_>, waives: &'p [Waiver]) -> impl Iterator<Item = Refusal> + 'p {
    let vouched = proposal.state.bonds.waivers(proposal.model, proposal.old, proposal.new);
    let is_waived = move |guard: &Guard| {
        waives.iter().chain(&vouched).flat_map(|waiver| waiver.guards).any(|own| own.id == guard.id)
    };
    let heeded =
        proposal.state.guards.iter().filter(move |guard| !proposal.old.is_at(proposal.new) && !is_waived(guard));
    heeded.filter_map(|guard| guard.refusal((guard.check)(proposal)))
}

/// The refusal that counts: the first that is more than a doubt, or else the first doubt.
pub(super) fn judge(proposal: &Proposal<'_>, waives: &[Waiver]) -> Option<Refusal> {
    let mut doubt = None;
    for refusal in refusals(proposal, waives) {
        if refusal.force > Force::Doubts {
            return Some(refusal);
        }
        doubt.get_or_insert(refusal);
    }
    doubt
}
