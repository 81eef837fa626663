//! Why a source gave no plan.

use std::path::PathBuf;

use crate::engine::EngineError;
use crate::plan::PlanError;
use crate::settings::SettingsError;
use crate::text::{counted, shell_word};

const ALL_UNITS: &str = "terragrunt run --all --out-dir plans --json-out-dir json -- plan && tfmoved json";

#[derive(Debug, thiserror::Error)]
pub(in crate::cli) enum SourceError {
    #[error("{label} {cause}")]
    Plan { label: String, cause: PlanError },
    #[error("{label}: {cause}")]
    Engine { label: String, cause: EngineError },
    #[error(
        "{label}: {cause}\n\nIf a module that holds its own provider block was renamed, destroy nothing: a moved block gets past this. Put its new name in place of NEW_NAME, and run\n  tfmoved blocks --write --pair {module} module.NEW_NAME{arguments}\nwith one more --pair for each resource that was renamed inside it."
    )]
    ProviderGone { label: String, cause: Box<EngineError>, module: String, arguments: String },
    #[error(transparent)]
    General(#[from] EngineError),
    #[error(
        "{0} does not exist.\nPass a root module's folder, a plan JSON file, a saved plan, or - for standard input. A command such as `blocks` goes before all options."
    )]
    Missing(PathBuf),
    #[error(
        "{0} holds no Terraform, OpenTofu or Terragrunt configuration.\nRun tfmoved where you run `terraform plan`, or pass that folder or a plan file."
    )]
    NoConfiguration(PathBuf),
    #[error(
        "{0} is not a Terragrunt unit, but has units beneath it.\nPass --recursive or their folders, or plan them all:\n  {ALL_UNITS}"
    )]
    AboveUnits(PathBuf),
    #[error(
        "{label} is a saved plan, which only the engine can read, and {folder} holds no configuration.\nPass --dir with the folder that it was made in, or pass the output of `terraform show -json`."
    )]
    SavedPlanAlone { label: String, folder: PathBuf },
    #[error(
        "{label} is a printed plan, which does not show the whole state, and {command} must check that state.\nPass the root module's folder or the plan JSON. `tfmoved blocks` takes a printed plan."
    )]
    Printed { label: String, command: &'static str },
    #[error("{0} is given twice.\nPass each source once.")]
    Repeated(String),
    #[error(
        "- reads a plan from standard input, which is a terminal.\nPipe one in:\n  terraform show -json tfplan | tfmoved -"
    )]
    NothingPiped,
    #[error("--dir {0} is not a folder.\nPass the folder that the plan was made in.")]
    DirIsNoFolder(PathBuf),
    #[error("--dir says where a plan file was made, and no source is one.\nTo plan a folder, pass it without --dir.")]
    DirWithoutPlan,
    #[error(
        "there are {folders} --dir options for {}.\nPass one for all, or one for each, in the same order.", counted(*plans, "plan source")
    )]
    DirCount { folders: usize, plans: usize },
    #[error(
        "TF_DATA_DIR is {0} for every folder, so one's backend would serve another.\nMake it a relative path, or unset it."
    )]
    SharedDataFolder(PathBuf),
    #[error(
        "no folder at or beneath {0} looks like a root module.\nPass the folders that you plan, without --recursive."
    )]
    NoRootModule(PathBuf),
    #[error("no folder has a workspace {0}.\nCheck the name with `terraform workspace list`.")]
    NoWorkspace(String),
    #[error(
        "{0} chooses what to plan, and no source is a folder.\nPass the root module's folder, or one plan file for each state."
    )]
    NothingToSelect(&'static str),
    #[error(
        "no [[environment]] table {wanted}{known}.\nAdd one to .tfmoved.toml, with a name and its workspace, var_files or backend_config."
    )]
    NoEnvironment { wanted: String, known: String },
    #[error(
        "the environments {0} and {1} lead to one state.\nGive each its own workspace or backend_config. Where variables choose the backend, write backend_config = []."
    )]
    OneState(String, String),
    #[error(
        "the environment {name} names the variable file {path}, which does not exist.\nIts path is taken from the root module's folder."
    )]
    NoVariableFile { name: String, path: PathBuf },
    #[error(transparent)]
    Settings(#[from] SettingsError),
}

impl SourceError {
    /// Adds the command that gets past the error, where there is one. `arguments` are those of this run.
    pub(in crate::cli) fn with_remedy(self, arguments: &str) -> Self {
        match self {
            Self::Engine { label, cause: EngineError::ProviderGone(cause, module) } => {
                let module = shell_word(&module).into_owned();
                Self::ProviderGone { label, cause, module, arguments: arguments.to_owned() }
            }
            other => other,
        }
    }
}
