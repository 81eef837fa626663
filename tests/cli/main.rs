//! Runs the binary on recorded plans. No engine is needed.

mod base;
mod blocks;
mod case;
mod catalog;
mod corpus;
mod data_files;
mod decisions;
mod diffs;
mod environments;
mod explain;
mod folders;
#[cfg(unix)]
mod follow_up;
mod gate;
mod inputs;
#[cfg(unix)]
mod interactive;
mod layers;
mod layout;
mod lists;
mod manual;
mod messages;
mod no_plan;
mod pairs;
#[cfg(unix)]
mod picture;
mod printed;
mod properties;
mod questions;
mod recorded;
mod released;
mod reports;
mod repository;
mod review;
mod script;
mod settings;
#[cfg(unix)]
mod sources;
