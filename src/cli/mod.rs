//! The command line: arguments, one file for each command, and all that touches the terminal.

mod blocks;
mod check;
mod checkout;
mod code_blocks;
mod code_session;
mod common;
mod error;
mod explain;
mod follow_up;
mod format;
mod interactive;
mod invocation;
mod listing;
mod manual;
#[cfg(test)]
mod manual_tests;
mod migrate;
mod offer;
mod old_code;
mod opening;
mod output;
mod progress;
mod prompt;
mod prune;
mod report;
mod script;
mod session;
mod sources;
mod state_moves;
mod status;
mod verify;
mod warnings;
mod write;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use status::Status;

const EXAMPLES: &str = "\
Examples:
  tfmoved                          plan this folder, and report the moves
  tfmoved --base main --no-plan    the same from the git diff alone, with no state or credentials
  tfmoved blocks --write --verify  prove the moves with a plan, and write them as moved blocks
  tfmoved migrate                  make the moves in the state, for what blocks cannot express
  tfmoved script > moves.sh        the same as a script, to review and run later
  tfmoved check plan.json          fail a pipeline on an unrecorded move or a hazard
  tfmoved explain aws_vpc.main     why it moves, or why it does not
  tfmoved blocks --all-workspaces  one set of blocks that holds in every workspace
  tfmoved prune --write            delete the blocks that have done their work
  tfmoved script old/ new/         move objects between two states
  tfmoved -- -var-file=prod.tfvars pass arguments to `plan`

Exit status:
  0  done
  1  an error
  2  `check` found something, `blocks`, `script` or `migrate` could not express some move, or `prune --write` saw other states";

/// Finds the renames in a Terraform or OpenTofu plan, so that they move objects instead of destroying them
#[derive(Parser)]
#[command(name = "tfmoved", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    report: report::ReportArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Show moves, open questions, hazards and what is still destroyed, changing nothing [default]
    Report(report::ReportArgs),
    /// Print moved blocks, or write them into the configuration
    Blocks(blocks::BlocksArgs),
    /// Print a shell script that moves the objects in the state
    Script(script::ScriptArgs),
    /// Plan, prove the moves with a trial, ask, and make them in the state
    Migrate(migrate::MigrateArgs),
    /// The report as a CI gate: exit 2 on an unrecorded move or a hazard
    Check(check::CheckArgs),
    /// Say why an address moves, or what stands against each of its candidates
    Explain(explain::ExplainArgs),
    /// List the moved, removed and import blocks as spent or pending, or delete the spent ones
    Prune(prune::PruneArgs),
    /// Print completions for a shell
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },
    /// Print the man page
    Man,
}

/// Commands that came after the first release, in which their names were free for sources.
const LATER_COMMANDS: [&str; 3] = ["explain", "migrate", "prune"];

/// `tfmoved explain` still reports on a folder of that name, as long as all its sources exist.
fn parse(arguments: Vec<OsString>) -> Result<Cli, clap::Error> {
    if arguments.get(1).is_some_and(|word| LATER_COMMANDS.iter().any(|name| word == name)) {
        let mut spelled_out = arguments.clone();
        spelled_out.insert(1, "report".into());
        if let Ok(cli) = Cli::try_parse_from(spelled_out)
            && matches!(&cli.command, Some(Command::Report(report)) if report.common.sources.all_exist())
        {
            return Ok(cli);
        }
    }
    Cli::try_parse_from(arguments)
}

pub(crate) fn run(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let cli = match parse(arguments.into_iter().collect()) {
        Ok(cli) => cli,
        Err(usage) => {
            let _ = usage.print();
            // Clap would exit with 2, which here means that there are findings.
            return if usage.use_stderr() { ExitCode::FAILURE } else { ExitCode::SUCCESS };
        }
    };
    output::start_afresh();
    let outcome = match cli.command.unwrap_or(Command::Report(cli.report)) {
        Command::Report(arguments) => report::run(&arguments),
        Command::Blocks(arguments) => blocks::run(&arguments),
        Command::Script(arguments) => script::run(&arguments),
        Command::Migrate(arguments) => migrate::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Explain(arguments) => explain::run(&arguments),
        Command::Prune(arguments) => prune::run(&arguments),
        Command::Completions { shell } => manual::completions(Cli::command(), shell),
        Command::Man => manual::man_page(Cli::command(), EXAMPLES),
    };
    match outcome {
        Ok(Status::Done) => ExitCode::SUCCESS,
        Ok(Status::NeedsAttention) => ExitCode::from(2),
        Err(error) => {
            output::error(&error);
            ExitCode::FAILURE
        }
    }
}
