//! Which objects must change address: the paired ones, those in their way, and those whose way they would block.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Eviction, Operation, Range, Relocation};
use crate::address::{InstanceAddress, ModuleInstance, ResourceAddress};
use crate::moves::inventory::{Inventory, Object};
use crate::moves::{Obstacle, Unexpressed};
use crate::plan::Action;
use crate::stack::{ChangeId, Pair, Stack, StackId};

/// The object that the plan has at a pair's destination.
fn occupant(stacks: &[Stack], inventories: &[Inventory<'_>], pair: Pair) -> Option<ChangeId> {
    let inventory = &inventories[pair.to.stack];
    let object = inventory.planned_at(&pair.to.of(stacks).address)?;
    Some(ChangeId { stack: pair.to.stack, position: inventory.objects[object].position })
}

fn changes_type(object: &Object<'_>) -> bool {
    object.stored().resource_type() != object.planned().resource_type()
}

/// Splits the pairs into those that state moves can carry out and the rest.
pub(super) fn screen(
    stacks: &[Stack],
    inventories: &[Inventory<'_>],
    pairs: &[Pair],
    range: Range,
) -> (Vec<Pair>, Vec<Unexpressed>) {
    let sources: FxHashSet<ChangeId> = pairs.iter().map(|pair| pair.from).collect();
    let mut awaiting_conversion = FxHashSet::default();
    for (stack, inventory) in StackId::enumerate(inventories) {
        let converted = inventory.objects.iter().filter(|object| changes_type(object));
        awaiting_conversion.extend(converted.map(|object| (stack, object.planned().family())));
    }
    let mut waiting = FxHashMap::default();
    let mut unexpressed = Vec::new();
    for &pair in pairs {
        let (stored, target) = (pair.from.of(stacks).stored_address(), &pair.to.of(stacks).address);
        let occupant = occupant(stacks, inventories, pair);
        let is_protected = |occupant: ChangeId| occupant.of(stacks).action == Action::ForgetAndCreate;
        let obstacle = if stored.resource_type() != target.resource_type() {
            Obstacle::TypeChange
        } else if awaiting_conversion.contains(&(pair.to.stack, target.family())) {
            Obstacle::PendingTypeChange
        } else if inventories[pair.to.stack].is_stale(target) {
            Obstacle::StaleEntry
        } else if range == Range::WithinStates && pair.crosses_states() {
            Obstacle::OtherState
        } else if occupant.is_some_and(|occupant| is_protected(occupant) && !sources.contains(&occupant)) {
            Obstacle::ProtectedOccupant
        } else {
            waiting.extend(occupant.map(|occupant| (occupant, pair)));
            continue;
        };
        unexpressed.push(Unexpressed { pair, obstacle });
    }
    // An object that cannot move is still wanted, so nothing may evict it.
    let mut next = 0;
    while let Some(&Unexpressed { pair: stuck, .. }) = unexpressed.get(next) {
        unexpressed.extend(
            waiting.remove(&stuck.from).map(|pair| Unexpressed { pair, obstacle: Obstacle::ProtectedOccupant }),
        );
        next += 1;
    }
    unexpressed.sort_by_key(|own| own.pair);
    let possible = pairs.iter().filter(|&pair| unexpressed.binary_search_by(|own| own.pair.cmp(pair)).is_err());
    (possible.copied().collect(), unexpressed)
}

/// Each object's new stack and address.
type Goals = BTreeMap<ChangeId, (StackId, InstanceAddress)>;

pub(super) fn relocations(
    stacks: &[Stack],
    inventories: &[Inventory<'_>],
    pairs: &[Pair],
) -> (Vec<Relocation>, Vec<Eviction>) {
    let mut goals: Goals =
        pairs.iter().map(|pair| (pair.from, (pair.to.stack, pair.to.of(stacks).address.clone()))).collect();
    let mut evictions = Vec::new();
    for change in pairs.iter().filter_map(|&pair| occupant(stacks, inventories, pair)) {
        goals.entry(change).or_insert_with(|| {
            let planned = &change.of(stacks).address;
            let resource = inventories[change.stack].unused("evicted", &planned.resource);
            let address = InstanceAddress { resource, ..planned.clone() };
            evictions.push(Eviction { change, address: address.clone() });
            (change.stack, address)
        });
    }
    for (stack, inventory) in StackId::enumerate(inventories) {
        add_pending_moves(stack, inventory, &mut goals);
    }
    let relocations = goals.into_iter().map(|(change, (to_stack, to))| {
        let from = change.of(stacks).stored_address().clone();
        Relocation { change, net: Operation { from_stack: change.stack, from, to_stack, to } }
    });
    (relocations.filter(|own| own.net.crosses_states() || own.net.from != own.net.to).collect(), evictions)
}

/// A declared move of a whole module or resource is skipped once anything is stored at its destination.
/// Those that the new arrivals would block are therefore carried out here too.
fn add_pending_moves(stack: StackId, inventory: &Inventory<'_>, goals: &mut Goals) {
    let id = |object: &Object<'_>| ChangeId { stack, position: object.position };
    let pending = || inventory.objects.iter().filter(|object| object.change.previous_address.is_some());
    if pending().next().is_none() {
        return;
    }
    let arrivals = || goals.values().filter(|(to_stack, _)| *to_stack == stack).map(|(_, address)| address);
    let modules: FxHashSet<ModuleInstance> = arrivals().map(|address| address.module.clone()).collect();
    let mut families: FxHashSet<ResourceAddress> = arrivals().map(InstanceAddress::family).collect();
    for object in pending() {
        let planned = object.planned();
        if !planned.module.is_root() && planned.module != object.stored().module && modules.contains(&planned.module) {
            families.insert(planned.family());
        }
    }
    for object in pending().filter(|object| families.contains(&object.planned().family())) {
        // A change of type is left to the module's own block.
        let like = if changes_type(object) { object.stored() } else { object.planned() };
        let goal = InstanceAddress { module: object.planned().module.clone(), ..like.clone() };
        goals.entry(id(object)).or_insert((stack, goal));
    }
}
