//! `--base` with a plan: the old code as further evidence.

use std::path::{Path, PathBuf};

use super::error::CliError;
use super::output;
use super::sources::SourceArgs;
use crate::base::Base;
use crate::diff::Differ;
use crate::settings::{Directions, Settings};
use crate::stack::Stack;

pub(super) fn open(name: &Path, sources: &SourceArgs) -> Result<Base, CliError> {
    Ok(Base::open(name, &sources.folders()?.iter().map(PathBuf::as_path).collect::<Vec<&Path>>())?)
}

pub(super) fn read(base: &Base, stacks: &mut [Stack], settings: &Settings) -> Result<(), CliError> {
    // The user's pairs are of instances, and the plan's matching has them.
    let directions =
        Directions { rules: settings.rules.clone(), ignore: settings.ignore.clone(), ..Directions::default() };
    let no_file = |_: &Path| Ok(Directions::default());
    for stack in stacks.iter_mut().filter(|stack| stack.state_file.is_none()) {
        match stack.configuration.root.home.as_deref().filter(|home| base.reaches(home)) {
            Some(home) => {
                stack.old_code =
                    Differ::new(base, stack.plan.dialect, &no_file).old_code(home, &directions, &stack.plan)?.into()
            }
            None => output::warning(&format_args!(
                "--base says nothing of {}, as its new code is not at hand; pass --dir",
                stack.label
            )),
        }
    }
    Ok(())
}
