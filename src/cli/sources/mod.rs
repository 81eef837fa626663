//! From the command line's sources to stacks.

mod error;
mod list;

use std::ffi::OsString;
use std::io::IsTerminal;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use super::progress::{Progress, in_parallel, spelled_out};
use crate::catalog;
use crate::engine::{self, Engine, EngineError, EngineKind, FolderKind, Hosted, Layout, PlanArguments, RootModule};
use crate::plan::{Input, Plan};
use crate::stack::{Stack, StackId};
use crate::value::Secrets;
pub(super) use error::SourceError;
use list::{Origin, Source};

#[derive(Args)]
pub(super) struct SourceArgs {
    /// A root module's folder, a plan JSON file, a saved plan, Terragrunt's JSON output folder, or - for
    /// standard input. Several sources are several states
    #[arg(value_name = "SOURCE", default_value = ".")]
    sources: Vec<PathBuf>,
    /// The configuration that a plan file was made from: once for all plan files, or once for each
    /// [default: the plan file's folder]
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    dir: Vec<PathBuf>,
    /// terraform, tofu, terragrunt, or the path of one [default: detected]
    #[arg(long, value_name = "ENGINE", value_hint = clap::ValueHint::CommandName)]
    engine: Option<OsString>,
    /// How many folders to plan at once
    #[arg(long, value_name = "N", default_value = "4")]
    jobs: NonZeroUsize,
    /// Arguments for the engine's `plan`, such as -var-file=prod.tfvars
    #[arg(value_name = "PLAN_ARGUMENT", last = true)]
    plan_arguments: Vec<OsString>,
}

impl SourceArgs {
    /// The arguments as they were given, up to those for `plan`.
    pub(super) fn words(&self) -> Vec<String> {
        let is_default = self.sources == [std::path::Path::new(".")];
        let mut words: Vec<String> =
            self.sources.iter().filter(|_| !is_default).map(|source| source.display().to_string()).collect();
        words.extend(self.dir.iter().flat_map(|folder| ["--dir".to_owned(), folder.display().to_string()]));
        words.extend(self.engine.iter().flat_map(|engine| ["--engine".to_owned(), engine.display().to_string()]));
        words
    }

    pub(super) fn all_exist(&self) -> bool {
        self.sources.iter().all(|source| source.as_os_str() == "-" || source.exists())
    }

    pub(super) fn has_plan_arguments(&self) -> bool {
        !self.plan_arguments.is_empty()
    }
}

pub(super) struct Sources {
    pub(super) stacks: Vec<Stack>,
    pub(super) jobs: NonZeroUsize,
    /// One for each stack.
    runs: Vec<Run>,
    plan_arguments: PlanArguments,
}

/// How a stack's engine is run.
struct Run {
    engine: Engine,
    workspace: Option<String>,
}

impl Sources {
    /// The words that start a stack's engine in a shell, as in `terraform` or `terragrunt run --`.
    pub(super) fn engine_command(&self, stack: StackId) -> Vec<String> {
        self.runs[stack].engine.shell_words()
    }

    /// The workspace that was planned, where tfmoved made the plan itself.
    pub(super) fn workspace(&self, stack: StackId) -> Option<&str> {
        self.runs[stack].workspace.as_deref()
    }

    /// A stack's folder, ready to be planned again.
    pub(super) fn root_module(&self, stack: StackId) -> Result<RootModule, EngineError> {
        RootModule::open(self.runs[stack].engine.clone(), &self.stacks[stack].folder, &self.plan_arguments)
    }
}

/// What only an engine can turn into a plan.
enum Task {
    Plan,
    ReadSaved(Vec<u8>),
}

struct Loader {
    chosen: Option<Engine>,
    plan_arguments: PlanArguments,
}

pub(super) fn load(arguments: &SourceArgs) -> Result<Sources, SourceError> {
    let sources = list::list(&arguments.sources, &arguments.dir)?;
    let loader = Loader {
        chosen: arguments.engine.as_deref().map(Engine::named),
        plan_arguments: PlanArguments::new(arguments.plan_arguments.clone())?,
    };
    // Files first, one at a time: a bad one fails before any engine starts, and only one text is held.
    let (mut loaded, mut tasks) = (Vec::new(), Vec::new());
    for (position, source) in sources.iter().enumerate() {
        let task = match read(source)? {
            Some(Input::Text(text)) => {
                loaded.push((position, loader.parse(source, text)?));
                continue;
            }
            Some(Input::Saved(_)) if FolderKind::of(&source.folder) == FolderKind::Other => {
                return Err(SourceError::SavedPlanAlone { label: source.label.clone(), folder: source.folder.clone() });
            }
            Some(Input::Saved(archive)) => Task::ReadSaved(archive),
            None => Task::Plan,
        };
        tasks.push((source.label.as_str(), (position, task)));
    }

    let outcomes = in_parallel(&tasks, arguments.jobs, |(position, task), progress| {
        loader
            .run(&sources[*position], task, progress)
            .map(|done| (*position, done))
            .map_err(|cause| (*position, cause))
    });
    engine::check_interrupt()?;
    let mut first_failure = None;
    for outcome in outcomes {
        match outcome {
            Ok(done) => loaded.push(done),
            Err(failure) => first_failure = first_failure.or(Some(failure)),
        }
    }
    loaded.sort_by_key(|(position, _)| *position);
    let (stacks, runs): (Vec<Stack>, Vec<Run>) = loaded.into_iter().map(|(_, done)| done).unzip();
    if let Some((position, cause)) = first_failure {
        let mut secrets = Secrets::default();
        stacks.iter().for_each(|stack| secrets.extend(&stack.plan.secrets));
        return Err(SourceError::Engine {
            label: spelled_out(&sources[position].label),
            cause: cause.hiding(&secrets),
        });
    }
    Ok(Sources { stacks, jobs: arguments.jobs, runs, plan_arguments: loader.plan_arguments })
}

