//! What git's index knows and the disk does not show: which files are tracked, submodules, and a sparse checkout.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::BaseError;
use super::git::Repository;

const SUBMODULE_MODE: &str = "160000";
const SKIP_WORKTREE_TAG: &str = "S";

#[derive(Default)]
pub(super) struct Index {
    pub(super) files: Vec<PathBuf>,
    /// With the commit of each.
    pub(super) submodules: BTreeMap<PathBuf, String>,
    /// The files that a sparse checkout keeps off the disk, with the id of each.
    pub(super) left_out: BTreeMap<PathBuf, String>,
}

impl Index {
    pub(super) fn read(repository: &Repository) -> Result<Self, BaseError> {
        let mut index = Self::default();
        for entry in String::from_utf8_lossy(&repository.staged()?).split('\0') {
            let Some((heading, path)) = entry.split_once('\t') else { continue };
            let path = repository.top.join(path);
            match heading.split(' ').collect::<Vec<&str>>()[..] {
                [_, SUBMODULE_MODE, id, _] => _ = index.submodules.insert(path, id.to_owned()),
                [SKIP_WORKTREE_TAG, _, id, _] if !path.exists() => _ = index.left_out.insert(path, id.to_owned()),
                _ => index.files.push(path),
            }
        }
        Ok(index)
    }

    /// Whether any file at or beneath the path is kept off the disk.
    pub(super) fn leaves_out(&self, path: &Path) -> bool {
        self.left_out.range(path.to_owned()..).next().is_some_and(|(own, _)| own.starts_with(path))
    }
}
