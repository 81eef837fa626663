//! Applies the catalog's overlaps: deletes that hit a resource of another shape.

use rustc_hash::{FxHashMap, FxHashSet};

use super::forecast::{instance_of, object_of};
use super::{Context, HazardKind};
use crate::address::ResourceType;
use crate::catalog::{Overlap, OverlapKind, Side};
use crate::model::{New, Old, Pool};
use crate::parallel;
use crate::value::{AttributePath, Step, Value};

/// Bounds the product of a rule's lists, such as its address ranges.
const MAX_KEYS: usize = 1024;
const MAX_HIT_BY_ONE: usize = 64;

/// One value for each join, null where the attributes are empty.
type Key = Vec<Value>;

pub(super) fn find(context: &Context<'_>, pool: &Pool) -> Vec<(Old, New, HazardKind)> {
    let model = context.model;
    let mut olds: FxHashMap<&ResourceType, Vec<Old>> = FxHashMap::default();
    let mut news: FxHashMap<&ResourceType, Vec<New>> = FxHashMap::default();
    pool.olds.iter().for_each(|old| olds.entry(model.address(*old).resource_type()).or_default().push(*old));
    pool.news.iter().for_each(|new| news.entry(model.address(*new).resource_type()).or_default().push(*new));
    let mut found = Vec::new();
    for overlap in model.catalog.overlaps() {
        for (deleted, hit) in overlap.directions() {
            let olds = overlap.types(*deleted).iter().filter_map(|name| olds.get(name)).flatten();
            let news = overlap.types(*hit).iter().filter_map(|name| news.get(name)).flatten();
            let (olds, news): (Vec<Old>, Vec<New>) = (olds.copied().collect(), news.copied().collect());
            let olds = parallel::filter_map(&olds, |old| {
                (!news.is_empty() && overlap.applies_to(*deleted, model.old_value(*old))).then_some(*old)
            });
            if olds.is_empty() {
                continue;
            }
            // What already exists beside the deleted object is no conflict.
            let is_arriving = |new: &New| {
                object_of(context, *new).is_none()
                    || model[*new].change.action.creates() && object_of(context, *new) == Some(Old(new.0))
            };
            let can_be_hit = |new: &New| {
                overlap.applies_to(*hit, model.new_value(*new))
                    && (overlap.kind != OverlapKind::Conflict || is_arriving(new))
            };
            let news = parallel::filter_map(&news, |new| can_be_hit(new).then_some(*new));
            if !news.is_empty() {
                found.extend(joined(context, overlap, (*deleted, &olds), (*hit, &news)));
            }
        }
    }
    found
}

fn joined(
    context: &Context<'_>,
    overlap: &Overlap,
    (deleted, olds): (Side, &[Old]),
    (hit, news): (Side, &[New]),
) -> Vec<(Old, New, HazardKind)> {
    let model = context.model;
    let kind = match overlap.kind {
        OverlapKind::Same if overlap.types(deleted) == overlap.types(hit) => HazardKind::Overlapping,
        OverlapKind::Same => HazardKind::TwoTypes,
        OverlapKind::Conflict => HazardKind::Conflict,
        OverlapKind::Exclusive => HazardKind::Exclusive,
    };
    // Few resources share even the first join's value, and whole keys cost far more.
    let first = |side: Side, object: &Value| leaves(object, overlap.joins(side).next().unwrap_or_default());
    let held: FxHashSet<Value> = parallel::chunks(olds, |olds| {
        olds.iter().flat_map(|old| first(deleted, model.old_value(*old))).collect::<Vec<Value>>()
    })
    .into_iter()
    .flatten()
    .collect();
    let may_meet =
        |new: &New| first(hit, model.new_value(*new)).iter().any(|value| value.is_unknown() || held.contains(value));
    let news = parallel::filter_map(news, |new| may_meet(new).then_some(*new));
    if news.is_empty() {
        return Vec::new();
    }
    let mut by_key: FxHashMap<Key, Vec<New>> = FxHashMap::default();
    for new in &news {
        keys(overlap, hit, &after_moves(context, *new))
            .into_iter()
            .for_each(|key| by_key.entry(key).or_default().push(*new));
    }
    let mut found = Vec::new();
    for old in olds {
        let hits: FxHashSet<New> = keys(overlap, deleted, model.old_value(*old))
            .iter()
            .filter_map(|key| by_key.get(key))
            .flatten()
            .take(MAX_HIT_BY_ONE)
            .copied()
            .collect();
        let is_hit = |new: &New| instance_of(context, *old) != Some(*new);
        found.extend(hits.into_iter().filter(is_hit).map(|new| (*old, new, kind)));
    }
    found
}

/// The instance's values, with the references that the moves make known filled in.
fn after_moves(context: &Context<'_>, new: New) -> Value {
    let (model, node) = (context.model, &context.model[new]);
    let mut values = model.new_value(new).clone();
    // An unknown that refers to nothing is the provider's to fill, and so is as good as unset.
    for (name, _) in
        node.after.entries().iter().filter(|(name, value)| {
            value.is_unknown() && !node.links.iter().any(|link| link.path.attribute() == &**name)
        })
    {
        values = values.with(&[Step::Key(name.clone())], Value::Null);
    }
    for link in node.links.iter().filter(|link| node.after.at(&link.path).is_unknown()) {
        if let Some(value) = model.value_after_moves(context.pairing, link) {
            values =
                values.with(link.path.steps(), model.kind_of(new).canonical(&mut link.path.steps().to_vec(), &value));
        }
    }
    values
}

fn keys(overlap: &Overlap, side: Side, object: &Value) -> Vec<Key> {
    let mut keys: Vec<Key> = vec![Vec::new()];
    for (position, paths) in overlap.joins(side).enumerate() {
        let mut values = leaves(object, paths);
        if values.is_empty() && position > 0 {
            values.push(Value::Null);
        }
        values.retain(Value::is_known);
        keys = keys
            .iter()
            .flat_map(|key| values.iter().map(move |value| [key.as_slice(), std::slice::from_ref(value)].concat()))
            .take(MAX_KEYS)
            .collect();
    }
    keys
}

fn leaves(object: &Value, paths: &[AttributePath]) -> Vec<Value> {
    let mut leaves = Vec::new();
    for path in paths {
        let nested: AttributePath = path.steps().iter().skip(1).cloned().collect();
        object.get(path.attribute()).for_each_leaf(&mut |steps, leaf| {
            if nested.overlaps(&steps.into()) {
                leaves.push(leaf.clone());
            }
        });
    }
    leaves
}
