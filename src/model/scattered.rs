//! Work on many pairs or nodes. What they hold lies scattered in memory, and most of the time would go on waiting for it.

use std::hint::black_box;

use super::{Model, New, Node, NodeId, Old};
use crate::parallel;
use crate::value::Value;

/// Few enough that all they hold stays in the cache.
const BATCH: usize = 32;

impl Model<'_> {
    /// As `parallel::filter_map`, for items that each stand for a pair.
    pub(crate) fn filter_map_pairs<'i, T: Sync, R: Send>(
        &self,
        items: &'i [T],
        pair: impl Fn(&T) -> (Old, New) + Sync,
        work: impl Fn(&'i T) -> Option<R> + Sync,
    ) -> Vec<R> {
        parallel::gather(items, |part, results| {
            for batch in part.chunks(BATCH) {
                if items.len() > BATCH {
                    fetch(&batch.iter().map(&pair).flat_map(|(old, new)| [&self[old], &self[new]]).collect::<Vec<_>>());
                }
                results.extend(batch.iter().filter_map(&work));
            }
        })
    }

    /// The same nodes, for work on their new values. Those lie in the order of the file, which need not be theirs.
    pub(super) fn with_values_at_hand<'i, I: Copy + Into<NodeId>>(&'i self, ids: &'i [I]) -> impl Iterator<Item = I> {
        ids.chunks(BATCH).flat_map(|batch| {
            let entries = |id: &I| self[*id].canonical_after.get().unwrap_or(&self[*id].after).entries();
            for id in batch {
                black_box((entries(id).len(), self[*id].after.entries().len()));
            }
            for id in batch {
                entries(id).iter().for_each(|(_, value)| _ = black_box(value.as_str().map(str::len)));
            }
            batch.iter().copied()
        })
    }
}

/// Reads what the nodes point to, one level at a time, so that the processor waits for many of them at once.
fn fetch(nodes: &[&Node<'_>]) {
    fn values<'n>(node: &'n Node<'_>) -> [Option<&'n Value>; 4] {
        [Some(&node.before), Some(&node.after), node.canonical_before.get(), node.canonical_after.get()]
    }
    for node in nodes {
        black_box((node.kind, node.standing, node.links.len(), node.before.is_null(), values(node)));
    }
    for node in nodes {
        black_box((node.change.action, node.change.withheld.is_some(), node.change.address.key.is_none()));
        black_box(values(node).map(|own| own.map(|own| own.entries().len())));
        black_box((node.links.first().map(|own| own.is_blind), node.mentions.first().map(|own| own.parent)));
    }
    for node in nodes {
        black_box(node.links.first().map(|own| (own.path.steps().len(), own.targets.len(), own.is_exact())));
        black_box(node.mentions.first().map(|own| own.path.steps().len()));
    }
    for link in nodes.iter().filter_map(|node| node.links.first()) {
        black_box(link.targets.first().map(|own| own.sample.len()));
    }
}
