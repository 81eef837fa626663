//! Judges moves by the plans that the engine makes once they are carried out.
//!
//! Neither the exit status nor the totals will do: a moved block that misses is silent, and two objects
//! that went to each other's address can leave the same totals. So each object is followed by itself.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::address::{InstanceAddress, ResourceType};
use crate::plan::{Change, Role, Totals};
use crate::stack::{ChangeId, Stack, StackId};
use crate::value::Value;

/// How the moves were carried out for the trial.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Means {
    /// The state is as it was, so the trial plan says where each object is stored.
    Blocks,
    /// Only its values say which object is which.
    StateMoves,
}

/// The same stacks, before and after the moves.
pub(super) struct Comparison<'a> {
    pub(super) original: Index<'a>,
    pub(super) trial: Index<'a>,
    pub(super) means: Means,
    /// The original objects by their values.
    by_values: FxHashMap<(&'a ResourceType, &'a Value), Vec<ChangeId>>,
}

/// Finds changes by address. Deposed objects are left out: they follow their instance, and die either way.
pub(super) struct Index<'a> {
    pub(super) stacks: &'a [Stack],
    pub(super) planned_at: FxHashMap<(StackId, &'a InstanceAddress), ChangeId>,
    pub(super) stored_at: FxHashMap<(StackId, &'a InstanceAddress), ChangeId>,
}

impl<'a> Index<'a> {
    fn new(stacks: &'a [Stack]) -> Self {
        let stored = changes(stacks).filter(|(_, change)| change.is_stored());
        Self {
            stacks,
            planned_at: changes(stacks).map(|(id, change)| ((id.stack, &change.address), id)).collect(),
            stored_at: stored.map(|(id, change)| ((id.stack, change.stored_address()), id)).collect(),
        }
    }

    pub(super) fn get(&self, id: ChangeId) -> &'a Change {
        id.of(self.stacks)
    }

    pub(super) fn planned(&self, stack: StackId, address: &InstanceAddress) -> Option<&'a Change> {
        self.planned_at.get(&(stack, address)).map(|id| self.get(*id))
    }

    pub(super) fn stored(&self, stack: StackId, address: &InstanceAddress) -> Option<&'a Change> {
        self.stored_at.get(&(stack, address)).map(|id| self.get(*id))
    }
}

pub(super) fn changes(stacks: &[Stack]) -> impl Iterator<Item = (ChangeId, &Change)> {
    let all = StackId::enumerate(stacks).flat_map(|(stack, Stack { plan, .. })| {
        plan.changes.iter().enumerate().map(move |(position, change)| (ChangeId { stack, position }, change))
    });
    all.filter(|(_, change)| change.role != Role::Deposed)
}

impl<'a> Comparison<'a> {
    pub(super) fn new(original: &'a [Stack], trial: &'a [Stack], means: Means) -> Self {
        let mut by_values: FxHashMap<_, Vec<ChangeId>> = FxHashMap::default();
        for (id, change) in changes(original).filter(|(_, change)| change.is_stored()) {
            by_values.entry((change.address.resource_type(), &change.before)).or_default().push(id);
        }
        Self { original: Index::new(original), trial: Index::new(trial), means, by_values }
    }

    pub(super) fn totals(&self) -> Totals {
        self.trial.stacks.iter().flat_map(|stack| &stack.plan.changes).map(|change| change.action).collect()
    }

    /// Whether a stored object in the trial plan of `stack` is this one of the original plans.
    pub(super) fn is_same_object(&self, original: ChangeId, stack: StackId, found: &Change) -> bool {
        let object = self.original.get(original);
        match self.means {
            Means::Blocks => original.stack == stack && object.stored_address() == found.stored_address(),
            // A refresh may have changed some value. Ids are not enough, as every random password has the same.
            Means::StateMoves => match self.twins(found) {
                [] => object.before.get("id") == found.before.get("id"),
                twins => twins.contains(&original),
            },
        }
    }

    /// The original objects that have exactly this one's values.
    pub(super) fn twins(&self, found: &'a Change) -> &[ChangeId] {
        self.by_values.get(&(found.address.resource_type(), &found.before)).map_or(&[], Vec::as_slice)
    }
}

pub(super) fn set_of(ids: impl IntoIterator<Item = ChangeId>) -> FxHashSet<ChangeId> {
    ids.into_iter().collect()
}
