//! Applies that lose an object which is still wanted, or fail halfway over one that exists.
//!
//! A false alarm kills a gate, so each needs a complete identity, or an id that the rest bears out.

mod containers;
mod create_first;
mod grants;
mod inline;
mod keys;
mod overlaps;
mod remedy;
mod same_object;

use std::collections::BTreeMap;

use super::Context;
use super::forecast::{Forecast, object_of};
use crate::model::{New, Old, Pool, Scope};
use crate::stack::{ChangeId, Pair};
use crate::value::Text;
pub(crate) use remedy::Remedy;

pub(crate) struct Hazard {
    pub(crate) kind: HazardKind,
    /// The object that is destroyed, or that holds inline what `other` creates.
    pub(crate) address: ChangeId,
    pub(crate) other: ChangeId,
    /// It is a hazard only if both are in one scope of this name, which the plan does not show.
    pub(crate) unknown_scope: Option<Text>,
    pub(crate) remedy: Remedy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum HazardKind {
    /// One object under two resource types.
    TwoTypes,
    /// Part of what it manages, such as one address range of a rule, is the other's too.
    Overlapping,
    /// The two cannot exist together.
    Conflict,
    /// Its name is unique in the world, and the other wants it in another place.
    NameTaken,
    /// The other address already manages the object.
    ManagedTwice,
    Imported,
    /// The other address creates the same object, and the two are not paired.
    Recreated,
    /// An authoritative resource goes, and takes the other's member with it.
    Exclusive,
    /// The replacement is created first, under the identity of the object that is then deleted.
    CreateBeforeDestroy,
    /// A resource goes, while its parent's code lists the same thing inline.
    Inlined,
    /// A resource is created for something that its parent already holds.
    AlreadyExists,
    /// A container goes, with contents that the plan keeps.
    Contained,
}

impl Hazard {
    pub(crate) fn pair(&self) -> Pair {
        Pair { from: self.address, to: self.other }
    }
}

/// What one kind of rule found.
#[derive(Clone, Copy)]
struct Clash {
    old: Old,
    new: New,
    kind: HazardKind,
    /// All that the instance manages exists already, so it can be imported.
    exists: bool,
}

/// Sorted by their objects.
pub(super) fn find(context: &Context<'_>, forecast: &Forecast) -> Vec<Hazard> {
    let model = context.model;
    let pool = Pool {
        olds: model.ids().map(Old).filter(|old| forecast.destroys(context, *old)).collect(),
        news: model.ids().map(New).filter(|new| model[*new].change.is_desired()).collect(),
    };
    // The first rule to find two gives the kind.
    let mut clashes: BTreeMap<(Old, New), Clash> = BTreeMap::new();
    if !pool.olds.is_empty() {
        let found = [same_object::find, create_first::find, grants::find, overlaps::find, containers::find];
        for clash in found.into_iter().flat_map(|find| find(context, forecast, &pool)) {
            clashes.entry((clash.old, clash.new)).or_insert(clash).exists |= clash.exists;
        }
    }
    clashes.retain(|_, clash| does_harm(context, clash) && scope(context, clash).is_some());
    let mut clashes: Vec<Clash> = clashes.into_values().collect();
    containers::drop_explained(&mut clashes);
    let inline = inline::find(context, forecast, &pool, &clashes);
    clashes.extend(
        inline.into_iter().filter(|clash| clash.kind == HazardKind::AlreadyExists || does_harm(context, clash)),
    );
    clashes.sort_by_key(|clash| (clash.old, clash.new));
    clashes.dedup_by_key(|clash| (clash.old, clash.new));
    let remedies = remedy::decide(context, &clashes);
    let hazard = |(clash, remedy): (&Clash, Remedy)| {
        let (address, other) = (context.id(clash.old), context.id(clash.new));
        Some(Hazard { kind: clash.kind, address, other, unknown_scope: scope(context, clash)?, remedy })
    };
    clashes.iter().zip(remedies).filter_map(hazard).collect()
}

/// An object that outlives its delete can still be in the way of a create.
fn does_harm(context: &Context<'_>, Clash { old, new, .. }: &Clash) -> bool {
    let (model, deleted) = (context.model, context.model[*old].change);
    let is_in_the_way =
        object_of(context, *new).is_none() && !model.catalog.overwrites(model.address(*new).resource_type());
    !model.catalog.survives_delete(deleted.address.resource_type(), &deleted.before) || is_in_the_way
}

/// `None` if the two are known to lie apart, and otherwise the scope in which they may.
fn scope(context: &Context<'_>, clash: &Clash) -> Option<Option<Text>> {
    match context.model.scope(context.pairing, clash.old, clash.new) {
        _ if clash.kind == HazardKind::NameTaken => Some(None),
        Scope::Same => Some(None),
        Scope::Unknown(name) => Some(Some(name)),
        Scope::Other(_) => None,
    }
}
