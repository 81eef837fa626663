//! Deletes that hit the very object which another address creates, imports or keeps.

use rustc_hash::FxHashMap;

use super::create_first::is_created_first;
use super::{Clash, HazardKind};
use crate::analysis::Context;
use crate::analysis::forecast::Forecast;
use crate::catalog::CONVENTIONS;
use crate::model::{Among, KindId, New, Old, Pool, join};
use crate::plan::Role;
use crate::value::{AttributePath, Value};

pub(super) fn find(context: &Context<'_>, _: &Forecast, pool: &Pool) -> Vec<Clash> {
    let pairs = same_identity(context, pool).into_iter().chain(same_id(context, pool));
    pairs.filter_map(|(old, new)| Some(Clash { old, new, kind: classify(context, old, new)?, exists: true })).collect()
}

fn classify(context: &Context<'_>, old: Old, new: New) -> Option<HazardKind> {
    let change = context.model[new].change;
    Some(if context.instance_of(old) == Some(new) {
        is_created_first(context, new).then_some(HazardKind::CreateBeforeDestroy)?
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
    let mut pairs = join(model, context.pairing, pool, Among::AllEnvironments, shape).pairs;
    pairs.retain(|(old, new)| context.compare(*old, *new).identity.is_same() && !are_known_apart(context, *old, *new));
    pairs
}

/// Whether the instance keeps an object of its own that is demonstrably another one.
fn are_known_apart(context: &Context<'_>, old: Old, new: New) -> bool {
    let model = context.model;
    let Some(kept) =
        context.object_of(new).filter(|kept| *kept != old && (kept.0 != new.0 || !model[new].change.action.creates()))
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
    let keeps =
        |new: &New| Some((*new, context.object_of(*new).filter(|kept| pool.olds.binary_search(kept).is_err())?));
    let keeping: Vec<(New, Old)> = pool.news.iter().filter_map(keeps).collect();
    let mut by_id: FxHashMap<(KindId, &Value), Vec<Old>> = FxHashMap::default();
    for old in pool.olds.iter().filter(|old| !keeping.is_empty() && !model[**old].before.get("id").is_empty()) {
        by_id.entry((model.kind_of(*old).anywhere, model[*old].before.get("id"))).or_default().push(*old);
    }
    let mut pairs = Vec::new();
    for (new, kept) in keeping {
        let (kind, held) = (context.model.kind_of(new), &model[kept]);
        // Two random integers may both be 42, and every password's id is `none`.
        if kind.is_logical() && held.change.role != Role::Imported {
            continue;
        }
        let is_same = |old: &&Old| {
            let serials = CONVENTIONS.serials.iter().map(|path| (model[**old].before.at(path), held.before.at(path)));
            serials.into_iter().any(|(own, other)| !own.is_empty() && own == other)
                || context.model.old_value(**old) == context.model.old_value(kept)
                // Of an object that stays, a printed plan may show nothing but the id.
                || held.change.hides_unchanged()
                    && id_spells_identity(context, **old)
                    && !context.compare(**old, new).is_ruled_out()
        };
        let sharing = by_id.get(&(kind.anywhere, held.before.get("id"))).into_iter().flatten().take(MAX_SHARING);
        pairs.extend(sharing.filter(is_same).map(|old| (*old, new)));
    }
    pairs
}

/// Whether the id holds each part of the identity. A file's id does not, as it is a checksum of the content.
fn id_spells_identity(context: &Context<'_>, old: Old) -> bool {
    let (before, identity) = (&context.model[old].before, context.model.kind_of(old).identity);
    let mut names = identity.iter().filter_map(|path| before.at(path).as_str()).peekable();
    before.get("id").as_str().is_some_and(|id| names.peek().is_some() && names.all(|name| id.contains(name)))
}
