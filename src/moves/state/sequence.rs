//! Orders moves so that each finds its destination free, breaking every cycle with one parked object.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

use super::Operation;
use crate::address::InstanceAddress;
use crate::moves::inventory::Inventory;

/// An unused address beside `address`, for an object that waits there.
pub(super) fn parking(inventory: &Inventory<'_>, address: &InstanceAddress) -> InstanceAddress {
    InstanceAddress { resource: inventory.unused("parked", &address.resource), ..address.clone() }
}

/// No two of the moves may share a source or a destination.
pub(super) fn sequence<'a>(
    inventories: &[Inventory<'_>],
    moves: impl DoubleEndedIterator<Item = &'a Operation>,
) -> Vec<Operation> {
    let mut graph = DiGraph::<&Operation, ()>::new();
    // Independent components come out last first, so this keeps the given order.
    let leaving: FxHashMap<_, NodeIndex> =
        moves.rev().map(|own| ((own.from_stack, &own.from), graph.add_node(own))).collect();
    for node in graph.node_indices() {
        if let Some(&occupant) = leaving.get(&(graph[node].to_stack, &graph[node].to)) {
            graph.add_edge(node, occupant, ());
        }
    }
    let mut operations = Vec::with_capacity(graph.node_count());
    // Components come with whatever they wait for first. Each is a single move or a simple cycle.
    for component in kosaraju_scc(&graph) {
        let Some(&first) = component.iter().max() else { continue };
        if component.len() == 1 {
            operations.push(graph[first].clone());
            continue;
        }
        let Operation { from_stack, from, .. } = graph[first];
        let parked = parking(&inventories[*from_stack], from);
        operations.push(Operation { to_stack: *from_stack, to: parked.clone(), ..graph[first].clone() });
        let follower = |&node: &NodeIndex| graph.neighbors_directed(node, petgraph::Incoming).next();
        let others = std::iter::successors(follower(&first), follower).take(component.len() - 1);
        operations.extend(others.map(|node| graph[node].clone()));
        operations.push(Operation { from: parked, ..graph[first].clone() });
    }
    operations
}
