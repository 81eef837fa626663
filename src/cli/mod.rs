//! The command line: arguments, one file for each command, and all that touches the terminal.

mod append;
mod blocks;
mod error;
mod listing;
mod output;
mod progress;
mod script;
mod session;
mod sources;
mod verify;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use error::CliError;

#[derive(Parser)]
#[command(name = "tfmoved", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Print moved blocks, or write them into the configuration
    Blocks(blocks::BlocksArgs),
    /// Print a shell script that moves the objects in the state
    Script(script::ScriptArgs),
}

/// How a command that did not fail ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Done,
    NeedsAttention,
}

pub(crate) fn run(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let outcome = match Cli::parse_from(arguments).command {
        Command::Blocks(arguments) => blocks::run(&arguments),
        Command::Script(arguments) => script::run(&arguments),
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
