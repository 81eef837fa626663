//! Plans a root module with other files or another state, leaving its folder and its state as they are.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::folder::configuration_files;
use super::mirror::Mirror;
use super::process::path_flag;
use super::root::Place;
use super::scratch::Scratch;
use super::{EngineError, EngineKind, Observer, RootModule, StateCopy, terragrunt};
use crate::plan::Plan;

const DATA_FOLDER: &str = "data";
const LOCAL_STATE: &str = "trial.tfstate";
const WORKSPACES: &str = "workspaces";
/// In the data folder, `init`'s record of the backend.
const BACKEND_RECORD: &str = "terraform.tfstate";
const LOCK_FILE: &str = ".terraform.lock.hcl";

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
    pub(crate) state: Option<&'a StateCopy<'a>>,
}

pub(crate) struct TrialPlan {
    pub(crate) plan: Plan,
    /// What `abspath` put in front of every path, as the plan was made in a mirror.
    pub(crate) path_prefix: String,
}

type Environment = Vec<(&'static str, OsString)>;

impl Trial<'_> {
    pub(crate) fn plan(&self, observer: Observer<'_>) -> Result<TrialPlan, EngineError> {
        self.root.with_init(observer, || self.plan_in_mirror(observer))
    }

    fn plan_in_mirror(&self, observer: Observer<'_>) -> Result<TrialPlan, EngineError> {
        let (root, scratch) = (self.root, Scratch::new()?);
        let code_folder = &root.layout.code_folder;
        let mirror = Mirror::at(scratch.join("mirror"));
        let image = mirror.open(code_folder)?;
        for file in self.files {
            mirror.put(&self.as_the_engine_finds(&file.path), &file.content)?;
        }
        let environment = match self.state {
            Some(state) => self.switch_to_local_backend(state, &scratch, &mirror, &image)?,
            None => Environment::new(),
        };
        let relay;
        let place = if root.engine().kind() == EngineKind::Terragrunt {
            let working_folder = code_folder.canonicalize().map_err(EngineError::file(code_folder))?;
            let engine = root.inner_engine.locate()?;
            relay = terragrunt::write_relay(&scratch, &engine, &working_folder, &image, &environment)?;
            Place::Relay(&relay)
        } else {
            Place::Mirror { folder: &image, environment: &environment }
        };
        let plan = root.plan_in(&place, &scratch, observer)?;
        Ok(TrialPlan { plan, path_prefix: mirror.root().to_string_lossy().into_owned() })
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
    fn switch_to_local_backend(
        &self,
        state: &StateCopy<'_>,
        scratch: &Scratch,
        mirror: &Mirror,
        image: &Path,
    ) -> Result<Environment, EngineError> {
        let (root, layout) = (self.root, &self.root.layout);
        let state_path = scratch.join(LOCAL_STATE).to_string_lossy().into_owned();
        let backend = json!({ "path": state_path, "workspace_dir": scratch.join(WORKSPACES).to_string_lossy() });
        let settings = json!({ "terraform": { "backend": { "local": backend } } });
        mirror.put(&last_override_file(&layout.code_folder), settings.to_string().as_bytes())?;
        scratch.create_folder(Path::new(WORKSPACES).join(&state.workspace))?;
        // `init` would offer to migrate these.
        for name in ["terraform.tfstate", "terraform.tfstate.d"] {
            mirror.remove(&layout.code_folder.join(name))?;
        }
        if let Ok(lock) = std::fs::read(layout.code_folder.join(LOCK_FILE)) {
            mirror.put(&layout.code_folder.join(LOCK_FILE), &lock)?;
        }
        // The manifest's paths still lead to the installed modules, through the mirror.
        if let Ok(manifest) = std::fs::read(layout.data("modules/modules.json")) {
            scratch.create_folder(format!("{DATA_FOLDER}/modules"))?;
            scratch.write(&format!("{DATA_FOLDER}/modules/modules.json"), &manifest)?;
        }
        let providers = match layout.data("providers").canonicalize() {
            Ok(providers) => providers,
            Err(_) => scratch.create_folder("no-providers")?,
        };
        let environment: Environment = vec![
            ("TF_DATA_DIR", scratch.join(DATA_FOLDER).into()),
            ("TF_WORKSPACE", state.workspace.clone().into()),
            ("TF_CLI_ARGS_init", OsString::new()),
            ("TF_PLUGIN_CACHE_DIR", OsString::new()),
        ];
        let in_mirror = |subcommand: &[&str]| {
            let mut command = root.bare_command(subcommand);
            if root.engine().kind() == EngineKind::Terragrunt {
                // `run` would add the real backend's settings. `exec` adds only the inputs.
                let words = ["exec", "--no-color", "--in-download-dir", "--", "env"];
                let assignments = environment.iter().map(|(name, value)| [name.as_ref(), &**value].join("=".as_ref()));
                command = command.args(words).args(assignments).args([root.inner_engine.locate()?]);
            } else {
                command = command.envs(environment.iter().cloned());
            }
            Ok::<_, EngineError>(command.args([path_flag("chdir", image)]).args(subcommand))
        };

        let init = in_mirror(&["init"])?.args(["-input=false", "-no-color", "-get=false"]);
        root.run(init.args([path_flag("plugin-dir", &providers)]).args(root.arguments.variables()))?;
        // Unless the override is in force, the push below would reach the real state.
        if recorded_state_path(&scratch.join(DATA_FOLDER)).as_ref() != Some(&state_path) {
            return Err(EngineError::NotIsolated);
        }
        // Pushed rather than copied, so that OpenTofu encrypts it if the code says to.
        if state.file().exists() {
            root.run(in_mirror(&["state", "push"])?.args(root.variables_for_reading()).args([state.file()]))?;
        }
        Ok(environment)
    }
}

/// Override files apply in the order of their names.
fn last_override_file(folder: &Path) -> PathBuf {
    let last = configuration_files(folder).filter_map(|file| Some(file.file_name()?.to_owned())).max();
    let mut name = last.unwrap_or_else(|| "trial".into());
    name.push("_override.tf.json");
    folder.join(name)
}

fn recorded_state_path(data_folder: &Path) -> Option<String> {
    let record: Value = serde_json::from_slice(&std::fs::read(data_folder.join(BACKEND_RECORD)).ok()?).ok()?;
    let backend = record.get("backend").filter(|backend| backend["type"] == "local")?;
    backend.pointer("/config/path")?.as_str().map(Into::into)
}
