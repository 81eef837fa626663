//! From the command line's sources to stacks.

mod error;
mod list;
mod loader;
mod select;
mod unchecked;

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::Args;

use super::invocation::Invocation;
use super::output;
use super::progress::in_parallel;
use crate::config::MovedBlock;
use crate::engine::{Access, Engine, EngineError, EngineKind, PlanArguments, RootModule};
use crate::plan::Dialect;
use crate::stack::{Stack, StackId};
pub(super) use error::SourceError;
use list::{Origin, Source};
use loader::{Loader, Run};
use select::SelectArgs;

const DEFAULT_JOBS: NonZeroUsize = NonZeroUsize::new(4).unwrap();

#[derive(Args)]
pub(super) struct SourceArgs {
    /// A root module's folder, a plan JSON file, a saved or printed plan, Terragrunt's JSON output folder, an old
    /// state file, or - for standard input. Several sources are several states
    #[arg(value_name = "SOURCE", default_value = ".")]
    sources: Vec<PathBuf>,
    /// The configuration that a plan file was made from: once for all plan files, or once for each
    /// [default: the plan file's folder]
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    dir: Vec<PathBuf>,
    /// Plan every root module or Terragrunt unit at or beneath each folder
    #[arg(long)]
    recursive: bool,
    #[command(flatten)]
    select: SelectArgs,
    /// terraform, tofu, terragrunt, or the path of one [default: detected]
    #[arg(long, value_name = "ENGINE", value_hint = clap::ValueHint::CommandName)]
    engine: Option<OsString>,
    /// How many states to plan at once
    #[arg(long, value_name = "N", default_value_t = DEFAULT_JOBS)]
    jobs: NonZeroUsize,
    /// Arguments for the engine's `plan`, such as -var-file=prod.tfvars
    #[arg(value_name = "PLAN_ARGUMENT", last = true)]
    plan_arguments: Vec<OsString>,
}

impl SourceArgs {
    pub(super) fn invocation(&self) -> Invocation {
        let is_default = self.sources == [Path::new(".")];
        let mut words: Vec<String> =
            self.sources.iter().filter(|_| !is_default).map(|source| source.display().to_string()).collect();
        words.extend(self.dir.iter().flat_map(|folder| ["--dir".to_owned(), folder.display().to_string()]));
        words.extend(self.recursive.then(|| "--recursive".to_owned()));
        words.extend(self.select.words());
        let engine = self.engine.iter().map(|engine| ("--engine", engine.display().to_string()));
        let jobs = (self.jobs != DEFAULT_JOBS).then(|| ("--jobs", self.jobs.to_string()));
        let workspace =
            std::env::var("TF_WORKSPACE").ok().filter(|name| !name.is_empty() && self.select.flag().is_none());
        Invocation {
            sources: words,
            workspace: workspace.into_iter().flat_map(|name| ["--workspace".to_owned(), name]).collect(),
            flags: engine.chain(jobs).flat_map(|(flag, value)| [flag.to_owned(), value]).collect(),
            plan_arguments: self.plan_arguments.clone(),
        }
    }

    /// Whether a flag says that the sources are the environments of one code base.
    pub(super) fn names_environments(&self) -> bool {
        self.recursive || self.select.flag().is_some()
    }

    pub(super) fn paths(&self) -> &[PathBuf] {
        &self.sources
    }

    pub(super) fn is_recursive(&self) -> bool {
        self.recursive
    }

    /// The folders whose code is read, or beneath which it is looked for.
    pub(super) fn folders(&self) -> Result<Vec<PathBuf>, SourceError> {
        if self.recursive && self.sources.iter().all(|source| source.is_dir()) {
            return Ok(self.sources.clone());
        }
        Ok(list::list(&self.sources, &self.dir)?.into_iter().map(|source| source.folder).collect())
    }

    /// That of `--engine`, unless it is Terragrunt.
    pub(super) fn dialect(&self) -> Option<Dialect> {
        if let EngineKind::Direct(dialect) = Engine::named(self.engine.as_ref()?).kind() { Some(dialect) } else { None }
    }

    pub(super) fn all_exist(&self) -> bool {
        self.sources.iter().all(|source| source.as_os_str() == "-" || source.exists())
    }

    pub(super) fn has_plan_arguments(&self) -> bool {
        !self.plan_arguments.is_empty()
    }
}

/// What a command goes on to print.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shown {
    /// It names the engine itself.
    TextReport,
    /// Findings with their files and lines.
    Locations,
    Other,
}

pub(super) struct Sources {
    pub(super) stacks: Vec<Stack>,
    pub(super) jobs: NonZeroUsize,
    /// One for each stack, as are the runs.
    sources: Vec<Source>,
    runs: Vec<Run>,
    plan_arguments: PlanArguments,
    settings_file: Option<PathBuf>,
}

impl Drop for Sources {
    fn drop(&mut self) {
        self.stacks.drain(..).for_each(|stack| crate::parallel::discard(stack.plan.changes));
    }
}

