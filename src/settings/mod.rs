//! What the user has set, with flags and in `.tfmoved.toml`.

mod directions;
mod environment;
mod file;
mod ignore;
mod lists;
mod lookup;
mod qualified;
mod unseen;

use serde::Deserialize;

use crate::address::{Endpoint, InstanceAddress};
use crate::stack::{Pair, Stack, StackId};
pub(crate) use directions::{DirectedPair, Directions};
pub(crate) use environment::Environment;
pub(crate) use file::{Answers, FILE_NAME, SettingsError, append, directions, environments};
pub(crate) use ignore::{IgnoreRule, Leniency};
use lists::Lists;
pub(crate) use lookup::read_all;
pub(crate) use qualified::{Qualified, UnknownState};

pub(crate) type Settings = Lists<GivenPair, Scoped<Endpoint>, Scoped<Acceptance>>;

/// Something said about some stacks, as in their own settings file, or about any.
#[derive(Clone, Debug)]
pub(crate) struct Scoped<T> {
    pub(crate) stacks: Option<Vec<StackId>>,
    pub(crate) item: T,
}

#[derive(Clone, Debug)]
pub(crate) struct GivenPair {
    pub(crate) from: Scoped<Endpoint>,
    pub(crate) to: Scoped<Endpoint>,
    pub(crate) origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// A flag or an answer: it must fit this plan.
    Command,
    /// A settings file, where a pair outlives the plan that it was for.
    File,
    /// A trial plan of `--verify`.
    Trial,
}

/// A finding that must not fail `check`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Acceptance {
    pub(crate) finding: FindingKind,
    pub(crate) address: Endpoint,
    pub(crate) reason: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, serde::Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum FindingKind {
    /// A move that is not recorded yet
    Move,
    /// A delete that hits an object which is still wanted
    Hazard,
    /// A delete that may be a rename
    Undecided,
    /// Anything that is destroyed or replaced even after the moves
    Destroy,
    /// A moved block that crosses two objects, leads nowhere or is skipped
    Block,
}

impl<T> Scoped<T> {
    pub(crate) fn applies_to(&self, stack: StackId) -> bool {
        self.stacks.as_ref().is_none_or(|own| own.contains(&stack))
    }
}

impl Scoped<Endpoint> {
    pub(crate) fn instance(stack: StackId, address: &InstanceAddress) -> Self {
        Self { stacks: Some(vec![stack]), item: Endpoint::Resource(address.clone()) }
    }
}

impl GivenPair {
    pub(crate) fn new(stacks: &[Stack], pair: Pair, origin: Origin) -> Self {
        let [from, to] = [pair.from, pair.to].map(|id| Scoped::instance(id.stack, &id.of(stacks).address));
        Self { from, to, origin }
    }
}
