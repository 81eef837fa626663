//! The order in which to apply the states of a split.

use petgraph::algo::toposort;
use petgraph::graphmap::DiGraphMap;

use crate::stack::{Pair, Stack, StackId};

/// Each state before those that give it objects. There is none where objects travel both ways.
pub(crate) fn apply_order(stacks: &[Stack], pairs: &[Pair]) -> Option<Vec<StackId>> {
    let crossing = pairs.iter().filter(|pair| pair.crosses_states() && stacks[pair.from.stack].state_file.is_none());
    toposort(&DiGraphMap::<StackId, ()>::from_edges(crossing.map(|pair| (pair.to.stack, pair.from.stack))), None).ok()
}
