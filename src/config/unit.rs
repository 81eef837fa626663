//! The files that make a folder a Terragrunt unit.

use std::path::{Path, PathBuf};

const UNIT_FILES: [&str; 2] = ["terragrunt.hcl", "terragrunt.hcl.json"];

pub(crate) fn is_unit_file(name: &str) -> bool {
    UNIT_FILES.contains(&name)
}

pub(crate) fn is_unit(folder: &Path) -> bool {
    unit_file(folder).is_some()
}

pub(super) fn unit_file(folder: &Path) -> Option<PathBuf> {
    UNIT_FILES.iter().map(|name| folder.join(name)).find(|file| file.is_file())
}
