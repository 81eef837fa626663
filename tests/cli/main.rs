//! Runs the binary on recorded plans. No engine is needed.

mod blocks;
mod case;
mod corpus;
mod decisions;
mod gate;
mod inputs;
#[cfg(unix)]
mod interactive;
mod manual;
mod properties;
mod recorded;
mod reports;
mod script;
mod settings;
#[cfg(unix)]
mod sources;
