//! Relations in which deleting a resource of one shape hits a resource of another.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::template::Template;
use crate::address::ResourceType;
use crate::value::{AttributePath, Text, Value};

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Overlap {
    pub(crate) kind: OverlapKind,
    left: Vec<ResourceType>,
    right: Vec<ResourceType>,
    /// For an inline one, the attribute of the left side that holds what the right side stands for.
    pub(crate) list: Option<Text>,
    #[serde(default)]
    left_when: Conditions,
    #[serde(default)]
    right_when: Conditions,
    join: Vec<Join>,
    #[serde(default, rename = "other_versions")]
    _other_versions: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum OverlapKind {
    Same,
    Conflict,
    /// Deleting the left one wipes what the right one manages.
    Exclusive,
    /// A name that is unique across all scopes.
    Global,
    /// The left one can list what the right one manages.
    Inline,
}

/// Attributes, and the value that each must have.
pub(super) type Conditions = BTreeMap<AttributePath, Text>;

#[derive(Clone, Deserialize)]
#[serde(untagged)]
pub(crate) enum JoinSide {
    /// Any value in any of them.
    Attributes(Vec<AttributePath>),
    Text(Template),
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Join {
    left: JoinSide,
    right: JoinSide,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Left,
    Right,
}

impl Overlap {
    /// Each way round that a delete does harm: the deleted side, then the side that it hits.
    pub(crate) fn directions(&self) -> &'static [(Side, Side)] {
        let both = &[(Side::Left, Side::Right), (Side::Right, Side::Left)];
        match self.kind {
            OverlapKind::Same | OverlapKind::Conflict | OverlapKind::Global => both,
            OverlapKind::Exclusive => &both[..1],
            OverlapKind::Inline => &[],
        }
    }

    pub(crate) fn types(&self, side: Side) -> &[ResourceType] {
        if side == Side::Left { &self.left } else { &self.right }
    }

    pub(crate) fn applies_to(&self, side: Side, object: &Value) -> bool {
        holds(if side == Side::Left { &self.left_when } else { &self.right_when }, object)
    }

    /// Whether two objects of the type conflict if one lacks `part` and they agree on the rest of their identity.
    pub(crate) fn waives(&self, name: &ResourceType, identity: &[AttributePath], part: &AttributePath) -> bool {
        let is_of_the_rest = |side: &JoinSide| matches!(side, JoinSide::Attributes(paths) if paths.iter().all(|own| own != part && identity.contains(own)));
        self.kind == OverlapKind::Conflict
            && self.left_when.iter().map(|(path, wanted)| (path, &**wanted)).eq([(part, "")])
            && self.right_when.is_empty()
            && self.left.contains(name)
            && self.right.contains(name)
            && self.join.iter().all(|join| is_of_the_rest(&join.left) && is_of_the_rest(&join.right))
    }

    /// For each join, the attributes whose values must meet those of the other side.
    pub(crate) fn joins(&self, side: Side) -> impl Iterator<Item = &JoinSide> {
        self.join.iter().map(move |join| if side == Side::Left { &join.left } else { &join.right })
    }
}

/// Resources whose delete only drops them from the state.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Inert {
    types: Vec<ResourceType>,
    when: Conditions,
}

impl Inert {
    pub(super) fn covers(&self, resource_type: &ResourceType, object: &Value) -> bool {
        (self.types.is_empty() || self.types.contains(resource_type)) && holds(&self.when, object)
    }
}

pub(super) fn holds(conditions: &Conditions, object: &Value) -> bool {
    conditions.iter().all(|(path, wanted)| object.at(path).scalar().unwrap_or_default().eq_ignore_ascii_case(wanted))
}
