//! A root module with the engine that runs it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::process::{Invocation, Output, path_flag};
use super::scratch::Scratch;
use super::terragrunt::{self, UnitInfo};
use super::{Engine, EngineError, EngineKind, Hosted, Layout, PlanArguments, Selection};
use crate::plan::{Dialect, Plan};

const SAVED_PLAN: &str = "saved.tfplan";

/// What the engine is about to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Initialising,
    Planning,
    ReadingPlan,
    ReadingSchemas,
    CopyingState,
    MovingInCopy,
    TryingMoves,
}

pub(crate) type Observer<'a> = &'a dyn Fn(Step);

pub(crate) struct RootModule {
    engine: Engine,
    program: PathBuf,
    /// What reads the code: `engine` itself, unless that is Terragrunt.
    pub(super) inner_engine: Engine,
    pub(super) folder: PathBuf,
    pub(super) layout: Layout,
    pub(super) arguments: PlanArguments,
    pub(super) selection: Selection,
}

/// Where a command reads the code.
pub(super) enum Place<'a> {
    Real,
    Mirror {
        folder: &'a Path,
        environment: &'a [(&'static str, OsString)],
    },
    /// A mirror that Terragrunt reaches through this stand-in for the engine.
    Relay(&'a Path),
}

impl RootModule {
    pub(crate) fn open(
        engine: Engine,
        folder: &Path,
        arguments: &PlanArguments,
        selection: &Selection,
    ) -> Result<Self, EngineError> {
        let arguments = arguments.with(selection);
        let program = engine.locate()?;
        let (inner_engine, code_folder) = match engine.kind() {
            EngineKind::Direct(_) => (engine.clone(), folder.to_owned()),
            EngineKind::Terragrunt if selection.backend.is_some() => return Err(EngineError::UnitBackend),
            EngineKind::Terragrunt => {
                let info = UnitInfo::ask(&program, folder).map_err(|error| error.hiding(&arguments.secrets()))?;
                (info.engine(), folder.join(&info.working_dir))
            }
        };
        let mut layout = Layout::at(code_folder);
        layout.data_folder = selection.data_folder().unwrap_or(layout.data_folder);
        Ok(Self {
            engine,
            program,
            inner_engine,
            folder: folder.to_owned(),
            layout,
            arguments,
            selection: selection.clone(),
        })
    }

    /// Where the user edits a Terragrunt unit's root module, unless that is fetched from elsewhere.
    pub(crate) fn unit_source(&self) -> Result<Option<PathBuf>, EngineError> {
        let rendered = self.run(self.bare_command(&["render"]).args(["render", "--json", "--no-color"]))?.json()?;
        Ok(terragrunt::local_source(&self.folder, &rendered.unwrap_or_default()))
    }

    pub(crate) fn engine(&self) -> &Engine {
        &self.engine
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.layout
    }

    pub(crate) fn hosted(&self) -> Option<Hosted> {
        Hosted::declared_in(&self.layout)
    }

    pub(crate) fn plan(&self, observer: Observer<'_>) -> Result<Plan, EngineError> {
        let scratch = Scratch::new()?;
        self.with_init(observer, || self.plan_in(&Place::Real, &scratch, observer))
    }

    /// Reads a saved plan that was made here.
    pub(crate) fn read_saved(&self, archive: &[u8], observer: Observer<'_>) -> Result<Plan, EngineError> {
        let scratch = Scratch::new()?;
        let saved = scratch.write(SAVED_PLAN, archive)?;
        let mut plan = self.with_init(observer, || self.show(&Place::Real, &saved, observer)?.plan())?;
        plan.learn_from_saved(archive);
        Ok(plan)
    }

    pub(super) fn plan_in(
        &self,
        place: &Place<'_>,
        scratch: &Scratch,
        observer: Observer<'_>,
    ) -> Result<Plan, EngineError> {
        observer(Step::Planning);
        let saved = scratch.join(SAVED_PLAN);
        let command = self.command(place, &["plan"]).allowing_detailed_exit_code();
        let command = command.args(self.arguments.given()).args(["-input=false", "-no-color"]);
        self.run(command.args([path_flag("out", &saved)]))?;
        let mut plan = self.show(place, &saved, observer)?.plan()?;
        plan.learn_from_saved(&std::fs::read(&saved).map_err(EngineError::file(&saved))?);
        plan.kind = self.arguments.plan_kind().unwrap_or(plan.kind);
        Ok(plan)
    }

    fn show(&self, place: &Place<'_>, saved: &Path, observer: Observer<'_>) -> Result<Output, EngineError> {
        observer(Step::ReadingPlan);
        let command = self.command(place, &["show"]).args(["-json", "-no-color"]);
        self.run(command.args(self.variables_for_reading()).args([saved]))
    }

    /// OpenTofu may need variables to decrypt a plan or a state. Terraform rejects them there.
    pub(super) fn variables_for_reading(&self) -> Vec<String> {
        let is_tofu = self.inner_engine.kind() == EngineKind::Direct(Dialect::OpenTofu);
        if is_tofu { self.arguments.variables() } else { Vec::new() }
    }

    pub(super) fn command(&self, place: &Place<'_>, subcommand: &[&str]) -> Invocation {
        let mut command = self.bare_command(subcommand);
        if self.engine.kind() == EngineKind::Terragrunt {
            // Not --non-interactive, which would answer yes to whatever it asks.
            command = command.args(["run", "--no-color", "--tf-forward-stdout"]);
            if let Place::Relay(relay) = place {
                command = command.args(["--tf-path"]).args([relay]);
            }
            command = command.args(["--"]);
        }
        if let Place::Mirror { folder, environment } = place {
            command = command.args([path_flag("chdir", folder)]).envs(environment.iter().cloned());
        }
        command.args(subcommand)
    }

    /// The program in the user's folder, so that version managers pick the same version for every command.
    pub(super) fn bare_command(&self, subcommand: &[&str]) -> Invocation {
        let name = format!("{} {}", self.engine, subcommand.join(" "));
        Invocation::new(name, self.engine.kind(), &self.program, &self.folder).envs(self.selection.variables())
    }

    pub(super) fn run(&self, command: Invocation) -> Result<Output, EngineError> {
        let _turn = (self.engine.kind() == EngineKind::Terragrunt).then(|| terragrunt::take_turn(&self.folder));
        command.run().map_err(|error| error.hiding(&self.arguments.secrets()))
    }
}
