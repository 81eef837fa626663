//! The `[[accept]]` tables.

use serde::Deserialize;

use crate::address::Endpoint;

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
