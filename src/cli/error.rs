//! Everything that ends a command with exit status 1.

use super::blocks::BlocksError;
use super::script::ScriptError;
use super::sources::SourceError;
use super::verify::VerifyError;

#[derive(Debug, thiserror::Error)]
pub(super) enum CliError {
    #[error(transparent)]
    Source(#[from] SourceError),
    #[error(transparent)]
    Verify(#[from] VerifyError),
    #[error(transparent)]
    Blocks(#[from] BlocksError),
    #[error(transparent)]
    Script(#[from] ScriptError),
    #[error(transparent)]
    Settings(#[from] crate::settings::SettingsError),
    #[error(transparent)]
    Direction(#[from] crate::matching::DirectionError),
    #[error(transparent)]
    Interactive(#[from] super::interactive::InteractiveError),
    #[error("cannot write the result: {0}")]
    Output(#[source] std::io::Error),
}
