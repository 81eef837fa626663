//! Divides the moves among the states, and orders the pushes.
//!
//! A state gives an object up only after the receiving state has been pushed. Where objects travel both
//! ways no such order exists, so the earlier state keeps what it gives, and releases it in a second push.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::{FxHashMap, FxHashSet};

use super::sequence::{parking, sequence};
use super::{Fingerprint, Operation, Relocation, merge};
use crate::address::InstanceAddress;
use crate::moves::inventory::Inventory;
use crate::stack::StackId;

/// The work on a private copy of one state.
pub(crate) struct Push {
    pub(crate) stack: StackId,
    pub(crate) steps: Vec<Step>,
    /// What the second push drops, once every other state has been pushed.
    pub(crate) kept: Vec<InstanceAddress>,
    pub(crate) objects: Vec<Whereabouts>,
    /// Objects that stay, and show that the state is the planned one.
    pub(crate) landmarks: Vec<(InstanceAddress, Fingerprint)>,
    /// It was planned without any object, so one that has any is another.
    pub(crate) starts_empty: bool,
}

pub(crate) enum Step {
    Move {
        from: InstanceAddress,
        to: InstanceAddress,
    },
    /// Gives up what an earlier push has delivered.
    Drop(InstanceAddress),
    /// Copies from another state, which has it at `parked` once that state has been pushed.
    Take {
        donor: StackId,
        from: InstanceAddress,
        parked: Option<InstanceAddress>,
        to: InstanceAddress,
    },
}

/// One object's address in one state, at each stage.
pub(crate) struct Whereabouts {
    pub(crate) before: Option<InstanceAddress>,
    pub(crate) after: Option<InstanceAddress>,
    /// Between the two pushes, where that is not `after`.
    pub(crate) kept: Option<InstanceAddress>,
    pub(crate) fingerprint: Fingerprint,
}

impl Push {
    /// Whether the state looks the same after the moves as before, so that a second run would repeat them.
    pub(crate) fn leaves_no_trace(&self) -> bool {
        let before: FxHashMap<_, _> = self.objects.iter().map(|own| (&own.before, &own.fingerprint)).collect();
        !self.steps.is_empty()
            && self.objects.iter().all(|own| own.after.is_some() && before.get(&own.after) == Some(&&own.fingerprint))
    }
}

pub(super) fn pushes(
    inventories: &[Inventory<'_>],
    relocations: &[Relocation],
    fingerprints: Vec<Fingerprint>,
) -> Vec<Push> {
    let moves = merge::whole_resources(inventories, relocations);
    let turns = turns(inventories.len(), &moves);
    let destinations: FxHashSet<_> = moves.iter().map(|own| (own.to_stack, &own.to)).collect();
    let kept_at = |own: &Operation| {
        let is_in_the_way = || destinations.contains(&(own.from_stack, &own.from));
        let address =
            || if is_in_the_way() { parking(&inventories[own.from_stack], &own.from) } else { own.from.clone() };
        (turns[own.from_stack] < turns[own.to_stack]).then(address)
    };
    let new = |(stack, _)| Push {
        stack,
        steps: Vec::new(),
        kept: Vec::new(),
        objects: Vec::new(),
        landmarks: Vec::new(),
        starts_empty: false,
    };
    let mut pushes: Vec<Push> = StackId::enumerate(inventories).map(new).collect();

    let crossings = || moves.iter().filter(|own| own.crosses_states());
    for own in crossings() {
        let (donor, from) = (&mut pushes[own.from_stack], own.from.clone());
        match kept_at(own) {
            None => donor.steps.push(Step::Drop(from)),
            Some(kept) => {
                donor.steps.extend((kept != from).then(|| Step::Move { from, to: kept.clone() }));
                donor.kept.push(kept);
            }
        }
    }
    for Operation { from_stack, from, to, .. } in
        sequence(inventories, moves.iter().filter(|own| !own.crosses_states()))
    {
        pushes[from_stack].steps.push(Step::Move { from, to });
    }
    for own in crossings() {
        let parked = kept_at(own).filter(|kept| *kept != own.from);
        let take = Step::Take { donor: own.from_stack, from: own.from.clone(), parked, to: own.to.clone() };
        pushes[own.to_stack].steps.push(take);
    }

    for (Relocation { net, .. }, fingerprint) in relocations.iter().zip(fingerprints) {
        let (before, mut after) = (Some(net.from.clone()), Some(net.to.clone()));
        if net.crosses_states() {
            let arrival =
                Whereabouts { before: None, after: after.take(), kept: None, fingerprint: fingerprint.clone() };
            pushes[net.to_stack].objects.push(arrival);
        }
        pushes[net.from_stack].objects.push(Whereabouts { before, after, kept: kept_at(net), fingerprint });
    }
    pushes.retain(|push| !push.objects.is_empty());
    pushes.sort_by_key(|push| turns[push.stack]);
    pushes
}

/// Each state's place in the order of pushing: receivers before donors, as far as that is possible.
fn turns(states: usize, moves: &[Operation]) -> Vec<usize> {
    let mut graph = DiGraph::<(), ()>::new();
    let nodes: Vec<NodeIndex> = (0..states).map(|_| graph.add_node(())).collect();
    for own in moves.iter().filter(|own| own.crosses_states()) {
        graph.update_edge(nodes[own.from_stack], nodes[own.to_stack], ());
    }
    let mut turns = vec![0; states];
    kosaraju_scc(&graph).into_iter().flatten().zip(0..).for_each(|(node, turn)| turns[node.index()] = turn);
    turns
}
