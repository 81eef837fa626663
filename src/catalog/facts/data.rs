//! One line of the table. The generator compiles this file too, so it uses nothing else of the crate.

use serde::{Deserialize, Serialize};

/// What a provider says about one resource type.
///
/// A path is attribute and block names joined by dots, with no list index. Except in `sets`, it covers all beneath it.
/// A last name `#` stands for the number of items in a block.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Facts {
    /// The arguments by which the provider imports the object. Two objects can share them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) identity: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) sets: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) sensitive: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) write_only: Vec<String>,
    /// Every change that was tried replaces the object.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) forces: Vec<String>,
    /// Some changes replace it, as shrinking a disk does.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) may_force: Vec<String>,
    /// The provider planned no change here, so nothing is known.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) unanswered: Vec<String>,
    /// Top-level arguments that change in place, apart from the paths above. Listing them keeps an argument of
    /// another provider version from passing for one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) in_place: Vec<String>,
    /// The types whose objects a `moved` block can turn into this one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) moves_from: Vec<String>,
}

/// How much is known of what replaces the objects of a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Coverage {
    Complete,
    Partial,
    Absent,
}

impl Facts {
    pub(crate) fn coverage(&self) -> Coverage {
        if self.forces.is_empty() && self.may_force.is_empty() && self.in_place.is_empty() {
            Coverage::Absent
        } else if self.unanswered.is_empty() {
            Coverage::Complete
        } else {
            Coverage::Partial
        }
    }
}
