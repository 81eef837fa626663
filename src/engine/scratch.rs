//! Private temporary folders, for plans and states hold secrets.

use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::EngineError;
use super::interrupt::Shield;

/// Removed when dropped, without following the links in it.
pub(super) struct Scratch {
    /// Free of links, so that it is spelled as the engine will spell it.
    path: PathBuf,
    _folder: TempDir,
    /// Last, so that it outlives the folder.
    _shield: Shield,
}

impl Scratch {
    pub(super) fn new() -> Result<Self, EngineError> {
        let shield = Shield::raise()?;
        let mut builder = tempfile::Builder::new();
        builder.prefix("tfmoved-");
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.tempdir().map_err(EngineError::file(&std::env::temp_dir()))?;
        let path = folder.path().canonicalize().map_err(EngineError::file(folder.path()))?;
        Ok(Self { path, _folder: folder, _shield: shield })
    }

    pub(super) fn join(&self, name: impl AsRef<Path>) -> PathBuf {
        self.path.join(name)
    }

    pub(super) fn write(&self, name: &str, content: &[u8]) -> Result<PathBuf, EngineError> {
        let path = self.join(name);
        std::fs::write(&path, content).map_err(EngineError::file(&path))?;
        Ok(path)
    }

    pub(super) fn create_folder(&self, name: impl AsRef<Path>) -> Result<PathBuf, EngineError> {
        let path = self.join(name);
        std::fs::create_dir_all(&path).map_err(EngineError::file(&path))?;
        Ok(path)
    }
}
