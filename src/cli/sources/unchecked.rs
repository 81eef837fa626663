//! The states that run the same code as the sources, and that were not looked at.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::Sources;
use super::list::{Choice, Origin, Source};
use super::select::environments_of;
use crate::cli::progress::in_parallel;
use crate::config::Survey;
use crate::engine::{self, DEFAULT_WORKSPACE, EngineError, Observer, RootModule, Selection};
use crate::settings::SettingsError;
use crate::stack::{StackId, by_root_module};

#[derive(Debug, thiserror::Error)]
pub(in crate::cli) enum Unchecked {
    #[error("{folder} has workspaces that were not looked at: {}; pass --all-workspaces", names.join(", "))]
    Workspaces { folder: String, names: Vec<String> },
    #[error("{folder} has more workspaces ({}) than plans were given; pass the folder with --all-workspaces", names.join(", "))]
    MoreThanPlans { folder: String, names: Vec<String> },
    #[error("{folder} has environments that were not looked at: {}; pass --all-environments", names.join(", "))]
    Environments { folder: String, names: Vec<String> },
    #[error("{module} has callers that were not looked at: {}; pass them too, or --recursive", callers.join(", "))]
    Callers { module: String, callers: Vec<String> },
    #[error("{file} is also read through a link by folders that were not looked at: {}; pass them too", folders.join(", "))]
    Links { file: String, folders: Vec<String> },
    #[error("{module} is also fetched from git by {}, whose states need its blocks when they take a newer revision", folders.join(", "))]
    Fetchers { module: String, folders: Vec<String> },
    #[error("the workspaces of {folder} could not be listed: {cause}")]
    Unlisted { folder: String, cause: EngineError },
    #[error("the environments of {folder} could not be read: {cause}")]
    Unread { folder: String, cause: SettingsError },
}

impl Sources {
    /// The other workspaces and environments of these stacks' folders.
    pub(in crate::cli) fn unchecked_states(&self, is_wanted: impl Fn(StackId) -> bool) -> Vec<Unchecked> {
        let groups = by_root_module(&self.stacks).into_iter().filter(|group| group.iter().any(|own| is_wanted(*own)));
        let needs_engine =
            |group: &Vec<StackId>| group.iter().any(|own| matches!(self.sources[*own].origin, Origin::Folder));
        let (planned, files): (Vec<_>, Vec<_>) = groups.partition(needs_engine);
        let items: Vec<_> = planned.into_iter().map(|group| (&*self.stacks[group[0]].label, group)).collect();
        let found = in_parallel(&items, self.jobs, |group, progress| {
            Ok::<_, ()>(self.unchecked_in(group, &|step| progress.show(step)))
        });
        let at_once = files.iter().map(|group| self.unchecked_in(group, &|_| {}));
        found.into_iter().flatten().chain(at_once).flatten().collect()
    }

    fn unchecked_in(&self, group: &[StackId], observer: Observer<'_>) -> Vec<Unchecked> {
        let first = &self.stacks[group[0]];
        if first.is_unread() {
            return Vec::new();
        }
        let folder =
            if first.folder == Path::new(".") { "this folder".to_owned() } else { first.folder.display().to_string() };
        let (planned, files): (Vec<StackId>, Vec<StackId>) =
            group.iter().partition(|own| matches!(self.sources[**own].origin, Origin::Folder));
        let mut found = Vec::new();

        let tables = environments_of(&first.folder, self.settings_file.as_deref()).unwrap_or_else(|cause| {
            found.push(Unchecked::Unread { folder: folder.clone(), cause });
            Vec::new()
        });
        let others = tables.into_iter().filter(|table| {
            !planned.iter().any(|own| match &self.sources[*own].choice {
                Some(Choice::Environment(name)) => *name == table.name,
                _ => {
                    table.backend_config.is_none()
                        && self.stacks[*own].workspace.as_deref()
                            == table.workspace.as_deref().or(Some(DEFAULT_WORKSPACE))
                }
            })
        });
        let names: Vec<String> = others.map(|table| table.name).collect();
        found.extend((names.len() > files.len()).then(|| Unchecked::Environments { folder: folder.clone(), names }));

        // A plan file does not say which workspace it is of.
        let names = engine::local_workspaces(&first.folder);
        if planned.is_empty() && names.len() > files.len() {
            found.push(Unchecked::MoreThanPlans { folder: folder.clone(), names });
        }
        let settings = |id: &StackId| self.sources[*id].selection.backend.as_ref().map(|backend| &backend.settings);
        for (position, id) in planned.iter().enumerate() {
            if planned[..position].iter().any(|earlier| settings(earlier) == settings(id)) {
                continue;
            }
            let siblings = planned.iter().filter(|own| settings(own) == settings(id));
            let checked: Vec<&str> = siblings.filter_map(|own| self.stacks[*own].workspace.as_deref()).collect();
            found.extend(match self.other_workspaces(*id, &checked, observer) {
                Ok(names) => {
                    (names.len() > files.len()).then(|| Unchecked::Workspaces { folder: folder.clone(), names })
                }
                Err(cause) => {
                    Some(Unchecked::Unlisted { folder: folder.clone(), cause: cause.hiding(&first.plan.secrets) })
                }
            });
        }
        found
    }

