//! Findings on the lines of the code, in the formats of code review tools.

pub(crate) mod github;
pub(crate) mod gitlab;
pub(crate) mod sarif;

mod finding;

pub(crate) use finding::{Finding, Fix, Insertion, Placed, Rule, Standing};
