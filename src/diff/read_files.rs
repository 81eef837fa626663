//! The files beside the code that a module may read.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::base::Base;
use crate::config::{Disk, Files, is_code, is_variable_file};
use crate::text::decode;

const DATA_EXTENSIONS: [&str; 4] = ["yaml", "yml", "json", "csv"];

/// A module that reads files, or may hand their paths to another. Its text is searched, which is quicker than parsing.
pub(super) struct FileReader {
    pub(super) folder: PathBuf,
    /// What stands between quotes and slashes.
    names: FxHashSet<String>,
    /// A pattern or a variable gives some file's name.
    leaves_names_open: bool,
    pub(super) calls_modules: bool,
}

impl FileReader {
    pub(super) fn of(folder: &Path) -> Option<Self> {
        let files = Disk.names_in(folder).into_iter().filter(|own| is_code(own));
        let code: String = files.flat_map(|own| Disk.read(&folder.join(own))).map(decode).collect();
        let reads = |line: &&str| ["file(", "fileset(", "_file\" \""].iter().any(|own| line.contains(own));
        let calls: Vec<&str> = code.lines().filter(reads).collect();
        let is_open = |line: &&str| {
            ["fileset(", "file(var.", "file(each.", "file(local.", "}.", "}\""].iter().any(|own| line.contains(own))
        };
        let leaves_names_open =
            calls.iter().any(is_open) || DATA_EXTENSIONS.iter().any(|own| code.contains(&format!("}}.{own}\"")));
        let calls_modules = code.contains("module \"") || code.contains("\"module\"");
        let names =
            (calls_modules || !calls.is_empty()).then(|| code.split(['"', '/']).map(str::to_owned).collect())?;
        Some(Self { folder: folder.to_owned(), names, leaves_names_open, calls_modules })
    }

    /// It names the file. Or it has the file beneath it or names its folder, and does not spell out all that is read.
    pub(super) fn may_read(&self, file: &Path) -> bool {
        let names = |path: &Path| path.file_name().is_some_and(|own| self.names.contains(&*own.to_string_lossy()));
        let is_open = || self.leaves_names_open || self.calls_modules && is_data_file(&file.to_string_lossy());
        names(file) || is_open() && (file.starts_with(&self.folder) || file.ancestors().skip(1).take(2).any(names))
    }
}

/// The folders of the modules that may read files which have changed, each with those files.
pub(super) fn changed_for(base: &Base, top: &Path, modules: &[FileReader]) -> Vec<(PathBuf, Vec<PathBuf>)> {
    let is_read = |file: &Path| modules.iter().any(|own| own.may_read(file));
    let changed = if modules.is_empty() { BTreeSet::new() } else { base.changed_files(top, is_other_file, is_read) };
    let of_module = |module: &FileReader| {
        let files: Vec<PathBuf> = changed.iter().filter(|file| module.may_read(file)).cloned().collect();
        (!files.is_empty()).then(|| (module.folder.clone(), files))
    };
    modules.iter().filter_map(of_module).collect()
}

pub(super) fn is_other_file(name: &str) -> bool {
    !is_code(name) && !is_variable_file(name) && !name.starts_with('.')
}

pub(super) fn is_data_file(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| DATA_EXTENSIONS.contains(&extension))
}

/// `ending` is the text with which a path ends. Without a slash it may be only the end of a name.
pub(super) fn ends_alike(ending: &str, name: &str) -> bool {
    let last = ending.rsplit(['/', '*']).next().unwrap_or_default();
    if ending.ends_with(&format!("/{last}")) { name == last } else { name.ends_with(last) }
}
