//! `tfmoved report`, the default command.

use clap::{Args, ValueEnum};

use super::checkout::place;
use super::code_session::CodeSession;
use super::common::CommonArgs;
use super::error::CliError;
use super::output::{self, OutputError};
use super::session::Session;
use super::sources::Shown;
use super::status::Status;
use super::{offer, verify};
use crate::analysis::Verdict;
use crate::diff;
use crate::render::report::CodeReport;
use crate::render::review::{Finding, github, gitlab, sarif};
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
    /// For code scanning and editors (SARIF 2.1.0)
    Sarif,
    /// Annotations in GitHub Actions
    Github,
    /// GitLab's code quality report
    Gitlab,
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
        let shown = match self.format {
            Format::Text => Shown::TextReport,
            Format::Markdown => Shown::Other,
            Format::Json | Format::Sarif | Format::Github | Format::Gitlab => Shown::Locations,
        };
        let mut session = self.common.open_quietly(shown)?;
        // People read the notes in the report, unless it is for a program.
        if matches!(self.format, Format::Json | Format::Sarif | Format::Gitlab) {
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
        if matches!(self.format, Format::Gitlab) {
            report.notices().iter().for_each(|notice| output::warning(notice));
        }
        let text = match self.format {
            Format::Text => Ok(report.text(output::wants_colour())),
            Format::Markdown => Ok(report.markdown()),
            Format::Json => return Ok(output::result_by(|out| report.json(session.dialect, out))?),
            Format::Sarif | Format::Github | Format::Gitlab => {
                let findings = match verdict {
                    Some(verdict) => report.findings(verdict),
                    None => report.findings(&session.diff.verdict(&[])),
                };
                self.review(findings, &report.notices(), report.conclusion().map(|own| own.line))
            }
        };
        Ok(output::result(&text.map_err(|error| OutputError(error.into()))?)?)
    }

    pub(super) fn print(&self, session: &Session, verdict: Option<&Verdict>) -> Result<(), CliError> {
        let mut report = self.common.report(session);
        report.verdict = verdict;
        let text = match self.format {
            Format::Text => Ok(report.text(output::wants_colour())),
            Format::Markdown => Ok(report.markdown()),
            Format::Json => return Ok(output::result_by(|out| report.json(out))?),
            Format::Sarif | Format::Github | Format::Gitlab => {
                let findings = match verdict {
                    Some(verdict) => report.findings(verdict),
                    None => {
                        report.findings(&session.analysis.verdict(session.stacks(), &[], &session.settings.accepted))
                    }
                };
                let notes = Vec::from_iter(report.notes());
                self.review(findings, &notes, report.conclusion().map(|own| own.line))
            }
        };
        Ok(output::result(&text.map_err(|error| OutputError(error.into()))?)?)
    }

    /// One of the formats that put findings on the code.
    fn review(
        &self,
        findings: Vec<Finding>,
        notes: &[String],
        conclusion: Option<String>,
    ) -> serde_json::Result<String> {
        let findings = place(findings);
        match self.format {
            Format::Sarif => sarif::log(&findings, notes),
            Format::Gitlab => gitlab::code_quality(&findings),
            _ => Ok(github::annotations(&findings, notes, conclusion)),
        }
    }
}
