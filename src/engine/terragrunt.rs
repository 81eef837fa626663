//! Terragrunt copies a unit's source into a cache, adds the unit's own files, and runs the engine there.

use std::path::{Path, PathBuf};
use std::sync::{Condvar, Mutex, PoisonError};

use serde::Deserialize;

use super::process::Invocation;
use super::version::blame_age;
use super::{Engine, EngineError, EngineKind, PlanArguments};
use crate::value::Value;

/// Environment variables that overrule a unit's `terraform_binary`.
const BINARY_VARIABLES: [&str; 2] = ["TG_TF_PATH", "TERRAGRUNT_TFPATH"];

/// What Terragrunt says of a unit.
#[derive(Clone)]
pub(super) struct Unit {
    pub(super) working_folder: PathBuf,
    /// The engine that Terragrunt runs.
    pub(super) engine: Engine,
    /// Where the user edits its root module, unless that is fetched from elsewhere.
    pub(super) source: Option<PathBuf>,
    /// Its inputs, and the variables that `extra_arguments` put into the environment.
    pub(super) inputs: Vec<(String, Value)>,
    /// The words that `extra_arguments` add to any command.
    pub(super) arguments: PlanArguments,
    /// Some dependency's mock outputs serve only the commands that it lists.
    pub(super) restricts_mocks: bool,
}

#[derive(Deserialize)]
struct Info {
    working_dir: PathBuf,
    terraform_binary: PathBuf,
}

/// The unit's configuration, worked out.
#[derive(Deserialize)]
struct Rendered {
    terraform_binary: String,
    #[serde(default)]
    terraform: Value,
    #[serde(default)]
    inputs: Value,
    #[serde(default)]
    dependency: Value,
}

impl Unit {
    /// `info print` ignores the unit's `terraform_binary`, and `render` knows neither the default nor the cache.
    pub(super) fn ask(program: &Path, folder: &Path) -> Result<Self, EngineError> {
        let ask = |words: &[&str]| {
            let command =
                Invocation::new(format!("terragrunt {}", words.join(" ")), EngineKind::Terragrunt, program, folder);
            let _turn = take_turn(folder);
            command.without_common_arguments().args(words).args(["--no-color"]).run()
        };
        let unreadable = || EngineError::BadOutput { command: "terragrunt info print".to_owned() };
        let info = ask(&["info", "print"]).and_then(|output| output.json::<Info>()?.ok_or_else(unreadable));
        let (info, _) = info.map_err(|failure| blame_age(failure, program, EngineKind::Terragrunt, folder))?;
        // A unit that cannot be rendered cannot be planned either, and that gives the better error.
        let rendered = ask(&["render", "--json"]).and_then(|output| output.json::<Rendered>()).ok().flatten();
        let mut unit = Self {
            working_folder: folder.join(&info.working_dir),
            engine: Engine::named(info.terraform_binary.as_os_str()),
            source: None,
            inputs: Vec::new(),
            arguments: PlanArguments::default(),
            restricts_mocks: false,
        };
        if let Some((Rendered { terraform_binary, terraform, inputs, dependency }, _)) = rendered {
            if !terraform_binary.is_empty() && BINARY_VARIABLES.iter().all(|name| std::env::var_os(name).is_none()) {
                unit.engine = Engine::named(terraform_binary.as_ref());
            }
            let source = terraform.get("source").as_str().unwrap_or_default();
            unit.source =
                Some(folder.join(source.strip_prefix("file://").unwrap_or(source))).filter(|own| own.is_dir());
            unit.restricts_mocks = dependency
                .entries()
                .iter()
                .any(|(_, own)| !own.get("mock_outputs_allowed_terraform_commands").is_empty());
            let extras = || terraform.get("extra_arguments").entries().iter().map(|(_, extra)| extra);
            let exported = extras().flat_map(|extra| extra.get("env_vars").entries());
            let exported = exported.filter_map(|(name, value)| Some((name.strip_prefix("TF_VAR_")?, value)));
            let inputs = inputs.entries().iter().map(|(name, value)| (name.as_str(), value));
            unit.inputs = inputs.chain(exported).map(|(name, value)| (name.to_owned(), value.clone())).collect();
            let listed = |key| extras().flat_map(move |extra| extra.get(key).items()).filter_map(Value::as_str);
            let files = listed("required_var_files").chain(listed("optional_var_files"));
            let words = files.flat_map(|file| ["-var-file", file]).chain(listed("arguments"));
            unit.arguments = PlanArguments::of_words(words.map(Into::into).collect());
        }
        Ok(unit)
    }
}

static BUSY_UNITS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
static UNIT_IS_FREE: Condvar = Condvar::new();

/// Every run rewrites the unit's cache, so its workspaces take turns.
pub(super) struct Turn(PathBuf);

pub(super) fn take_turn(unit: &Path) -> Turn {
    let busy = BUSY_UNITS.lock().unwrap_or_else(PoisonError::into_inner);
    let waited = UNIT_IS_FREE.wait_while(busy, |busy| busy.iter().any(|own| own == unit));
    waited.unwrap_or_else(PoisonError::into_inner).push(unit.to_owned());
    Turn(unit.to_owned())
}

impl Drop for Turn {
    fn drop(&mut self) {
        BUSY_UNITS.lock().unwrap_or_else(PoisonError::into_inner).retain(|own| *own != self.0);
        UNIT_IS_FREE.notify_all();
    }
}
