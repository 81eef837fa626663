//! Plans a root module with other files or another state, leaving its folder and its state as they are.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::arguments::path_flag;
use super::folder::{LOCAL_STATE, LOCAL_WORKSPACES, configuration_files};
use super::mirror::Mirror;
use super::process::Invocation;
use super::relay::{self, Diversion};
use super::root::Place;
use super::scratch::Scratch;
use super::{DEFAULT_WORKSPACE, EngineError, EngineKind, Layout, Observer, RootModule};
use crate::config::{Lock, RootFiles};
use crate::plan::{Dialect, Plan};
use crate::state::State;

const DATA_FOLDER: &str = "data";
const TRIAL_STATE: &str = "trial.tfstate";
const WORKSPACES: &str = "workspaces";
/// The file in which the default backend records who holds the lock.
const LOCK_INFO: &str = ".terraform.tfstate.lock.info";
/// In the data folder. The second is that of Terraform 0.13.
const PROVIDER_FOLDERS: [&str; 2] = ["providers", "plugins"];

/// A file of the user's configuration, as it would be.
#[derive(Clone)]
pub(crate) struct TrialFile {
    pub(crate) path: PathBuf,
    pub(crate) content: Vec<u8>,
}

pub(crate) struct Trial<'a> {
    pub(crate) root: &'a RootModule,
    pub(crate) files: &'a [TrialFile],
    /// Planned against in place of the real state.
    pub(crate) state: Option<&'a State>,
}

pub(crate) struct TrialPlan {
    pub(crate) plan: Plan,
    /// What `abspath` put in front of every path, as the plan was made in a mirror.
    pub(crate) path_prefix: String,
}

