//! Pairs by the attributes by which the provider knows an object. Anything else may differ.

use super::rivalry::mutually_best;
use super::{Matcher, Pool, Proposal};
use crate::model::{Evidence, New, join};
use crate::value::AttributePath;

pub(super) fn propose(matcher: &Matcher<'_>, pool: &Pool) -> Vec<Proposal> {
    let model = matcher.model;
    let shape = |new: New| {
        model.kind_of(new.0).has_identity().then(|| known_paths(matcher, new, model.kind_of(new.0).identity)).flatten()
    };
    let mut edges = Vec::new();
    for (old, new) in join(matcher.model, &matcher.pairing, pool, shape).pairs {
        let comparison = matcher.compare(old, new);
        // One whose parent is not settled yet may turn out to have the same identity.
        if comparison.has_same_identity || comparison.veto.is_none() && comparison.is_unsettled {
            // Equal identities are in scopes that the plan does not show, such as two environments.
            let same_stack = model.nodes[old.0].id.stack == model.nodes[new.0].id.stack;
            edges.push((old, new, (comparison.has_same_identity, same_stack, comparison.fits())));
        }
    }
    let best =
        mutually_best(edges, |edge| *edge).into_iter().filter(|(_, _, (has_same_identity, ..))| *has_same_identity);
    best.map(|(old, new, _)| Proposal { old, new, evidence: Evidence::Identity }).collect()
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
