//! `tfmoved explain`.

use clap::Args;

use super::common::CommonArgs;
use super::error::CliError;
use super::format::Format;
use super::output::{self, OutputError};
use super::sources::Shown;
use super::status::Status;
use super::{code_session, verify};
use crate::analysis::Explanation;
use crate::render::report::{Report, explanation_json, explanation_text};
use crate::settings::Qualified;
use crate::verify::Carrier;

#[derive(Args)]
pub(super) struct ExplainArgs {
    /// An address that the plan deletes, creates or changes. Where several states have it: STATE:ADDRESS
    address: Qualified,
    #[command(flatten)]
    common: CommonArgs,
    /// Look at this candidate only, however unlikely
    #[arg(long, value_name = "ADDRESS")]
    to: Option<Qualified>,
    /// The explanation's format
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

pub(super) fn run(arguments: &ExplainArgs) -> Result<Status, CliError> {
    if let Some(base) = arguments.common.code_only() {
        let to = arguments.to.as_ref().map(|own| &own.endpoint);
        let explanation = code_session::explain(&arguments.common, base, &arguments.address, to)?;
        output::result(&match arguments.format {
            Format::Text => explanation_text(&explanation),
            Format::Json => explanation_json(&explanation).map_err(|error| OutputError(error.into()))?,
        })?;
        return Ok(Status::Done);
    }
    let mut session = arguments.common.open_quietly(Shown::Other)?;
    session.warn_of_notices();
    if arguments.common.verify {
        let options = session.block_options;
        verify::verify(&mut session, &Carrier::Either(&options))?;
    }
    let resolve = |address: &Qualified| address.resolve(session.stacks(), None);
    let (address, to) = (resolve(&arguments.address)?, arguments.to.as_ref().map(resolve).transpose()?);
    let explanation = Explanation::new(session.stacks(), &session.settings, &address, to.as_ref())?;
    let report = Report::new(session.stacks(), &session.analysis);
    output::result(&match arguments.format {
        Format::Text => report.explanation_text(&explanation),
        Format::Json => report.explanation_json(&explanation).map_err(|error| OutputError(error.into()))?,
    })?;
    Ok(Status::Done)
}
