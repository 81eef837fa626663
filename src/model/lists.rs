//! A list for each node, all in one allocation.

use super::NodeId;

pub(super) struct Lists<T> {
    /// Where each node's list starts, and where the last one ends. Later nodes have none.
    bounds: Vec<usize>,
    items: Vec<T>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { bounds: Vec::new(), items: Vec::new() }
    }
}

impl<T> Lists<T> {
    pub(super) fn of(&self, node: impl Into<NodeId>) -> &[T] {
        match self.bounds.get(node.into().position()..) {
            Some([start, end, ..]) => &self.items[*start..*end],
            _ => &[],
        }
    }
}

/// Each list is sorted, and holds no item twice.
impl<N: Into<NodeId>, T: Ord> FromIterator<(N, T)> for Lists<T> {
    fn from_iter<I: IntoIterator<Item = (N, T)>>(pairs: I) -> Self {
        let mut pairs: Vec<(NodeId, T)> = pairs.into_iter().map(|(node, item)| (node.into(), item)).collect();
        pairs.sort_unstable();
        pairs.dedup();
        let mut bounds = Vec::new();
        for (position, (node, _)) in pairs.iter().enumerate() {
            bounds.resize(node.position() + 1, position);
        }
        bounds.push(pairs.len());
        Self { bounds, items: pairs.into_iter().map(|(_, item)| item).collect() }
    }
}
