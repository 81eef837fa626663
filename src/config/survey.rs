//! The modules beneath a folder and who calls whom, from the files alone.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::expr::Expr;
use super::load::parse_folder;
use super::syntax::{self, Body};
use super::{Module, is_local};
use crate::plan::Dialect;

const UNIT_FILE: &str = "terragrunt.hcl";
/// What lies beneath a folder of such a name is not deployed from there, unless it has a state.
const LIBRARY_FOLDERS: [&str; 6] = ["modules", "_modules", "examples", "example", "fixtures", "tests"];
/// The same, but an environment may be called so too.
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

enum Source {
    Folder(PathBuf),
    /// What follows a part that only Terragrunt can work out, as in `${get_repo_root()}/modules/app`.
    Ending(PathBuf),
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

    /// The outermost folders that call one of the modules, directly or not, and are not among the `known`.
    pub(crate) fn other_callers<'a>(&'a self, modules: &[&'a Path], known: &[&Path]) -> Vec<&'a Path> {
        let (mut waiting, mut seen, mut found) = (modules.to_vec(), BTreeSet::new(), BTreeSet::new());
        while let Some(module) = waiting.pop() {
            for caller in self.callers(module).filter(|caller| seen.insert(&caller.real)) {
                waiting.push(&caller.real);
                if !known.contains(&&*caller.real)
                    && self.callers(&caller.real).next().is_none()
                    && self.may_be_deployed(caller)
                {
                    found.insert(&*caller.real);
                }
            }
        }
        found.into_iter().collect()
    }

    fn lies_in(&self, folder: &Folder, names: &[&str]) -> bool {
        let beneath_top = folder.path.strip_prefix(&self.top).unwrap_or(&folder.path);
        beneath_top.iter().any(|name| names.iter().any(|own| name == *own))
    }

    fn may_be_deployed(&self, folder: &Folder) -> bool {
        folder.has_state()
            || folder.module.as_ref().is_none_or(|own| own.backend.is_some())
            || !self.lies_in(folder, &LIBRARY_FOLDERS)
    }

    fn callers<'a>(&'a self, module: &'a Path) -> impl Iterator<Item = &'a Folder> {
        let leads_there = move |source: &Source| match source {
            Source::Folder(folder) => folder == module,
            Source::Ending(ending) => module.ends_with(ending),
        };
        self.folders.iter().filter(move |folder| folder.real != module && folder.sources.iter().any(leads_there))
    }
}

impl Folder {
    fn read(path: PathBuf) -> Option<Self> {
        let real = path.canonicalize().ok()?;
        let module = parse_folder(&path, Dialect::OpenTofu).ok();
        let calls = module.iter().flat_map(|module| module.calls.values()).filter(|call| call.is_local());
        let mut sources: Vec<Source> =
            calls.filter_map(|call| real.join(&*call.source).canonicalize().ok()).map(Source::Folder).collect();
        let is_unit = path.join(UNIT_FILE).is_file();
        if is_unit {
            sources.extend(unit_source(&real));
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

/// The source that the unit's file gives, or else the nearest Terragrunt file above it, which it may include.
fn unit_source(unit: &Path) -> Option<Source> {
    let files = unit.ancestors().flat_map(|folder| [UNIT_FILE, "root.hcl"].map(|name| folder.join(name)));
    let source_in = |file: PathBuf| {
        let mut body: Body = syntax::parse_file(&file).ok()?;
        body.take_blocks("terraform").pop()?.body.attributes.remove("source")
    };
    match files.into_iter().find_map(source_in)? {
        Expr::Template(parts) => {
            let names = parts.last()?.as_str()?.split('/').filter(|name| !["", ".", ".."].contains(name));
            Some(names.collect::<PathBuf>()).filter(|ending| ending.file_name().is_some()).map(Source::Ending)
        }
        source => {
            let source = source.as_str().filter(|source| is_local(source) || Path::new(source).is_absolute())?;
            unit.join(source).canonicalize().ok().map(Source::Folder)
        }
    }
}
