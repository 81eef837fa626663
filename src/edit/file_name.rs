//! Which file new blocks go into.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use crate::plan::Dialect;

/// The name of a file that the engines load, and that may hold moved blocks.
#[derive(Clone, PartialEq)]
pub(crate) struct FileName(String);

impl FromStr for FileName {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name.strip_suffix(".tf").or(name.strip_suffix(".tofu")) {
            _ if name.contains(['/', '\\']) => Err("give a name without a folder; --dir sets the folder"),
            _ if name.starts_with('.') => Err("the engines skip hidden files"),
            None => Err("the name must end in .tf or .tofu"),
            Some(stem) if stem == "override" || stem.ends_with("_override") => {
                Err("override files cannot hold moved blocks")
            }
            Some(_) => Ok(Self(name.to_owned())),
        }
    }
}

impl Default for FileName {
    fn default() -> Self {
        Self(Self::DEFAULT.to_owned())
    }
}

impl FileName {
    pub(crate) const DEFAULT: &str = "moved.tf";

    /// The name, with the prefix put before it for as long as it is taken.
    pub(crate) fn avoiding(&self, prefix: &str, is_taken: impl Fn(&Self) -> bool) -> Self {
        let mut name = self.clone();
        while is_taken(&name) {
            name.0.insert_str(0, prefix);
        }
        name
    }

    pub(crate) fn is_in(&self, folder: &Path) -> bool {
        ["tf", "tofu"].iter().any(|extension| folder.join(&self.0).with_extension(extension).exists())
    }

    /// Terraform skips `.tofu` files, and OpenTofu skips a `.tf` file that has a `.tofu` twin.
    pub(crate) fn in_folder(&self, folder: &Path, dialect: Dialect) -> PathBuf {
        let path: PathBuf = folder.join(&self.0).components().collect();
        match dialect {
            Dialect::Terraform => path.with_extension("tf"),
            Dialect::OpenTofu => Some(path.with_extension("tofu")).filter(|twin| twin.exists()).unwrap_or(path),
        }
    }
}
