//! A stack is one state, with its plan and its code. Several sources are several stacks.

use std::fmt::Display;
use std::path::{Path, PathBuf};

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
}

impl Stack {
    /// Reads the code in `folder`, whose `init` files are in `data_folder`.
    pub(crate) fn new(label: String, mut plan: Plan, folder: PathBuf, data_folder: &Path) -> Self {
        let configuration = Configuration::load(&plan, &folder, data_folder);
        // Unlike Terraform, OpenTofu does not mark a partial plan.
        if plan.dialect == Dialect::OpenTofu && plan.kind == PlanKind::Full && configuration.is_only_partly_in(&plan) {
            plan.kind = PlanKind::Partial;
        }
        Self { label, folder, plan, configuration, engine: None }
    }
}

/// One change of one stack, by position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ChangeId {
    pub(crate) stack: usize,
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
pub(crate) fn in_stack(stacks: &[Stack], stack: usize, address: &dyn Display) -> String {
    if stacks.len() > 1 { format!("{address} in {}", printable(&stacks[stack].label)) } else { address.to_string() }
}
