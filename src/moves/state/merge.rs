//! Merges the moves of a resource's instances into one `state mv` of the whole.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Operation, Relocation};
use crate::address::InstanceKey;
use crate::moves::inventory::Inventory;
use crate::stack::{ChangeId, StackId};

/// A resource moves whole if all its instances keep their keys, and no other object ever uses either name.
pub(super) fn whole_resources(inventories: &[Inventory<'_>], relocations: &[Relocation]) -> Vec<Operation> {
    let keeps_key = |net: &Operation| net.from.key == net.to.key && !net.from.key.is_none();
    if !relocations.iter().any(|own| keeps_key(&own.net)) {
        return relocations.iter().map(|own| own.net.clone()).collect();
    }
    let ends = |net: &Operation| [(net.from_stack, net.from.family()), (net.to_stack, net.to.family())];
    let (mut users, mut parallel) = (FxHashMap::<_, usize>::default(), FxHashMap::<_, usize>::default());
    for Relocation { net, .. } in relocations {
        ends(net).into_iter().for_each(|end| *users.entry(end).or_default() += 1);
        if keeps_key(net) {
            *parallel.entry(ends(net)).or_default() += 1;
        }
    }
    let moving: FxHashSet<ChangeId> = relocations.iter().map(|own| own.change).collect();
    for (stack, inventory) in StackId::enumerate(inventories) {
        let staying =
            inventory.objects.iter().filter(|own| !moving.contains(&ChangeId { stack, position: own.position }));
        staying.for_each(|object| *users.entry((stack, object.stored().family())).or_default() += 1);
        inventory.stale_entries.iter().for_each(|entry| *users.entry((stack, entry.family())).or_default() += 1);
    }
    parallel.retain(|ends, count| *count > 1 && ends.iter().all(|end| users.get(end) == Some(count)));

    let mut merged = FxHashSet::default();
    let operation = |Relocation { net, .. }: &Relocation| {
        let ends = ends(net);
        if !parallel.contains_key(&ends) {
            return Some(net.clone());
        }
        let [from, to] = [&ends[0].1, &ends[1].1].map(|family| family.instance(InstanceKey::None));
        merged.insert(ends).then_some(Operation { from, to, ..*net })
    };
    relocations.iter().filter_map(operation).collect()
}
