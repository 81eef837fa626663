//! A stack is one state, with its plan and its code. Several sources are several stacks.

mod copies;
mod declarations;
mod ids;
mod old_code;
mod paths;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::catalog::{FactsByType, mark_secrets};
use crate::config::{Configuration, MovedBlock};
use crate::plan::{Dialect, Plan, PlanKind};
pub(crate) use copies::{Copies, EnvironmentId, by_root_module};
pub(crate) use declarations::Declarations;
pub(crate) use ids::{ChangeId, Pair, StackId, in_stack};
pub(crate) use old_code::{Ancestry, OldCode};

#[derive(Clone)]
pub(crate) struct Stack {
    /// The source as the user gave it.
    pub(crate) label: String,
    /// The root module's folder: where the engine runs and blocks are written. For a Terragrunt unit,
    /// the folders in `configuration` are copies in its cache, and nothing may be written there.
    pub(crate) folder: PathBuf,
    /// `folder` with links resolved, so that two spellings of one folder compare equal.
    pub(crate) real_folder: PathBuf,
    /// The local folder that a Terragrunt unit's code is copied from. It only says where to show a finding.
    pub(crate) unit_source: Option<PathBuf>,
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
    /// Its root module's files were not found, or are not those that were planned.
    pub(crate) fn is_unread(&self) -> bool {
        self.configuration.root.folder.is_none()
    }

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
            unit_source: None,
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
            unit_source: self.unit_source.clone(),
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

    pub(crate) fn is_called(&self, name: &str) -> bool {
        self.label == name || [&self.environment, &self.workspace].iter().any(|own| own.as_deref() == Some(name))
    }

    pub(crate) fn with_schemas(mut self, schemas: Arc<FactsByType>) -> Self {
        mark_secrets(&mut self.plan, &schemas);
        Self { schemas, ..self }
    }
}
