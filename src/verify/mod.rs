//! `--verify`: carries the moves out in private, and judges them by the plans that the engine then makes.

mod attempt;
mod check;
mod comparison;
mod difference;
mod host;
mod outcome;
mod paths;
mod reveal;
mod rounds;
#[cfg(test)]
mod tests;
mod trials;

pub(crate) use attempt::Carrier;
pub(crate) use check::Fault;
pub(crate) use comparison::Means;
pub(crate) use host::{Host, Warning};
pub(crate) use outcome::{Failure, Verification};
pub(crate) use paths::restore_paths;
pub(crate) use rounds::verify;
