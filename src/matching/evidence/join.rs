//! Finds candidates by equal values, without comparing every pair.

use rustc_hash::FxHashSet;

use super::split::split_by;
use crate::matching::round::{Candidate, Proposals};
use crate::matching::state::State;
use crate::model::{Among, Comparison, New, Old, Pool, join};
use crate::value::{AttributePath, Step};

/// The candidates among the pairs that are equal on each instance's `shape`.
pub(super) fn joined(
    state: &State<'_>,
    pool: &Pool,
    shape: impl Fn(New) -> Option<Vec<AttributePath>> + Sync,
    candidate: impl Fn(Old, New, Comparison) -> Option<Candidate> + Sync,
) -> Proposals {
    joined_among(Among::OneEnvironment, state, pool, shape, candidate)
}

pub(super) fn joined_among(
    among: Among,
    state: &State<'_>,
    pool: &Pool,
    shape: impl Fn(New) -> Option<Vec<AttributePath>> + Sync,
    candidate: impl Fn(Old, New, Comparison) -> Option<Candidate> + Sync,
) -> Proposals {
    if pool.olds.is_empty() || pool.news.is_empty() {
        return Proposals::default();
    }
    let found = join(state.model, &state.pairing, pool, among, shape);
    let compared = |&(old, new): &(Old, New)| candidate(old, new, state.compare(old, new));
    let mut candidates = state.model.filter_map_pairs(&found.pairs, |pair| *pair, compared);
    let listed: FxHashSet<Old> =
        candidates.iter().map(|own| own.old).filter(|_| !found.large_groups.is_empty()).collect();
    for group in &found.large_groups {
        let samples =
            group.olds.iter().filter(|old| listed.contains(old)).filter_map(|old| compared(&(*old, group.news[0])));
        candidates.extend(samples.map(|sample| Candidate { is_sample: true, ..sample }));
    }
    Proposals { candidates, large_groups: found.large_groups }
}

/// The parts of a pool that hold both sides of one kind.
pub(super) fn by_kind(state: &State<'_>, pool: &Pool) -> Vec<Pool> {
    split_by(pool, |node| state.model[node].kind)
}

/// Those of `paths` that have known values, unless one of the others waits for a parent.
pub(super) fn known_among(state: &State<'_>, new: New, paths: &[AttributePath]) -> Option<Vec<AttributePath>> {
    let (values, links) = (state.model.new_value(new), &state.model[new].links);
    let is_waiting = |path: &AttributePath| {
        let mut parents =
            links.iter().filter(|link| link.path.overlaps(path) && link.is_exact()).flat_map(|link| link.parents());
        parents.any(|parent| state.pairing.new_side(parent).is_open())
    };
    (!paths.iter().any(is_waiting)).then(|| paths.iter().filter(|path| values.at(path).is_known()).cloned().collect())
}

/// Every path at which the instance has a known value that an equal object must have too.
pub(super) fn known_attributes(state: &State<'_>, new: New) -> Vec<AttributePath> {
    let (model, node) = (state.model, &state.model[new]);
    let mut paths = Vec::new();
    let entries = model.new_value(new).entries().iter();
    for (name, value) in entries.filter(|(name, value)| !value.is_unknown() && !node.defaults.contains(name)) {
        let path = AttributePath::of_attribute(name);
        let is_ignored = node.ignored_paths().iter().any(|ignored| ignored.overlaps(&node.own_path(&path)));
        if is_ignored && !model.kind_of(new).identifies(&path) {
            continue;
        }
        if value.is_known() {
            paths.push(path);
        } else {
            let known = value.entries().iter().filter(|(_, member)| member.is_known());
            paths.extend(known.map(|(key, _)| path.child(Step::Key(key.clone()))));
        }
    }
    paths
}
