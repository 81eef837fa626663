//! Why a source gave no plan.

use std::path::PathBuf;

use crate::engine::EngineError;
use crate::plan::PlanError;

const ALL_UNITS: &str = "terragrunt run --all --out-dir plans --json-out-dir json -- plan && tfmoved json";

#[derive(Debug, thiserror::Error)]
pub(in crate::cli) enum SourceError {
    #[error("{label} {cause}")]
    Plan { label: String, cause: PlanError },
    #[error("{label}: {cause}")]
    Engine { label: String, cause: EngineError },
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
        "{0} is not a Terragrunt unit, but has units beneath it.\nPass their folders, or plan them all:\n  {ALL_UNITS}"
    )]
    AboveUnits(PathBuf),
    #[error(
        "{label} is a saved plan, which only the engine can read, and {folder} holds no configuration.\nPass --dir with the folder that it was made in, or pass the output of `terraform show -json`."
    )]
    SavedPlanAlone { label: String, folder: PathBuf },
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
        "there are {folders} --dir options for {plans} plan sources.\nPass one for all, or one for each, in the same order."
    )]
    DirCount { folders: usize, plans: usize },
    #[error(
        "TF_DATA_DIR is {0} for every folder, so one's backend would serve another.\nMake it a relative path, or unset it."
    )]
    SharedDataFolder(PathBuf),
}
