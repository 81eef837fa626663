//! The JSON as the engines write it. Values stay unparsed text until they are needed.

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::PlanError;
use super::changes::Changes;
use crate::value::Value;

const NEWEST_MAJOR_FORMAT: u32 = 1;

#[derive(Deserialize)]
pub(super) struct Format {
    format_version: String,
}

impl Format {
    pub(super) fn check(&self) -> Result<(), PlanError> {
        check_format(&self.format_version)
    }
}

fn check_format(version: &str) -> Result<(), PlanError> {
    match version.split('.').next().and_then(|major| major.parse().ok()) {
        Some(major) if major > NEWEST_MAJOR_FORMAT => Err(PlanError::NewerFormat(major)),
        Some(_) => Ok(()),
        None => Err(PlanError::NotAPlan),
    }
}

#[derive(Deserialize)]
pub(super) struct Document<'a> {
    format_version: Option<String>,
    pub(super) terraform_version: Option<String>,
    planned_values: Option<IgnoredAny>,
    #[serde(borrow)]
    pub(super) resource_changes: Option<Changes<'a>>,
    #[serde(borrow)]
    pub(super) resource_drift: Option<Vec<ResourceChange<'a>>>,
    #[serde(borrow)]
    pub(super) prior_state: Option<State<'a>>,
    pub(super) deferred_changes: Option<Vec<IgnoredAny>>,
    #[serde(default)]
    pub(super) configuration: Value,
    #[serde(default)]
    pub(super) variables: Value,
    #[serde(default)]
    pub(super) output_changes: Value,
    pub(super) errored: Option<bool>,
    pub(super) complete: Option<bool>,
}

impl Document<'_> {
    pub(super) fn is_plan(&self) -> bool {
        self.format_version.is_some() && (self.planned_values.is_some() || self.resource_changes.is_some())
    }

    pub(super) fn check_format(&self) -> Result<(), PlanError> {
        self.format_version.as_deref().map_or(Ok(()), check_format)
    }
}

/// A string that borrows from the input unless it has escapes.
#[derive(Deserialize)]
pub(super) struct Word<'a>(#[serde(borrow)] pub(super) Cow<'a, str>);

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
pub(super) struct ResourceChange<'a> {
    pub(super) address: Word<'a>,
    pub(super) previous_address: Option<Word<'a>>,
    pub(super) index: Option<&'a RawValue>,
    pub(super) provider_name: Option<Word<'a>>,
    pub(super) deposed: Option<IgnoredAny>,
    pub(super) action_reason: Option<Word<'a>>,
    pub(super) change: Detail<'a>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
pub(super) struct Detail<'a> {
    pub(super) actions: Box<[Word<'a>]>,
    pub(super) before: Option<&'a RawValue>,
    pub(super) after: Option<&'a RawValue>,
    pub(super) after_unknown: Option<&'a RawValue>,
    pub(super) before_sensitive: Option<&'a RawValue>,
    pub(super) after_sensitive: Option<&'a RawValue>,
    pub(super) before_identity: Option<&'a RawValue>,
    pub(super) replace_paths: Option<&'a RawValue>,
    pub(super) importing: Option<IgnoredAny>,
}

#[derive(Deserialize)]
pub(super) struct State<'a> {
    #[serde(borrow)]
    pub(super) values: Option<StateValues<'a>>,
}

#[derive(Deserialize)]
pub(super) struct StateValues<'a> {
    #[serde(borrow)]
    pub(super) root_module: Option<StateModule<'a>>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
pub(super) struct StateModule<'a> {
    pub(super) address: Option<Word<'a>>,
    pub(super) resources: Option<Vec<StateResource<'a>>>,
    pub(super) child_modules: Option<Vec<StateModule<'a>>>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
pub(super) struct StateResource<'a> {
    pub(super) address: Word<'a>,
    pub(super) index: Option<&'a RawValue>,
    pub(super) values: Option<&'a RawValue>,
    pub(super) sensitive_values: Option<&'a RawValue>,
    pub(super) depends_on: Option<&'a RawValue>,
    #[serde(default)]
    pub(super) tainted: bool,
    pub(super) deposed_key: Option<IgnoredAny>,
}
