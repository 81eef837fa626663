//! The ways to propose a pair, one in each file. None makes a pair: that is for the guards and the solver.

pub(super) mod anchor;
pub(super) mod attributes;
pub(super) mod id_name;
pub(super) mod id_parts;
pub(super) mod identity;
mod indexes;
mod join;
pub(super) mod module;
pub(super) mod old_code;
pub(super) mod position;
pub(super) mod settings;
mod split;
pub(super) mod users;
