//! Runs `init` where it is needed, once, though several plans may share a folder.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::root::Place;
use super::{EngineError, FolderKind, Observer, RootModule, Step};

/// The data folder of each `init` so far. The lock is held during each, as two at once corrupt a plugin cache.
static INITS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn inits() -> MutexGuard<'static, Vec<PathBuf>> {
    INITS.lock().unwrap_or_else(PoisonError::into_inner)
}

impl RootModule {
    /// Runs `init` if the attempt fails for want of it, and tries once more.
    pub(super) fn with_init<T>(
        &self,
        observer: Observer<'_>,
        attempt: impl Fn() -> Result<T, EngineError>,
    ) -> Result<T, EngineError> {
        let own = self.layout.data("");
        let mut done = inits();
        // An environment's backend settings may have changed since its last run, and nothing would say so.
        if self.selection.backend.is_some() && !done.contains(&own) {
            self.selection.share_providers(&self.layout.code_folder);
            self.init(observer)?;
            done.push(own.clone());
        }
        let known = done.len();
        drop(done);
        let error = match attempt() {
            Err(error @ EngineError::Failed { .. }) => error,
            outcome => return outcome,
        };
        let mut done = inits();
        if !done[known..].contains(&own) {
            if !error.asks_for_init() || FolderKind::of(&self.folder) == FolderKind::Other {
                return Err(error);
            }
            self.init(observer)?;
            done.push(own);
        }
        drop(done);
        attempt()
    }

    /// Without input, `init` refuses to move a state to a changed backend.
    fn init(&self, observer: Observer<'_>) -> Result<(), EngineError> {
        observer(Step::Initialising);
        let mut init = self.command(&Place::Real, &["init"]).args(["-input=false", "-no-color"]);
        if let Some(backend) = &self.selection.backend {
            let settings = backend.settings.iter().map(|setting| format!("-backend-config={setting}"));
            init = init.args(["-reconfigure"]).args(settings);
        }
        self.run(init.args(self.arguments.variables())).map(drop)
    }
}
