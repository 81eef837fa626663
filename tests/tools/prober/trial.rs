//! One plan that changes several arguments, and what it shows about each.

use std::collections::BTreeSet;

use anyhow::Result;
use rmpv::Value;

use super::member::{Member, is_within};
use super::resource::{Plan, Resource, Setting};
use super::value;

#[derive(Clone)]
pub struct Change<'m> {
    pub member: &'m Member,
    pub from: Setting,
    pub to: Setting,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Replaces,
    Updates,
    /// The provider refused the change, or planned none.
    Silent,
    /// The block around it forces replacement, perhaps because of another change.
    Entangled,
}

impl Change<'_> {
    pub fn is_to_unknown(&self) -> bool {
        matches!(self.to, Setting::Value(Value::Ext(..)))
    }

    fn explains(&self, path: &str) -> bool {
        is_within(path, &self.member.path)
    }

    fn touches(&self, path: &str) -> bool {
        self.explains(path) || is_within(&self.member.path, path)
    }
}

/// The outcome of each change, or nothing if they must be tried in smaller groups.
pub fn run(resource: &mut Resource<'_, '_>, changes: &[Change<'_>]) -> Result<Option<Vec<Outcome>>> {
    let before = resource.config(&changes.iter().map(|own| (own.member, own.from.clone())).collect::<Vec<_>>());
    let after = resource.config(&changes.iter().map(|own| (own.member, own.to.clone())).collect::<Vec<_>>());
    let mut prior = resource.state(&before);
    let mut plan = resource.plan(&prior, &after)?;
    let mut noise = BTreeSet::new();
    // The made-up state may lack a default, which forces replacement whatever the change.
    if !plan.is_refused && !plan.replacing.iter().all(|path| changes.iter().any(|own| own.member.path == *path)) {
        let idle = resource.plan(&prior, &before)?;
        if idle.is_refused {
            plan.is_refused = true;
        } else if !idle.replacing.is_empty() {
            prior = resource.applied(&idle.planned, &prior);
            noise = resource.plan(&prior, &before)?.replacing;
            plan = resource.plan(&prior, &after)?;
        }
    }
    let is_alone = changes.len() == 1;
    let has_stray = plan.replacing.difference(&noise).any(|path| !changes.iter().any(|own| own.touches(path)));
    if !is_alone && (plan.is_refused || has_stray) {
        return Ok(None);
    }
    let outcome = |change: &Change<'_>| {
        if noise.iter().any(|path| change.touches(path)) {
            Outcome::Silent
        } else if plan.replacing.iter().any(|path| change.explains(path)) {
            Outcome::Replaces
        } else if plan.is_refused {
            Outcome::Silent
        } else if has_stray || plan.replacing.iter().any(|path| change.touches(path)) {
            if is_alone { Outcome::Replaces } else { Outcome::Entangled }
        } else if !change.is_to_unknown() && is_planned(resource, change.member, &prior, &plan) {
            Outcome::Updates
        } else {
            Outcome::Silent
        }
    };
    Ok(Some(changes.iter().map(outcome).collect()))
}

/// A provider may suppress a difference, and then its silence about replacement proves nothing.
fn is_planned(resource: &Resource<'_, '_>, member: &Member, prior: &Value, plan: &Plan) -> bool {
    let [old, new] = [prior, &plan.planned].map(|object| {
        let mut values = value::at(resource.members, object, &member.path);
        values.retain(|value| !value::is_zero(value));
        values
    });
    let count = |values: &[&Value]| Some(value::items(member.nest()?.nesting, values.first()?).len());
    !new.iter().any(|value| value.is_ext())
        && if member.nest().is_some() { count(&old) != count(&new) } else { old != new }
}
