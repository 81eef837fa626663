//! Secrets that a plan leaves unmarked: plans before Terraform 0.15 have no marks, and no plan looks into a manifest.

use serde::Deserialize;

use super::BUILT_IN;
use super::facts::{self, Facts, FactsByType};
use super::overlap::{Conditions, holds};
use crate::address::ResourceType;
use crate::plan::{Change, Plan};
use crate::value::{AttributePath, Secrets};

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
    if plan.printed.is_some() {
        super::copies::add_possible_copies(plan);
    }
    for alike in plan.changes.chunk_by_mut(|a, b| a.address.resource_type() == b.address.resource_type()) {
        let resource_type = alike[0].address.resource_type();
        let facts = facts::of(resource_type.as_str()).or_else(|| schemas.get(resource_type.as_str()));
        let conditional: Vec<&Secret> =
            BUILT_IN.secrets.iter().filter(|own| own.types.contains(resource_type)).collect();
        if facts.is_some_and(Facts::has_secrets) || !conditional.is_empty() {
            alike.iter_mut().for_each(|change| mark(change, facts, &conditional, &mut plan.secrets));
        }
    }
}

fn mark(change: &mut Change, facts: Option<&Facts>, conditional: &[&Secret], secrets: &mut Secrets) {
    let mut unmarked: Vec<AttributePath> = Vec::new();
    for object in [&change.before, &change.after] {
        let mut paths = facts.map(|facts| facts.secrets_in(object)).unwrap_or_default();
        paths.retain(|path| !change.sensitive.iter().any(|mark| path.starts_with(mark)));
        paths.iter().for_each(|path| secrets.add(object.at(path)));
        unmarked.append(&mut paths);
        let held = conditional.iter().filter(|secret| holds(&secret.when, object)).flat_map(|secret| &secret.paths);
        for path in held.filter(|path| !object.at(path).is_empty()) {
            secrets.add_with_decoded(object.at(path));
            unmarked.push(path.clone());
        }
    }
    if !unmarked.is_empty() {
        change.sensitive = change.sensitive.iter().cloned().chain(unmarked).collect();
    }
}
