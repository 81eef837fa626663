//! Random changes whose true moves are known by construction.
//!
//! `recipe` chooses what happens to each part of a project, and `draft` makes up a part to which it can happen.
//! `refactor` and `replace` turn the old part into the new one, and `render` writes both as HCL. Every object has an
//! identity that the code does not show, from which `truth` reads the moves.

pub mod change;
mod dice;
mod draft;
pub mod judge;
mod model;
mod names;
pub mod recipe;
mod refactor;
mod render;
mod replace;
pub mod run;
pub mod score;
mod truth;

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed(pub u64);

impl fmt::Display for Seed {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "seed-{:04}", self.0)
    }
}
