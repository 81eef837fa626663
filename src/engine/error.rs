//! Why an engine gave no plan. The caller names the folder.

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;

use crate::plan::{EngineVersion, PlanError};
use crate::state::StateError;
use crate::value::Secrets;

/// Most errors that `init` cures name the command. Those about missing providers do not always.
const INIT_PHRASES: [&str; 5] = [
    "terraform init",
    "tofu init",
    "Required plugins are not installed",
    "Failed to load plugin schemas",
    "Initialization required",
];

#[derive(Debug, thiserror::Error)]
pub(crate) enum EngineError {
    #[error("found neither terraform nor tofu on PATH.\nInstall one, pass --engine PATH, or pass a plan JSON file.")]
    NoneInstalled,
    #[error("cannot find the program `{0}`.\nInstall it, choose another with --engine, or pass a plan JSON file.")]
    NotInstalled(PathBuf),
    #[error("cannot start {program}: {cause}.\nCheck that it runs in this folder, or choose another with --engine.")]
    Start { program: PathBuf, cause: io::Error },
    #[error("`{command}` failed ({status}):\n{words}")]
    Failed { command: String, status: ExitStatus, words: String },
    #[error(
        "`{command}` stopped to ask something on the terminal, probably a passphrase or a host key.\nRun it yourself once, or load the key into an agent."
    )]
    Prompted { command: String },
    #[error("the output of `{command}` {cause}")]
    BadPlan { command: String, cause: PlanError },
    #[error("`{command}` did not print the expected JSON.\nCheck that no wrapper or hook changes its output.")]
    BadOutput { command: String },
    #[error("`{0}` cannot be passed to `plan`, since tfmoved saves and reads the plan itself.\nLeave it out.")]
    ReservedArgument(String),
    #[error("cannot use {path}: {cause}.\nCheck its permissions, and that the temporary folder (TMPDIR) has room.")]
    File { path: PathBuf, cause: io::Error },
    #[error(
        "the trial did not switch to its private copy of the state, so it was abandoned.\nCheck that no wrapper around the engine drops -chdir or TF_DATA_DIR."
    )]
    NotIsolated,
    #[error(
        "--verify, and a unit whose mock outputs serve only `plan`, need a Unix system.\nUse WSL, or write the blocks and plan again."
    )]
    NoRelay,
    #[error(
        "Terragrunt sets a unit's backend itself.\nTake backend_config out of the environment, and pass the units' folders or --recursive."
    )]
    UnitBackend,
    #[error("there is no workspace {name}, and planning would create it.\nChoose among: {}", known.join(", "))]
    NoWorkspace { name: String, known: Vec<String> },
    #[error("{0}")]
    ProviderGone(Box<EngineError>, String),
    #[error(
        "this {name} is too old: tfmoved runs {name} {oldest} or later.\nUpgrade it, or make the plan yourself and pass its JSON."
    )]
    TooOld { name: &'static str, oldest: EngineVersion },
    #[error(transparent)]
    State(#[from] StateError),
    #[error("interrupted")]
    Interrupted,
}

impl EngineError {
    pub(super) fn file(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::File { path: path.to_owned(), cause }
    }

    /// The engines hide marked values, but print source lines and the providers' messages as they are.
    pub(crate) fn hiding(mut self, secrets: &Secrets) -> Self {
        if let Self::Failed { words, .. } = &mut self {
            *words = secrets.mask(words);
        }
        match self {
            Self::ProviderGone(cause, module) => Self::ProviderGone(cause.hiding(secrets).into(), module),
            other => other,
        }
    }

    pub(super) fn asks_for_init(&self) -> bool {
        INIT_PHRASES.iter().any(|phrase| self.says(phrase))
    }

    pub(super) fn says(&self, phrase: &str) -> bool {
        self.unwrapped_words().contains(phrase)
    }

    /// The engines wrap their messages, and may draw a bar beside them.
    fn unwrapped_words(&self) -> String {
        let Self::Failed { words, .. } = self else { return String::new() };
        words.split_whitespace().filter(|word| *word != "│").collect::<Vec<_>>().join(" ")
    }

    /// The module whose provider block is gone while its objects remain, if that is what stopped the plan.
    pub(crate) fn module_without_provider(&self) -> Option<String> {
        let words = self.unwrapped_words();
        let (_, rest) = words.split_once("Provider configuration not present")?;
        let module = rest.split(' ').find_map(|word| Some(word.split_once(".provider[")?.0))?;
        module.starts_with("module.").then(|| module.to_owned())
    }
}
