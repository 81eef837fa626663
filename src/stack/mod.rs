//! A stack is one state, with its plan and its code. Several sources are several stacks.

mod copies;
mod declarations;
mod old_code;

use std::fmt::Display;
use std::ops::{Index, IndexMut};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use crate::catalog::{FactsByType, mark_secrets};
use crate::config::{Configuration, Module, MovedBlock};
use crate::plan::{Change, Dialect, Plan, PlanKind};
use crate::text::printable;
pub(crate) use copies::{Copies, EnvironmentId, by_root_module};
pub(crate) use declarations::Declarations;
pub(crate) use old_code::{Ancestry, OldCode};

#[derive(Clone)]
pub(crate) struct Stack {
    /// The source as the user gave it.
    pub(crate) label: String,
    /// The root module's folder: where the engine runs and blocks are written. For a Terragrunt unit,
    /// the folders in `configuration` are copies in its cache, and nothing may be written there.
    pub(crate) folder: PathBuf,
    /// The same without links, by which two spellings of one folder are known.
    pub(crate) real_folder: PathBuf,
    /// The workspace or `[[environment]]` that the user chose it by.
    pub(crate) environment: Option<String>,
    /// The workspace, where tfmoved made the plan itself.
    pub(crate) workspace: Option<String>,
    /// Moves that the user gave and the plan cannot show, for want of objects or because it was made with them.
    pub(crate) given_blocks: Vec<MovedBlock>,
    /// Set where the source is only a state file. It is read, and never changed.
    pub(crate) state_file: Option<PathBuf>,
    pub(crate) plan: Plan,
    pub(crate) configuration: Configuration,
    /// Empty without `--base`.
    pub(crate) old_code: Arc<OldCode>,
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
        if plan.dialect == Dialect::OpenTofu && plan.is_complete() && configuration.is_only_partly_in(&plan) {
            plan.kind = PlanKind::Partial;
        }
        Self::of(label, plan, folder, configuration)
    }

    pub(crate) fn of_state_file(label: String, plan: Plan, file: &Path) -> Self {
        Self { state_file: Some(file.to_owned()), ..Self::of(label, plan, file.to_owned(), Configuration::default()) }
    }

    fn of(label: String, plan: Plan, folder: PathBuf, configuration: Configuration) -> Self {
        let stack = Self {
            label,
            real_folder: folder.canonicalize().unwrap_or_else(|_| folder.clone()),
            folder,
            state_file: None,
            environment: None,
            workspace: None,
            given_blocks: Vec::new(),
            plan,
            configuration,
            old_code: Arc::default(),
            engine: None,
            schemas: Arc::default(),
        };
        stack.with_schemas(Arc::default())
    }

    /// For a Terragrunt unit, whose code was read from a copy.
    pub(crate) fn kept_in(mut self, folder: PathBuf) -> Self {
        let real_folder = folder.canonicalize().unwrap_or_else(|_| folder.clone());
        if real_folder != self.real_folder {
            self.configuration.root.set_home(None);
        }
        Self { real_folder, folder, ..self }
    }

    /// The same state and code, planned again.
    pub(crate) fn with_plan(&self, plan: Plan) -> Self {
        let stack = Self {
            label: self.label.clone(),
            folder: self.folder.clone(),
            real_folder: self.real_folder.clone(),
            environment: self.environment.clone(),
            workspace: self.workspace.clone(),
            given_blocks: self.given_blocks.clone(),
            state_file: self.state_file.clone(),
            plan,
            configuration: self.configuration.clone(),
            old_code: self.old_code.clone(),
            engine: self.engine.clone(),
            schemas: Arc::default(),
        };
        stack.with_schemas(self.schemas.clone())
    }

    /// A real folder by the way from this stack's own, if that leads there. Through a link it may not.
    pub(crate) fn spelling_of(&self, real: &Path) -> PathBuf {
        let shared = self.real_folder.components().zip(real.components()).take_while(|(a, b)| a == b).count();
        let mut spelled: PathBuf = self.folder.components().filter(|part| *part != Component::CurDir).collect();
        for _ in self.real_folder.components().skip(shared) {
            if spelled.file_name().is_none() || !spelled.pop() {
                spelled.push("..");
            }
        }
        spelled.extend(real.components().skip(shared));
        Some(spelled).filter(|own| own.canonicalize().is_ok_and(|own| own == real)).unwrap_or_else(|| real.to_owned())
    }

    /// Where the user edits a file of one of its modules. A Terragrunt unit's own files hide those of its source.
    pub(crate) fn file_of(&self, module: &Module, name: &Path) -> Option<PathBuf> {
        let own = std::ptr::eq(module, &self.configuration.root).then(|| self.folder.join(name));
        let path =
            own.filter(|file| file.exists()).or_else(|| Some(self.spelling_of(module.home.as_ref()?).join(name)))?;
        Some(path.components().filter(|part| *part != Component::CurDir).collect())
    }

    /// Where the engine reads the module that the user edits in `home`.
    pub(crate) fn folders_reading(&self, home: &Path) -> Vec<&Path> {
        let modules = self.configuration.modules().into_iter().filter(|(_, own)| own.home.as_deref() == Some(home));
        let mut folders: Vec<&Path> = modules.filter_map(|(_, module)| module.folder.as_deref()).collect();
        folders.sort();
        folders.dedup();
        folders
    }

    pub(crate) fn is_called(&self, name: &str) -> bool {
        self.label == name || [&self.environment, &self.workspace].iter().any(|own| own.as_deref() == Some(name))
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
