//! From one folder to one source for each workspace or environment that the flags choose.

use std::path::{Path, PathBuf};

use clap::Args;

use super::error::SourceError;
use super::list::{Choice, Origin, Source};
use super::loader::{Loader, is_hosted};
use crate::cli::output;
use crate::cli::progress::Progress;
use crate::engine::{Backend, DEFAULT_WORKSPACE, EngineError, Selection};
use crate::settings::{self, Environment, SettingsError};

#[derive(Args)]
#[group(id = "states", multiple = false)]
pub(super) struct SelectArgs {
    /// Plan this workspace of each folder. It may be repeated
    #[arg(long, value_name = "NAME")]
    workspace: Vec<String>,
    /// Plan every workspace of each folder
    #[arg(long)]
    all_workspaces: bool,
    /// Plan this [[environment]] of .tfmoved.toml. It may be repeated
    #[arg(long, value_name = "NAME")]
    environment: Vec<String>,
    /// Plan every [[environment]] of .tfmoved.toml
    #[arg(long)]
    all_environments: bool,
}

impl SelectArgs {
    /// The flag that was given, if any.
    pub(super) fn flag(&self) -> Option<&'static str> {
        let flags = [
            ("--workspace", !self.workspace.is_empty()),
            ("--all-workspaces", self.all_workspaces),
            ("--environment", !self.environment.is_empty()),
            ("--all-environments", self.all_environments),
        ];
        flags.into_iter().find(|(_, is_given)| *is_given).map(|(flag, _)| flag)
    }

    pub(super) fn words(&self) -> Vec<String> {
        let Some(flag) = self.flag() else { return Vec::new() };
        match self.names() {
            [] => vec![flag.to_owned()],
            names => names.iter().flat_map(|name| [flag.to_owned(), name.clone()]).collect(),
        }
    }

    /// Empty where all are wanted.
    fn names(&self) -> &[String] {
        if self.workspace.is_empty() { &self.environment } else { &self.workspace }
    }

    /// `is_lenient` passes over a folder that lacks what another has.
    pub(super) fn expand(
        &self,
        sources: Vec<Source>,
        loader: &Loader<'_>,
        is_lenient: bool,
    ) -> Result<Vec<Source>, SourceError> {
        let Some(flag) = self.flag() else { return Ok(sources) };
        let (folders, files): (Vec<Source>, Vec<Source>) =
            sources.into_iter().partition(|source| matches!(source.origin, Origin::Folder));
        if folders.is_empty() {
            return Err(SourceError::NothingToSelect(flag));
        }
        let mut chosen = match self.all_workspaces || !self.workspace.is_empty() {
            true => loader
                .for_each(&folders, |folder, progress| self.workspaces(folder, loader, is_lenient, progress))?
                .concat(),
            false => self.environments(&folders, loader)?,
        };
        let is_found = |name: &&String| chosen.iter().flat_map(|own| &own.choice).any(|choice| choice.name() == *name);
        if let Some(name) = self.workspace.iter().find(|name| !is_found(name)) {
            return Err(SourceError::NoWorkspace(name.clone()));
        }
        for source in &mut chosen {
            match &source.choice {
                Some(choice) if folders.len() == 1 => source.label = choice.name().to_owned(),
                Some(choice) => source.label = format!("{}@{}", source.label, choice.name()),
                None => {}
            }
        }
        Ok(files.into_iter().chain(chosen).collect())
    }

    fn workspaces(
        &self,
        folder: &Source,
        loader: &Loader<'_>,
        is_lenient: bool,
        progress: &Progress<'_>,
    ) -> Result<Vec<Source>, EngineError> {
        let observer = |step| progress.show(step);
        let known = loader.open(folder)?.workspaces(&observer)?;
        if let Some(name) = self.workspace.iter().find(|name| !known.contains(name)) {
            if !is_lenient {
                return Err(EngineError::NoWorkspace { name: name.clone(), known });
            }
            progress.note(&format_args!("it has no workspace {name}"));
        }
        let source = |name: &String| Source {
            choice: Some(Choice::Workspace(name.clone())),
            selection: Selection { workspace: Some(name.clone()), ..Selection::default() },
            ..folder.clone()
        };
        let mut sources = Vec::new();
        for name in known.iter().filter(|name| self.all_workspaces || self.workspace.contains(name)) {
            // It cannot be deleted, and the code of those who do not use it often cannot be planned there.
            let is_unused = self.all_workspaces && name == DEFAULT_WORKSPACE && known.len() > 1;
            match is_unused && loader.open(&source(name))?.has_empty_state(&observer)? {
                true => progress.note(&"the default workspace is empty, so it is left out"),
                false => sources.push(source(name)),
            }
        }
        if self.all_workspaces && known == [DEFAULT_WORKSPACE] {
            progress.note(&"--all-workspaces finds only the default workspace");
            return Ok(sources.into_iter().map(|own| Source { choice: None, ..own }).collect());
        }
        Ok(sources)
    }

    fn environments(&self, folders: &[Source], loader: &Loader<'_>) -> Result<Vec<Source>, SourceError> {
        let (mut sources, mut known) = (Vec::new(), Vec::new());
        for folder in folders {
            let tables = environments_of(&folder.folder, loader.settings_file)?;
            check_distinct(&tables)?;
            known.extend(tables.iter().map(|table| table.name.clone()));
            let wanted: Vec<_> =
                tables.iter().filter(|own| self.all_environments || self.environment.contains(&own.name)).collect();
            if wanted.is_empty() && folders.len() > 1 {
                let fate = if self.all_environments { "planned as it is" } else { "left out" };
                output::note(&format_args!("{} has no such environment, so it is {fate}", folder.label));
                sources.extend(self.all_environments.then(|| folder.clone()));
            }
            for table in wanted {
                sources.push(source_for(folder, table)?);
            }
        }
        known.sort();
        known.dedup();
        let missing = self.environment.iter().find(|name| !known.contains(name));
        if missing.is_some() || known.is_empty() {
            let wanted = missing.map_or("was found".to_owned(), |name| format!("is called {name}"));
            let known = if known.is_empty() { String::new() } else { format!("; there are: {}", known.join(", ")) };
            return Err(SourceError::NoEnvironment { wanted, known });
        }
        let is_named = |own: &&Source| own.selection.workspace.as_ref().is_some_and(|name| name != DEFAULT_WORKSPACE);
        let named: Vec<Source> = sources.iter().filter(is_named).cloned().collect();
        loader.for_each(&named, |source, progress| check_workspace(source, loader, progress))?;
        Ok(sources)
    }
}

