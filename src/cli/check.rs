//! `tfmoved check`.

use clap::Args;

use super::code_session::CodeSession;
use super::error::CliError;
use super::output;
use super::report::ReportArgs;
use super::status::Status;
use crate::settings::FindingKind;

#[derive(Args)]
pub(super) struct CheckArgs {
    #[command(flatten)]
    report: ReportArgs,
    /// What else fails the check, separated by commas. Moves and hazards always do
    #[arg(long, value_name = "FINDING", value_enum, value_delimiter = ',')]
    fail_on: Vec<FindingKind>,
}

pub(super) fn run(arguments: &CheckArgs) -> Result<Status, CliError> {
    if let Some(base) = arguments.report.common.code_only() {
        let session = CodeSession::open(&arguments.report.common, base)?;
        let verdict = session.diff.verdict(&arguments.fail_on);
        arguments.report.print_code(&session, Some(&verdict))?;
        return Ok(if verdict.failures.is_empty() { Status::Done } else { Status::NeedsAttention });
    }
    let session = arguments.report.open()?;
    let verdict = session.analysis.verdict(session.stacks(), &arguments.fail_on, &session.settings.accepted);
    for acceptance in &verdict.unused {
        output::warning(&format_args!("the accepted finding for {} matches nothing in the plan", acceptance.address));
    }
    arguments.report.print(&session, Some(&verdict))?;
    Ok(if verdict.failures.is_empty() { Status::Done } else { Status::NeedsAttention })
}
