//! Which release of an engine is installed, and what depends on that.

use std::path::Path;

use super::process::Invocation;
use super::{EngineError, EngineKind};
use crate::plan::{Dialect, EngineVersion};

const OLDEST_TERRAFORM: EngineVersion = EngineVersion::new(0, 13);
const OLDEST_TERRAGRUNT: EngineVersion = EngineVersion::new(0, 78);
pub(super) const FIRST_WITH_CHDIR: EngineVersion = EngineVersion::new(0, 14);

/// Whether `show` and `state` need the variables that module sources and encryption use. Older releases refuse them.
pub(super) fn reads_variables(dialect: Dialect, version: Option<EngineVersion>) -> bool {
    match dialect {
        Dialect::Terraform => version >= Some(EngineVersion::new(1, 15)),
        Dialect::OpenTofu => version.is_none_or(|version| version >= EngineVersion::new(1, 8)),
    }
}

pub(super) fn installed(program: &Path, kind: EngineKind, folder: &Path) -> Option<EngineVersion> {
    let command = Invocation::new("--version".to_owned(), kind, program, folder).without_common_arguments();
    let lines = command.envs([("CHECKPOINT_DISABLE", "1")]).args(["--version"]).run().ok()?.lines().ok()?;
    lines.first()?.split(' ').rev().find_map(EngineVersion::parse)
}

/// The error for an engine whose age explains the failure, or else the failure.
pub(super) fn blame_age(failure: EngineError, program: &Path, kind: EngineKind, folder: &Path) -> EngineError {
    let (name, oldest) = match kind {
        _ if !matches!(
            failure,
            EngineError::Failed { .. } | EngineError::BadPlan { .. } | EngineError::BadOutput { .. }
        ) =>
        {
            return failure;
        }
        EngineKind::Direct(Dialect::OpenTofu) => return failure,
        EngineKind::Direct(Dialect::Terraform) => ("Terraform", OLDEST_TERRAFORM),
        EngineKind::Terragrunt => ("Terragrunt", OLDEST_TERRAGRUNT),
    };
    // Some builds of Terragrunt do not know their version. An old one hands its own commands to the engine.
    let is_older =
        failure.says("no command named \"info\"") || installed(program, kind, folder).is_some_and(|own| own < oldest);
    if is_older { EngineError::TooOld { name, oldest } } else { failure }
}
