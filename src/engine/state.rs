//! Pulls and pushes a root module's state, through its engine.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::access::state_path;
use super::folder::LOCAL_STATE;
use super::process::{Invocation, Output};
use super::root::Place;
use super::scratch::Scratch;
use super::{DEFAULT_WORKSPACE, EngineError, Layout, Observer, RootModule, Step, mirror};
use crate::state::State;

/// What tells a state from other JSON in the same output.
#[derive(Deserialize)]
struct Heading {
    #[serde(rename = "version")]
    _version: u64,
    #[serde(rename = "serial")]
    _serial: IgnoredAny,
}

impl RootModule {
    pub(crate) fn pull(&self, observer: Observer<'_>) -> Result<State, EngineError> {
        let pulled = self.with_init(observer, || {
            observer(Step::CopyingState);
            self.run_on_state("pull", |command| command)?.json::<Heading>()
        })?;
        // A local backend without a state prints nothing.
        Ok(pulled.map(|(_, text)| State::parse(&text)).transpose()?.unwrap_or_else(State::empty))
    }

    pub(crate) fn has_empty_state(&self, observer: Observer<'_>) -> Result<bool, EngineError> {
        Ok(self.pull(observer)?.is_empty())
    }

    /// The engine refuses it if anyone has written since the state was pulled, or holds its lock.
    pub(crate) fn push(&self, state: &State) -> Result<(), EngineError> {
        let scratch = Scratch::new()?;
        let file = scratch.write(LOCAL_STATE, state.successor().as_bytes())?;
        self.run_on_state("push", |command| command.args(self.arguments.lock_timeout()).args([&file])).map(drop)
    }

    fn run_on_state(&self, verb: &str, complete: impl Fn(Invocation) -> Invocation) -> Result<Output, EngineError> {
        let Some(file) = state_path(&self.layout, &self.arguments) else {
            return self.run(complete(self.command(&Place::Real, &["state", verb]).args(self.variables_for_reading())));
        };
        // Neither command takes `-state`. In an empty folder, the engine reads, locks and writes the file through a link.
        let (scratch, engine) = (Scratch::new()?, &self.inner_engine);
        let folder = scratch.create_folder("root")?;
        mirror::link(&file, &file, &folder.join(LOCAL_STATE)).map_err(EngineError::file(&folder))?;
        let command = Invocation::new(format!("{engine} state {verb}"), engine.kind(), &engine.locate()?, &self.folder)
            .without_common_arguments()
            .envs([("TF_WORKSPACE", DEFAULT_WORKSPACE), ("TF_DATA_DIR", Layout::DEFAULT_DATA_FOLDER)]);
        self.run(complete(self.moved_to(command, &folder).args(["state", verb])))
    }
}
