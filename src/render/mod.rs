//! One file for each output.

pub(crate) mod blocks;
mod json;
pub(crate) mod prune;
pub(crate) mod report;
pub(crate) mod review;
pub(crate) mod script;
mod syntax;
pub(crate) mod tfmigrate;
