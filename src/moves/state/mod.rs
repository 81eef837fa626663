//! From pairs to `state mv` operations.

mod fingerprint;
mod merge;
mod pushes;
mod relocate;
mod sequence;

use super::Unexpressed;
use super::inventory::Inventory;
use crate::address::InstanceAddress;
use crate::plan::PlanKind;
use crate::stack::{ChangeId, Pair, Stack, StackId};
use crate::value::Secrets;
pub(crate) use fingerprint::Fingerprint;
pub(crate) use pushes::{Push, Step, Whereabouts};

/// One `state mv`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Operation {
    pub(crate) from_stack: StackId,
    pub(crate) from: InstanceAddress,
    pub(crate) to_stack: StackId,
    pub(crate) to: InstanceAddress,
}

/// An object that makes way for another. The next apply destroys it at `address`, which is undeclared.
pub(crate) struct Eviction {
    pub(crate) change: ChangeId,
    pub(crate) address: InstanceAddress,
}

/// Where one object starts and ends, whatever stops it makes on the way.
struct Relocation {
    change: ChangeId,
    net: Operation,
}

pub(crate) struct StatePlan {
    pub(crate) evictions: Vec<Eviction>,
    pub(crate) unexpressed: Vec<Unexpressed>,
    relocations: Vec<Relocation>,
}

/// Whether an output can carry an object from one state to another.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Range {
    AcrossStates,
    WithinStates,
}

impl StatePlan {
    pub(crate) fn new(stacks: &[Stack], pairs: &[Pair]) -> Self {
        Self::with_range(stacks, pairs, Range::AcrossStates)
    }

    /// Leaves the pairs that cross states unexpressed, with those that wait for them.
    pub(crate) fn within_states(stacks: &[Stack], pairs: &[Pair]) -> Self {
        Self::with_range(stacks, pairs, Range::WithinStates)
    }

    fn with_range(stacks: &[Stack], pairs: &[Pair], range: Range) -> Self {
        let inventories: Vec<_> = stacks.iter().map(Inventory::new).collect();
        let (pairs, unexpressed) = relocate::screen(stacks, &inventories, pairs, range);
        let (relocations, evictions) = relocate::relocations(stacks, &inventories, &pairs);
        Self { evictions, unexpressed, relocations }
    }

    /// Each instance's own move, from where it is stored to where it ends.
    pub(crate) fn net_moves(&self) -> Vec<&Operation> {
        self.relocations.iter().map(|own| &own.net).collect()
    }

    /// How many objects change address.
    pub(crate) fn objects(&self) -> usize {
        self.relocations.len()
    }

    /// Each moves an instance or a whole resource, and finds its source filled and its destination free.
    pub(crate) fn commands(&self, stacks: &[Stack]) -> Vec<Operation> {
        let inventories: Vec<_> = stacks.iter().map(Inventory::new).collect();
        sequence::sequence(&inventories, merge::whole_resources(&inventories, &self.relocations).iter())
    }

    /// The work on each state, in an order of pushing that never leaves an object in no state.
    pub(crate) fn pushes(&self, stacks: &[Stack], secrets: &Secrets) -> Vec<Push> {
        let inventories: Vec<_> = stacks.iter().map(Inventory::new).collect();
        let fingerprints = fingerprint::fingerprints(stacks, &self.relocations, secrets);
        let mut pushes = pushes::pushes(&inventories, &self.relocations, fingerprints);
        // A state file is only read, so it must hold its objects whichever way they travel.
        for push in pushes.iter_mut().filter(|push| stacks[push.stack].state_file.is_some()) {
            push.steps.clear();
            for object in &mut push.objects {
                object.before = object.before.take().or(object.after.take());
                object.after.clone_from(&object.before);
            }
        }
        for push in &mut pushes {
            let (inventory, plan) = (&inventories[push.stack], &stacks[push.stack].plan);
            push.landmarks = fingerprint::landmarks(stacks, push.stack, inventory, &self.relocations, secrets);
            push.starts_empty = inventory.objects.is_empty()
                && plan.stale_entries.is_empty()
                && plan.kind == PlanKind::Full
                && push.objects.iter().all(|own| own.before.is_none());
        }
        pushes
    }

    /// The plan that takes every object back to where it is stored today.
    pub(crate) fn undone(mut self) -> Self {
        self.relocations.iter_mut().for_each(|relocation| relocation.net.reverse());
        Self { evictions: Vec::new(), ..self }
    }
}

impl Operation {
    pub(crate) fn crosses_states(&self) -> bool {
        self.from_stack != self.to_stack
    }

    fn reverse(&mut self) {
        std::mem::swap(&mut self.from_stack, &mut self.to_stack);
        std::mem::swap(&mut self.from, &mut self.to);
    }
}