impl Sources {
    /// `pairs` may get a folder past an error that stops its plan.
    pub(super) fn load(
        arguments: &SourceArgs,
        settings_file: Option<&Path>,
        pairs: &[MovedBlock],
        shown: Shown,
    ) -> Result<Self, SourceError> {
        let paths =
            if arguments.recursive { &list::root_modules_beneath(&arguments.sources)? } else { &arguments.sources };
        let sources = list::list(paths, &arguments.dir)?;
        let loader = Loader {
            chosen: arguments.engine.as_deref().map(Engine::named),
            plan_arguments: PlanArguments::new(arguments.plan_arguments.clone())?,
            jobs: arguments.jobs,
            settings_file,
            pairs,
            names_engine: shown != Shown::TextReport,
        };
        let sources = arguments.select.expand(sources, &loader, arguments.recursive)?;
        let (stacks, runs) = loader.load(&sources)?.into_iter().unzip();
        let settings_file = settings_file.map(Path::to_owned);
        Ok(Self { stacks, jobs: arguments.jobs, sources, runs, plan_arguments: loader.plan_arguments, settings_file })
    }

    /// For a command that changes a state, or judges by all that it holds.
    pub(super) fn refuse_printed(&self, command: &'static str) -> Result<(), SourceError> {
        let printed = self.stacks.iter().find(|stack| stack.plan.printed.is_some());
        printed.map_or(Ok(()), |stack| Err(SourceError::Printed { label: stack.label.clone(), command }))
    }

    /// The words that start a stack's engine in a shell, as in `terraform` or `terragrunt run --`.
    pub(super) fn engine_command(&self, stack: StackId) -> Vec<String> {
        self.runs[stack].engine.shell_words()
    }

    pub(super) fn access(&self, stack: StackId) -> Access {
        let selection = &self.sources[stack].selection;
        let access = Access::new(&self.stacks[stack], &self.plan_arguments.with(selection), selection.data_folder());
        Access { behind_plan: self.runs[stack].root.as_ref().and_then(RootModule::behind_plan), ..access }
    }

    /// Whether loading them again shows the states as they are then.
    pub(super) fn can_be_read_again(&self) -> bool {
        let mut all = self.sources.iter().zip(&self.stacks);
        all.all(|(source, stack)| matches!(source.origin, Origin::Folder) || stack.state_file.is_some())
    }

    /// Whether a plan file has variables, which planning its folder again does not get by itself.
    pub(super) fn may_lack_variables(&self) -> bool {
        let mut all = self.sources.iter().zip(&self.stacks);
        all.any(|(source, stack)| !matches!(source.origin, Origin::Folder) && !stack.plan.variables.is_empty())
    }

    /// Whether tfmoved made the stack's plan itself.
    pub(super) fn is_planned(&self, stack: StackId) -> bool {
        matches!(self.sources[stack].origin, Origin::Folder)
    }

    /// The arguments that give this stack alone.
    pub(super) fn words_for(&self, stack: StackId) -> Vec<String> {
        self.sources[stack].words()
    }

    /// A stack's folder, ready to be planned again as it was at first.
    pub(super) fn root_module(&self, stack: StackId) -> Result<RootModule, EngineError> {
        let (Source { folder, selection, .. }, Run { engine, root }) = (&self.sources[stack], &self.runs[stack]);
        match root {
            Some(root) => Ok(root.pinned_to(self.stacks[stack].workspace.as_deref())),
            None => RootModule::open(engine.clone(), folder, &self.plan_arguments, selection),
        }
    }

    /// Asks Terragrunt where each unit's code is edited. For a plan file that takes a run, and so is done only on demand.
    fn unit_sources(&self) -> Vec<(StackId, Result<Option<PathBuf>, EngineError>)> {
        let is_unit = |id: &StackId| {
            let root = &self.stacks[*id].configuration.root;
            self.runs[*id].engine.kind() == EngineKind::Terragrunt && root.folder.is_some() && root.home.is_none()
        };
        let units: Vec<_> =
            StackId::all(&self.stacks).filter(is_unit).map(|id| (&*self.stacks[id].label, id)).collect();
        let found = in_parallel(&units, self.jobs, |&id, _| {
            Ok::<_, ()>((id, self.root_module(id).map(|root| root.unit_source().map(Path::to_owned))))
        });
        found.into_iter().flatten().collect()
    }

    /// Only to show findings there. Where Terragrunt cannot say, they stay on the unit.
    pub(super) fn locate_unit_sources(&mut self) {
        for (id, source) in self.unit_sources() {
            self.stacks[id].unit_source = source.ok().flatten();
        }
    }

    /// Makes each unit's source the home of its code, which may then be compared and changed.
    pub(super) fn find_unit_sources(&mut self) {
        for (id, source) in self.unit_sources() {
            let stack = &mut self.stacks[id];
            match source {
                Ok(folder) => stack.configuration.root.set_home(folder.as_deref()),
                Err(error) => output::warning(&format_args!(
                    "{}: its source was not found, so only the unit's own files are changed: {}",
                    stack.label,
                    error.hiding(&stack.plan.secrets)
                )),
            }
        }
    }
}