    /// The default workspace counts only if it is used, since it cannot be deleted.
    fn other_workspaces(
        &self,
        stack: StackId,
        checked: &[&str],
        observer: Observer<'_>,
    ) -> Result<Vec<String>, EngineError> {
        let mut names = self.root_module(stack)?.workspaces(observer)?;
        names.retain(|name| !checked.contains(&&**name));
        if let Some(position) = names.iter().position(|name| name == DEFAULT_WORKSPACE) {
            let Source { folder, selection, .. } = &self.sources[stack];
            let default = Selection { workspace: Some(DEFAULT_WORKSPACE.to_owned()), ..selection.clone() };
            let root = RootModule::open(self.runs[stack].engine.clone(), folder, &self.plan_arguments, &default)?;
            if root.has_empty_state(observer)? {
                names.remove(position);
            }
        }
        Ok(names)
    }

    /// The other callers of these modules, which are given without links.
    pub(in crate::cli) fn unchecked_callers(&self, modules: &[&Path]) -> Vec<Unchecked> {
        let known: Vec<&Path> = self.stacks.iter().map(|stack| &*stack.real_folder).collect();
        let (Some(stack), Some(top)) = (self.stacks.first(), repository(modules, &known)) else { return Vec::new() };
        let mut folders = BTreeSet::from_iter(engine::folders_with_code(&top));
        if !is_repository(&top) {
            folders.extend(neighbours(&top));
        }
        let survey = Survey::new(&top, folders.into_iter().collect());
        let spelled = |folder: &Path| stack.spelling_of(folder).display().to_string();
        let listed = |folders: Vec<&Path>| (!folders.is_empty()).then(|| folders.into_iter().map(spelled).collect());
        let unchecked = |module: &&Path| {
            let callers = listed(survey.other_callers(module, &known));
            let fetchers = listed(survey.fetchers(module));
            let callers = callers.map(|callers| Unchecked::Callers { module: spelled(module), callers });
            callers.into_iter().chain(fetchers.map(|folders| Unchecked::Fetchers { module: spelled(module), folders }))
        };
        modules.iter().flat_map(unchecked).collect()
    }

    /// The other folders that read these files, which are given without links.
    pub(in crate::cli) fn unchecked_links(&self, files: &[PathBuf], matters: fn(&Path) -> bool) -> Vec<Unchecked> {
        let Some(stack) = self.stacks.first().filter(|_| !files.is_empty()) else { return Vec::new() };
        let modules = self.stacks.iter().flat_map(|stack| stack.configuration.modules());
        let homes = modules.filter_map(|(_, module)| module.home.as_deref());
        let known: Vec<&Path> = homes.chain(self.stacks.iter().map(|stack| &*stack.real_folder)).collect();
        let mut readers: BTreeMap<PathBuf, Vec<String>> = BTreeMap::new();
        for folder in neighbours(&stack.real_folder).iter().filter(|folder| !known.contains(&folder.as_path())) {
            let links = engine::configuration_files(folder).filter(|file| file.is_symlink());
            for file in
                links.filter_map(|link| link.canonicalize().ok()).filter(|file| files.contains(file) && matters(file))
            {
                readers.entry(file).or_default().push(stack.spelling_of(folder).display().to_string());
            }
        }
        let spelled = |file: &Path| stack.spelling_of(file).display().to_string();
        readers.into_iter().map(|(file, folders)| Unchecked::Links { file: spelled(&file), folders }).collect()
    }
}

/// The git repository of the first module, or else the folder that holds all of them and their known callers.
fn repository(modules: &[&Path], callers: &[&Path]) -> Option<PathBuf> {
    let mut above = modules.first()?.ancestors();
    let holds_all = |folder: &&Path| modules.iter().chain(callers).all(|own| own.starts_with(folder));
    above.clone().find(|folder| is_repository(folder)).or_else(|| above.find(holds_all)).map(Path::to_owned)
}

/// The folders of its git repository, or else those beside it.
fn neighbours(folder: &Path) -> Vec<PathBuf> {
    if let Some(top) = folder.ancestors().find(|folder| is_repository(folder)) {
        return engine::folders_with_code(top);
    }
    let entries = folder.parent().and_then(|parent| parent.read_dir().ok()).into_iter().flatten().flatten();
    entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())).map(|entry| entry.path()).collect()
}

fn is_repository(folder: &Path) -> bool {
    folder.join(".git").exists()
}
