//! What a folder holds, and where an engine keeps its files for it. Nothing here runs an engine.

use std::path::{Path, PathBuf};

use super::{EngineKind, terragrunt};

const DEFAULT_DATA_FOLDER: &str = ".terraform";
const CONFIGURATION_SUFFIXES: [&str; 4] = [".tf", ".tf.json", ".tofu", ".tofu.json"];
/// Deep enough for any tree of units, and shallow enough for a home folder given by mistake.
const DEEPEST_SEARCH: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FolderKind {
    TerragruntUnit,
    Module,
    Other,
}

impl FolderKind {
    pub(crate) fn of(folder: &Path) -> Self {
        if terragrunt::is_unit(folder) {
            Self::TerragruntUnit
        } else if configuration_files(folder).next().is_some() {
            Self::Module
        } else {
            Self::Other
        }
    }
}

/// Where the engine reads a root module.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    /// The folder itself, or Terragrunt's copy of its source.
    pub(crate) code_folder: PathBuf,
    /// Where `init` puts its files, relative to `code_folder` unless absolute.
    pub(crate) data_folder: PathBuf,
}

impl Layout {
    pub(super) fn at(code_folder: PathBuf) -> Self {
        let data_folder = std::env::var_os("TF_DATA_DIR").filter(|value| !value.is_empty());
        Self { code_folder, data_folder: data_folder.map_or_else(|| DEFAULT_DATA_FOLDER.into(), PathBuf::from) }
    }

    /// As the engine's last run left it.
    pub(crate) fn on_disk(engine: EngineKind, folder: &Path) -> Self {
        let cached = (engine == EngineKind::Terragrunt).then(|| terragrunt::cached_copy(folder)).flatten();
        Self::at(cached.unwrap_or_else(|| folder.to_owned()))
    }

    pub(super) fn data(&self, name: &str) -> PathBuf {
        self.code_folder.join(&self.data_folder).join(name)
    }
}

/// A `TF_DATA_DIR` that is the same for every folder, and so can serve only one.
pub(crate) fn shared_data_folder() -> Option<PathBuf> {
    Some(Layout::at(PathBuf::new()).data_folder).filter(|folder| folder.is_absolute())
}

pub(super) fn configuration_files(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let is_loaded = |name: &str| !name.starts_with('.') && CONFIGURATION_SUFFIXES.iter().any(|end| name.ends_with(end));
    entries.filter(move |entry| is_loaded(&entry.file_name().to_string_lossy())).map(|entry| entry.path())
}

/// Every file of this name at or beneath `folder`, sorted. Links and hidden folders are not entered,
/// except the one that holds the units of a Terragrunt stack.
pub(crate) fn files_beneath(folder: &Path, name: &str) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let mut pending = vec![(folder.to_owned(), 0)];
    while let Some((folder, depth)) = pending.pop() {
        for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
            let own = entry.file_name();
            let is_hidden = own.as_encoded_bytes().starts_with(b".") && own != terragrunt::STACK_FOLDER;
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                if !is_hidden && depth < DEEPEST_SEARCH {
                    pending.push((entry.path(), depth + 1));
                }
            } else if own == name {
                found.push(entry.path());
            }
        }
    }
    found.sort();
    found
}
