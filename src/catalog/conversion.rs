//! Moves between two resource types, and the releases of engine and provider that they need.

use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::address::ResourceType;
use crate::plan::{Dialect, EngineVersion};
use crate::value::Text;

/// A move between two types that the engines carry out.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Conversion {
    pub(crate) from: ResourceType,
    pub(crate) to: ResourceType,
    /// Old attribute names, with their new ones.
    #[serde(default)]
    pub(crate) renames: FxHashMap<Text, Text>,
    /// Further ones that change only in the code, as the plan is made while the provider still has the old name.
    #[serde(default)]
    respelled: FxHashMap<Text, Text>,
    /// The provider that carries it out, unless that is built into the engine.
    pub(crate) provider: Option<ProviderRequirement>,
    pub(crate) terraform: EngineVersion,
    pub(crate) tofu: EngineVersion,
}

/// A provider's major and minor version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub(crate) struct Release(pub(crate) u32, pub(crate) u32);

/// A provider from some release on.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ProviderRequirement {
    /// Without a host, as in `cloudflare/cloudflare`.
    pub(crate) source: String,
    pub(crate) since: Release,
}

impl Conversion {
    /// The new name of an argument, if it has one.
    pub(crate) fn in_code(&self, argument: &str) -> Option<&Text> {
        self.renames.get(argument).or_else(|| self.respelled.get(argument))
    }

    pub(crate) fn works_in(&self, dialect: Dialect, version: Option<EngineVersion>) -> bool {
        version.is_some_and(|version| version >= if dialect == Dialect::Terraform { self.terraform } else { self.tofu })
    }
}
