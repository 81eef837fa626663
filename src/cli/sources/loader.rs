//! From a list of sources to their stacks, by reading files and running engines.

use std::io::IsTerminal;
use std::num::NonZeroUsize;
use std::path::Path;

use super::error::SourceError;
use super::list::{Origin, Source};
use crate::address::Endpoint;
use crate::catalog;
use crate::catalog::Catalog;
use crate::cli::progress::{Progress, in_parallel, spelled_out};
use crate::config::MovedBlock;
use crate::engine::{
    self, Engine, EngineError, EngineKind, FolderKind, Hosted, Layout, Observer, PlanArguments, RootModule, Trial,
    TrialFile,
};
use crate::parallel;
use crate::plan::{Input, Plan, PlanError, PlanKind};
use crate::render::blocks::moved_hcl;
use crate::stack::Stack;
use crate::value::Secrets;
use crate::verify::restore_paths;

const GIVEN_BLOCKS_FILE: &str = "tfmoved-given.tf";

/// How a stack's engine is run.
pub(super) struct Run {
    pub(super) engine: Engine,
    /// Where tfmoved has run it already.
    pub(super) root: Option<RootModule>,
}

pub(super) struct Loader<'a> {
    pub(super) chosen: Option<Engine>,
    pub(super) plan_arguments: PlanArguments,
    pub(super) jobs: NonZeroUsize,
    pub(super) settings_file: Option<&'a Path>,
    /// What `--pair` says.
    pub(super) pairs: &'a [MovedBlock],
    /// Whether a note says which engine made each plan.
    pub(super) names_engine: bool,
}

