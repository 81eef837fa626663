//! Positions that name a stack, a change in it, and a pair of changes.

use std::fmt::Display;
use std::ops::{Index, IndexMut};

use serde::Serialize;

use super::Stack;
use crate::plan::Change;
use crate::text::printable;

/// A stack's position among the sources. It indexes the stacks, and any list with one item for each of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(transparent)]
pub(crate) struct StackId(usize);

impl StackId {
    pub(crate) fn all(stacks: &[Stack]) -> impl Iterator<Item = Self> + Clone + use<> {
        (0..stacks.len()).map(Self)
    }

    /// Like `Iterator::enumerate`, for a list with one item for each stack.
    pub(crate) fn enumerate<T>(items: impl IntoIterator<Item = T>) -> impl Iterator<Item = (Self, T)> {
        (0..).map(Self).zip(items)
    }

    #[cfg(test)]
    pub(crate) fn at(index: usize) -> Self {
        Self(index)
    }

    pub(crate) fn index(self) -> usize {
        self.0
    }
}

impl<T> Index<StackId> for [T] {
    type Output = T;

    fn index(&self, stack: StackId) -> &T {
        &self[stack.0]
    }
}

impl<T> IndexMut<StackId> for [T] {
    fn index_mut(&mut self, stack: StackId) -> &mut T {
        &mut self[stack.0]
    }
}

impl<T> Index<StackId> for Vec<T> {
    type Output = T;

    fn index(&self, stack: StackId) -> &T {
        &self[stack.0]
    }
}

impl<T> IndexMut<StackId> for Vec<T> {
    fn index_mut(&mut self, stack: StackId) -> &mut T {
        &mut self[stack.0]
    }
}

/// One change of one stack, by position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ChangeId {
    pub(crate) stack: StackId,
    pub(crate) position: usize,
}

impl ChangeId {
    pub(crate) fn name(self, stacks: &[Stack]) -> String {
        in_stack(stacks, self.stack, &self.of(stacks).address)
    }

    pub(crate) fn of(self, stacks: &[Stack]) -> &Change {
        &stacks[self.stack].plan.changes[self.position]
    }
}

/// The existing object of one change is the desired instance of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Pair {
    pub(crate) from: ChangeId,
    pub(crate) to: ChangeId,
}

impl Pair {
    pub(crate) fn name(self, stacks: &[Stack]) -> String {
        format!("{} → {}", self.from.name(stacks), self.to.name(stacks))
    }

    pub(crate) fn crosses_states(self) -> bool {
        self.from.stack != self.to.stack
    }
}

/// An address for people, with its source where there are several.
pub(crate) fn in_stack(stacks: &[Stack], stack: StackId, address: &dyn Display) -> String {
    if stacks.len() > 1 { format!("{address} in {}", printable(&stacks[stack].label)) } else { address.to_string() }
}
