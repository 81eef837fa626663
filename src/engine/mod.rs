//! Running Terraform, OpenTofu and Terragrunt: plans of the user's folders, and trial plans beside them.

mod access;
mod arguments;
mod detect;
mod error;
mod folder;
#[cfg_attr(not(unix), path = "group_elsewhere.rs")]
mod group;
mod hosted;
mod init;
mod interrupt;
mod mirror;
mod planning;
mod process;
mod relay;
mod root;
mod schemas;
mod scratch;
mod selection;
mod state;
mod step;
mod terragrunt;
mod trial;
mod version;
mod workspaces;

use std::ffi::OsStr;
use std::fmt;
use std::path::{Path, PathBuf};

use crate::plan::Dialect;
pub(crate) use access::Access;
pub(crate) use arguments::PlanArguments;
pub(crate) use error::EngineError;
pub(crate) use folder::{
    DEFAULT_WORKSPACE, FolderKind, Layout, configuration_files, files_beneath, files_called, folders_with_code,
    shared_data_folder,
};
pub(crate) use hosted::Hosted;
pub(crate) use interrupt::check_interrupt;
pub(crate) use root::RootModule;
pub(crate) use selection::{Backend, Selection};
pub(crate) use step::{Observer, Step};
pub(crate) use trial::{Trial, TrialFile, TrialPlan};
pub(crate) use workspaces::local_workspaces;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EngineKind {
    Direct(Dialect),
    /// It runs one of the other two, in a cache folder of its own.
    Terragrunt,
}

/// An engine as a user would type it: a name to find on PATH, or a path. It need not be installed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Engine {
    kind: EngineKind,
    program: PathBuf,
}

impl Engine {
    /// The program's name tells its kind. Any other name is taken for a wrapper around Terraform.
    pub(crate) fn named(program: &OsStr) -> Self {
        let program = Path::new(program);
        let name = program.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let kind = if name.contains("terragrunt") {
            EngineKind::Terragrunt
        } else if name.contains("tofu") {
            EngineKind::Direct(Dialect::OpenTofu)
        } else {
            EngineKind::Direct(Dialect::Terraform)
        };
        // A relative path must keep its meaning in each folder that the engine runs in.
        let absolute = (program.components().count() > 1).then(|| std::path::absolute(program).ok()).flatten();
        Self { kind, program: absolute.unwrap_or_else(|| program.to_owned()) }
    }

    pub(crate) fn kind(&self) -> EngineKind {
        self.kind
    }

    fn dialect(&self) -> Dialect {
        if let EngineKind::Direct(dialect) = self.kind { dialect } else { Dialect::Terraform }
    }

    /// The words that start it in a shell, up to the subcommand.
    pub(crate) fn shell_words(&self) -> Vec<String> {
        let mut words = vec![self.program.to_string_lossy().into_owned()];
        if self.kind == EngineKind::Terragrunt {
            words.extend(["run".to_owned(), "--".to_owned()]);
        }
        words
    }

    fn locate(&self) -> Result<PathBuf, EngineError> {
        let found = which::which(&self.program).ok().and_then(|path| std::path::absolute(path).ok());
        found.ok_or_else(|| EngineError::NotInstalled(self.program.clone()))
    }
}

impl From<Dialect> for Engine {
    fn from(dialect: Dialect) -> Self {
        Self::named(dialect.command().as_ref())
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.program.file_name().unwrap_or_default().display().fmt(f)
    }
}
