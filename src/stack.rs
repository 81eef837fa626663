//! A stack is one state, with its plan and its code. Several sources are several stacks.

use std::fmt::Display;
use std::ops::{Index, IndexMut};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use crate::catalog::{FactsByType, mark_secrets};
use crate::config::Configuration;
use crate::plan::{Change, Dialect, Plan, PlanKind};
use crate::text::printable;

#[derive(Clone)]
pub(crate) struct Stack {
    /// The source as the user gave it.
    pub(crate) label: String,
    /// The root module's folder: where the engine runs and blocks are written. For a Terragrunt unit,
    /// the folders in `configuration` are copies in its cache, and nothing may be written there.
    pub(crate) folder: PathBuf,
    pub(crate) plan: Plan,
    pub(crate) configuration: Configuration,
    /// The engine, where tfmoved ran one to get the plan, as in `OpenTofu 1.11.5 through Terragrunt`.
    pub(crate) engine: Option<String>,
    /// What its providers' schemas say, where the engine was asked for them.
    pub(crate) schemas: Arc<FactsByType>,
}

impl Stack {
    /// Reads the code in `folder`, whose `init` files are in `data_folder`.
    pub(crate) fn new(label: String, mut plan: Plan, folder: PathBuf, data_folder: &Path) -> Self {
        let configuration = Configuration::load(&plan, &folder, data_folder);
        // Unlike Terraform, OpenTofu does not mark a partial plan.
        if plan.dialect == Dialect::OpenTofu && plan.kind == PlanKind::Full && configuration.is_only_partly_in(&plan) {
            plan.kind = PlanKind::Partial;
        }
        Self { label, folder, plan, configuration, engine: None, schemas: Arc::default() }.with_schemas(Arc::default())
    }

    pub(crate) fn with_schemas(mut self, schemas: Arc<FactsByType>) -> Self {
        mark_secrets(&mut self.plan, &schemas);
        Self { schemas, ..self }
    }
}

/// A stack's position among the sources. It indexes the stacks, and any list with one item for each of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(transparent)]
pub(crate) struct StackId(usize);

impl StackId {
    pub(crate) fn all(stacks: &[Stack]) -> impl Iterator<Item = Self> + use<> {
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
