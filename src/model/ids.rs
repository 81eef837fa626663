//! The indexes of the model.

use std::ops::{Index, IndexMut, Range};

/// One change of one stack. Ids sort by stack, then by address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct NodeId(u32);

impl NodeId {
    /// Half a word, since most of what matching holds is ids. So many changes would not fit into memory.
    pub(super) fn at(position: usize) -> Self {
        Self(u32::try_from(position).expect("fewer than four billion changes"))
    }

    pub(super) fn position(self) -> usize {
        self.0 as usize
    }
}

/// The existing object of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Old(pub(crate) NodeId);

/// The desired instance of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct New(pub(crate) NodeId);

impl Old {
    /// Whether the object is at the instance's address already, so that pairing them moves nothing.
    pub(crate) fn is_at(self, new: New) -> bool {
        self.0 == new.0
    }
}

impl From<Old> for NodeId {
    fn from(old: Old) -> Self {
        old.0
    }
}

impl From<New> for NodeId {
    fn from(new: New) -> Self {
        new.0
    }
}

/// Consecutive nodes, such as those of a resource, a module or a stack.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Nodes(pub(super) Range<usize>);

impl Nodes {
    pub(crate) fn only(node: NodeId) -> Self {
        Self(node.position()..node.position() + 1)
    }

    /// Those that lie between the two.
    pub(crate) fn between(a: NodeId, b: NodeId) -> Self {
        Self(a.min(b).position() + 1..a.max(b).position())
    }

    pub(crate) fn contains(&self, node: impl Into<NodeId>) -> bool {
        self.0.contains(&node.into().position())
    }

    pub(super) fn start(&self) -> NodeId {
        NodeId::at(self.0.start)
    }

    /// The part of a sorted list that lies among them.
    pub(super) fn part_of<'s>(&self, sorted: &'s [NodeId]) -> &'s [NodeId] {
        let [start, end] =
            [self.0.start, self.0.end].map(|bound| sorted.partition_point(|node| node.position() < bound));
        &sorted[start..end]
    }
}

impl Iterator for Nodes {
    type Item = NodeId;

    fn next(&mut self) -> Option<NodeId> {
        self.0.next().map(NodeId::at)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl ExactSizeIterator for Nodes {}

/// One item for each node.
#[derive(Clone)]
pub(crate) struct PerNode<T>(pub(super) Vec<T>);

impl<T> PerNode<T> {
    pub(crate) fn into_list(self) -> Vec<T> {
        self.0
    }
}

impl<T> From<Vec<T>> for PerNode<T> {
    fn from(items: Vec<T>) -> Self {
        Self(items)
    }
}

impl<T, I: Into<NodeId>> Index<I> for PerNode<T> {
    type Output = T;

    fn index(&self, node: I) -> &T {
        &self.0[node.into().position()]
    }
}

impl<T, I: Into<NodeId>> IndexMut<I> for PerNode<T> {
    fn index_mut(&mut self, node: I) -> &mut T {
        &mut self.0[node.into().position()]
    }
}
