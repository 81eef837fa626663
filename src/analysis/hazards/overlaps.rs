//! Applies the catalog's overlaps: deletes that hit a resource of another shape.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::keys::{ByType, Key, after_moves, keys, leaves};
use super::{Clash, HazardKind};
use crate::analysis::Context;
use crate::analysis::forecast::Forecast;
use crate::catalog::{Overlap, OverlapKind, Side};
use crate::model::{New, Old, Pool};
use crate::parallel;
use crate::value::Value;

const MAX_HIT_BY_ONE: usize = 64;

pub(super) fn find(context: &Context<'_>, _: &Forecast, pool: &Pool) -> Vec<Clash> {
    let model = context.model;
    let (olds, news) = (ByType::new(context, pool.olds.clone()), ByType::new(context, pool.news.clone()));
    let mut found = Vec::new();
    for overlap in model.catalog.overlaps() {
        for (deleted, hit) in overlap.directions() {
            let news = news.of(overlap.types(*hit));
            let olds = parallel::filter_map(&olds.of(overlap.types(*deleted)), |old| {
                (!news.is_empty() && overlap.applies_to(*deleted, model.old_value(*old))).then_some(*old)
            });
            if olds.is_empty() {
                continue;
            }
            // What already exists beside the deleted object is no conflict.
            let is_arriving = |new: &New| {
                context.object_of(*new).is_none()
                    || model[*new].change.action.creates() && context.object_of(*new) == Some(Old(new.0))
            };
            let can_be_hit = |new: &New| {
                overlap.applies_to(*hit, model.new_value(*new))
                    && (!matches!(overlap.kind, OverlapKind::Conflict | OverlapKind::Global) || is_arriving(new))
            };
            let news = parallel::filter_map(&news, |new| can_be_hit(new).then_some(*new));
            found.extend(joined(context, overlap, (*deleted, &olds), (*hit, &news)));
        }
    }
    found
}

fn joined(
    context: &Context<'_>,
    overlap: &Overlap,
    (deleted, olds): (Side, &[Old]),
    (hit, news): (Side, &[New]),
) -> Vec<Clash> {
    let model = context.model;
    let kind = match overlap.kind {
        OverlapKind::Same if overlap.types(deleted) == overlap.types(hit) => HazardKind::Overlapping,
        OverlapKind::Same => HazardKind::TwoTypes,
        OverlapKind::Conflict => HazardKind::Conflict,
        OverlapKind::Global => HazardKind::NameTaken,
        OverlapKind::Exclusive => HazardKind::Exclusive,
        OverlapKind::Inline => HazardKind::Inlined,
    };
    // Few resources share even the first join's value, and whole keys cost far more.
    let first = |side: Side, object: &Value| overlap.joins(side).next().map_or(Vec::new(), |join| leaves(object, join));
    let print = |value: &Value| FxBuildHasher.hash_one(value);
    let of_chunk = |olds: &[Old]| {
        olds.iter().flat_map(|old| first(deleted, model.old_value(*old))).map(|own| print(&own)).collect::<Vec<u64>>()
    };
    let held: FxHashSet<u64> = parallel::chunks(olds, of_chunk).concat().into_iter().collect();
    let may_meet = |new: &New| {
        first(hit, model.new_value(*new)).iter().any(|value| value.is_unknown() || held.contains(&print(value)))
    };
    let news = parallel::filter_map(news, |new| may_meet(new).then_some(*new));
    if news.is_empty() {
        return Vec::new();
    }
    let mut by_key: FxHashMap<Key, Vec<Old>> = FxHashMap::default();
    for old in olds {
        keys(overlap, deleted, model.old_value(*old))
            .0
            .into_iter()
            .for_each(|key| by_key.entry(key).or_default().push(*old));
    }
    let mut found = Vec::new();
    for new in news {
        let (wanted, is_whole) = keys(overlap, hit, &after_moves(context, new));
        let exists = overlap.kind == OverlapKind::Same && is_whole && wanted.iter().all(|key| by_key.contains_key(key));
        let hits = wanted.iter().filter_map(|key| by_key.get(key)).flatten().take(MAX_HIT_BY_ONE);
        found.extend(hits.filter(|old| context.instance_of(**old) != Some(new)).map(|old| Clash {
            old: *old,
            new,
            kind,
            exists,
        }));
    }
    found
}
