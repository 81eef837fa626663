//! An `[[environment]]` table: one way to run a root module.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Environment {
    pub(crate) name: String,
    pub(crate) workspace: Option<String>,
    /// Relative to the root module, as they are for the engine.
    #[serde(default)]
    pub(crate) var_files: Vec<PathBuf>,
    pub(crate) backend_config: Option<BackendConfig>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "a list of files and KEY=VALUE texts, or a table of texts")]
pub(crate) enum BackendConfig {
    One(String),
    List(Vec<String>),
    Table(BTreeMap<String, String>),
}

impl BackendConfig {
    /// The value of each `-backend-config` for `init`.
    pub(crate) fn values(&self) -> Vec<String> {
        match self {
            Self::One(value) => vec![value.clone()],
            Self::List(values) => values.clone(),
            Self::Table(settings) => settings.iter().map(|(key, value)| format!("{key}={value}")).collect(),
        }
    }
}
