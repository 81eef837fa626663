//! Where code is read from, so that a git revision serves as a folder does.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

pub(super) const MAX_FILE_BYTES: u64 = 64 << 20;

pub(crate) trait Files {
    /// The names of the files in a folder, or of links to files. None if it is not there.
    fn names_in(&self, folder: &Path) -> Vec<String>;

    /// The files in a folder and in those beneath it, by their paths from there, which have at most `depth` parts.
    fn files_beneath(&self, folder: &Path, depth: usize) -> Vec<PathBuf>;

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

    fn files_beneath(&self, folder: &Path, depth: usize) -> Vec<PathBuf> {
        let entries = WalkDir::new(folder).max_depth(depth).into_iter().flatten().filter(|own| own.path().is_file());
        entries.filter_map(|own| Some(own.path().strip_prefix(folder).ok()?.to_owned())).collect()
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
