//! Deletes that hit an object which another address creates, imports or keeps.
//!
//! A false alarm kills a gate, so each needs a complete identity, or an id that the rest bears out.

use rustc_hash::{FxHashMap, FxHashSet};

use super::forecast::{Forecast, instance_of, object_of};
use super::{Context, overlaps};
use crate::catalog::CONVENTIONS;
use crate::model::{KindId, New, Old, Pool, Scope, join};
use crate::plan::{Action, Order, Role};
use crate::stack::ChangeId;
use crate::value::{AttributePath, Text, Value};

pub(crate) struct Hazard {
    pub(crate) kind: HazardKind,
    /// The object that is destroyed.
    pub(crate) address: ChangeId,
    pub(crate) other: ChangeId,
    /// It is a hazard only if both are in one scope of this name, which the plan does not show.
    pub(crate) unknown_scope: Option<Text>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum HazardKind {
    /// One object under two resource types.
    TwoTypes,
    /// Part of what it manages, such as one address range of a rule, is the other's too.
    Overlapping,
    /// The two cannot exist together.
    Conflict,
    /// The other address already manages the object.
    ManagedTwice,
    Imported,
    /// The other address creates the same object, and the two are not paired.
    Recreated,
    /// An authoritative resource goes, and takes the other's member with it.
    Exclusive,
    /// The replacement is created first, under the identity of the object that is then deleted.
    CreateBeforeDestroy,
}

pub(super) fn find(context: &Context<'_>, forecast: &Forecast) -> Vec<Hazard> {
    let model = context.model;
    let doomed: Vec<Old> = model.ids().map(Old).filter(|old| forecast.destroys(context, *old)).collect();
    if doomed.is_empty() {
        return Vec::new();
    }
    let wanted = model.ids().map(New).filter(|new| model[*new].change.is_desired()).collect();
    let pool = Pool { olds: doomed, news: wanted };
    let same_object = same_identity(context, &pool).into_iter().chain(same_id(context, &pool));
    let same_object = same_object.filter_map(|(old, new)| Some((old, new, classify(context, old, new)?)));
    let mut seen = FxHashSet::default();
    // An object that outlives its delete can still be in the way of a create.
    let does_harm = |old: Old, new: New| {
        let (deleted, is_created) = (model[old].change, object_of(context, new).is_none());
        let is_adopted = model.catalog.survives_delete(model.address(new).resource_type(), &Value::Null);
        !model.catalog.survives_delete(deleted.address.resource_type(), &deleted.before) || is_created && !is_adopted
    };
    let mut found: Vec<_> = same_object
        .chain(overlaps::find(context, &pool))
        .filter(|(old, new, _)| seen.insert((*old, *new)) && does_harm(*old, *new))
        .collect();
    found.sort_by_key(|(old, new, _)| (*old, *new));
    let hazard = |(old, new, kind): (Old, New, HazardKind)| {
        let unknown_scope = match model.scope(context.pairing, old, new) {
            Scope::Same => None,
            Scope::Unknown(name) => Some(name),
            Scope::Other(_) => return None,
        };
        Some(Hazard { kind, address: context.id(old), other: context.id(new), unknown_scope })
    };
    found.into_iter().filter_map(hazard).collect()
}

fn classify(context: &Context<'_>, old: Old, new: New) -> Option<HazardKind> {
    let change = context.model[new].change;
    Some(if instance_of(context, old) == Some(new) {
        matches!(change.action, Action::Replace(Order::CreateFirst, _)).then_some(HazardKind::CreateBeforeDestroy)?
    } else if !context.model.can_move(old, new) {
        HazardKind::TwoTypes
    } else if change.role == Role::Imported {
        HazardKind::Imported
    } else if change.action.creates() && context.pairing.new_side(new).partner().is_none_or(|own| own.0 == new.0) {
        HazardKind::Recreated
    } else {
        HazardKind::ManagedTwice
    })
}

fn same_identity(context: &Context<'_>, pool: &Pool) -> Vec<(Old, New)> {
    let model = context.model;
    let shape = |new: New| {
        let (kind, values) = (model.kind_of(new), model.new_value(new));
        kind.has_identity().then(|| kind.identity.iter().filter(|path| values.at(path).is_known()).cloned().collect())
    };
    let mut pairs = join(model, context.pairing, pool, shape).pairs;
    pairs.retain(|(old, new)| context.compare(*old, *new).identity.is_same() && !are_known_apart(context, *old, *new));
    pairs
}

/// Whether the instance keeps an object of its own that is demonstrably another one.
fn are_known_apart(context: &Context<'_>, old: Old, new: New) -> bool {
    let model = context.model;
    let Some(kept) =
        object_of(context, new).filter(|kept| *kept != old && (kept.0 != new.0 || !model[new].change.action.creates()))
    else {
        return false;
    };
    let differs = |path: &AttributePath| {
        let [own, other] = [old, kept].map(|object| model[object].before.at(path));
        !own.is_empty() && !other.is_empty() && own != other
    };
    CONVENTIONS.serials.iter().any(differs)
        || model[old].id.stack != model[kept].id.stack && differs(&AttributePath::dotted("id"))
}

/// For objects that the server names: another address holds, or imports, the very same one.
fn same_id(context: &Context<'_>, pool: &Pool) -> Vec<(Old, New)> {
    const MAX_SHARING: usize = 16;
    let model = context.model;
    let mut by_id: FxHashMap<(KindId, &Value), Vec<Old>> = FxHashMap::default();
    for old in pool.olds.iter().filter(|old| !model[**old].before.get("id").is_empty()) {
        by_id.entry((model[*old].kind, model[*old].before.get("id"))).or_default().push(*old);
    }
    let mut pairs = Vec::new();
    for new in &pool.news {
        let Some(kept) = object_of(context, *new).filter(|kept| pool.olds.binary_search(kept).is_err()) else {
            continue;
        };
        let (kind, held) = (context.model.kind_of(*new), &model[kept]);
        // Two random integers may both be 42, and every password's id is `none`.
        if kind.is_logical() && held.change.role != Role::Imported {
            continue;
        }
        let is_same = |old: &&Old| {
            let serials = CONVENTIONS.serials.iter().map(|path| (model[**old].before.at(path), held.before.at(path)));
            serials.into_iter().any(|(own, other)| !own.is_empty() && own == other)
                || context.model.old_value(**old) == context.model.old_value(kept)
        };
        let sharing = by_id.get(&(held.kind, held.before.get("id"))).into_iter().flatten().take(MAX_SHARING);
        pairs.extend(sharing.filter(is_same).map(|old| (*old, *new)));
    }
    pairs
}
