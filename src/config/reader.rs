//! Reads a configuration from its files alone, where no plan outlines it.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::load::parse_folder_but;
use super::{ConfigWarning, Configuration, Disk, Files, Installed, Module, syntax};
use crate::plan::Dialect;

const COMPARED_BLOCKS: [&str; 10] =
    ["resource", "data", "module", "locals", "variable", "output", "provider", "moved", "removed", "import"];

/// It parses each folder once.
pub(crate) struct Reader<'f> {
    pub(crate) files: &'f dyn Files,
    dialect: Dialect,
    parsed: RefCell<FxHashMap<PathBuf, Result<Rc<Module>, ConfigWarning>>>,
}

/// The way from the root to the module being read.
struct Descent<'a> {
    installed: &'a Installed,
    folders: Vec<PathBuf>,
    warnings: Vec<ConfigWarning>,
}

impl<'f> Reader<'f> {
    pub(crate) fn new(files: &'f dyn Files, dialect: Dialect) -> Self {
        Self { files, dialect, parsed: RefCell::default() }
    }

    /// The files that the engine would load.
    pub(crate) fn code_files(&self, folder: &Path) -> Vec<PathBuf> {
        syntax::files_in(self.files, folder, self.dialect)
    }

    /// A module whose files are not at hand is left without a folder, and a warning names it.
    pub(crate) fn configuration(&self, folder: &Path, installed: &Installed) -> Result<Configuration, ConfigWarning> {
        let mut descent = Descent { installed, folders: Vec::new(), warnings: Vec::new() };
        let mut root = self.tree(self.files, folder, "", true, &mut descent)?;
        root.resolve_providers();
        Ok(Configuration { root, warnings: descent.warnings, ..Configuration::default() })
    }

    fn tree(
        &self,
        files: &dyn Files,
        folder: &Path,
        key: &str,
        is_editable: bool,
        descent: &mut Descent<'_>,
    ) -> Result<Module, ConfigWarning> {
        // A module that calls itself has no end, and the engines refuse it.
        let real = files.real(folder).filter(|real| !descent.folders.contains(real));
        let real = real.ok_or_else(|| ConfigWarning::Absent(folder.to_owned()))?;
        let parse =
            || parse_folder_but(files, folder, self.dialect, |file| holds_only_settings(files, file)).map(Rc::new);
        let parsed = self.parsed.borrow_mut().entry(real.clone()).or_insert_with(parse).clone()?;
        let mut module = Module { home: is_editable.then(|| real.clone()), ..Module::clone(&parsed) };
        descent.folders.push(real);
        for (name, call) in &mut module.calls {
            let key = if key.is_empty() { name.to_string() } else { format!("{key}.{name}") };
            let installed = descent.installed;
            let read = match (call.folder_from(folder), installed.find(&key, &call.source, call.version())) {
                (Some(local), _) => self.tree(files, &local, &key, is_editable, descent),
                (None, Some(copy)) => self.tree(&Disk, copy, &key, false, descent),
                (None, None) => Err(ConfigWarning::Absent(PathBuf::new())),
            };
            match read {
                Ok(called) => call.module = called,
                Err(error @ ConfigWarning::Unparsed { .. }) if is_editable && call.is_local() => return Err(error),
                Err(_) => descent.warnings.push(ConfigWarning::NotInstalled(key)),
            }
        }
        descent.folders.pop();
        Ok(module)
    }
}

/// Whether a file that does not parse declares nothing that is compared, as with `versions.tf`.
fn holds_only_settings(files: &dyn Files, file: &Path) -> bool {
    syntax::read_from(files, file).is_ok_and(|text| {
        let mut words = text.lines().filter_map(|line| line.split(['"', ' ', '\t', '{']).find(|word| !word.is_empty()));
        text.contains("terraform {") && !words.any(|word| COMPARED_BLOCKS.contains(&word))
    })
}
