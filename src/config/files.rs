//! Where code is read from, so that a git revision serves as a folder does.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub(super) const MAX_FILE_BYTES: u64 = 64 << 20;

pub(crate) trait Files {
    /// The names of the files in a folder, or of links to files. None if it is not there.
    fn names_in(&self, folder: &Path) -> Vec<String>;

    /// Of a file larger than [`MAX_FILE_BYTES`], at least one byte more than that.
    fn read(&self, file: &Path) -> io::Result<Vec<u8>>;

    /// The path without links or dots, if anything is there.
    fn real(&self, path: &Path) -> Option<PathBuf>;
}

pub(crate) struct Disk;

impl Files for Disk {
    fn names_in(&self, folder: &Path) -> Vec<String> {
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        let is_file = |entry: &std::fs::DirEntry| {
            entry.file_type().is_ok_and(|kind| kind.is_file() || kind.is_symlink() && entry.path().is_file())
        };
        entries.filter(is_file).filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }

    fn read(&self, file: &Path) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        File::open(file)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn real(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok()
    }
}
