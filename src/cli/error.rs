//! Everything that ends a command with exit status 1.

use std::path::PathBuf;

use super::append::AppendError;
use super::output::OutputError;
use super::sources::SourceError;
use super::verify::VerifyError;
use crate::render::tfmigrate::MixedMigration;

#[derive(Debug, thiserror::Error)]
pub(super) enum CliError {
    #[error(transparent)]
    Source(#[from] SourceError),
    #[error(transparent)]
    Verify(#[from] VerifyError),
    #[error(
        "nothing was written, since the planned configuration was not read from {0}. Pass the root module with --dir, \
         plan again if the code has changed, or drop --write to print the blocks"
    )]
    Unread(PathBuf),
    #[error(transparent)]
    Append(#[from] AppendError),
    #[error(transparent)]
    Tfmigrate(#[from] MixedMigration),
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
