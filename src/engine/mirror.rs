//! A view of the file system in which a few files differ.
//!
//! Every folder from the root down to a changed file is real, and holds links to the other entries of its
//! original. A flat folder of links would not do: `../modules` must lead to where it does in the project.

use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use super::EngineError;

pub(super) struct Mirror {
    root: PathBuf,
}

impl Mirror {
    /// `root` must not exist yet. Whoever removes it must not follow links.
    pub(super) fn at(root: PathBuf) -> Self {
        Self { root }
    }

    /// What every path in the mirror starts with.
    pub(super) fn root(&self) -> &Path {
        &self.root
    }

    /// Makes the image of `folder` a real folder, and returns it.
    pub(super) fn open(&self, folder: &Path) -> Result<PathBuf, EngineError> {
        let folder = folder.canonicalize().map_err(EngineError::file(folder))?;
        for original in folder.ancestors().collect::<Vec<_>>().into_iter().rev() {
            let image = self.image_of(original);
            if !image.symlink_metadata().is_ok_and(|entry| entry.is_dir()) {
                self.fill(original, &image).map_err(EngineError::file(&image))?;
            }
        }
        Ok(self.image_of(&folder))
    }

    /// Adds or replaces a file, in the mirror only.
    pub(super) fn put(&self, file: &Path, content: &[u8]) -> Result<(), EngineError> {
        let image = self.remove(file)?;
        // `create_new` never writes through a link.
        fs::File::create_new(&image).and_then(|mut file| file.write_all(content)).map_err(EngineError::file(&image))
    }

    /// Takes an entry out of the mirror, if it is there, and returns its place.
    pub(super) fn remove(&self, entry: &Path) -> Result<PathBuf, EngineError> {
        let folder = entry.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let image = self.open(folder)?.join(entry.file_name().unwrap_or_default());
        unlink(&image).map_err(EngineError::file(&image))?;
        Ok(image)
    }

    fn fill(&self, original: &Path, image: &Path) -> io::Result<()> {
        unlink(image)?;
        fs::create_dir_all(image)?;
        // A folder on the way down may allow passing through but not listing.
        for entry in fs::read_dir(original).into_iter().flatten().flatten() {
            let path = entry.path();
            // The user's own links must stay within the mirror, or a linked module would miss its changes.
            let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
            let resolved = is_link.then(|| path.canonicalize().ok()).flatten();
            let target = resolved.map_or_else(|| path.clone(), |target| self.image_of(&target));
            link(&path, &target, &image.join(entry.file_name()))?;
        }
        Ok(())
    }

    fn image_of(&self, original: &Path) -> PathBuf {
        let mut image = self.root.clone();
        for component in original.components() {
            match component {
                Component::Normal(name) => image.push(name),
                Component::Prefix(drive) => {
                    image.push(drive.as_os_str().to_string_lossy().replace(|c: char| !c.is_alphanumeric(), ""));
                }
                _ => {}
            }
        }
        image
    }
}

fn unlink(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        // There, a link to a folder is removed as a folder is.
        Err(_) if cfg!(windows) => fs::remove_dir(path),
        outcome => outcome,
    }
}

#[cfg(unix)]
pub(super) fn link(_original: &Path, target: &Path, place: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, place)
}

#[cfg(windows)]
pub(super) fn link(original: &Path, target: &Path, place: &Path) -> io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    if original.is_dir() { symlink_dir(target, place) } else { symlink_file(target, place) }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn changes_show_through_relative_paths_and_links_but_never_reach_the_originals() {
        let (project, private) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let (app, shared) = (project.path().join("app"), project.path().join("shared"));
        fs::create_dir(&app).unwrap();
        fs::create_dir(&shared).unwrap();
        fs::write(shared.join("moved.tf"), "old").unwrap();
        fs::write(shared.join("main.tf"), "kept").unwrap();
        std::os::unix::fs::symlink(&shared, app.join("linked")).unwrap();

        let mirror = Mirror::at(private.path().join("mirror"));
        let image = mirror.open(&app).unwrap();
        mirror.put(&app.join("../shared/moved.tf"), b"new").unwrap();
        mirror.put(&app.join("added.tf"), b"added").unwrap();
        let read = |path: PathBuf| fs::read_to_string(path).unwrap();
        assert_eq!(read(image.join("../shared/moved.tf")), "new");
        assert_eq!(read(image.join("linked/moved.tf")), "new");
        assert_eq!(read(image.join("linked/main.tf")), "kept");
        assert_eq!(read(image.join("added.tf")), "added");

        private.close().unwrap();
        assert_eq!(read(shared.join("moved.tf")), "old");
        assert_eq!(read(shared.join("main.tf")), "kept");
        assert!(!app.join("added.tf").exists());
    }
}
