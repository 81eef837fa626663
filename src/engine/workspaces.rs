//! A root module's workspaces.

use std::path::Path;

use super::folder::{DEFAULT_WORKSPACE, LOCAL_STATE, LOCAL_WORKSPACES};
use super::root::Place;
use super::{EngineError, Observer, RootModule};
use crate::plan::Dialect;

impl RootModule {
    pub(crate) fn workspace(&self) -> Result<String, EngineError> {
        if let Some(name) = &self.selection.workspace {
            return Ok(name.clone());
        }
        let lines = self.run(self.command(&Place::Real, &["workspace", "show"]))?.lines()?;
        Ok(lines.last().map_or(DEFAULT_WORKSPACE, |line| line.trim()).to_owned())
    }

    pub(crate) fn workspaces(&self, observer: Observer<'_>) -> Result<Vec<String>, EngineError> {
        if self.has_default_backend() {
            return Ok(listed_in(&self.layout.code_folder));
        }
        // Terraform needs no variables here, and refuses them.
        let is_tofu = self.inner_engine.dialect() == Dialect::OpenTofu;
        let variables = if is_tofu { self.variables_for_reading() } else { Vec::new() };
        let list = || self.run(self.command(&Place::Real, &["workspace", "list"]).args(&variables));
        match self.with_init(observer, list) {
            Ok(output) => Ok(names_in(&output.text()?)),
            Err(error) if error.says("workspaces not supported") => Ok(vec![DEFAULT_WORKSPACE.to_owned()]),
            Err(error) => Err(error),
        }
    }
}

fn names_in(listing: &str) -> Vec<String> {
    let names = listing.lines().filter_map(|line| line.strip_prefix("* ").or(line.strip_prefix("  ")));
    names.map(str::trim_end).filter(|name| !name.is_empty() && !name.contains(' ')).map(Into::into).collect()
}

/// What `workspace list` says of the default backend.
fn listed_in(folder: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(folder.join(LOCAL_WORKSPACES)).into_iter().flatten().flatten();
    let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
    let mut names: Vec<String> = folders.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    names.sort();
    names.insert(0, DEFAULT_WORKSPACE.to_owned());
    names
}

/// The local backend's workspaces that hold objects, found without an engine.
pub(crate) fn local_workspaces(folder: &Path) -> Vec<String> {
    let named = std::fs::read_dir(folder.join(LOCAL_WORKSPACES)).into_iter().flatten().flatten();
    let named = named.map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path()));
    let all = named.chain([(DEFAULT_WORKSPACE.to_owned(), folder.to_owned())]);
    let mut names: Vec<String> =
        all.filter(|(_, own)| holds_objects(&own.join(LOCAL_STATE))).map(|(name, _)| name).collect();
    names.sort();
    names
}

/// A state that cannot be read, such as an encrypted one, counts as holding some.
fn holds_objects(state: &Path) -> bool {
    #[derive(serde::Deserialize)]
    struct State {
        resources: Vec<serde::de::IgnoredAny>,
    }
    let bytes = std::fs::read(state).unwrap_or_default();
    !bytes.is_empty() && !serde_json::from_slice::<State>(&bytes).is_ok_and(|state| state.resources.is_empty())
}
