//! Which engine a folder is meant for. The wrong one would rewrite its lock file.

use std::path::Path;

use super::folder::configuration_files;
use super::{Engine, EngineError};
use crate::config::{Lock, is_unit};
use crate::plan::Dialect;

impl Engine {
    /// The engine that the folder's files point to, else whichever is installed, Terraform first.
    pub(crate) fn for_folder(folder: &Path) -> Result<Self, EngineError> {
        let installed = || [Dialect::Terraform, Dialect::OpenTofu].into_iter().map(Self::from).find(is_installed);
        for_unit(folder)
            .or_else(|| dialect_of(folder).map(Self::from))
            .or_else(installed)
            .ok_or(EngineError::NoneInstalled)
    }

    /// The engine behind a plan that was made in `folder`.
    pub(crate) fn for_plan(folder: &Path, dialect: Dialect) -> Self {
        for_unit(folder).unwrap_or_else(|| dialect.into())
    }
}

fn is_installed(engine: &Engine) -> bool {
    engine.locate().is_ok()
}

fn for_unit(folder: &Path) -> Option<Engine> {
    is_unit(folder).then(|| Engine::named("terragrunt".as_ref()))
}

fn dialect_of(folder: &Path) -> Option<Dialect> {
    let has_tofu_files = configuration_files(folder)
        .any(|file| [".tofu", ".tofu.json"].iter().any(|suffix| file.to_string_lossy().ends_with(suffix)));
    if has_tofu_files {
        return Some(Dialect::OpenTofu);
    }
    last_to_init(folder).or_else(|| folder.canonicalize().ok()?.ancestors().find_map(pinned_in))
}

/// Each engine names itself in the first line of the lock file.
fn last_to_init(folder: &Path) -> Option<Dialect> {
    let lock = std::fs::read_to_string(folder.join(Lock::FILE)).ok()?;
    let heading = lock.lines().next()?;
    [Dialect::Terraform, Dialect::OpenTofu]
        .into_iter()
        .find(|dialect| heading.contains(&format!("\"{} init\"", dialect.command())))
}

/// The one engine that a version manager's file in this folder pins.
fn pinned_in(folder: &Path) -> Option<Dialect> {
    let tools = std::fs::read_to_string(folder.join(".tool-versions")).unwrap_or_default();
    let pins = |tool: &str| {
        folder.join(format!(".{tool}-version")).is_file()
            || tools.lines().any(|line| line.split_whitespace().next() == Some(tool))
    };
    match (pins("terraform"), pins("opentofu")) {
        (true, false) => Some(Dialect::Terraform),
        (false, true) => Some(Dialect::OpenTofu),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn detected(files: &[(&str, &str)]) -> String {
        let repository = tempfile::tempdir().unwrap();
        let folder = repository.path().join("app");
        std::fs::create_dir(&folder).unwrap();
        for (name, text) in files {
            std::fs::write(folder.join(name), text).unwrap();
        }
        Engine::for_folder(&folder).unwrap().to_string()
    }

    #[test]
    fn the_strongest_sign_decides() {
        let terraform_lock = (".terraform.lock.hcl", "# This file is maintained automatically by \"terraform init\".");
        let tofu_lock = (".terraform.lock.hcl", "# This file is maintained automatically by \"tofu init\".");
        assert_eq!(detected(&[("terragrunt.hcl", ""), ("main.tofu", "")]), "terragrunt");
        assert_eq!(detected(&[("main.tofu", ""), terraform_lock]), "tofu");
        assert_eq!(detected(&[tofu_lock, (".terraform-version", "1.9.0")]), "tofu");
        assert_eq!(detected(&[terraform_lock, ("../.opentofu-version", "1.9.0")]), "terraform");
        assert_eq!(detected(&[("../.tool-versions", "terraform-docs 0.19.0\nopentofu 1.9.0\n")]), "tofu");
    }
}
