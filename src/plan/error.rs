//! Why some bytes are not a usable plan. No message quotes the input, which may hold secrets.

use super::Totals;
use crate::address::AddressError;

pub(super) const MAX_INPUT_BYTES: u64 = 1 << 30;

const PASS_IT_WHOLE: &str = "Pass the whole output of `plan`, as from the raw log, or pass the plan JSON.";
const MAKE_ONE: &str =
    "Make the plan JSON with:\n  terraform plan -out=tfplan && terraform show -json tfplan > plan.json";

#[derive(Debug, thiserror::Error)]
pub(crate) enum PlanError {
    #[error("cannot be read: {0}")]
    Unreadable(#[from] std::io::Error),
    #[error("is empty, so the command that wrote it probably failed.\n{MAKE_ONE}")]
    Empty,
    #[error("is cut off: it ends before the plan does.\n{MAKE_ONE}")]
    CutOff,
    #[error("is a damaged gzip file.\nCompress the plan JSON again, or pass it uncompressed.")]
    DamagedGzip,
    #[error("is larger than the limit of {} MiB, uncompressed.\nSplit the state, or plan a part of it with -target.", MAX_INPUT_BYTES >> 20)]
    TooLarge,
    #[error(
        "nests values more than 128 levels deep, which is past the limit.\nLeave that resource out of the plan with -target."
    )]
    TooDeep,
    #[error(
        "is a state file, not a plan.\nTo take its objects into another state, pass it as a file beside that state's folder or plan. {MAKE_ONE}"
    )]
    StateFile,
    #[error("is a state of format {0}, and this tfmoved reads format 4.\nPass the output of `terraform state pull`.")]
    StateFormat(u32),
    #[error("is `show -json` of a state, not of a plan: `show` was run without a plan file.\n{MAKE_ONE}")]
    ShownState,
    #[error("is the event stream of `plan -json`, which has no attribute values.\n{MAKE_ONE}")]
    EventStream,
    #[error(transparent)]
    Printed(#[from] PrintedError),
    #[error("is encrypted by OpenTofu.\nIn the folder that made the plan, run:\n  tofu show -json tfplan > plan.json")]
    Encrypted,
    #[error(
        "only points to a run in HCP Terraform.\nWith admin rights on the workspace, run:\n  terraform show -json tfplan > plan.json"
    )]
    RemoteBookmark,
    #[error("is a zip archive, but not a saved plan.\nUnpack it, and pass the plan inside.")]
    OtherArchive,
    #[error(
        "has plan format {0}, and this tfmoved reads 0.1 to 1.x.\nUpgrade tfmoved, or make the plan with an older engine."
    )]
    NewerFormat(u32),
    #[error(
        "comes from a plan that failed or was interrupted (it is marked `errored`), so changes are missing.\nMend the error that `plan` printed. {MAKE_ONE}"
    )]
    Errored,
    #[error(
        "holds several plans, one after another.\nWrite each to its own file and pass them all. For Terragrunt:\n  terragrunt run --all --out-dir plans --json-out-dir json -- plan && tfmoved json"
    )]
    SeveralPlans,
    #[error("is damaged near line {line}, column {column}: it is not the JSON that the engine wrote.\n{MAKE_ONE}")]
    Malformed { line: usize, column: usize },
    #[error("has a bad entry: {0}.\n{MAKE_ONE}")]
    BadAddress(#[from] AddressError),
    #[error("lists {0} twice, so it was edited or merged.\n{MAKE_ONE}")]
    Repeated(String),
    #[error(
        "is a state that lists {0} twice, so it was edited or merged.\nPass the output of `terraform state pull`, or take out the entry that is wrong."
    )]
    RepeatedInState(String),
    #[error("is not a Terraform or OpenTofu plan.\n{MAKE_ONE}")]
    NotAPlan,
}

impl From<serde_json::Error> for PlanError {
    fn from(error: serde_json::Error) -> Self {
        if error.is_eof() {
            Self::CutOff
        } else if error.to_string().starts_with("recursion limit") {
            Self::TooDeep
        } else {
            Self::Malformed { line: error.line(), column: error.column() }
        }
    }
}

/// Why a printed plan cannot be used.
#[derive(Debug, thiserror::Error)]
pub(crate) enum PrintedError {
    #[error("is a printed plan that is cut off: it ends before its `Plan:` line.\n{PASS_IT_WHOLE}")]
    NoTotals,
    #[error("is a printed plan that is cut off: it ends inside a resource or an output.\n{PASS_IT_WHOLE}")]
    Unfinished,
    #[error(
        "is a printed plan that is cut off or edited: its resources come to {} to add, {} to change and {} to destroy, \
         and its `Plan:` line says {}, {} and {}.\n{PASS_IT_WHOLE}",
        listed.add, listed.change, listed.destroy, stated.add, stated.change, stated.destroy
    )]
    OtherTotals { listed: Totals, stated: Totals },
    #[error(
        "is a printed plan that is cut off or edited: it lists fewer or more objects to import or forget than its \
         `Plan:` line says.\n{PASS_IT_WHOLE}"
    )]
    OtherImports,
    #[error(
        "is a printed plan, but line {0} is not as the engine prints it: it was cut off, wrapped or edited.\n{PASS_IT_WHOLE}"
    )]
    Damaged(usize),
    #[error(
        "holds several printed plans.\nSave each to its own file and pass them all. With Terragrunt, plan one unit at a time."
    )]
    Several,
    #[error(
        "is the output of a plan that failed, so changes are missing.\nMend the error that it shows, and plan again."
    )]
    Failed,
}
