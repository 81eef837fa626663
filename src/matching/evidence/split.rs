//! Divides a pool into the parts within which pairs are looked for.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::model::{New, NodeId, Old, Pool};

/// Splits a pool by a key that each side gives, keeping the parts that have both sides.
pub(super) fn split<K: Hash + Eq>(
    pool: &Pool,
    of_old: impl Fn(Old) -> Option<K>,
    of_new: impl Fn(New) -> Option<K>,
) -> Vec<Pool> {
    let mut parts: FxHashMap<K, Pool> = FxHashMap::default();
    for (key, old) in pool.olds.iter().filter_map(|old| Some((of_old(*old)?, *old))) {
        parts.entry(key).or_default().olds.push(old);
    }
    for (key, new) in pool.news.iter().filter_map(|new| Some((of_new(*new)?, *new))) {
        parts.entry(key).or_default().news.push(new);
    }
    parts.into_values().filter(|part| !part.olds.is_empty() && !part.news.is_empty()).collect()
}

pub(super) fn split_by<K: Hash + Eq>(pool: &Pool, key: impl Fn(NodeId) -> K) -> Vec<Pool> {
    split(pool, |old| Some(key(old.0)), |new| Some(key(new.0)))
}
