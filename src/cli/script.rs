//! `tfmoved script`.

use clap::Args;

use super::session::CommonArgs;
use super::{CliError, Status};

#[derive(Args)]
pub(super) struct ScriptArgs {
    #[command(flatten)]
    common: CommonArgs,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum ScriptError {}

pub(super) fn run(_arguments: &ScriptArgs) -> Result<Status, CliError> {
    Ok(Status::Done)
}
