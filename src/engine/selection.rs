//! Which of a root module's states is meant, chosen for each command so that the user's own choice stays as it is.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::Layout;

/// In the data folder, where each environment's own `init` goes.
const OWN_FOLDERS: &str = "tfmoved";

/// The default is whatever the user has selected.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Selection {
    pub(crate) workspace: Option<String>,
    /// Absolute.
    pub(crate) var_files: Vec<PathBuf>,
    pub(crate) backend: Option<Backend>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Backend {
    pub(crate) environment: String,
    /// Each is a value for `-backend-config`, and may hold a secret.
    pub(crate) settings: Vec<String>,
}

impl Selection {
    /// Relative to the root module, if it is not the usual one.
    pub(crate) fn data_folder(&self) -> Option<PathBuf> {
        Some(Layout::at(PathBuf::new()).data_folder.join(OWN_FOLDERS).join(&self.backend.as_ref()?.environment))
    }

    pub(super) fn variables(&self) -> Vec<(&'static str, OsString)> {
        let workspace = self.workspace.as_ref().map(|name| ("TF_WORKSPACE", name.into()));
        workspace.into_iter().chain(self.data_folder().map(|folder| ("TF_DATA_DIR", folder.into()))).collect()
    }

    /// Saves each environment a copy of the providers. Without the link `init` only takes longer.
    pub(super) fn share_providers(&self, code_folder: &Path) {
        let shared = Layout::at(code_folder.to_owned()).data("providers");
        if let Some(own) = self.data_folder().map(|own| code_folder.join(own)).filter(|_| cfg!(unix) && shared.is_dir())
        {
            let _ = std::fs::create_dir_all(&own);
            #[cfg(unix)]
            let _ = std::os::unix::fs::symlink("../../providers", own.join("providers"));
        }
    }
}
