//! Runs the binary on recorded plans. No engine is needed.

mod blocks;
mod case;
mod catalog;
mod corpus;
mod decisions;
mod environments;
mod explain;
mod gate;
mod inputs;
#[cfg(unix)]
mod interactive;
mod manual;
mod printed;
mod properties;
mod questions;
mod recorded;
mod released;
mod reports;
mod script;
mod settings;
#[cfg(unix)]
mod sources;
