//! Sorts a plan's changes by address, with deposed objects after the current one.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Change, Role};
use crate::address::{InstanceAddress, InstanceKey, ModuleInstance, Resource};
use crate::parallel;

/// Changes are large and their names lie scattered, so short keys are sorted, and each change moves once.
pub(super) fn sort(changes: &mut [Change]) {
    let mut families: FxHashMap<(&ModuleInstance, &Resource), usize> = FxHashMap::default();
    let mut keys = Vec::with_capacity(changes.len());
    for (position, Change { address, role, .. }) in changes.iter().enumerate() {
        let unseen = families.len();
        let family = *families.entry((&address.module, &address.resource)).or_insert(unseen);
        keys.push((family, abbreviation(&address.key), &address.key, *role == Role::Deposed, position));
    }
    let mut families: Vec<_> = families.into_iter().collect();
    parallel::sort(&mut families);
    let mut ranks = vec![0; families.len()];
    families.iter().enumerate().for_each(|(rank, (_, family))| ranks[*family] = rank);
    keys.iter_mut().for_each(|(family, ..)| *family = ranks[*family]);
    parallel::sort(&mut keys);

    let mut origins: Vec<usize> = keys.iter().map(|(.., position)| *position).collect();
    for start in 0..origins.len() {
        let mut place = start;
        loop {
            let origin = std::mem::replace(&mut origins[place], place);
            if origin == start {
                break;
            }
            changes.swap(place, origin);
            place = origin;
        }
    }
}

/// An address at which the sorted `changes` list two current objects.
pub(super) fn first_repeated(changes: &[Change]) -> Option<&InstanceAddress> {
    let is_repeated = |two: &&[Change]| two[0].address == two[1].address && two[1].role != Role::Deposed;
    changes.windows(2).find(is_repeated).map(|two| &two[0].address)
}

/// The positions of one resource's instances in a list that is sorted by address.
pub(crate) fn family_range<T>(
    sorted: &[T],
    address: impl Fn(&T) -> &InstanceAddress,
    module: &ModuleInstance,
    resource: &Resource,
) -> Range<usize> {
    let order = |item: &T| (&address(item).module, &address(item).resource).cmp(&(module, resource));
    sorted.partition_point(|item| order(item).is_lt())..sorted.partition_point(|item| order(item).is_le())
}

/// A number that sorts as the key does, though several keys may have the same.
fn abbreviation(key: &InstanceKey) -> u64 {
    const TEXT: u64 = 1 << 63;
    match key {
        InstanceKey::None => 0,
        InstanceKey::Index(index) => (*index).min(TEXT),
        InstanceKey::Text(text) => {
            TEXT | u64::from_be_bytes(std::array::from_fn(|at| text.as_bytes().get(at).copied().unwrap_or(0))) >> 1
        }
    }
}