type Environment = Vec<(&'static str, OsString)>;

impl Trial<'_> {
    pub(crate) fn plan(&self, observer: Observer<'_>) -> Result<TrialPlan, EngineError> {
        self.root.with_init(observer, || self.plan_in_mirror(observer)).map_err(|failure| self.root.blame_age(failure))
    }

    fn plan_in_mirror(&self, observer: Observer<'_>) -> Result<TrialPlan, EngineError> {
        let (root, scratch) = (self.root, Scratch::new()?);
        let code_folder = &root.layout.code_folder;
        let mirror = Mirror::at(scratch.join("mirror"));
        let image = mirror.open(code_folder)?;
        for file in self.files {
            mirror.put(&self.as_the_engine_finds(&file.path), &file.content)?;
        }
        let mut workspace = self.state.map(|_| root.workspace()).transpose()?;
        if let Some(state) = self.state.filter(|state| self.can_be_put_in_place(state, workspace.as_deref())) {
            mirror.put(&code_folder.join(LOCAL_STATE), state.successor().as_bytes())?;
            mirror.remove(&code_folder.join(LOCK_INFO))?;
            workspace = None;
        }
        let environment =
            workspace.as_ref().map(|name| self.local_backend(name, &scratch, &mirror)).transpose()?.unwrap_or_default();
        let relay;
        let place = if root.engine().kind() == EngineKind::Terragrunt {
            let working_folder = &code_folder.canonicalize().map_err(EngineError::file(code_folder))?;
            let diversion =
                Diversion { working_folder, mirror: &image, environment: &environment, has_chdir: root.has_chdir() };
            relay = relay::write(&scratch, &root.inner_engine.locate()?, Some(&diversion))?;
            Place::Relay(&relay)
        } else {
            Place::Mirror { folder: &image, environment: &environment }
        };
        let state_file = workspace.map(|name| match &*name {
            DEFAULT_WORKSPACE => scratch.join(TRIAL_STATE),
            _ => scratch.join(WORKSPACES).join(name).join(LOCAL_STATE),
        });
        if let Some((state, file)) = self.state.zip(state_file.as_ref()) {
            self.install(state, file, &scratch, |subcommand| self.in_mirror(&place, &image, &environment, subcommand))?;
        }
        let plan = root.plan_in(&place, state_file.as_deref(), &scratch, observer)?;
        Ok(TrialPlan { plan, path_prefix: mirror.root().to_string_lossy().into_owned() })
    }

    /// The default backend reads a plain file in the mirror as it is, so it needs no backend of its own and no `init`.
    fn can_be_put_in_place(&self, state: &State, workspace: Option<&str>) -> bool {
        workspace == Some(DEFAULT_WORKSPACE)
            && !state.is_empty()
            && self.root.arguments.state_path().is_none()
            && self.root.has_default_backend()
            && !self.may_encrypt()
    }

    fn may_encrypt(&self) -> bool {
        let root = self.root;
        root.inner_engine.dialect() == Dialect::OpenTofu
            && (root.engine().kind() == EngineKind::Terragrunt
                || std::env::var_os("TF_ENCRYPTION").is_some()
                || RootFiles::read(&root.layout.code_folder).has_encryption())
    }

    /// Terragrunt copies what is in the unit's folder into its working folder.
    fn as_the_engine_finds(&self, file: &Path) -> PathBuf {
        let code_folder = &self.root.layout.code_folder;
        let folder = file.parent().and_then(|folder| Path::new(".").join(folder).canonicalize().ok());
        let inside = folder.zip(self.root.folder.canonicalize().ok()).and_then(|(folder, unit)| {
            Some(code_folder.join(folder.strip_prefix(unit).ok()?)).filter(|copy| copy.is_dir())
        });
        inside.zip(file.file_name()).map_or_else(|| file.to_owned(), |(folder, name)| folder.join(name))
    }

    /// Gives the mirror a backend and a data folder of its own, and returns the variables that select them.
    fn local_backend(&self, workspace: &str, scratch: &Scratch, mirror: &Mirror) -> Result<Environment, EngineError> {
        let layout = &self.root.layout;
        let state_path = scratch.join(TRIAL_STATE).to_string_lossy().into_owned();
        let backend = json!({ "path": state_path, "workspace_dir": scratch.join(WORKSPACES).to_string_lossy() });
        let settings = json!({ "terraform": { "backend": { "local": backend } } });
        mirror.put(&last_override_file(&layout.code_folder), settings.to_string().as_bytes())?;
        scratch.create_folder(Path::new(WORKSPACES).join(workspace))?;
        // `init` would offer to migrate these.
        for name in [LOCAL_STATE, LOCAL_WORKSPACES] {
            mirror.remove(&layout.code_folder.join(name))?;
        }
        if let Ok(lock) = std::fs::read(layout.code_folder.join(Lock::FILE)) {
            mirror.put(&layout.code_folder.join(Lock::FILE), &lock)?;
        }
        // The manifest's paths still lead to the installed modules, through the mirror.
        if let Ok(manifest) = std::fs::read(layout.data("modules/modules.json")) {
            scratch.create_folder(format!("{DATA_FOLDER}/modules"))?;
            scratch.write(&format!("{DATA_FOLDER}/modules/modules.json"), &manifest)?;
        }
        Ok(vec![
            ("TF_DATA_DIR", scratch.join(DATA_FOLDER).into()),
            ("TF_WORKSPACE", workspace.into()),
            ("TF_CLI_ARGS_init", OsString::new()),
            ("TF_PLUGIN_CACHE_DIR", OsString::new()),
        ])
    }

    fn in_mirror(
        &self,
        place: &Place<'_>,
        image: &Path,
        environment: &Environment,
        subcommand: &[&str],
    ) -> Result<Invocation, EngineError> {
        let root = self.root;
        if root.engine().kind() != EngineKind::Terragrunt || root.only_plans() || !root.has_chdir() {
            return Ok(root.relayed(place, subcommand));
        }
        // `run` would add the real backend's settings. `exec` adds only the inputs.
        let words = ["exec", "--no-color", "--in-download-dir", "--", "env"];
        let assignments = environment.iter().map(|(name, value)| [name.as_ref(), &**value].join("=".as_ref()));
        let command = root.bare_command(subcommand).args(words).args(assignments).args([root.inner_engine.locate()?]);
        Ok(command.args([path_flag("chdir", image)]).args(subcommand))
    }

    /// Starts the mirror's backend, and puts the state into its `file`.
    fn install(
        &self,
        state: &State,
        file: &Path,
        scratch: &Scratch,
        in_mirror: impl Fn(&[&str]) -> Result<Invocation, EngineError>,
    ) -> Result<(), EngineError> {
        let (root, layout) = (self.root, &self.root.layout);
        let installed = PROVIDER_FOLDERS.iter().find_map(|name| layout.data(name).canonicalize().ok());
        let providers = installed.map_or_else(|| scratch.create_folder("no-providers"), Ok)?;
        let init = in_mirror(&["init"])?.args(["-input=false", "-no-color", "-get=false"]);
        root.run(init.args([path_flag("plugin-dir", &providers)]).args(root.arguments.variables()))?;
        // Unless the override is in force, what follows would reach the real state.
        if recorded_state_path(&scratch.join(DATA_FOLDER)) != Some(scratch.join(TRIAL_STATE)) {
            return Err(EngineError::NotIsolated);
        }
        if state.is_empty() {
            return Ok(());
        }
        if !self.may_encrypt() {
            return std::fs::write(file, state.successor()).map_err(EngineError::file(file));
        }
        let plain = scratch.write("plain.tfstate", state.successor().as_bytes())?;
        root.run(in_mirror(&["state", "push"])?.args(root.variables_for_reading()).args([plain])).map(drop)
    }
}

/// Override files apply in the order of their names.
fn last_override_file(folder: &Path) -> PathBuf {
    let last = configuration_files(folder).filter_map(|file| Some(file.file_name()?.to_owned())).max();
    let mut name = last.unwrap_or_else(|| "trial".into());
    name.push("_override.tf.json");
    folder.join(name)
}

fn recorded_state_path(data_folder: &Path) -> Option<PathBuf> {
    let record: Value = serde_json::from_slice(&std::fs::read(data_folder.join(Layout::BACKEND_RECORD)).ok()?).ok()?;
    let backend = record.get("backend").filter(|backend| backend["type"] == "local")?;
    backend.pointer("/config/path")?.as_str().map(Into::into)
}
