//! How a script recognises each object in a raw state.
//!
//! Plan JSON has no lineage or serial, and after a swap every address is still there. Only the objects
//! themselves show whether a state is the planned one, or whether the script has already run.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Relocation;
use crate::address::InstanceAddress;
use crate::moves::inventory::Inventory;
use crate::moves::secrecy::may_reveal;
use crate::plan::{Action, Change, Role};
use crate::stack::{ChangeId, Stack, StackId};
use crate::value::{Secrets, Text, Value};

/// Small, so that a checksum over a secret gives away under ten bits. The script has the same number.
const MODULUS: u32 = 997;
/// What providers store as the id of an object that has none.
const PLACEHOLDER_IDS: [&str; 4] = ["", "-", "none", "static"];

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Fingerprint {
    /// Never a sensitive one.
    Id(Text),
    /// Of the object's top-level strings.
    Checksum(u32),
    /// Its address is enough.
    Any,
}

pub(super) fn fingerprints(stacks: &[Stack], relocations: &[Relocation], secrets: &Secrets) -> Vec<Fingerprint> {
    let mut holders: FxHashMap<_, usize> = FxHashMap::default();
    for change in relocations.iter().map(|own| own.change.of(stacks)) {
        *holders.entry((change.address.resource_type(), change.before.get("id"))).or_default() += 1;
    }
    let sources: FxHashSet<_> = relocations.iter().map(|own| (own.net.from_stack, &own.net.from)).collect();
    let destinations: FxHashSet<_> = relocations.iter().map(|own| (own.net.to_stack, &own.net.to)).collect();
    let fingerprint = |Relocation { change, net }: &Relocation| {
        let change = change.of(stacks);
        let id = change.before.get("id");
        let is_unique = holders.get(&(change.address.resource_type(), id)) == Some(&1);
        // A refresh can change other attributes without saving them, so they are used only where they must be.
        let may_be_mistaken = net.crosses_states()
            || destinations.contains(&(net.from_stack, &net.from))
            || sources.contains(&(net.to_stack, &net.to));
        match public_id(change, secrets) {
            Some(id) if is_unique => Fingerprint::Id(id.clone()),
            _ if change.role == Role::Deposed => Fingerprint::Any,
            _ if may_be_mistaken => Fingerprint::Checksum(checksum(&change.before)),
            _ => Fingerprint::Any,
        }
    };
    relocations.iter().map(fingerprint).collect()
}

/// An object that the moves and the plan leave alone. It tells a receiving state from another workspace's.
pub(super) fn landmark(
    stack: StackId,
    inventory: &Inventory<'_>,
    relocations: &[Relocation],
    secrets: &Secrets,
) -> Option<(InstanceAddress, Text)> {
    let moving: FxHashSet<ChangeId> = relocations.iter().map(|own| own.change).collect();
    let staying = inventory.objects.iter().filter(|own| !moving.contains(&ChangeId { stack, position: own.position }));
    let mut settled = staying.filter(|own| own.change.action == Action::NoOp && own.change.previous_address.is_none());
    settled.find_map(|own| Some((own.stored().clone(), public_id(own.change, secrets)?.clone())))
}

fn public_id<'a>(change: &'a Change, secrets: &Secrets) -> Option<&'a Text> {
    let Value::Text(id) = change.before.get("id") else { return None };
    (change.role == Role::Current && !PLACEHOLDER_IDS.contains(&&**id) && !may_reveal(id, change, secrets))
        .then_some(id)
}

/// Only letters and digits count, as JSON never escapes those.
fn checksum(object: &Value) -> u32 {
    let rank = |character: char| Some(character.to_digit(36)? + if character.is_ascii_uppercase() { 27 } else { 1 });
    let of_text = |text: &str| text.chars().filter_map(rank).fold(0, |sum, rank| (sum * 67 + rank) % MODULUS);
    let texts = object.entries().iter().filter_map(|(_, value)| value.as_str());
    texts.fold(0, |sum, text| (sum + of_text(text)) % MODULUS)
}
