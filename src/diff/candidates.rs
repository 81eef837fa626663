//! Finds the pairs worth comparing. Few are all compared, and many only where some of their terms have one shape.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::compare::at;
use super::sides::{New, Old, type_of};
use super::state::State;
use crate::address::{Endpoint, InstanceKey, ResourceType};
use crate::catalog::CONVENTIONS;
use crate::config::symbolic::{Expansion, PartId};

/// A group with more pairs is narrowed down.
const MAX_PAIRS: usize = 1024;

#[derive(Default)]
struct Group {
    olds: Vec<Old>,
    news: Vec<New>,
}

/// Something that two parts must have in common to be compared.
type Feature = fn(&State<'_>, &Expansion<'_>, PartId, &Endpoint) -> Option<u64>;

/// Each of these makes candidates.
const EVIDENCE: [Feature; 4] = [identity, arguments, name, block];
/// Then among many that are alike, as their rank would, only those with the same keys, and the same name.
const NARROWING: [Feature; 2] = [spelled_keys, own_name];

pub(super) fn candidates(state: &State<'_>) -> Vec<(Old, New)> {
    let sides = state.sides;
    let mut types: BTreeMap<Option<&ResourceType>, Group> = BTreeMap::new();
    for old in state.open_olds().filter(|old| !state.is_kept_apart(&sides.old[old.0].address)) {
        types.entry(type_of(&sides.old[old.0])).or_default().olds.push(old);
    }
    for new in state.open_news().filter(|new| !state.is_kept_apart(&sides.new[new.0].address)) {
        types.entry(type_of(&sides.new[new.0])).or_default().news.push(new);
    }
    let mut pairs = BTreeSet::new();
    for group in types.into_values() {
        if !group.add_if_small(&mut pairs) {
            let parts = EVIDENCE.iter().flat_map(|feature| group.split(state, *feature));
            parts.for_each(|part| part.narrow(state, &NARROWING, &mut pairs));
        }
    }
    pairs.into_iter().collect()
}

impl Group {
    fn add_if_small(&self, pairs: &mut BTreeSet<(Old, New)>) -> bool {
        let is_small = self.olds.len() * self.news.len() <= MAX_PAIRS;
        if is_small {
            pairs.extend(self.olds.iter().flat_map(|old| self.news.iter().map(|new| (*old, *new))));
        }
        is_small
    }

    fn narrow(&self, state: &State<'_>, features: &[Feature], pairs: &mut BTreeSet<(Old, New)>) {
        if let (false, [feature, rest @ ..]) = (self.add_if_small(pairs), features) {
            self.split(state, *feature).for_each(|part| part.narrow(state, rest, pairs));
        }
    }

    fn split(&self, state: &State<'_>, feature: Feature) -> impl Iterator<Item = Self> + use<> {
        let (sides, mut parts) = (state.sides, FxHashMap::<Option<u64>, Self>::default());
        for old in &self.olds {
            parts.entry(feature(state, &sides.old, old.0, &state.places[old.0])).or_default().olds.push(*old);
        }
        for new in &self.news {
            parts.entry(feature(state, &sides.new, new.0, &sides.new[new.0].address)).or_default().news.push(*new);
        }
        parts.remove(&None);
        parts.into_values()
    }
}

fn hash(value: impl Hash) -> Option<u64> {
    Some(FxBuildHasher.hash_one(value))
}

fn identity(state: &State<'_>, side: &Expansion<'_>, id: PartId, _: &Endpoint) -> Option<u64> {
    let kind = state.sides.catalog.rule(type_of(&side[id])?)?;
    hash(kind.identity.iter().map(|path| Some(at(&side.body(id), path)?.shape())).collect::<Vec<_>>())
}

fn arguments(_: &State<'_>, side: &Expansion<'_>, id: PartId, _: &Endpoint) -> Option<u64> {
    let body = side.body(id);
    let set = body.entries()?.iter().filter(|(name, own)| !own.is_empty() && !CONVENTIONS.not_compared.contains(name));
    hash(set.map(|(name, own)| (name, own.shape())).collect::<Vec<_>>())
}

fn name(_: &State<'_>, side: &Expansion<'_>, id: PartId, _: &Endpoint) -> Option<u64> {
    CONVENTIONS.names.iter().rev().find_map(|path| Some(at(&side.body(id), path)?.shape()))
}

fn block(_: &State<'_>, _: &Expansion<'_>, _: PartId, address: &Endpoint) -> Option<u64> {
    hash(address.without_keys())
}

fn spelled_keys(_: &State<'_>, _: &Expansion<'_>, _: PartId, address: &Endpoint) -> Option<u64> {
    hash(telling_keys(address))
}

fn own_name(_: &State<'_>, _: &Expansion<'_>, _: PartId, address: &Endpoint) -> Option<u64> {
    hash(last_name(address))
}

/// Its keys, but for those that only switch a block on.
pub(super) fn telling_keys(address: &Endpoint) -> Vec<&InstanceKey> {
    address.keys().filter(|key| !matches!(key, InstanceKey::None | InstanceKey::Index(0))).collect()
}

pub(super) fn last_name(address: &Endpoint) -> Option<&crate::address::Name> {
    match address {
        Endpoint::Resource(address) => Some(&address.resource.name),
        Endpoint::Module(module) => module.steps().last().map(|step| &step.name),
    }
}
