//! Finds the renames in a Terraform or OpenTofu plan.
//!
//! The engines see a renamed resource as a delete and an unrelated create. [`analyse`] pairs each delete
//! with the create that is the same object, and [`run`] is the whole `tfmoved` command.

mod address;
mod analysis;
mod api;
mod base;
mod catalog;
mod cli;
mod config;
mod diff;
mod edit;
mod engine;
mod matching;
mod migrate;
mod model;
mod moves;
mod parallel;
mod plan;
mod render;
mod settings;
mod slice;
mod stack;
mod state;
#[cfg(test)]
mod testing;
mod text;
mod value;
mod verify;
mod words;

pub use api::{Error, Findings, Hazard, Move, analyse};

/// Runs the command line with these arguments, the program's name first.
pub fn run(arguments: impl IntoIterator<Item = std::ffi::OsString>) -> std::process::ExitCode {
    cli::run(arguments)
}
