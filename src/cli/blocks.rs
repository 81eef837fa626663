//! `tfmoved blocks`.

use clap::Args;

use super::session::CommonArgs;
use super::{CliError, Status};

#[derive(Args)]
pub(super) struct BlocksArgs {
    #[command(flatten)]
    common: CommonArgs,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum BlocksError {}

pub(super) fn run(_arguments: &BlocksArgs) -> Result<Status, CliError> {
    Ok(Status::Done)
}
