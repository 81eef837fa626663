//! From the bytes of a plan to the objects that exist and the instances that are wanted.

mod change;
mod changes;
mod document;
mod entries;
mod error;
mod hidden_moves;
mod input;
mod locate;
mod marks;
mod order;
mod printed;
mod prior_state;
mod read;
mod saved;
mod state_file;
mod version;
mod wire;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::address::{InstanceAddress, ModuleInstance, ResourceAddress};
use crate::value::{Secrets, Text, Value};
pub(crate) use change::{Action, Change, Order, Output, ReplaceReason, Role, Totals, Withheld};
pub(crate) use error::PlanError;
pub(crate) use input::Input;
pub(crate) use order::family_range;
pub(crate) use printed::Printed;
pub(crate) use saved::Revision;
pub(crate) use version::{Dialect, EngineVersion};

/// One plan for one state.
#[derive(Clone)]
pub(crate) struct Plan {
    pub(crate) dialect: Dialect,
    pub(crate) version: Option<EngineVersion>,
    pub(crate) kind: PlanKind,
    /// Set where the source is the plan as it is printed for people.
    pub(crate) printed: Option<Printed>,
    /// Every managed object and instance, sorted by address.
    pub(crate) changes: Vec<Change>,
    /// The new code's data sources. Those read only at apply have unknown values.
    pub(crate) data_sources: Vec<(InstanceAddress, Value)>,
    pub(crate) outputs: Vec<Output>,
    /// The root module's input variables, as a map.
    pub(crate) variables: Value,
    /// The plan's description of the new code, for `config` to interpret.
    pub(crate) configuration: Value,
    /// Which provider configuration made each resource, as `aws` or `aws.europe`. Only saved plans say.
    pub(crate) stored_providers: FxHashMap<ResourceAddress, Text>,
    /// The modules in which the state holds data sources. Only saved plans say.
    pub(crate) stored_data_modules: Option<Vec<ModuleInstance>>,
    /// Only saved plans say these two.
    pub(crate) revision: Option<Revision>,
    pub(crate) workspace: Option<String>,
    /// Module instances that the engine says are gone, though their call remains.
    pub(crate) vanished_modules: FxHashSet<ModuleInstance>,
    /// Sorted. The refresh found these gone, but until an apply they still take up their address in the state.
    pub(crate) stale_entries: Vec<InstanceAddress>,
    pub(crate) secrets: Secrets,
}

/// How much of the configuration the plan covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum PlanKind {
    Full,
    /// Made with `-target` or `-exclude`.
    Partial,
    Deferred,
    Destroy,
    RefreshOnly,
    /// No plan, but a state file whose objects are free to go elsewhere.
    State,
}

impl Plan {
    fn empty(dialect: Dialect, version: Option<EngineVersion>, kind: PlanKind) -> Self {
        Self {
            dialect,
            version,
            kind,
            printed: None,
            changes: Vec::new(),
            data_sources: Vec::new(),
            outputs: Vec::new(),
            variables: Value::Null,
            configuration: Value::Null,
            stored_providers: FxHashMap::default(),
            stored_data_modules: None,
            revision: None,
            workspace: None,
            vanished_modules: FxHashSet::default(),
            stale_entries: Vec::new(),
            secrets: Secrets::default(),
        }
    }

    /// Reads the output of `show -json`, with or without log lines around it.
    pub(crate) fn from_json(text: &str) -> Result<Self, PlanError> {
        read::plan(locate::plan_in(text)?)
    }

    /// Reads plan JSON or a printed plan.
    fn from_text(text: &str) -> Result<Self, PlanError> {
        // The values in a printed plan may look like broken JSON.
        Self::from_json(text).or_else(|error| match error {
            PlanError::SeveralPlans | PlanError::Errored => Err(error),
            _ if text.trim_start().starts_with('{') && !matches!(error, PlanError::NotAPlan) => Err(error),
            _ => printed::plan(text)?.ok_or(error),
        })
    }

    /// Reads plan JSON, a printed plan or a state file.
    fn from_text_or_state(text: &str) -> Result<Self, PlanError> {
        match Self::from_text(text) {
            Err(PlanError::StateFile) => state_file::plan(text),
            outcome => outcome,
        }
    }

    /// Whether an address that it does not list has no object, within the part that was planned.
    pub(crate) fn lists_every_object(&self) -> bool {
        self.printed.as_ref().is_none_or(|printed| printed.lists_every_object)
    }

    /// Whether it describes every object and data source of the whole configuration.
    pub(crate) fn is_complete(&self) -> bool {
        self.kind == PlanKind::Full && self.printed.is_none()
    }

    /// The revision of its state, if that is known and holds anything. An empty one may get a new lineage at any time.
    pub(crate) fn written_revision(&self) -> Option<&Revision> {
        self.revision.as_ref().filter(|own| !own.lineage.is_empty() && self.changes.iter().any(Change::is_stored))
    }

    /// Adds what only the saved plan behind this JSON knows.
    pub(crate) fn learn_from_saved(&mut self, archive: &[u8]) {
        saved::learn(self, archive);
    }
}
