//! Conventions that hold for all the types of a provider.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::Spelling;
use crate::address::ResourceType;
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
    /// The spellings of attributes in any type, unless its rule gives another.
    pub(crate) spellings: BTreeMap<AttributePath, Spelling>,
    /// It plans a change for another spelling of a value, though its server knows both as one.
    pub(crate) sees_spelling: bool,
    /// Its objects exist only in the state, so deleting one cannot hit another.
    pub(crate) logical: bool,
    /// Attributes that name a file on the machine. A relative path starts at the root module.
    pub(crate) file_paths: Vec<AttributePath>,
    /// Every way in which its configurations can select different objects.
    pub(crate) scope: Vec<ScopeRule>,
}

/// One way in which a provider's objects lie apart, and where each side shows it.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ScopeRule {
    pub(crate) name: Text,
    /// The resource attribute that holds it, where the type has one.
    pub(crate) attribute: Option<Text>,
    /// The member of the provider's own identity that holds it.
    pub(crate) identity: Option<Text>,
    pub(crate) field: Option<Field>,
    /// In an id that is a path, the segment before it.
    pub(crate) id_segment: Option<Text>,
    /// The provider arguments that spell it. The first that is set counts.
    pub(crate) settings: Vec<AttributePath>,
    /// The provider arguments that choose it without spelling it, as a profile chooses an account.
    pub(crate) selectors: Vec<Text>,
    /// An object that does not show it has none, as a global resource has no zone.
    pub(crate) only_where_shown: bool,
    /// What joins it to an import id, where the resource sets it.
    pub(crate) import_separator: Option<Text>,
    /// Types that start like this have none.
    except: Vec<Text>,
}

/// One field of a colon-separated name, such as an ARN.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Field {
    /// The attribute that holds the name, which is also the name's first field.
    pub(crate) of: Text,
    position: usize,
    /// What stands there when the object is nobody's.
    blank: Option<Text>,
}

impl ScopeRule {
    /// Whether no object shows it, so that only provider configurations can be compared.
    pub(crate) fn is_invisible(&self) -> bool {
        self.attribute.is_none() && self.identity.is_none() && self.field.is_none() && self.id_segment.is_none()
    }

    pub(crate) fn applies_to(&self, resource_type: &ResourceType) -> bool {
        !self.except.iter().any(|start| resource_type.as_str().starts_with(&**start))
    }
}

impl Field {
    pub(crate) fn is_in(&self, text: &str) -> bool {
        text.split_once(':').is_some_and(|(first, _)| first == &*self.of)
    }

    pub(crate) fn read<'v>(&self, name: &'v str) -> Option<&'v str> {
        name.split(':').nth(self.position).filter(|field| !field.is_empty() && Some(*field) != self.blank.as_deref())
    }
}
