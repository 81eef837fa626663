//! The order in which to apply the states of a split.

use std::collections::BTreeMap;

use petgraph::algo::toposort;
use petgraph::graphmap::DiGraphMap;
use petgraph::unionfind::UnionFind;

use crate::stack::{Pair, Stack, StackId};

/// For each set of states that objects travel between, each state before those that give it objects. There is none
/// where objects travel both ways.
pub(crate) fn apply_order(stacks: &[Stack], pairs: &[Pair]) -> Option<Vec<Vec<StackId>>> {
    let crossing = pairs.iter().filter(|pair| pair.crosses_states() && stacks[pair.from.stack].state_file.is_none());
    let graph = DiGraphMap::<StackId, ()>::from_edges(crossing.map(|pair| (pair.to.stack, pair.from.stack)));
    let mut sets = UnionFind::<usize>::new(stacks.len());
    for (to, from, ()) in graph.all_edges() {
        sets.union(to.index(), from.index());
    }
    let mut orders: BTreeMap<usize, Vec<StackId>> = BTreeMap::new();
    for stack in toposort(&graph, None).ok()? {
        orders.entry(sets.find(stack.index())).or_default().push(stack);
    }
    Some(orders.into_values().collect())
}
