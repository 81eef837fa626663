//! A private copy of a state, on which the engine's own `state mv` is tried.

use std::path::{Path, PathBuf};

use serde_json::value::RawValue;

use super::process::{Invocation, path_flag};
use super::root::Place;
use super::scratch::Scratch;
use super::{DEFAULT_WORKSPACE, EngineError, Observer, RootModule, Step};
use crate::address::InstanceAddress;
use crate::text;

const STATE_FILE: &str = "copy.tfstate";

pub(crate) struct StateCopy<'a> {
    root: &'a RootModule,
    scratch: Scratch,
    pub(super) workspace: String,
}

impl<'a> StateCopy<'a> {
    pub(crate) fn pull(root: &'a RootModule, observer: Observer<'_>) -> Result<Self, EngineError> {
        let scratch = Scratch::new()?;
        let state: Option<Box<RawValue>> = root.with_init(observer, || {
            observer(Step::CopyingState);
            root.run(root.command(&Place::Real, &["state", "pull"]).args(root.variables_for_reading()))?.json()
        })?;
        // A local backend without a state prints nothing.
        if let Some(state) = state {
            scratch.write(STATE_FILE, state.get().as_bytes())?;
        }
        Ok(Self { root, scratch, workspace: root.workspace()? })
    }

    /// A copy of a state file, which the engine of `root` can edit.
    pub(crate) fn of_file(root: &'a RootModule, file: &Path) -> Result<Self, EngineError> {
        let scratch = Scratch::new()?;
        scratch.write(STATE_FILE, text::decode(std::fs::read(file).map_err(EngineError::file(file))?).as_bytes())?;
        Ok(Self { root, scratch, workspace: DEFAULT_WORKSPACE.to_owned() })
    }

    pub(super) fn file(&self) -> PathBuf {
        self.scratch.join(STATE_FILE)
    }

    /// Moves an instance or a whole resource to `destination`, which may be this same copy.
    pub(crate) fn move_to(
        &self,
        from: &InstanceAddress,
        destination: &Self,
        to: &InstanceAddress,
    ) -> Result<(), EngineError> {
        // In a folder without code there is no backend, so the real state is out of reach.
        let nowhere = self.scratch.create_folder("nowhere")?;
        let engine = &self.root.inner_engine;
        let mut command =
            Invocation::new(format!("{engine} state mv"), engine.kind(), &engine.locate()?, &self.root.folder)
                .envs([("TF_WORKSPACE", DEFAULT_WORKSPACE), ("TF_DATA_DIR", ".terraform"), ("TF_ENCRYPTION", "")])
                .args([path_flag("chdir", &nowhere)])
                .args(["state", "mv", "-no-color", "-backup=-", "-backup-out=-"])
                .args([path_flag("state", &self.file())]);
        if destination.file() != self.file() {
            command = command.args([path_flag("state-out", &destination.file())]);
        }
        self.root.run(command.args([from.to_string(), to.to_string()])).map(drop)
    }
}
