//! `tfmoved report`, the default command.

use clap::{Args, ValueEnum};

use super::code_session::CodeSession;
use super::common::CommonArgs;
use super::error::CliError;
use super::output::{self, OutputError};
use super::session::Session;
use super::status::Status;
use super::{offer, verify};
use crate::analysis::Verdict;
use crate::diff;
use crate::render::report::CodeReport;
use crate::verify::Carrier;

#[derive(Args)]
pub(super) struct ReportArgs {
    #[command(flatten)]
    pub(super) common: CommonArgs,
    /// The report's format
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// For a terminal
    Text,
    /// For programs
    Json,
    /// For a pull request comment
    Markdown,
}

pub(super) fn run(arguments: &ReportArgs) -> Result<Status, CliError> {
    if let Some(base) = arguments.common.code_only() {
        arguments.print_code(&CodeSession::open(&arguments.common, base)?, None)?;
        return Ok(Status::Done);
    }
    let session = arguments.open()?;
    arguments.print(&session, None)?;
    if matches!(arguments.format, Format::Text) { offer::offer(&arguments.common, session) } else { Ok(Status::Done) }
}

impl ReportArgs {
    pub(super) fn open(&self) -> Result<Session, CliError> {
        let mut session = self.common.open_quietly(false)?;
        // On a terminal the text report's own notes are enough. A pipeline's log needs them too.
        if !matches!(self.format, Format::Text) || !output::is_terminal() {
            session.warn_of_notices();
        }
        if self.common.verify {
            let options = session.block_options;
            verify::verify(&mut session, &Carrier::Either(&options))?;
        }
        Ok(session)
    }

    pub(super) fn print_code(&self, session: &CodeSession, verdict: Option<&diff::Verdict>) -> Result<(), CliError> {
        let report = CodeReport { verdict, ..session.report(&self.common) };
        Ok(output::result(&match self.format {
            Format::Text => report.text(output::wants_colour()),
            Format::Markdown => report.markdown(),
            Format::Json => report.json(session.dialect).map_err(|error| OutputError(error.into()))?,
        })?)
    }

    pub(super) fn print(&self, session: &Session, verdict: Option<&Verdict>) -> Result<(), CliError> {
        let mut report = self.common.report(session);
        report.verdict = verdict;
        let pieces = match self.format {
            Format::Text => vec![report.text(output::wants_colour())],
            Format::Markdown => vec![report.markdown()],
            Format::Json => report.json().map_err(|error| OutputError(error.into()))?,
        };
        Ok(pieces.iter().try_for_each(|piece| output::result(piece))?)
    }
}
