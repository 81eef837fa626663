//! `tfmoved explain`.

use clap::{Args, ValueEnum};

use super::common::CommonArgs;
use super::error::CliError;
use super::output::{self, OutputError};
use super::status::Status;
use super::verify;
use crate::address::Endpoint;
use crate::analysis::Explanation;
use crate::render::report::Report;
use crate::verify::Carrier;

#[derive(Args)]
pub(super) struct ExplainArgs {
    /// An address that the plan deletes, creates or changes
    address: Endpoint,
    #[command(flatten)]
    common: CommonArgs,
    /// Look at this candidate only, however unlikely
    #[arg(long, value_name = "ADDRESS")]
    to: Option<Endpoint>,
    /// The explanation's format
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// For a terminal
    Text,
    /// For programs
    Json,
}

pub(super) fn run(arguments: &ExplainArgs) -> Result<Status, CliError> {
    let mut session = arguments.common.open_quietly()?;
    session.warn_of_notices();
    if arguments.common.verify {
        verify::verify(&mut session, &Carrier::Either)?;
    }
    let explanation = Explanation::new(session.stacks(), &session.settings, &arguments.address, arguments.to.as_ref())?;
    let report = Report::new(session.stacks(), &session.analysis);
    output::result(&match arguments.format {
        Format::Text => report.explanation_text(&explanation),
        Format::Json => report.explanation_json(&explanation).map_err(|error| OutputError(error.into()))?,
    })?;
    Ok(Status::Done)
}
