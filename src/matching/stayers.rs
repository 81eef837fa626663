//! An address on both sides keeps its object unless the evidence says otherwise.

use super::{Matcher, Proposal, dependants};
use crate::address::{InstanceAddress, InstanceKey};
use crate::model::{Evidence, Finding, New, Old, Shape, Standing, Status};
use crate::plan::Action;

/// Settles the contested nodes that surely stay, and releases those whose object does not fit them.
pub(super) fn review(matcher: &mut Matcher<'_>, news: &[New]) -> Vec<Proposal> {
    let model = matcher.model;
    let mut staying = Vec::new();
    for new in news {
        let (index, old) = (new.0, Old(new.0));
        if !matcher.pairing.are_open(old, *new) {
            continue;
        }
        let (node, comparison) = (&model.nodes[index], matcher.compare(old, *new));
        let is_replaced = node.change.action.creates();
        let differs = if is_replaced {
            comparison.differences.iter().any(|difference| {
                difference.shape != Shape::Repointed && node.forces_replacement_in_plan(&difference.path)
            }) || comparison.has_other_name
        } else {
            comparison.differences.iter().any(|difference| difference.shape != Shape::Repointed)
        };
        let points_elsewhere = comparison.has(Finding::Contradicted) || comparison.has(Finding::Refuted);
        let waits = comparison
            .findings
            .iter()
            .any(|finding| matches!(finding, Finding::Waiting | Finding::Pending | Finding::Unlikely));
        let follows_renewed = node
            .links
            .iter()
            .flat_map(|link| link.parents())
            .any(|parent| matcher.pairing.evidence(parent) == Some(&Evidence::Renewed));
        if comparison.has_same_identity
            || is_replaced
                && !waits
                && !differs
                && !points_elsewhere
                && comparison.veto.is_none()
                && !in_shifting_company(matcher, index)
        {
            staying.push(Proposal {
                old,
                new: *new,
                evidence: if is_replaced && follows_renewed { Evidence::Renewed } else { Evidence::Stays },
            });
        } else if comparison.veto.is_some()
            || differs
            || points_elsewhere
            || dependants::testimony(matcher, old, *new).is_against_moved()
        {
            matcher.released.insert(index);
        } else {
            matcher.released.remove(&index);
        }
    }
    staying
}

/// A replacement that one of several parents explains may still have been shifted along with them.
fn in_shifting_company(matcher: &Matcher<'_>, index: usize) -> bool {
    let module = matcher.model.nodes[index].module;
    matcher.pairing.destinations(module).any(|destination| destination != module)
        && !matcher.pairing.connects(module, module)
        && !matcher.model.address(index).module.is_root()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fallback {
    /// Only nodes that wait for no parent.
    Settled,
    All,
}

/// Leaves contested nodes that found nothing better as the plan has them.
pub(super) fn fall_back(matcher: &Matcher<'_>, fallback: Fallback) -> Vec<Proposal> {
    let model = matcher.model;
    let waits = |index: usize| {
        model.nodes[index]
            .links
            .iter()
            .flat_map(|link| link.parents())
            .any(|parent| matcher.pairing.are_open(Old(parent.0), parent))
    };
    let unpaired = (0..model.nodes.len()).filter(|index| matcher.pairing.are_open(Old(*index), New(*index)));
    let stay =
        |index: usize| Proposal { old: Old(index), new: New(index), evidence: Evidence::as_planned(model, index) };
    unpaired.filter(|index| fallback == Fallback::All || !waits(*index)).map(stay).collect()
}

/// Chains that destroy one object and create another, on nothing but equal settings.
///
/// Two version bumps, `v1 → v2` and `v2 → v3`, look like a list that lost its head and grew a tail.
pub(super) fn needless_evictions(matcher: &Matcher<'_>) -> Vec<usize> {
    let (model, pairing) = (matcher.model, &matcher.pairing);
    let is_kept = |index: usize| matches!(model.nodes[index].change.action, Action::Update | Action::NoOp);
    let evicted = (0..model.nodes.len()).filter(|index| {
        model.nodes[*index].standing == Standing::Contested && pairing.old(Old(*index)) == Status::Open
    });
    let mut harmful = Vec::new();
    for start in evicted {
        let chain: Vec<usize> =
            std::iter::successors(Some(start), |index| Some(pairing.new_side(New(*index)).partner()?.0)).collect();
        let is_sure = |index: &usize| {
            matches!(
                pairing.evidence(New(*index)),
                None | Some(
                    Evidence::Identity
                        | Evidence::Given
                        | Evidence::Revealed
                        | Evidence::Reference(_)
                        | Evidence::Dependant(_)
                        | Evidence::Position(_)
                )
            )
        };
        let saves_a_delete = chain.last().is_some_and(|end| model.nodes[*end].standing == Standing::Leaving);
        // A real list is given the benefit of the doubt, where the plan destroys the evicted object anyway.
        let is_list = !is_kept(start)
            && chain.windows(2).all(|two| differ_by_index(model.address(two[0]), model.address(two[1])));
        if !saves_a_delete && !is_list && !chain.iter().all(is_sure) {
            harmful.extend(chain);
        }
    }
    harmful
}

fn differ_by_index(a: &InstanceAddress, b: &InstanceAddress) -> bool {
    let mut keys = a.keys().zip(b.keys());
    a.is_same_block(b) && keys.all(|(a, b)| a == b || matches!((a, b), (InstanceKey::Index(_), InstanceKey::Index(_))))
}
