//! What a guard answers.

use crate::model::NodeId;
use crate::value::{AttributePath, Text};

/// One guard's answer. Only `Clear` lets a pair be made, so a bound on work can cost a move but never make one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Check {
    Clear,
    Objects(Detail),
    /// The answer depends on this node, which is not paired.
    Wait(NodeId),
    Inconclusive(Bound),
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
