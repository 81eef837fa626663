//! A mount, database or namespace that is deleted or replaced under contents that the plan keeps.

use rustc_hash::{FxHashMap, FxHashSet};

use super::keys::ByType;
use super::{Clash, HazardKind};
use crate::analysis::Context;
use crate::analysis::forecast::{Effect, Forecast};
use crate::catalog::{Container, Contents};
use crate::model::{New, Old, Pool};
use crate::plan::Role;
use crate::value::{AttributePath, Value};

pub(super) fn find(context: &Context<'_>, forecast: &Forecast, pool: &Pool) -> Vec<Clash> {
    let model = context.model;
    let is_kept = |new: &New| forecast.effect(*new).is_some_and(|effect| effect != Effect::Replaced);
    let doomed = ByType::new(context, pool.olds.iter().copied().filter(|old| model[*old].change.role != Role::Deposed));
    let kept = ByType::new(context, pool.news.iter().copied().filter(is_kept));
    let mut found = Vec::new();
    for container in model.catalog.containers() {
        let mut by_name: FxHashMap<&str, Vec<Old>> = FxHashMap::default();
        let of_type = doomed.groups().filter(|(name, _)| container.has_type(name)).flat_map(|(_, olds)| olds);
        for old in of_type.filter(|old| container.applies_to(&model[**old].before)) {
            let names = container.names.iter().filter_map(|path| name_at(&model[*old].before, path));
            names.for_each(|name| by_name.entry(name).or_default().push(*old));
        }
        for contents in container.contents.iter().filter(|_| !by_name.is_empty()) {
            for new in kept.groups().filter(|(name, _)| contents.covers(name)).flat_map(|(_, news)| news) {
                let olds =
                    names_around(context, contents, *new).into_iter().filter_map(|name| by_name.get(name)).flatten();
                let olds = olds.filter(|old| is_in_same_place(context, container, **old, *new));
                found.extend(olds.map(|old| Clash { old: *old, new: *new, kind: HazardKind::Contained, exists: true }));
            }
        }
    }
    found
}

/// Where the container itself lives on under another address, keeping it keeps its contents.
pub(super) fn drop_explained(clashes: &mut Vec<Clash>) {
    let lives_on = |clash: &&Clash| clash.kind != HazardKind::Contained && clash.exists;
    let explained: FxHashSet<Old> = clashes.iter().filter(lives_on).map(|clash| clash.old).collect();
    clashes.retain(|clash| clash.kind != HazardKind::Contained || !explained.contains(&clash.old));
}

fn name_at<'v>(object: &'v Value, path: &AttributePath) -> Option<&'v str> {
    object.at(path).as_str().map(|name| name.trim_matches('/')).filter(|name| !name.is_empty())
}

/// The names of the containers in which the instance's object lies, and will go on lying.
fn names_around<'m>(context: &Context<'m>, contents: &Contents, new: New) -> Vec<&'m str> {
    let Some(object) = context.object_of(new) else { return Vec::new() };
    let (before, after) = (&context.model[object].before, &context.model[new].after);
    let stays = |path: &&AttributePath| name_at(after, path).is_none_or(|name| Some(name) == name_at(before, path));
    let names =
        contents.by.iter().filter(stays).filter_map(|path| name_at(before, path)?.strip_prefix(&contents.beneath));
    match contents.is_path {
        true => names.flat_map(|path| path.match_indices('/').map(|(end, _)| &path[..end])).collect(),
        false => names.collect(),
    }
}

fn is_in_same_place(context: &Context<'_>, container: &Container, old: Old, new: New) -> bool {
    let Some(object) = context.object_of(new) else { return false };
    let [outer, inner] = [old, object].map(|own| &context.model[own].before);
    container
        .within
        .iter()
        .all(|path| inner.find(path.attribute()).is_none() || name_at(outer, path) == name_at(inner, path))
}
