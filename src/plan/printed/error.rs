//! Why a printed plan cannot be used. No message quotes it.

use crate::plan::Totals;

const PASS_IT_WHOLE: &str = "Pass the whole output of `plan`, as from the raw log, or pass the plan JSON.";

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
