//! Replaces files whole, one writer at a time.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

pub(super) const BYTE_ORDER_MARK: char = '\u{feff}';

#[derive(Debug, thiserror::Error)]
pub(crate) enum EditError {
    #[error("nothing was written, since {path} cannot be: {cause}. {remedy}")]
    Unwritable { path: PathBuf, cause: io::Error, remedy: &'static str },
    #[error("nothing was written, since {0} has changed since it was planned. Run this again")]
    Changed(PathBuf),
    #[error("cannot replace {path}: {cause}. Other files may have been changed; run this again before you apply")]
    Interrupted { path: PathBuf, cause: io::Error },
}

/// Waits for other runs that write beside these files, and keeps them out until the result is dropped.
///
/// It locks folders, since a file that is replaced loses its lock. In order, so that two runs cannot block each other.
pub(super) fn lock<'a>(files: impl Iterator<Item = &'a Path>) -> Vec<File> {
    let folders: BTreeSet<&Path> = files.filter_map(Path::parent).collect();
    // Where folders cannot be locked, a single writer is still safe.
    folders.into_iter().filter_map(|folder| File::open(folder).ok()).filter(|folder| folder.lock().is_ok()).collect()
}

/// Follows links, so that a link stays one and two paths to one file are known to be the same.
pub(super) fn resolved(path: &Path) -> io::Result<PathBuf> {
    match (path.symlink_metadata(), path.file_name()) {
        (Err(_), Some(name)) => Ok(path.with_file_name(".").canonicalize()?.join(name)),
        _ => path.canonicalize(),
    }
}

pub(super) fn read(path: &Path) -> io::Result<String> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        Err(error) if error.kind() == io::ErrorKind::InvalidData => Err(io::Error::other("it is not UTF-8")),
        outcome => outcome,
    }
}

/// A hidden file beside `path`, which the engines skip, with the content and the permissions that `path` needs.
pub(super) fn replacement(path: &Path, content: &str) -> io::Result<NamedTempFile> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|metadata| metadata.permissions().readonly()) {
        return Err(io::Error::other("it is read-only"));
    }
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    if existing.is_none() {
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    let mut file = builder.prefix(".tfmoved-").tempfile_in(path.with_file_name("."))?;
    if let Some(metadata) = existing {
        // Only some users may give a file away, and the content matters more.
        #[cfg(unix)]
        {
            use std::os::unix::fs::MetadataExt;
            let _ = std::os::unix::fs::fchown(file.as_file(), Some(metadata.uid()), Some(metadata.gid()));
        }
        file.as_file().set_permissions(metadata.permissions())?;
    }
    file.write_all(content.as_bytes())?;
    file.as_file().sync_all()?;
    Ok(file)
}
