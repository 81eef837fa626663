//! What removes each hazard: blocks where they can, and otherwise advice.

use rustc_hash::{FxHashMap, FxHashSet};

use super::create_first::{dependants_that_create_first, is_created_first};
use super::keys::spelled_after_moves;
use super::{Clash, HazardKind, grants};
use crate::analysis::Context;
use crate::model::{New, Old};
use crate::moves::Repair;
use crate::plan::{Action, Role};
use crate::stack::ChangeId;
use crate::value::Value;

pub(crate) enum Remedy {
    Blocks(Repair),
    /// A move would do, but only the user can say which, or has said that there is none.
    Pair,
    DeleteFirst,
    /// Part of what the instance manages exists, so it can be neither created nor imported.
    Split,
    AvoidReplacement,
    ReplaceContents,
    DropDeposed,
    /// Another name, or the delete first.
    Reorder {
        /// Whether its own code asks to create first, if the code is known.
        is_asked_for: Option<bool>,
        /// The dependants from which it inherits that.
        inherited_from: Vec<ChangeId>,
    },
}

/// One for each clash.
pub(super) fn decide(context: &Context<'_>, clashes: &[Clash]) -> Vec<Remedy> {
    let (mut olds, mut news): (FxHashMap<Old, usize>, FxHashMap<New, usize>) = Default::default();
    for clash in clashes {
        *olds.entry(clash.old).or_default() += 1;
        *news.entry(clash.new).or_default() += 1;
    }
    let is_alone = |clash: &Clash| olds[&clash.old] == 1 && news[&clash.new] == 1;
    let mut remedies: Vec<Remedy> = clashes.iter().map(|clash| remedy(context, clash, is_alone(clash))).collect();
    // An object that must be deleted for the sake of one instance cannot be forgotten for another.
    let is_in_the_way = |(_, remedy): &(&Clash, &Remedy)| matches!(remedy, Remedy::DeleteFirst | Remedy::Pair);
    let in_the_way: FxHashSet<Old> =
        clashes.iter().zip(&remedies).filter(is_in_the_way).map(|(own, _)| own.old).collect();
    for (clash, remedy) in clashes.iter().zip(&mut remedies) {
        if in_the_way.contains(&clash.old) && matches!(remedy, Remedy::Blocks(repair) if repair.forgets()) {
            *remedy = Remedy::DeleteFirst;
        }
    }
    remedies
}

/// `is_alone` says that neither end is in another hazard.
fn remedy(context: &Context<'_>, clash: &Clash, is_alone: bool) -> Remedy {
    let (model, old, new) = (context.model, clash.old, clash.new);
    let (from, to) = (model[old].change, model[new].change);
    let is_movable = is_alone
        && from.address.resource_type() == to.address.resource_type()
        && !context.pair(old, new).crosses_states()
        && context.pairing.old(old).is_open();
    let is_created = context.object_of(new).is_none();
    let overwrites = model.catalog.overwrites(to.address.resource_type());
    match clash.kind {
        HazardKind::CreateBeforeDestroy => reorder(context, new),
        HazardKind::AlreadyExists if clash.exists => Remedy::Blocks(Repair::Import(import_id(context, old, new))),
        HazardKind::AlreadyExists => Remedy::Split,
        _ if from.role == Role::Deposed => Remedy::DropDeposed,
        HazardKind::Contained if context.instance_of(old).is_some() => Remedy::ReplaceContents,
        _ if context.instance_of(old).is_some() => Remedy::AvoidReplacement,
        HazardKind::Conflict if is_movable && to.action == Action::Create && !is_created_first(context, new) => {
            Remedy::Blocks(Repair::Move)
        }
        HazardKind::Conflict | HazardKind::NameTaken => Remedy::DeleteFirst,
        HazardKind::Recreated => Remedy::Pair,
        HazardKind::Imported if is_movable => Remedy::Blocks(Repair::Move),
        _ if !is_created => Remedy::Blocks(Repair::Forget),
        HazardKind::TwoTypes if model.kind_of(old).anywhere == model.kind_of(new).anywhere => {
            Remedy::Blocks(Repair::HandOver)
        }
        _ => match (clash.exists, import_id(context, old, new)) {
            (false, _) | (true, None) if overwrites => Remedy::Blocks(Repair::Forget),
            (false, _) => Remedy::DeleteFirst,
            (true, id) => Remedy::Blocks(Repair::ForgetAndImport(id)),
        },
    }
}

/// From the instance's own arguments. The object that is forgotten is there as `old`, for an id that the server made.
fn import_id(context: &Context<'_>, old: Old, new: New) -> Option<Value> {
    let (model, values) = (context.model, spelled_after_moves(context, new));
    let values =
        Value::map(values.entries().iter().cloned().chain([("old".into(), model[old].before.clone())]).collect());
    grants::import_id(context, old, new)
        .or_else(|| model.catalog.import_id(model.address(new).resource_type(), &values))
}

fn reorder(context: &Context<'_>, new: New) -> Remedy {
    let node = &context.model[new];
    let block = node.block.filter(|_| context.model.has_files(node));
    Remedy::Reorder {
        is_asked_for: block.map(|block| block.creates_first),
        inherited_from: dependants_that_create_first(context, new).into_iter().map(|own| context.id(own)).collect(),
    }
}
