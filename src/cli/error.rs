//! Everything that ends a command with exit status 1.

use std::path::PathBuf;

use super::output::OutputError;
use super::sources::SourceError;
use super::verify::VerifyError;
use crate::edit::EditError;
use crate::render::tfmigrate::MigrationError;

#[derive(Debug, thiserror::Error)]
pub(super) enum CliError {
    #[error(transparent)]
    Source(#[from] SourceError),
    #[error(transparent)]
    Base(#[from] crate::base::BaseError),
    #[error(transparent)]
    Diff(#[from] crate::diff::DiffError),
    #[error(transparent)]
    Code(#[from] super::code_session::CodeError),
    #[error("this command works on a state, so it needs a plan. Drop --no-plan, or use `tfmoved blocks`")]
    NeedsPlan,
    #[error(transparent)]
    Verify(#[from] VerifyError),
    #[error(
        "nothing was written, since the planned configuration was not read from {0}. Pass the root module with --dir, \
         plan again if the code has changed, or drop --write to print the blocks"
    )]
    Unread(PathBuf),
    #[error(
        "the planned configuration was not read from {0}, so its blocks cannot be judged. Pass the root module with --dir, \
         or plan again if the code has changed"
    )]
    NothingToPrune(PathBuf),
    #[error(transparent)]
    Migrate(#[from] super::migrate::MigrateError),
    #[error(transparent)]
    Edit(#[from] EditError),
    #[error(
        "nothing was written, since {0} and {1} are one file, and their states need different blocks. Choose another with --file"
    )]
    SharedFile(PathBuf, PathBuf),
    #[error(
        "a script reads {0} as it is, and the engines read only plain UTF-8. Save it so, without a byte order mark"
    )]
    EncodedState(PathBuf),
    #[error(transparent)]
    UnknownState(#[from] crate::settings::UnknownState),
    #[error(transparent)]
    Tfmigrate(#[from] MigrationError),
    #[error(transparent)]
    Settings(#[from] crate::settings::SettingsError),
    #[error(transparent)]
    Explain(#[from] crate::analysis::ExplainError),
    #[error(transparent)]
    Direction(#[from] crate::matching::DirectionError),
    #[error(transparent)]
    Interactive(#[from] super::interactive::InteractiveError),
    #[error(transparent)]
    Output(#[from] OutputError),
}
