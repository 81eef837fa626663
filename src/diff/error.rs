//! Why two versions of the code cannot be compared.

use std::path::PathBuf;

use crate::address::Endpoint;
use crate::config::{MovedBlock, SyntaxError};
use crate::settings::SettingsError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum DiffError {
    #[error("{file} {cause}, so its module cannot be compared. `terraform validate` says more")]
    Unparsed { file: PathBuf, cause: SyntaxError },
    #[error("in {base}, {file} {cause}, so its module cannot be compared. Choose another --base")]
    OldUnparsed { base: String, file: PathBuf, cause: SyntaxError },
    #[error(
        "this clone lacks the content of {file} in {base}, and tfmoved fetches nothing. If it is a partial clone, run \
         `git fetch --refetch --no-filter`, or check out without a filter"
    )]
    OldAbsent { base: String, file: PathBuf },
    #[error(
        "{0} holds no .tf or .tofu file. Name a module's folder, or pass --recursive to find the modules beneath it"
    )]
    NoCode(PathBuf),
    #[error("the moved blocks of {0} form a cycle, which the engines refuse. `terraform plan` names them")]
    Cycle(PathBuf),
    #[error("--pair {} {} cannot be made: {}", .0.from, .0.to, .1)]
    Pair(Box<MovedBlock>, &'static str),
    #[error(
        "neither the old code nor the new has {0}. `tfmoved report` with the same arguments lists what has changed"
    )]
    UnknownAddress(Box<Endpoint>),
    #[error(transparent)]
    Settings(#[from] SettingsError),
}
