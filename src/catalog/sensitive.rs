//! Secrets that a plan leaves unmarked: plans before Terraform 0.15 have no marks, and no plan looks into a manifest.

use serde::Deserialize;

use super::BUILT_IN;
use super::facts::{self, FactsByType};
use super::overlap::{Conditions, holds};
use crate::address::ResourceType;
use crate::plan::Plan;
use crate::value::{AttributePath, Value};

/// Attributes that hold secrets only in some objects of a type.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Secret {
    types: Vec<ResourceType>,
    when: Conditions,
    /// Maps whose values may be in base64.
    paths: Vec<AttributePath>,
}

/// Marks what the catalog, or one of these further schemas, knows to be a secret.
pub(crate) fn mark_secrets(plan: &mut Plan, schemas: &FactsByType) {
    for change in &mut plan.changes {
        let resource_type = change.address.resource_type();
        let facts = facts::of(resource_type.as_str()).or_else(|| schemas.get(resource_type.as_str()));
        let mut unmarked: Vec<AttributePath> = Vec::new();
        for object in [&change.before, &change.after] {
            let mut paths = facts.map(|facts| facts.secrets_in(object)).unwrap_or_default();
            paths.retain(|path| !change.sensitive.iter().any(|mark| path.starts_with(mark)));
            paths.iter().for_each(|path| plan.secrets.add(object.at(path)));
            unmarked.append(&mut paths);
            for path in conditional_secrets(resource_type, object) {
                plan.secrets.add_with_decoded(object.at(path));
                unmarked.push(path.clone());
            }
        }
        if !unmarked.is_empty() {
            change.sensitive = change.sensitive.iter().cloned().chain(unmarked).collect();
        }
    }
}

fn conditional_secrets<'a>(
    resource_type: &'a ResourceType,
    object: &'a Value,
) -> impl Iterator<Item = &'static AttributePath> + 'a {
    let known =
        BUILT_IN.secrets.iter().filter(|secret| secret.types.contains(resource_type) && holds(&secret.when, object));
    known.flat_map(|secret| &secret.paths).filter(|path| !object.at(path).is_empty())
}
