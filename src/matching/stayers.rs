//! An address on both sides keeps its object unless the evidence says otherwise.

use super::round::{Candidate, Proposals, Round};
use super::state::State;
use super::witnesses::Witnesses;
use crate::model::{Comparison, Evidence, New, NodeId, Old, ReferenceCheck, Shape};

enum Fate {
    Stays(Evidence),
    /// Its object does not fit it, so both sides are free to pair elsewhere.
    Released,
    Held,
}

/// Settles the contested nodes that surely stay, and releases those whose object does not fit them.
pub(super) fn review(state: &mut State<'_>, news: &[New]) -> Vec<(Old, New)> {
    let mut staying = Vec::new();
    for node in news.iter().map(|new| new.0) {
        if state.pairing.are_open(Old(node), New(node)) {
            match fate(state, node) {
                Fate::Stays(evidence) => staying.push((node, evidence)),
                Fate::Released => drop(state.released.insert(node)),
                Fate::Held => drop(state.released.remove(&node)),
            }
        }
    }
    let pair = |(node, evidence): (NodeId, Evidence)| {
        state.pairing.pair(state.model, Old(node), New(node), evidence);
        (Old(node), New(node))
    };
    staying.into_iter().map(pair).collect()
}

fn fate(state: &State<'_>, id: NodeId) -> Fate {
    let (node, comparison) = (&state.model[id], state.compare(Old(id), New(id)));
    let is_replaced = node.change.action.creates();
    let mut differences = comparison.differences.iter().filter(|difference| difference.shape != Shape::Repointed);
    let differs = comparison.is_ruled_out()
        || comparison.has(ReferenceCheck::Contradicted)
        || comparison.has(ReferenceCheck::Refuted)
        || is_replaced && comparison.name.difference().is_some()
        || differences.any(|difference| !is_replaced || node.forces_replacement_in_plan(&difference.path));
    let waits =
        [ReferenceCheck::Waiting, ReferenceCheck::Pending, ReferenceCheck::Unlikely].map(|own| comparison.has(own));
    // Only a user that moved can take an object from its address: others may have been pointed elsewhere.
    let is_followed =
        || Witnesses::new(state, Old(id), New(id), |_| false).against().is_some_and(|(old, new)| !old.is_at(new));
    if comparison.identity.is_same()
        || is_replaced && !differs && !waits.contains(&true) && !module_is_shifting(state, id)
    {
        let follows_renewed = node.links.iter().flat_map(|link| link.parents()).any(|parent| state.is_renewed(parent));
        Fate::Stays(if is_replaced && follows_renewed { Evidence::Renewed } else { Evidence::Stays })
    } else if differs || is_followed() {
        Fate::Released
    } else {
        Fate::Held
    }
}

/// A replacement that fits its address may still have been shifted along with the rest of its module.
fn module_is_shifting(state: &State<'_>, node: NodeId) -> bool {
    let module = state.model[node].module;
    state.pairing.destinations(module).any(|destination| destination != module)
        && !state.pairing.connects(module, module)
        && !state.model.address(node).module.is_root()
}

/// The last stage: contested nodes that found nothing better are left as the plan has them.
pub(super) fn as_planned(round: &Round<'_>) -> Proposals {
    let state = round.state;
    let unpaired = state.model.ids().filter(|node| state.pairing.are_open(Old(*node), New(*node)));
    let stay =
        |node| Candidate::new(Old(node), New(node), Evidence::as_planned(state.model, node), Comparison::default());
    unpaired.map(stay).collect()
}