fn read(source: &Source) -> Result<Option<Input>, SourceError> {
    let input = match &source.origin {
        Origin::Folder => return Ok(None),
        Origin::File(path) => Input::open(path),
        Origin::Stdin if std::io::stdin().is_terminal() => return Err(SourceError::NothingPiped),
        Origin::Stdin => Input::read(std::io::stdin().lock()),
    };
    input.map(Some).map_err(|cause| SourceError::Plan { label: source.label.clone(), cause })
}

impl Loader {
    fn parse(&self, source: &Source, text: Vec<u8>) -> Result<(Stack, Run), SourceError> {
        let plan =
            Plan::from_encoded(text).map_err(|cause| SourceError::Plan { label: source.label.clone(), cause })?;
        let engine = self.chosen.clone().unwrap_or_else(|| Engine::for_plan(&source.folder, plan.dialect));
        let stack = stack(source, plan, &Layout::on_disk(engine.kind(), &source.folder));
        Ok((stack, Run { engine, workspace: None }))
    }

    fn run(&self, source: &Source, task: &Task, progress: &Progress<'_>) -> Result<(Stack, Run), EngineError> {
        let engine = self.chosen.clone().map_or_else(|| Engine::for_folder(&source.folder), Ok)?;
        let root = RootModule::open(engine.clone(), &source.folder, &self.plan_arguments)?;
        let observer = |step| progress.show(step);
        let (plan, workspace) = match task {
            Task::ReadSaved(archive) => (root.read_saved(archive, &observer)?, None),
            Task::Plan => {
                if let Some(hosted) = root.hosted() {
                    progress.warn(&what_differs(hosted));
                }
                (root.plan(&observer)?, Some(root.workspace()?))
            }
        };
        let name = describe(&engine, &plan);
        match &workspace {
            None => progress.note(&format_args!("read with {name}")),
            Some(workspace) if workspace == engine::DEFAULT_WORKSPACE => {
                progress.note(&format_args!("planned with {name}"));
            }
            Some(workspace) => progress.note(&format_args!("planned with {name}, in workspace {workspace}")),
        }
        let mut stack = Stack { engine: Some(name), ..stack(source, plan, root.layout()) };
        if catalog::lacks_facts_for(&stack.plan) {
            match root.schemas(&stack.configuration.lock, &observer) {
                Ok(schemas) => stack = stack.with_schemas(schemas.into()),
                Err(error) => progress.warn(&format!(
                    "the providers' schemas were not read, so lists are compared in order: {}",
                    error.hiding(&stack.plan.secrets)
                )),
            }
        }
        Ok((stack, Run { engine, workspace }))
    }
}

/// The code is read where the engine reads it, and blocks go where the user keeps it.
fn stack(source: &Source, plan: Plan, layout: &Layout) -> Stack {
    let stack = Stack::new(source.label.clone(), plan, layout.code_folder.clone(), &layout.data_folder);
    Stack { folder: source.folder.clone(), ..stack }
}

fn describe(engine: &Engine, plan: &Plan) -> String {
    let version = plan.version.map(|version| format!(" {version}")).unwrap_or_default();
    let wrapper = if engine.kind() == EngineKind::Terragrunt { " through Terragrunt" } else { "" };
    format!("{}{version}{wrapper}", plan.dialect)
}

fn what_differs(hosted: Hosted) -> String {
    let difference = match hosted {
        Hosted::CloudBlock => {
            "the `cloud` block sends this plan to HCP Terraform. With remote execution:\n\
             - it uploads the folder and creates a real run, which can be applied; discard that run afterwards\n\
             - it needs Terraform 1.6 or later, and admin rights on the workspace to read the plan\n\
             - Ctrl-C does not stop the run"
        }
        Hosted::RemoteBackend => {
            "the `remote` backend cannot save a plan that runs remotely, so this works only with local execution."
        }
    };
    format!("{difference}\nOtherwise download a run's plan JSON and pass that: `tfmoved plan.json --dir FOLDER`.")
}
