//! What a folder holds, and where an engine keeps its files for it. Nothing here runs an engine.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::EngineKind;
use crate::config::{is_code, is_unit, is_unit_file};

pub(crate) const DEFAULT_WORKSPACE: &str = "default";
/// The local backend's file for a workspace's state.
pub(super) const LOCAL_STATE: &str = "terraform.tfstate";
/// Where the local backend keeps every workspace but the default one.
pub(super) const LOCAL_WORKSPACES: &str = "terraform.tfstate.d";

const CACHE_FOLDER: &str = ".terragrunt-cache";
/// Terragrunt rewrites it in the working folder on every run.
const MANIFEST: &str = ".terragrunt-module-manifest";
const STACK_FOLDER: &str = ".terragrunt-stack";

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
        if is_unit(folder) {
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
    pub(super) const DEFAULT_DATA_FOLDER: &str = ".terraform";
    /// In the data folder, `init`'s record of the backend.
    pub(super) const BACKEND_RECORD: &str = "terraform.tfstate";

    pub(crate) fn at(code_folder: PathBuf) -> Self {
        let data_folder = std::env::var_os("TF_DATA_DIR").filter(|value| !value.is_empty());
        Self { code_folder, data_folder: data_folder.map_or_else(|| Self::DEFAULT_DATA_FOLDER.into(), PathBuf::from) }
    }

    /// As the engine's last run left it.
    pub(crate) fn on_disk(engine: EngineKind, folder: &Path) -> Self {
        let cached = (engine == EngineKind::Terragrunt).then(|| cached_copy(folder)).flatten();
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

/// The working folder that Terragrunt last used for the unit, in its default cache.
fn cached_copy(unit: &Path) -> Option<PathBuf> {
    let manifests = files_beneath(&unit.join(CACHE_FOLDER), MANIFEST);
    let copies = manifests.iter().filter_map(|manifest| {
        Some((manifest.metadata().ok()?.modified().ok()?, manifest.parent().filter(|folder| is_unit(folder))?))
    });
    copies.max().map(|(_, folder)| folder.to_owned())
}

pub(crate) fn configuration_files(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(|entry| is_code(&entry.file_name().to_string_lossy())).map(|entry| entry.path())
}

/// Every file of this name at or beneath `folder`, sorted. Links and hidden folders are not entered,
/// except the one that holds the units of a Terragrunt stack.
pub(crate) fn files_beneath(folder: &Path, name: &str) -> Vec<PathBuf> {
    files_called(folder, |own| own == name)
}

/// The folders at or beneath `folder` that hold a module or a Terragrunt unit, sorted.
pub(crate) fn folders_with_code(folder: &Path) -> Vec<PathBuf> {
    let files = files_called(folder, |name| is_code(name) || is_unit_file(name));
    let folders: BTreeSet<&Path> = files.iter().filter_map(|file| file.parent()).collect();
    folders.into_iter().map(Path::to_owned).collect()
}

pub(crate) fn files_called(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let is_hidden_folder = |entry: &DirEntry| {
        let own = entry.file_name();
        entry.file_type().is_dir() && own.as_encoded_bytes().starts_with(b".") && own != STACK_FOLDER
    };
    // The files of the deepest folder are one level further down.
    let walk = WalkDir::new(folder).min_depth(1).max_depth(DEEPEST_SEARCH + 1);
    let entries = walk.into_iter().filter_entry(|entry| !is_hidden_folder(entry)).flatten();
    let named = entries.filter(|entry| !entry.file_type().is_dir() && is_wanted(&entry.file_name().to_string_lossy()));
    let mut found: Vec<PathBuf> = named.map(DirEntry::into_path).collect();
    found.sort();
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_skips_hidden_and_very_deep_folders() {
        let root = tempfile::Builder::new().prefix(".hidden").tempdir().unwrap();
        let (deepest, too_deep) = ("d/".repeat(DEEPEST_SEARCH), "d/".repeat(DEEPEST_SEARCH + 1));
        let file = |folder: &str| root.path().join(folder).join(".manifest");
        let searched = ["", STACK_FOLDER, &deepest];
        for folder in searched.into_iter().chain([".git", &too_deep]) {
            std::fs::create_dir_all(root.path().join(folder)).unwrap();
            std::fs::write(file(folder), "").unwrap();
        }
        assert_eq!(files_beneath(root.path(), ".manifest"), searched.map(file));
    }
}
