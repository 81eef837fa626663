//! The modules beneath a folder and who calls whom, from the files alone.

mod source;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::load::parse_folder;
use super::{Disk, Module, is_unit, syntax};
use crate::plan::Dialect;
use source::Source;

/// What lies beneath a folder of such a name is not deployed from there, unless it has a state.
const LIBRARY_FOLDERS: [&str; 6] = ["modules", "_modules", "examples", "example", "fixtures", "tests"];
/// Like `LIBRARY_FOLDERS`, but an environment may have this name too.
const TEST_FOLDERS: [&str; 1] = ["test"];
const LOCAL_STATES: [&str; 2] = ["terraform.tfstate", "terraform.tfstate.d"];

pub(crate) struct Survey {
    top: PathBuf,
    folders: Vec<Folder>,
}

struct Folder {
    path: PathBuf,
    real: PathBuf,
    module: Option<Module>,
    is_unit: bool,
    sources: Vec<Source>,
}

impl Survey {
    /// `folders` are those at or beneath `top` that hold code.
    pub(crate) fn new(top: &Path, folders: Vec<PathBuf>) -> Self {
        Self { top: top.to_owned(), folders: folders.into_iter().filter_map(Folder::read).collect() }
    }

    /// The folders to plan, and those that nothing here calls but that look like no root module.
    pub(crate) fn root_modules(&self) -> (Vec<&Path>, Vec<&Path>) {
        let (mut roots, mut doubtful) = (Vec::new(), Vec::new());
        for folder in &self.folders {
            let is_library = self.lies_in(folder, &[LIBRARY_FOLDERS.as_slice(), &TEST_FOLDERS].concat());
            let holds_units = || {
                self.folders
                    .iter()
                    .any(|own| own.is_unit && own.real != folder.real && own.real.starts_with(&folder.real))
            };
            let is_root = if folder.has_state() {
                true
            } else if folder.is_unit && folder.module.is_none() && holds_units() {
                continue;
            } else if folder.is_unit {
                !is_library
            } else if self.callers(&folder.real).next().is_some() {
                continue;
            } else {
                folder.module.as_ref().is_none_or(|own| own.backend.is_some()) || !is_library && folder.can_run_alone()
            };
            if is_root { &mut roots } else { &mut doubtful }.push(&*folder.path);
        }
        (roots, doubtful)
    }

    /// The folders with a state of their own that may call the module, directly or not, and are not among the `known`.
    pub(crate) fn other_callers<'a>(&'a self, module: &'a Path, known: &[&Path]) -> Vec<&'a Path> {
        let is_root = |folder: &Folder| {
            folder.has_state()
                || folder.is_unit
                || folder.module.as_ref().is_some_and(|own| own.backend.is_some())
                || self.callers(&folder.real).next().is_none() && !self.lies_in(folder, &LIBRARY_FOLDERS)
        };
        let unknown = self.folders.iter().filter(|folder| folder.sources.contains(&Source::Unknown));
        let callers = self.above(module).into_iter().chain(unknown.filter(|_| !known.contains(&module)));
        let others = callers.filter(|folder| !known.contains(&&*folder.real) && is_root(folder));
        others.map(|folder| &*folder.real).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The folders that fetch a revision of the module, or of one that calls it. They get its blocks only later.
    pub(crate) fn fetchers<'a>(&'a self, module: &'a Path) -> Vec<&'a Path> {
        let holders = self.above(module).into_iter().map(|folder| &*folder.real).chain([module]);
        let revisions: Vec<Source> =
            holders.filter_map(|own| Some(Source::Revision(own.strip_prefix(&self.top).ok()?.to_owned()))).collect();
        let fetchers = self.folders.iter().filter(|folder| folder.sources.iter().any(|own| revisions.contains(own)));
        fetchers.map(|folder| &*folder.real).collect()
    }

    /// Its callers, and theirs.
    fn above<'a>(&'a self, module: &'a Path) -> Vec<&'a Folder> {
        let (mut waiting, mut seen, mut found) = (vec![module], BTreeSet::new(), Vec::new());
        while let Some(module) = waiting.pop() {
            for caller in self.callers(module).filter(|caller| seen.insert(&caller.real)) {
                waiting.push(&caller.real);
                found.push(caller);
            }
        }
        found
    }

    fn lies_in(&self, folder: &Folder, names: &[&str]) -> bool {
        let beneath_top = folder.path.strip_prefix(&self.top).unwrap_or(&folder.path);
        beneath_top.iter().any(|name| names.iter().any(|own| name == *own))
    }

    fn callers<'a>(&'a self, module: &'a Path) -> impl Iterator<Item = &'a Folder> {
        // `live/prod/app` ends like the module that it runs.
        let only_runs_another =
            self.folders.iter().any(|own| own.real == module && own.is_unit && !own.sources.is_empty());
        let leads_there = move |source: &Source| match source {
            Source::Folder(folder) => folder == module,
            Source::Ending(ending) => module.ends_with(ending) && !only_runs_another,
            Source::Revision(_) | Source::Unknown => false,
        };
        self.folders.iter().filter(move |folder| folder.real != module && folder.sources.iter().any(leads_there))
    }
}

impl Folder {
    fn read(path: PathBuf) -> Option<Self> {
        let real = path.canonicalize().ok()?;
        let module = parse_folder(&Disk, &path, Dialect::OpenTofu).ok();
        let calls = module.iter().flat_map(|module| module.calls.values());
        let mut sources: Vec<Source> = calls.filter_map(|call| Source::of_text(&real, &call.source)).collect();
        let is_unit = is_unit(&path);
        if is_unit {
            sources.extend(Source::of_unit(&real));
        }
        Some(Self { path, real, module, is_unit, sources })
    }

    fn has_state(&self) -> bool {
        LOCAL_STATES.iter().any(|name| self.path.join(name).exists())
    }

    fn can_run_alone(&self) -> bool {
        let files = std::fs::read_dir(&self.path).into_iter().flatten().flatten();
        let mut names = files.map(|file| file.file_name().to_string_lossy().into_owned());
        self.module.as_ref().is_some_and(|module| {
            !module.providers.is_empty() || module.variables.values().all(|variable| variable.default.is_some())
        }) || names.any(|name| name.contains(".tfvars") || name == ".terraform" || name == ".tfmoved.toml")
    }
}

/// Whether the file has a resource or a module call, as a file of provider settings has not.
pub(crate) fn declares_objects(file: &Path) -> bool {
    syntax::parse_file(file)
        .is_ok_and(|body| body.blocks.iter().any(|own| ["resource", "module"].contains(&&*own.kind)))
}
