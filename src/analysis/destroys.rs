//! Why each object is still deleted or replaced after the moves.

use petgraph::graphmap::DiGraphMap;
use petgraph::visit::Bfs;
use rustc_hash::FxHashSet;

use super::forecast::{Effect, Forecast};
use super::{Context, ValueChange};
use crate::catalog::CONVENTIONS;
use crate::matching::{Leftovers, NearMiss, Prospect};
use crate::model::{Comparison, New, Old, Scope, Shape, Status};
use crate::plan::{Action, ReplaceReason, Role};
use crate::stack::ChangeId;
use crate::value::AttributePath;

pub(crate) struct Deletion {
    pub(crate) id: ChangeId,
    pub(crate) reason: DeletionReason,
    pub(crate) nearest: Option<Resemblance>,
    /// An undecided object, without which this one cannot be judged.
    pub(crate) waits_on: Option<ChangeId>,
    pub(crate) is_kept_apart: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum DeletionReason {
    /// Nothing in the new code is this object.
    Removed,
    Undecided,
    /// Another object moves to its address, and no address wants it.
    Displaced,
    Deposed,
    /// An instance of another type stands for it.
    Retyped,
}

/// The created instance that comes nearest to a deleted object.
pub(crate) struct Resemblance {
    pub(crate) id: ChangeId,
    pub(crate) objection: Objection,
    pub(crate) differences: Vec<ValueChange>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Objection {
    /// It could be the same object, but too much differs to be sure.
    Unsure,
    /// It could be the same object, but another fits it better.
    Outranked,
    Settings,
    Identity,
    Scope(String),
    Type,
}

pub(crate) struct Replacement {
    pub(crate) id: ChangeId,
    pub(crate) cause: Cause,
    /// Those that it takes with it, nearest first, each with the attribute that forces it.
    pub(crate) cascade: Vec<(ChangeId, AttributePath)>,
}

pub(crate) enum Cause {
    Requested,
    Tainted,
    Triggered,
    Forced(Vec<Forcing>),
}

#[derive(serde::Serialize)]
pub(crate) struct Forcing {
    #[serde(flatten)]
    pub(crate) change: ValueChange,
    /// The old state merely lacks what a newer provider defaults.
    pub(crate) refresh_may_clear: bool,
    pub(crate) can_be_ignored: bool,
}

impl Deletion {
    pub(crate) fn suggestion(&self) -> Option<&Resemblance> {
        self.nearest.as_ref().filter(|nearest| nearest.objection == Objection::Unsure)
    }
}

pub(super) fn deletions(context: &Context<'_>, leftovers: &Leftovers) -> Vec<Deletion> {
    let asked = leftovers.questions.iter().flat_map(|question| &question.olds);
    let grouped: FxHashSet<Old> = asked.chain(leftovers.waiting.keys()).copied().collect();
    let deletion = |old: Old| {
        let change = context.model[old].change;
        let reason = match change.action {
            _ if !change.is_stored() || context.instance_of(old).is_some() => return None,
            Action::Forget => return None,
            _ if change.role == Role::Deposed => DeletionReason::Deposed,
            _ if context.pairing.old(old).partner().is_some() => DeletionReason::Retyped,
            _ if grouped.contains(&old) => DeletionReason::Undecided,
            Action::Delete => DeletionReason::Removed,
            _ => DeletionReason::Displaced,
        };
        Some(Deletion {
            id: context.id(old),
            reason,
            nearest: leftovers.near_misses.get(&old).map(|miss| resemblance(context, old, miss)),
            waits_on: leftovers.waiting.get(&old).map(|parent| context.id(*parent)),
            is_kept_apart: context.model[old].standing.may_leave() && context.pairing.old(old) == Status::Absent,
        })
    };
    context.model.ids().map(Old).filter_map(deletion).collect()
}

fn resemblance(context: &Context<'_>, old: Old, miss: &NearMiss) -> Resemblance {
    let objection = match (&miss.comparison.scope, miss.prospect) {
        _ if context.model.types_clash(old, miss.new) => Objection::Type,
        (Scope::Other(scope), _) => Objection::Scope(scope.to_string()),
        _ if miss.comparison.is_ruled_out() => Objection::Identity,
        (_, Prospect::Offered) => Objection::Unsure,
        (_, Prospect::Outranked) => Objection::Outranked,
        (_, Prospect::Unlikely) => Objection::Settings,
    };
    Resemblance {
        id: context.id(miss.new),
        objection,
        differences: differences(context, old, miss.new, &miss.comparison),
    }
}

/// The most telling first.
pub(super) fn differences(context: &Context<'_>, old: Old, new: New, comparison: &Comparison) -> Vec<ValueChange> {
    let (mut differences, kind) = (comparison.differences.clone(), context.model.kind_of(old));
    differences
        .sort_by_key(|own| (!kind.identifies(&own.path), !kind.names(&own.path), CONVENTIONS.is_cosmetic(&own.path)));
    differences.iter().map(|difference| context.change_at(old, new, &difference.path, difference.shape)).collect()
}

pub(super) fn replacements(context: &Context<'_>, forecast: &Forecast) -> Vec<Replacement> {
    let replaced = context.model.ids().map(New).filter(|new| forecast.effect(*new) == Some(Effect::Replaced));
    let replaced: Vec<(Old, New)> = replaced.filter_map(|new| Some((context.object_of(new)?, new))).collect();
    // An edge leads from a replacement to one that it alone explains, and carries the attribute between them.
    let mut cascades: DiGraphMap<New, AttributePath, rustc_hash::FxBuildHasher> = DiGraphMap::default();
    let mut causes = Vec::new();
    for (old, new) in replaced {
        let paths = forcing_paths(context, forecast, old, new);
        let cause = cause(context, old, new, &paths);
        let parents: Option<Vec<New>> =
            paths.iter().map(|path| replaced_parent(context, forecast, (old, new), path)).collect();
        cascades.add_node(new);
        let parent = parents.and_then(|parents| parents.first().copied()).filter(|_| matches!(cause, Cause::Forced(_)));
        if let Some(parent) = parent {
            cascades.add_edge(parent, new, context.secrets.showable(&context.model[new].own_path(&paths[0])));
        }
        causes.push((parent.is_some(), new, cause));
    }
    // Roots come first. Whatever they do not reach is in a loop of guessed references, and stands alone.
    causes.sort_by_key(|(has_parent, new, _)| (*has_parent, *new));
    let mut explained = FxHashSet::default();
    let mut replacements = Vec::new();
    for (_, root, cause) in causes {
        if !explained.insert(root) {
            continue;
        }
        let (mut search, mut cascade) = (Bfs::new(&cascades, root), Vec::new());
        while let Some(member) = search.next(&cascades) {
            if explained.insert(member) {
                let incoming = cascades.edges_directed(member, petgraph::Incoming).next();
                cascade.extend(incoming.map(|(_, _, path)| (context.id(member), path.clone())));
            }
        }
        replacements.push(Replacement { id: context.id(root), cause, cascade });
    }
    replacements
}

fn forcing_paths(context: &Context<'_>, forecast: &Forecast, old: Old, new: New) -> Vec<AttributePath> {
    let (node, comparison) = (&context.model[new], context.compare(old, new));
    let differences =
        forecast.differences(context, old, new, &comparison).into_iter().map(|difference| difference.path);
    if !old.is_at(new) {
        return differences.filter(|path| context.model.kind_of(new).forces_replacement(path)).collect();
    }
    let differences: Vec<AttributePath> = differences.collect();
    // The plan blames a whole map where one entry differs, and blames references that the moves settle.
    let narrowed = |blamed: &AttributePath| {
        let blamed = node.model_path(blamed);
        let inside: Vec<AttributePath> = differences.iter().filter(|path| path.starts_with(&blamed)).cloned().collect();
        let is_settled = node
            .links
            .iter()
            .zip(&comparison.references)
            .any(|(link, check)| link.path.overlaps(&blamed) && check.supporting_parent().is_some());
        if inside.is_empty() && !is_settled { vec![blamed] } else { inside }
    };
    let paths: Vec<AttributePath> = node.change.replace_paths.iter().flat_map(narrowed).collect();
    if paths.is_empty() { node.change.replace_paths.iter().map(|path| node.model_path(path)).collect() } else { paths }
}

fn replaced_parent(
    context: &Context<'_>,
    forecast: &Forecast,
    (old, new): (Old, New),
    path: &AttributePath,
) -> Option<New> {
    let (from, to) = (&context.model[old], &context.model[new]);
    let linked = to.links.iter().filter(|link| link.path.overlaps(path)).flat_map(|link| link.parents());
    let mentioned = from
        .mentions
        .iter()
        .filter(|mention| mention.path.overlaps(path))
        .filter_map(|mention| context.instance_of(mention.parent));
    let mut parents = linked.chain(mentioned).filter(|_| !to.after.at(path).is_known());
    parents.find(|parent| *parent != new && forecast.effect(*parent) == Some(Effect::Replaced))
}

fn cause(context: &Context<'_>, old: Old, new: New, paths: &[AttributePath]) -> Cause {
    let (from, to) = (&context.model[old], &context.model[new]);
    let forcing = |path: &AttributePath| {
        let is_default = to.defaults.iter().any(|name| &**name == path.attribute())
            || to.block.and_then(|block| block.sets(to.own_name(path.attribute()))) == Some(false);
        let refresh_may_clear = is_default && from.before.at(path).is_empty() && to.after.at(path).scalar().is_some();
        let can_be_ignored = !refresh_may_clear
            && to.after.at(path).is_known()
            && !context.model.kind_of(new).identifies(path)
            && context.model.stacks[to.id.stack].configuration.is_editable(&to.change.address.module);
        Forcing { change: context.change_at(old, new, path, Shape::Changed), refresh_may_clear, can_be_ignored }
    };
    match to.change.action {
        _ if from.change.tainted => Cause::Tainted,
        Action::Replace(_, ReplaceReason::Requested) if old.is_at(new) => Cause::Requested,
        Action::Replace(_, ReplaceReason::Triggered) if old.is_at(new) => Cause::Triggered,
        _ => Cause::Forced(paths.iter().map(forcing).collect()),
    }
}
