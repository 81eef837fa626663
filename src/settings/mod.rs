//! What the user has set, with flags and in `.tfmoved.toml`.

mod acceptance;
mod answers;
mod directions;
mod environment;
mod file;
mod given_pair;
mod ignore;
mod lists;
mod lookup;
mod qualified;
mod scoped;
mod unseen;

pub(crate) use acceptance::{Acceptance, FindingKind};
pub(crate) use answers::{Answers, append};
pub(crate) use directions::{DirectedPair, Directions};
pub(crate) use environment::Environment;
pub(crate) use file::{FILE_NAME, SettingsError, directions, environments};
pub(crate) use given_pair::{GivenPair, Origin};
pub(crate) use ignore::{IgnoreRule, Leniency};
pub(crate) use lists::Settings;
pub(crate) use lookup::read_all;
pub(crate) use qualified::{Qualified, UnknownState};
pub(crate) use scoped::Scoped;
