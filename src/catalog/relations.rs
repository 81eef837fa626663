//! Relations between types that no join of two attribute lists can say. `relations.toml` describes each key.

use serde::Deserialize;

use super::overlap::{Conditions, holds};
use super::template::{Template, TypePattern};
use crate::address::ResourceType;
use crate::value::{AttributePath, Text, Value};

/// An object whose delete takes others with it.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Container {
    types: Vec<TypePattern>,
    #[serde(default)]
    except: Vec<TypePattern>,
    #[serde(default)]
    when: Conditions,
    pub(crate) names: Vec<AttributePath>,
    #[serde(default)]
    pub(crate) within: Vec<AttributePath>,
    pub(crate) contents: Vec<Contents>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Contents {
    types: Vec<TypePattern>,
    #[serde(default)]
    except: Vec<TypePattern>,
    pub(crate) by: Vec<AttributePath>,
    #[serde(default)]
    pub(crate) is_path: bool,
    #[serde(default)]
    pub(crate) beneath: String,
}

/// Three types for each kind of parent: all its grants, those of one role, and one grant.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct GrantFamily {
    policy_ending: Text,
    binding_ending: Text,
    member_ending: Text,
    pub(crate) role: Text,
    pub(crate) member: Text,
    pub(crate) members: Text,
    pub(crate) condition: Text,
    pub(crate) condition_name: Text,
    pub(crate) document: Text,
    pub(crate) bindings: Text,
    computed: Vec<Text>,
}

/// How much of a parent's grants one resource manages, the least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum GrantLevel {
    Member,
    Binding,
    Policy,
}

/// How an instance of a type takes over an object that exists.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Adoption {
    types: Vec<TypePattern>,
    #[serde(default)]
    pub(crate) import_ids: Vec<Template>,
    #[serde(default)]
    pub(crate) overwrites: bool,
}

fn any_matches(patterns: &[TypePattern], resource_type: &ResourceType) -> bool {
    patterns.iter().any(|pattern| pattern.matches(resource_type))
}

impl Container {
    pub(crate) fn has_type(&self, resource_type: &ResourceType) -> bool {
        any_matches(&self.types, resource_type) && !any_matches(&self.except, resource_type)
    }

    pub(crate) fn applies_to(&self, object: &Value) -> bool {
        holds(&self.when, object)
    }
}

impl Contents {
    pub(crate) fn covers(&self, resource_type: &ResourceType) -> bool {
        any_matches(&self.types, resource_type) && !any_matches(&self.except, resource_type)
    }
}

impl GrantFamily {
    /// The part of the type's name that stands for the parent, and its level.
    pub(crate) fn place<'t>(&self, resource_type: &'t ResourceType) -> Option<(&'t str, GrantLevel)> {
        let levels = [
            (&self.policy_ending, GrantLevel::Policy),
            (&self.binding_ending, GrantLevel::Binding),
            (&self.member_ending, GrantLevel::Member),
        ];
        levels.into_iter().find_map(|(ending, level)| Some((resource_type.as_str().strip_suffix(&**ending)?, level)))
    }

    pub(crate) fn names_the_parent(&self, attribute: &Text) -> bool {
        let own = [&self.role, &self.member, &self.members, &self.condition, &self.document];
        !own.contains(&attribute) && !self.computed.contains(attribute)
    }
}

impl Adoption {
    pub(super) fn covers(&self, resource_type: &ResourceType) -> bool {
        any_matches(&self.types, resource_type)
    }
}