impl Loader<'_> {
    /// One stack for each source, with the engine that runs it.
    pub(super) fn load(&self, sources: &[Source]) -> Result<Vec<(Stack, Run)>, SourceError> {
        // Files first, one at a time: a bad one fails before any engine starts, and only one text is held.
        let (mut loaded, mut tasks) = (Vec::new(), Vec::new());
        for (position, source) in sources.iter().enumerate() {
            let saved = match read(source)? {
                Some(Input::Text(text)) => {
                    loaded.push((position, self.parse(source, text)?));
                    continue;
                }
                Some(Input::Saved(_)) if FolderKind::of(&source.folder) == FolderKind::Other => {
                    return Err(SourceError::SavedPlanAlone {
                        label: source.label.clone(),
                        folder: source.folder.clone(),
                    });
                }
                Some(Input::Saved(archive)) => Some(archive),
                None => None,
            };
            tasks.push((source.label.as_str(), (position, saved)));
        }
        if tasks.is_empty() && loaded.iter().all(|(_, (stack, _))| stack.state_file.is_some()) {
            return Err(SourceError::Plan { label: sources[0].label.clone(), cause: PlanError::StateFile });
        }

        let outcomes = in_parallel(&tasks, self.jobs, |(position, saved), progress| {
            let outcome = self.run(&sources[*position], saved.as_deref(), progress);
            outcome.map(|done| (*position, done)).map_err(|cause| (*position, cause))
        });
        engine::check_interrupt()?;
        let mut first_failure = None;
        for outcome in outcomes {
            match outcome {
                Ok(done) => loaded.push(done),
                Err(failure) => first_failure = first_failure.or(Some(failure)),
            }
        }
        if let Some((position, cause)) = first_failure {
            let mut secrets = Secrets::default();
            loaded.iter().for_each(|(_, (stack, _))| secrets.extend(&stack.plan.secrets));
            return Err(failure(&sources[position], cause.hiding(&secrets)));
        }
        loaded.sort_by_key(|(position, _)| *position);
        Ok(loaded.into_iter().map(|(_, done)| done).collect())
    }

    /// Does the work for each source, side by side.
    pub(super) fn for_each<T: Send>(
        &self,
        sources: &[Source],
        work: impl Fn(&Source, &Progress<'_>) -> Result<T, EngineError> + Sync,
    ) -> Result<Vec<T>, SourceError> {
        let items: Vec<_> = sources.iter().map(|source| (source.label.as_str(), source)).collect();
        let outcomes = in_parallel(&items, self.jobs, |source, progress| {
            work(source, progress).map_err(|cause| failure(source, cause))
        });
        engine::check_interrupt()?;
        outcomes.into_iter().collect()
    }

    pub(super) fn open(&self, source: &Source) -> Result<RootModule, EngineError> {
        let engine = self.chosen.clone().map_or_else(|| Engine::for_folder(&source.folder), Ok)?;
        RootModule::open(engine, &source.folder, &self.plan_arguments, &source.selection)
    }

    fn parse(&self, source: &Source, text: Vec<u8>) -> Result<(Stack, Run), SourceError> {
        let bad = |cause| SourceError::Plan { label: source.label.clone(), cause };
        // The second core is idle until the changes begin. A change takes up some hundred bytes.
        let (plan, ()) = parallel::both(text.len() / 512, || Plan::from_encoded_or_state(text), Catalog::load);
        let plan = plan.map_err(bad)?;
        let engine = self.chosen.clone().unwrap_or_else(|| Engine::for_plan(&source.folder, plan.dialect));
        let stack = match &source.origin {
            // Scripts and trials read it again.
            Origin::File(file) if plan.kind == PlanKind::State && file.is_file() => {
                Stack::of_state_file(source.label.clone(), plan, file)
            }
            _ if plan.kind == PlanKind::State => return Err(bad(PlanError::StateFile)),
            _ => stack(source, plan, &Layout::on_disk(engine.kind(), &source.folder)),
        };
        Ok((stack, Run { engine, root: None }))
    }

    fn run(&self, source: &Source, saved: Option<&[u8]>, progress: &Progress<'_>) -> Result<(Stack, Run), EngineError> {
        let root = self.open(source)?;
        let observer = |step| progress.show(step);
        let (plan, given_blocks) = match saved {
            Some(archive) => (root.read_saved(archive, &observer)?, Vec::new()),
            None => {
                if let Some(hosted) = root.hosted() {
                    progress.warn(&what_differs(hosted));
                }
                self.plan(&root, &source.folder, &observer)?
            }
        };
        // An encrypted plan does not say.
        let workspace = match &plan.workspace {
            None if saved.is_none() => Some(root.workspace()?),
            known => known.clone(),
        };
        let (name, verb) = (describe(root.engine(), &plan), if saved.is_some() { "read" } else { "planned" });
        match workspace.as_ref().filter(|name| *name != engine::DEFAULT_WORKSPACE) {
            _ if !self.names_engine => {}
            None => progress.note(&format_args!("{verb} with {name}")),
            Some(workspace) => progress.note(&format_args!("{verb} with {name}, in workspace {workspace}")),
        }
        let mut stack = Stack { engine: Some(name), workspace, given_blocks, ..stack(source, plan, root.layout()) };
        if catalog::lacks_facts_for(&stack.plan) {
            match root.schemas(&stack.configuration.lock, &observer) {
                Ok(schemas) => stack = stack.with_schemas(schemas.into()),
                Err(error) => progress.warn(&format!(
                    "the providers' schemas were not read, so lists are compared in order: {}",
                    error.hiding(&stack.plan.secrets)
                )),
            }
        }
        Ok((stack, Run { engine: root.engine().clone(), root: Some(root) }))
    }

    /// A renamed module that holds a provider block cannot be planned without its move. Gives the blocks that it took.
    fn plan(
        &self,
        root: &RootModule,
        folder: &Path,
        observer: Observer<'_>,
    ) -> Result<(Plan, Vec<MovedBlock>), EngineError> {
        let advised = |error: EngineError| match error.module_without_provider() {
            Some(module) => EngineError::ProviderGone(error.into(), module),
            None => error,
        };
        let error = match root.plan(observer) {
            Ok(plan) => return Ok((plan, Vec::new())),
            Err(error) => advised(error),
        };
        let EngineError::ProviderGone(_, module) = &error else { return Err(error) };
        // A resource that was renamed too would be left without its provider as well.
        let is_needed = |block: &&MovedBlock| match &block.from {
            Endpoint::Module(_) => true,
            Endpoint::Resource(from) => {
                block.after(self.pairs) != **block || module.parse().is_ok_and(|own: Endpoint| own.covers(from))
            }
        };
        let blocks: Vec<MovedBlock> = self.pairs.iter().filter(is_needed).map(|own| own.after(self.pairs)).collect();
        if blocks.is_empty() || root.hosted().is_some() {
            return Err(error);
        }
        let files = [TrialFile { path: folder.join(GIVEN_BLOCKS_FILE), content: moved_hcl(&blocks).into() }];
        let mut trial = Trial { root, files: &files, state: None }.plan(observer).map_err(advised)?;
        restore_paths(&mut trial.plan, &trial.path_prefix);
        Ok((trial.plan, blocks))
    }
}

fn failure(source: &Source, cause: EngineError) -> SourceError {
    SourceError::Engine { label: spelled_out(&source.label), cause }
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

/// The code is read where the engine reads it, and blocks go where the user keeps it.
fn stack(source: &Source, plan: Plan, layout: &Layout) -> Stack {
    let stack = Stack::new(source.label.clone(), plan, layout.code_folder.clone(), &layout.data_folder);
    Stack {
        environment: source.choice.as_ref().map(|choice| choice.name().to_owned()),
        ..stack.kept_in(source.folder.clone())
    }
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
             - a workspace that is connected to version control refuses to save a plan\n\
             - Ctrl-C does not stop the run"
        }
        Hosted::RemoteBackend => {
            "the `remote` backend cannot save a plan that runs remotely, so this works only with local execution."
        }
    };
    format!("{difference}\nOtherwise download a run's plan JSON and pass that: `tfmoved plan.json --dir FOLDER`.")
}

pub(super) fn is_hosted(folder: &Path) -> bool {
    Hosted::declared_in(&Layout::at(folder.to_owned())).is_some()
}
