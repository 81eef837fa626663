//! What a plan says about one address.

use crate::address::{Endpoint, InstanceAddress, ResourceAddress};
use crate::slice::Slice;
use crate::value::{AttributePath, Text, Value};

#[derive(Clone, Debug)]
pub(crate) struct Change {
    /// Where the plan shows it, after the moves that the engine already knows.
    pub(crate) address: InstanceAddress,
    /// Where the state holds it, if such a move applies.
    pub(crate) previous_address: Option<Box<InstanceAddress>>,
    pub(crate) action: Action,
    pub(crate) role: Role,
    pub(crate) tainted: bool,
    /// It is forgotten only because `lifecycle { destroy = false }` spares it a delete, so it may have been renamed.
    pub(crate) is_spared: bool,
    /// What the state records that the object depends on: whole resources, without keys, directly or not.
    pub(crate) dependencies: Slice<ResourceAddress>,
    /// The existing object, or null.
    pub(crate) before: Value,
    /// The desired instance, or null.
    pub(crate) after: Value,
    /// The provider's own identity for the existing object, or null.
    pub(crate) identity: Value,
    /// What the plan marks as sensitive, on either side.
    pub(crate) sensitive: Slice<AttributePath>,
    pub(crate) replace_paths: Slice<AttributePath>,
    /// Set for each change of a printed plan.
    pub(crate) withheld: Option<Box<Withheld>>,
}

/// What a printed plan does not show of one change. Every unknown in `before` is withheld too.
#[derive(Clone, Debug)]
pub(crate) struct Withheld {
    /// The unknowns in `after` that the engine may well know.
    pub(crate) after: Slice<AttributePath>,
    /// Texts that are shown without their exact white space.
    pub(crate) reformatted: Slice<AttributePath>,
    /// It has further values, whose names are not shown either.
    pub(crate) hides_unchanged: bool,
}

/// An output of the root module.
#[derive(Clone, Debug)]
pub(crate) struct Output {
    pub(crate) name: Text,
    pub(crate) before: Value,
    pub(crate) after: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Current,
    /// Left over from a failed replacement. It shares its address with the current object, if any.
    Deposed,
    /// Not in the state yet: an import block brings it in.
    Imported,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    NoOp,
    Create,
    Update,
    Delete,
    Replace(Order, ReplaceReason),
    /// Dropped from the state, but not destroyed.
    Forget,
    /// A new object is created, and the old one is dropped without being destroyed.
    ForgetAndCreate,
    /// In the state, but outside a partial or refresh-only plan.
    NotPlanned,
    /// An action of a newer engine. The object is left alone.
    Unrecognised,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    DeleteFirst,
    CreateFirst,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ReplaceReason {
    /// An attribute cannot be updated in place.
    Forced,
    Tainted,
    Requested,
    Triggered,
}

impl Action {
    pub(crate) fn destroys(self) -> bool {
        matches!(self, Self::Delete | Self::Replace(..))
    }

    pub(crate) fn creates(self) -> bool {
        matches!(self, Self::Create | Self::Replace(..) | Self::ForgetAndCreate)
    }
}

impl Change {
    /// The address that `state mv` needs.
    pub(crate) fn stored_address(&self) -> &InstanceAddress {
        self.previous_address.as_deref().unwrap_or(&self.address)
    }

    /// Whether a move that the engine already knows brings it from there.
    pub(crate) fn comes_from(&self, endpoint: &Endpoint) -> bool {
        self.previous_address.as_deref().is_some_and(|own| endpoint.covers(own))
    }

    /// Whether the state holds an object for it today.
    pub(crate) fn is_stored(&self) -> bool {
        self.role != Role::Imported && self.action != Action::Create
    }

    /// Whether the configuration wants an instance at this address.
    pub(crate) fn is_desired(&self) -> bool {
        self.role != Role::Deposed && !matches!(self.action, Action::Delete | Action::Forget)
    }

    pub(crate) fn hides_unchanged(&self) -> bool {
        self.withheld.as_ref().is_some_and(|withheld| withheld.hides_unchanged)
    }

    /// The outermost mark that touches `path`, above or below it.
    pub(crate) fn sensitive_mark(&self, path: &AttributePath) -> Option<&AttributePath> {
        self.sensitive.iter().filter(|mark| mark.overlaps(path)).min_by_key(|mark| mark.steps().len())
    }
}

/// A plan's closing line. A replacement counts as one add and one destroy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub(crate) struct Totals {
    pub(crate) add: usize,
    pub(crate) change: usize,
    pub(crate) destroy: usize,
}

impl FromIterator<Action> for Totals {
    fn from_iter<I: IntoIterator<Item = Action>>(actions: I) -> Self {
        actions.into_iter().fold(Self::default(), |totals, action| Self {
            add: totals.add + usize::from(action.creates()),
            change: totals.change + usize::from(action == Action::Update),
            destroy: totals.destroy + usize::from(action.destroys()),
        })
    }
}

impl std::ops::Add for Totals {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { add: self.add + other.add, change: self.change + other.change, destroy: self.destroy + other.destroy }
    }
}
