//! How a script recognises each object in a raw state.
//!
//! Plan JSON has no lineage or serial, and after a swap every address is still there. Only the objects
//! themselves show whether a state is the planned one, or whether the script has already run.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Relocation;
use crate::address::InstanceAddress;
use crate::catalog::CONVENTIONS;
use crate::moves::inventory::{Inventory, Object};
use crate::moves::secrecy::may_reveal;
use crate::plan::{Action, Change, Role};
use crate::stack::{ChangeId, Stack, StackId};
use crate::value::{Secrets, Text, Value};

/// Small, so that a checksum over a secret gives away under ten bits. The script has the same number.
const MODULUS: u32 = 997;
/// Landmarks are taken from this many types, since some types have the same id in every environment.
const MAX_LANDMARKS: usize = 8;

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Fingerprint {
    /// One attribute, such as `id`, with its value. Never a sensitive one.
    Attribute(Text, Text),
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
        let (is_pinned, change) = (stacks[change.stack].plan.written_revision().is_some(), change.of(stacks));
        let id = change.before.get("id");
        let is_unique = holders.get(&(change.address.resource_type(), id)) == Some(&1);
        // A refresh can change other attributes without saving them, so they are used only where they must be.
        let may_be_mistaken = !is_pinned
            || net.crosses_states()
            || destinations.contains(&(net.from_stack, &net.from))
            || sources.contains(&(net.to_stack, &net.to));
        match public_mark(change, is_pinned, secrets) {
            Some(mark) if is_unique => mark,
            _ if change.role == Role::Deposed => Fingerprint::Any,
            _ if may_be_mistaken => Fingerprint::Checksum(checksum(&change.before)),
            _ => Fingerprint::Any,
        }
    };
    relocations.iter().map(fingerprint).collect()
}

/// Objects that the moves leave alone. They tell a state from another workspace's.
pub(super) fn landmarks(
    stacks: &[Stack],
    stack: StackId,
    inventory: &Inventory<'_>,
    relocations: &[Relocation],
    secrets: &Secrets,
) -> Vec<(InstanceAddress, Fingerprint)> {
    let is_pinned = stacks[stack].plan.written_revision().is_some();
    let moving: FxHashSet<ChangeId> = relocations.iter().map(|own| own.change).collect();
    let staying = inventory.objects.iter().filter(|own| !moving.contains(&ChangeId { stack, position: own.position }));
    let settled = staying.filter(|own| {
        matches!(own.change.action, Action::NoOp | Action::Update) && own.change.previous_address.is_none()
    });
    let mut types = FxHashSet::default();
    let landmark = |own: &Object<'_>| {
        let of_secret = || {
            (!is_pinned && !own.change.sensitive.is_empty())
                .then(|| Fingerprint::Checksum(checksum(&own.change.before)))
        };
        Some((own.stored().clone(), public_mark(own.change, is_pinned, secrets).or_else(of_secret)?))
    };
    settled.filter(|own| types.insert(own.stored().resource_type())).filter_map(landmark).take(MAX_LANDMARKS).collect()
}

/// Its id. Where no lineage pins the state, what the server assigned comes first, since a name is the same in every account.
fn public_mark(change: &Change, is_pinned: bool, secrets: &Secrets) -> Option<Fingerprint> {
    let serials = CONVENTIONS.serials.iter().filter(|_| !is_pinned).map(|path| path.attribute());
    serials.chain(["id"]).filter(|_| change.role == Role::Current).find_map(|name| {
        let Value::Text(mark) = change.before.get(name) else { return None };
        (!mark.is_empty() && !CONVENTIONS.placeholder_ids.contains(mark) && !may_reveal(mark, change, secrets))
            .then(|| Fingerprint::Attribute(name.into(), mark.clone()))
    })
}

/// Only letters and digits count, as JSON never escapes those.
fn checksum(object: &Value) -> u32 {
    let rank = |character: char| Some(character.to_digit(36)? + if character.is_ascii_uppercase() { 27 } else { 1 });
    let of_text = |text: &str| text.chars().filter_map(rank).fold(0, |sum, rank| (sum * 67 + rank) % MODULUS);
    let texts = object.entries().iter().filter_map(|(_, value)| value.as_str());
    texts.fold(0, |sum, text| (sum + of_text(text)) % MODULUS)
}
