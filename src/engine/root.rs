//! A root module with its engine, and how one command is run in it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::arguments::path_flag;
use super::process::{Invocation, Output};
use super::scratch::Scratch;
use super::terragrunt::{self, Unit};
use super::version::{FIRST_WITH_CHDIR, installed, reads_variables};
use super::{Engine, EngineError, EngineKind, Hosted, Layout, PlanArguments, Selection, relay};
use crate::config::RootFiles;
use crate::plan::EngineVersion;
use crate::value::{Secrets, Value};

#[derive(Clone)]
pub(crate) struct RootModule {
    engine: Engine,
    program: PathBuf,
    /// What reads the code: `engine` itself, unless that is Terragrunt.
    pub(super) inner_engine: Engine,
    version: OnceLock<Option<EngineVersion>>,
    unit: Option<Unit>,
    /// Terragrunt runs nothing but `plan` here, so other commands go through a relay.
    only_plans: bool,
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
        let (program, arguments) = (engine.locate()?, arguments.with(selection));
        let unit = match engine.kind() {
            EngineKind::Direct(_) => None,
            EngineKind::Terragrunt if selection.backend.is_some() => return Err(EngineError::UnitBackend),
            EngineKind::Terragrunt => {
                Some(Unit::ask(&program, folder).map_err(|error| error.hiding(&arguments.secrets()))?)
            }
        };
        let mut layout = Layout::at(unit.as_ref().map_or(folder, |unit| &unit.working_folder).to_owned());
        layout.data_folder = selection.data_folder().unwrap_or(layout.data_folder);
        let mut root = Self {
            inner_engine: unit.as_ref().map_or(&engine, |unit| &unit.engine).clone(),
            engine,
            program,
            version: OnceLock::new(),
            unit,
            only_plans: false,
            folder: folder.to_owned(),
            layout,
            arguments,
            selection: selection.clone(),
        };
        if root.unit.as_ref().is_some_and(|unit| unit.restricts_mocks)
            && root.run(root.command(&Place::Real, &["workspace", "show"])).is_err()
        {
            // `info print` has failed in the same way, and has named the unit's own folder.
            root.only_plans = true;
            let printed = root.run(root.command(&Place::Real, &[relay::PRINT_FOLDER]))?.lines()?;
            let working_folder = printed.into_iter().map(PathBuf::from).rfind(|own| own.is_absolute() && own.is_dir());
            root.layout.code_folder = working_folder.unwrap_or(root.layout.code_folder);
        }
        Ok(root)
    }

    /// A copy whose commands all run in this workspace, even if the user selects another meanwhile.
    pub(crate) fn pinned_to(&self, workspace: Option<&str>) -> Self {
        // Terragrunt would look for each dependency's outputs there too.
        let workspace = workspace.filter(|name| self.unit.is_none() || *name != super::DEFAULT_WORKSPACE);
        let workspace = workspace.map(str::to_owned).or(self.selection.workspace.clone());
        Self { selection: Selection { workspace, ..self.selection.clone() }, ..self.clone() }
    }

    /// Where the user edits a Terragrunt unit's root module, unless that is fetched from elsewhere.
    pub(crate) fn unit_source(&self) -> Option<&Path> {
        self.unit.as_ref()?.source.as_deref()
    }

    /// The engine, if Terragrunt lets it be reached only through `plan`.
    pub(crate) fn behind_plan(&self) -> Option<PathBuf> {
        self.only_plans.then(|| self.inner_engine.program.clone())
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

    /// Whether the engine keeps the states in the root module's own folder, as it does where no backend is declared.
    pub(super) fn has_default_backend(&self) -> bool {
        self.unit.is_none()
            && self.selection.backend.is_none()
            && !self.layout.data(Layout::BACKEND_RECORD).exists()
            && RootFiles::read(&self.layout.code_folder).backend().is_none()
    }

    /// Saves asking the engine that has just made the plan.
    pub(super) fn note_version(&self, version: Option<EngineVersion>) {
        if version.is_some() {
            self.version.get_or_init(|| version);
        }
    }

    fn version(&self) -> Option<EngineVersion> {
        let engine = &self.inner_engine;
        *self.version.get_or_init(|| installed(&engine.locate().ok()?, engine.kind(), &self.folder))
    }

    pub(super) fn has_chdir(&self) -> bool {
        self.version().is_none_or(|version| version >= FIRST_WITH_CHDIR)
    }

    pub(super) fn variables_for_reading(&self) -> Vec<String> {
        let variables = self.arguments.variables();
        if !variables.is_empty() && reads_variables(self.inner_engine.dialect(), self.version()) {
            variables
        } else {
            Vec::new()
        }
    }

    pub(super) fn command(&self, place: &Place<'_>, subcommand: &[&str]) -> Invocation {
        self.command_in(place, subcommand, self.only_plans && subcommand != ["plan"] && subcommand != ["init"])
    }

    /// Under Terragrunt it runs in place of a `plan`, and so gets none of the arguments that Terragrunt adds.
    pub(super) fn relayed(&self, place: &Place<'_>, subcommand: &[&str]) -> Invocation {
        self.command_in(place, subcommand, true)
    }

    fn command_in(&self, place: &Place<'_>, subcommand: &[&str], is_relayed: bool) -> Invocation {
        let mut command = self.bare_command(subcommand);
        if self.unit.is_some() {
            // Not --non-interactive, which would answer yes to whatever it asks.
            command = command.args(["run", "--no-color", "--tf-forward-stdout"]);
            if let Place::Relay(relay) = place {
                command = command.args(["--tf-path"]).args([relay]);
            }
            match is_relayed {
                true => command.instead = Some(Vec::new()),
                false => command = command.args(["--"]),
            }
            command.has_relay = matches!(place, Place::Relay(_));
        }
        if let Place::Mirror { folder, environment } = place {
            command = self.moved_to(command, folder).envs(environment.iter().cloned());
        }
        command.args(subcommand)
    }

    /// By `-chdir` where there is one, so that version managers pick the same version for every command.
    pub(super) fn moved_to(&self, command: Invocation, folder: &Path) -> Invocation {
        if self.has_chdir() { command.args([path_flag("chdir", folder)]) } else { command.in_folder(folder) }
    }

    pub(super) fn only_plans(&self) -> bool {
        self.only_plans
    }

    /// The program in the user's folder.
    pub(super) fn bare_command(&self, subcommand: &[&str]) -> Invocation {
        let name = format!("{} {}", self.engine, subcommand.join(" "));
        let command =
            Invocation::new(name, self.engine.kind(), &self.program, &self.folder).envs(self.selection.variables());
        if subcommand == ["plan"] { command } else { command.without_common_arguments() }
    }

    pub(super) fn run(&self, mut command: Invocation) -> Result<Output, EngineError> {
        let _turn = self.unit.as_ref().map(|_| terragrunt::take_turn(&self.folder));
        let scratch;
        if let Some(words) = command.instead.take() {
            if !command.has_relay {
                scratch = Scratch::new()?;
                command =
                    command.args(["--tf-path"]).args([relay::write(&scratch, &self.inner_engine.locate()?, None)?]);
            }
            command = command.args(["--", "plan"]).envs([(relay::INSTEAD, words.join("\n".as_ref()))]);
        }
        command.run().map_err(|error| error.hiding(&self.secrets()))
    }

    /// What an error must not repeat, where no plan has said so yet.
    fn secrets(&self) -> Secrets {
        let from_environment = std::env::vars_os().filter_map(|(name, value)| {
            Some((name.to_str()?.strip_prefix("TF_VAR_")?.to_owned(), value.to_string_lossy().into_owned()))
        });
        let arguments = || self.unit.iter().map(|unit| &unit.arguments).chain([&self.arguments]);
        let texts = from_environment.chain(arguments().flat_map(PlanArguments::assignments));
        let inputs = self.unit.iter().flat_map(|unit| unit.inputs.iter().cloned());
        let given: Vec<_> = texts.map(|(name, value)| (name, Value::text(&value))).chain(inputs).collect();
        let var_files: Vec<PathBuf> = arguments().flat_map(PlanArguments::var_files).collect();
        let Layout { code_folder, data_folder } = &self.layout;
        let mut secrets = RootFiles::read(code_folder).secrets(data_folder, &var_files, &given);
        arguments().for_each(|own| secrets.extend(&own.secrets()));
        secrets
    }
}
