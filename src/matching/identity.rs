//! Pairs by the attributes by which the provider knows an object. Anything else may differ.

use super::rivalry::mutually_best;
use super::{Matcher, Pool, Proposal};
use crate::model::{Evidence, New, Old, join};
use crate::parallel;
use crate::value::AttributePath;

pub(super) fn propose(matcher: &Matcher<'_>, pool: &Pool) -> Vec<Proposal> {
    let best = mutually_best(edges(matcher, pool), |edge| {
        // Equal identities are in scopes that the plan does not show, such as two environments.
        let same_stack = matcher.model.nodes[edge.old.0].id.stack == matcher.model.nodes[edge.new.0].id.stack;
        (edge.old, edge.new, (edge.is_same, same_stack, edge.fits))
    });
    best.into_iter()
        .filter(|edge| edge.is_same)
        .map(|edge| Proposal { old: edge.old, new: edge.new, evidence: Evidence::Identity })
        .collect()
}

/// Where the plan does not show which of several paired parents is meant, and only one pair is possible.
pub(super) fn propose_consistent(matcher: &Matcher<'_>, pool: &Pool) -> Vec<Proposal> {
    if pool.news.iter().all(|new| matcher.model.nodes[new.0].links.is_empty()) {
        return Vec::new();
    }
    let only = mutually_best(edges(matcher, pool), |edge| (edge.old, edge.new, ()));
    only.into_iter()
        .filter(|edge| edge.is_consistent)
        .map(|edge| Proposal { old: edge.old, new: edge.new, evidence: Evidence::ConsistentIdentity })
        .collect()
}

struct Edge {
    old: Old,
    new: New,
    is_same: bool,
    fits: bool,
    is_consistent: bool,
}

/// Every pair whose identities are the same, or may yet turn out to be.
fn edges(matcher: &Matcher<'_>, pool: &Pool) -> Vec<Edge> {
    let model = matcher.model;
    let shape = |new: New| {
        model.kind_of(new.0).has_identity().then(|| known_paths(matcher, new, model.kind_of(new.0).identity)).flatten()
    };
    let edge = |&(old, new): &(Old, New)| {
        let comparison = matcher.compare(old, new);
        let is_possible = comparison.has_consistent_identity || comparison.veto.is_none() && comparison.is_unsettled;
        let is_consistent = comparison.has_consistent_identity && !comparison.differs_deeply;

        is_possible.then(|| Edge {
            old,
            new,
            is_same: comparison.has_same_identity,
            fits: comparison.fits(),
            is_consistent,
        })
    };
    parallel::filter_map(&join(model, &matcher.pairing, pool, shape).pairs, edge)
}

/// Those of `paths` that have known values, unless one of the others waits for a parent.
pub(super) fn known_paths(matcher: &Matcher<'_>, new: New, paths: &[AttributePath]) -> Option<Vec<AttributePath>> {
    let (values, links) = (matcher.model.new_value(new), &matcher.model.nodes[new.0].links);
    let is_waiting = |path: &AttributePath| {
        let mut parents =
            links.iter().filter(|link| link.path.overlaps(path) && link.is_exact()).flat_map(|link| link.parents());
        parents.any(|parent| matcher.pairing.new_side(parent).is_open())
    };
    (!paths.iter().any(is_waiting)).then(|| paths.iter().filter(|path| values.at(path).is_known()).cloned().collect())
}
