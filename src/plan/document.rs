//! The top level of the plan JSON, and which formats of it can be read.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::PlanError;
use super::changes::Changes;
use super::wire::{ResourceChange, State};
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