/// Those of `--config`, or else of the folder's own settings file, or else of the current folder's.
pub(super) fn environments_of(folder: &Path, settings_file: Option<&Path>) -> Result<Vec<Environment>, SettingsError> {
    let files: Vec<PathBuf> = match settings_file {
        Some(file) => vec![file.to_owned()],
        None => [folder, Path::new("")]
            .iter()
            .map(|own| own.join(settings::FILE_NAME))
            .filter(|file| file.exists())
            .collect(),
    };
    let mut all = files.iter().map(|file| settings::environments(file));
    all.find(|found| !found.as_ref().is_ok_and(Vec::is_empty)).unwrap_or(Ok(Vec::new()))
}

fn check_distinct(tables: &[Environment]) -> Result<(), SourceError> {
    let state = |table: &Environment| {
        let settings = table.backend_config.as_ref().map(|config| config.values());
        let variables = settings.as_ref().is_some_and(Vec::is_empty).then(|| table.var_files.clone());
        (table.workspace.clone().unwrap_or(DEFAULT_WORKSPACE.into()), settings, variables)
    };
    for (position, table) in tables.iter().enumerate() {
        if let Some(earlier) = tables[..position].iter().find(|earlier| state(earlier) == state(table)) {
            return Err(SourceError::OneState(earlier.name.clone(), table.name.clone()));
        }
    }
    Ok(())
}

fn source_for(folder: &Source, table: &Environment) -> Result<Source, SourceError> {
    let find = |file: &PathBuf| {
        let path = folder.folder.join(file);
        path.canonicalize().map_err(|_| SourceError::NoVariableFile { name: table.name.clone(), path })
    };
    let var_files = table.var_files.iter().map(find).collect::<Result<_, _>>()?;
    let backend = table
        .backend_config
        .as_ref()
        .map(|config| Backend { environment: table.name.clone(), settings: config.values() });
    // The user's selected workspace must not decide which state an environment is.
    let default = || (!is_hosted(&folder.folder)).then(|| DEFAULT_WORKSPACE.to_owned());
    let selection = Selection { workspace: table.workspace.clone().or_else(default), var_files, backend };
    Ok(Source { choice: Some(Choice::Environment(table.name.clone())), selection, ..folder.clone() })
}

/// Most backends create a workspace that a plan names.
fn check_workspace(source: &Source, loader: &Loader<'_>, progress: &Progress<'_>) -> Result<(), EngineError> {
    let mut unselected = source.clone();
    if !is_hosted(&source.folder) {
        unselected.selection.workspace = Some(DEFAULT_WORKSPACE.to_owned());
    }
    let known = loader.open(&unselected)?.workspaces(&|step| progress.show(step))?;
    let missing = source.selection.workspace.clone().filter(|name| !known.contains(name));
    missing.map_or(Ok(()), |name| Err(EngineError::NoWorkspace { name, known }))
}
