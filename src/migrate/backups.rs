//! Saves the pulled states before any is pushed.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Migration;
use crate::stack::StackId;

const BACKUP_FOLDER_VARIABLE: &str = "TFMOVED_BACKUP_DIR";

pub(crate) struct Backups {
    pub(crate) folder: PathBuf,
    pub(crate) files: BTreeMap<StackId, PathBuf>,
}

impl Migration {
    /// Into a new folder that only the user can read.
    pub(crate) fn back_up(&self) -> Result<Backups, (PathBuf, io::Error)> {
        let parent = std::env::var_os(BACKUP_FOLDER_VARIABLE)
            .filter(|own| !own.is_empty())
            .map_or_else(std::env::temp_dir, PathBuf::from);
        self.back_up_in(&parent).map_err(|cause| (parent, cause))
    }

    fn back_up_in(&self, parent: &Path) -> io::Result<Backups> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix("tfmoved-backup.").tempdir_in(std::path::absolute(parent)?)?;
        let mut files = BTreeMap::new();
        for stack in self.stacks() {
            let mut file = tempfile::NamedTempFile::new_in(&folder)?;
            file.write_all(self.pulled[&stack].backup().as_bytes())?;
            file.as_file().sync_all()?;
            let path = folder.path().join(format!("{}.tfstate", stack.index() + 1));
            file.persist(&path)?;
            files.insert(stack, path);
        }
        Ok(Backups { folder: folder.keep(), files })
    }
}
