//! Finds each module's files and lays them over the plan's outline.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::syntax::{self, SyntaxError};
use super::{Configuration, Disk, Files, Installed, Lock, Module, fit, outline};
use crate::plan::{Dialect, Plan};

/// Why some files were not used. Matching then has only the plan to go on for that module.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum ConfigWarning {
    #[error("no configuration in {0}, so only the plan was used; pass --dir to find more moves")]
    Absent(PathBuf),
    #[error(
        "the configuration in {folder} is not the one that was planned (they differ on {declaration}), so it was not used; plan again, or pass the right --dir"
    )]
    Misfit { folder: PathBuf, declaration: String },
    #[error("{file} {cause}, so only the plan was used for its module; `terraform validate` says more")]
    Unparsed { file: PathBuf, cause: SyntaxError },
    #[error(
        "the files of module {0} are not here, so only the plan was used for it; run `terraform init` to find more moves"
    )]
    NotInstalled(String),
}

impl Configuration {
    /// `data_folder` is where `init` put its files: `.terraform`, or `TF_DATA_DIR`, relative to `folder`.
    pub(crate) fn load(plan: &Plan, folder: &Path, data_folder: &Path) -> Self {
        if let Some(printed) = &plan.printed {
            return Self::behind_printed(plan, printed, folder, data_folder);
        }
        let mut root = outline::root_module(&plan.configuration);
        let mut loader = Loader {
            dialect: plan.dialect,
            installed: Installed::read(folder, data_folder).by_key(),
            parsed: FxHashMap::default(),
            warnings: Vec::new(),
        };
        loader.fill(&mut root, folder, "");
        root.set_home(Some(folder));
        // The lock file of a folder that was not planned says nothing of this plan.
        let lock = root.folder.as_deref().map(Lock::read).unwrap_or_default();
        Self { root, lock, warnings: loader.warnings }
    }
}

struct Loader {
    dialect: Dialect,
    /// By dotted call names, as in `network.subnets`.
    installed: FxHashMap<String, PathBuf>,
    parsed: FxHashMap<PathBuf, Result<Module, ConfigWarning>>,
    warnings: Vec<ConfigWarning>,
}

impl Loader {
    fn fill(&mut self, module: &mut Module, folder: &Path, key: &str) {
        match self.files_for(module, folder) {
            Ok(files) => module.lay_over(files),
            // The modules beneath a wrong or missing folder cannot be trusted either.
            Err(warning @ (ConfigWarning::Absent(_) | ConfigWarning::Misfit { .. })) => return self.warn(warning),
            Err(warning) => self.warn(warning),
        }
        for (name, call) in &mut module.calls {
            let key = if key.is_empty() { name.to_string() } else { format!("{key}.{name}") };
            match call.folder_from(folder).or_else(|| self.installed.get(&key).cloned()) {
                Some(folder) => self.fill(&mut call.module, &folder, &key),
                None => self.warn(ConfigWarning::NotInstalled(key)),
            }
        }
    }

    fn files_for(&mut self, outline: &Module, folder: &Path) -> Result<Module, ConfigWarning> {
        let files = self
            .parsed
            .entry(folder.to_owned())
            .or_insert_with(|| parse_folder(&Disk, folder, self.dialect))
            .clone()?;
        match fit::first_misfit(outline, &files) {
            Some(declaration) => Err(ConfigWarning::Misfit { folder: folder.to_owned(), declaration }),
            None => Ok(files),
        }
    }

    fn warn(&mut self, warning: ConfigWarning) {
        if self.warnings.last() != Some(&warning) {
            self.warnings.push(warning);
        }
    }
}

pub(super) fn parse_folder(source: &dyn Files, folder: &Path, dialect: Dialect) -> Result<Module, ConfigWarning> {
    parse_folder_but(source, folder, dialect, |_| false)
}

/// A file that does not parse is passed over if it is dispensable.
pub(super) fn parse_folder_but(
    source: &dyn Files,
    folder: &Path,
    dialect: Dialect,
    is_dispensable: impl Fn(&Path) -> bool,
) -> Result<Module, ConfigWarning> {
    let files = syntax::files_in(source, folder, dialect);
    if files.is_empty() {
        return Err(ConfigWarning::Absent(folder.to_owned()));
    }
    let mut module = Module { folder: Some(folder.to_owned()), ..Module::default() };
    for file in files {
        match module.declare(source, &file) {
            Ok(()) => {}
            Err(_) if is_dispensable(&file) => module.passed_over.push(file),
            Err(cause) => return Err(ConfigWarning::Unparsed { file, cause }),
        }
    }
    Ok(module)
}

impl Module {
    /// Takes the files' declarations, keeping what the engine has worked out: providers and child modules.
    fn lay_over(&mut self, files: Module) {
        let outline = std::mem::replace(self, files);
        for (resource, planned) in outline.resources {
            let provider = planned.provider.clone();
            self.resources.entry(resource).or_insert(planned).provider = provider;
        }
        for (name, planned) in outline.calls {
            let call = self.calls.entry(name).or_default();
            (call.module, call.source) = (planned.module, planned.source);
        }
        for (key, arguments) in outline.providers {
            self.providers.entry(key).or_insert(arguments);
        }
    }
}
