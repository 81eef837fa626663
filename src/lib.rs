//! Finds the renames in a Terraform or OpenTofu plan.

mod address;
mod analysis;
mod catalog;
mod cli;
mod config;
mod engine;
mod matching;
mod model;
mod moves;
mod plan;
mod render;
mod settings;
mod stack;
#[cfg(test)]
mod testing;
mod text;
mod value;
mod verify;

/// Runs the command line with these arguments, the program's name first.
pub fn run(arguments: impl IntoIterator<Item = std::ffi::OsString>) -> std::process::ExitCode {
    cli::run(arguments)
}
