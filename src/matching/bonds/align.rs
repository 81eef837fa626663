//! Lays the addresses under the two ends of a given pair side by side.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Bond, Part, SameKey};
use crate::address::{Endpoint, InstanceAddress, InstanceKey, Name, Resource};
use crate::model::{Model, New, NodeId, Old, Pool};
use crate::settings::GivenPair;

pub(in crate::matching) struct Alignment {
    /// The pairs that the addresses alone decide, as one moved block would.
    pub(in crate::matching) pairs: Vec<(Old, New)>,
    /// Unless those are all.
    pub(in crate::matching) bond: Option<Bond>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Block<'a> {
    /// The resource or module call that the user named.
    Given,
    Call(&'a Name),
    Resource(&'a Resource),
}

/// The part of an address that an end above it leaves open.
type Rest<'a> = Vec<(Block<'a>, &'a InstanceKey)>;

/// For each block in each module instance, its keys.
type Keys<'r, 'a> = FxHashMap<(&'r [(Block<'a>, &'a InstanceKey)], Block<'a>), BTreeSet<&'a InstanceKey>>;

/// Unless `trusts_keys`, even keys that are the same on both sides are left to the evidence.
pub(in crate::matching) fn align(
    model: &Model<'_>,
    given: &GivenPair,
    [olds, news]: [&[NodeId]; 2],
    trusts_keys: bool,
) -> Alignment {
    let (from, to) = (&given.from.item, &given.to.item);
    let has_arrived = |node: &NodeId| model[*node].change.comes_from(from) && olds.binary_search(node).is_err();
    let (arrived, news): (Vec<NodeId>, Vec<NodeId>) = news.iter().copied().partition(has_arrived);
    let rests = |end: &Endpoint, nodes: &[NodeId]| -> Vec<Rest<'_>> {
        nodes.iter().map(|node| rest_of(end, model.address(*node))).collect()
    };
    let (mut before, mut after) = (rests(from, olds), rests(to, &news));
    // One instance on each side needs no key to be told which it is.
    let is_single = |rests: &[Rest<'_>]| rests.iter().all(|rest| rest[0] == rests[0][0]);
    if arrived.is_empty() && is_single(&before) && is_single(&after) {
        before.iter_mut().chain(&mut after).for_each(|rest| rest[0].1 = &InstanceKey::None);
    }
    let (old_keys, new_keys) = (keys_of(&before), keys_of(&after));
    let changes = |place, keys: &BTreeSet<_>| new_keys.get(place) != Some(keys) || !trusts_keys && keys.len() > 1;
    let changed: FxHashSet<_> =
        old_keys.iter().filter(|(place, keys)| changes(*place, keys)).map(|(place, _)| *place).collect();
    let by_rest: FxHashMap<&Rest<'_>, New> = after.iter().zip(news.iter().copied().map(New)).collect();

    let mut pairs = Vec::new();
    let mut parts: BTreeMap<Vec<Block<'_>>, (Pool, Vec<SameKey>)> = BTreeMap::new();
    for (old, rest) in olds.iter().copied().map(Old).zip(&before) {
        let (pool, same_keys) = parts.entry(blocks_of(rest)).or_default();
        pool.olds.push(old);
        let Some(&new) = by_rest.get(rest) else { continue };
        let is_in_question = |level: &usize| changed.contains(&(&rest[..*level], rest[*level].0));
        let keys: Vec<&InstanceKey> = (0..rest.len()).filter(is_in_question).map(|level| rest[level].1).collect();
        if keys.is_empty() {
            pairs.push((old, new));
        } else {
            let may_have_shifted = keys.iter().any(|key| model.is_index(key));
            same_keys.push(SameKey { old, new, may_have_shifted });
        }
    }
    if pairs.len() == olds.len() {
        return Alignment { pairs, bond: None };
    }
    for (new, rest) in news.iter().zip(&after) {
        parts.entry(blocks_of(rest)).or_default().0.news.push(New(*new));
    }
    let arrived: Vec<Old> = arrived.into_iter().map(Old).collect();
    let has_one_top = before.iter().chain(&after).all(|rest| rest.len() == 1 || rest[0].1.is_none());
    let parts = parts.into_values().filter(|(pool, _)| !pool.olds.is_empty() && !pool.news.is_empty());
    let parts = parts.map(|(pool, same_keys)| {
        let kept = same_keys.iter().filter(|own| !own.may_have_shifted).map(|own| own.old);
        let moved =
            arrived.iter().copied().filter(|old| model.address(*old).is_same_block(model.address(pool.news[0])));
        let is_in_one_module = has_one_top
            && pool.olds.iter().all(|old| model[*old].module == model[pool.olds[0]].module)
            && pool.news.iter().all(|new| model[*new].module == model[pool.news[0]].module);
        // An earlier run may have moved them in the state.
        let settled = pool.news.iter().filter(|new| model[**new].change.is_stored()).map(|new| Old(new.0));
        let keeping_keys = kept.chain(moved).chain(settled).collect();
        Part { keeping_keys, is_in_one_module, pool, same_keys, is_same_for_all: Mutex::default() }
    });
    let parts = parts.collect();
    let whole = Pool { olds: olds.iter().copied().map(Old).collect(), news: news.into_iter().map(New).collect() };
    Alignment { pairs, bond: Some(Bond { given: given.clone(), whole, arrived, parts }) }
}

fn rest_of<'a>(end: &Endpoint, address: &'a InstanceAddress) -> Rest<'a> {
    let Endpoint::Module(module) = end else { return vec![(Block::Given, &address.key)] };
    let (outer, inner) = address.module.steps().split_at(module.steps().len().min(address.module.steps().len()));
    let key = outer.last().filter(|_| !end.has_key()).map_or(&InstanceKey::None, |step| &step.key);
    let calls = inner.iter().map(|step| (Block::Call(&step.name), &step.key));
    [(Block::Given, key)].into_iter().chain(calls).chain([(Block::Resource(&address.resource), &address.key)]).collect()
}

fn blocks_of<'a>(rest: &Rest<'a>) -> Vec<Block<'a>> {
    rest.iter().map(|(block, _)| *block).collect()
}

fn keys_of<'r, 'a>(rests: &'r [Rest<'a>]) -> Keys<'r, 'a> {
    let mut keys = Keys::default();
    for rest in rests {
        for (level, (block, key)) in rest.iter().enumerate() {
            keys.entry((&rest[..level], *block)).or_default().insert(*key);
        }
    }
    keys
}
