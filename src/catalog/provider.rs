//! Conventions that hold for all the types of a provider.

use serde::Deserialize;

use crate::value::{AttributePath, Text};

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Provider {
    /// What its type names start with.
    pub(super) prefix: String,
    /// The identity of any type that has no rule but has these attributes.
    pub(crate) identity: Vec<AttributePath>,
    /// The scope attributes of any type that has no rule.
    pub(crate) namespace: Vec<AttributePath>,
    /// Attributes whose names end like this ignore case.
    pub(crate) caseless_suffixes: Vec<String>,
    /// Its objects exist only in the state, so deleting one cannot hit another.
    pub(crate) logical: bool,
    pub(crate) scope: Vec<ScopeRule>,
}

/// One way in which a provider's objects lie apart, and where each side shows it.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ScopeRule {
    pub(crate) name: Text,
    /// The resource attribute that holds it, where the type has one.
    pub(crate) attribute: Option<Text>,
    /// The member of the provider's own identity that holds it.
    pub(crate) identity: Option<Text>,
    /// Which colon-separated field of an ARN holds it.
    pub(crate) arn_field: Option<usize>,
    /// In an id that is a path, the segment before it.
    pub(crate) id_segment: Option<Text>,
    /// The provider arguments that set it.
    #[serde(default)]
    pub(crate) settings: Vec<AttributePath>,
}

impl ScopeRule {
    /// Whether no object shows it, so that only provider configurations can be compared.
    pub(crate) fn is_invisible(&self) -> bool {
        self.attribute.is_none() && self.identity.is_none() && self.arn_field.is_none() && self.id_segment.is_none()
    }
}
