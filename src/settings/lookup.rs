//! Which settings files hold for a set of stacks.

use std::path::{Path, PathBuf};

use super::file::{FILE_NAME, SettingsError, read};
use super::lists::Settings;
use crate::stack::{Stack, StackId, by_root_module};

/// The one file that the user named, or else those of the current folder and of each root module.
pub(crate) fn read_all(named: Option<&Path>, stacks: &[Stack]) -> Result<Settings, SettingsError> {
    let mut settings = Settings::default();
    for (path, own) in named.map_or_else(|| usual_files(stacks), |path| vec![(path.to_owned(), None)]) {
        settings.extend(read(&path, stacks, own.as_deref())?);
    }
    Ok(settings)
}

/// Each with the stacks that it is for, unless it is for all. A state file has no folder, so the current one serves.
fn usual_files(stacks: &[Stack]) -> Vec<(PathBuf, Option<Vec<StackId>>)> {
    let here = Path::new(".").canonicalize().ok();
    let is_a_root_module = stacks.iter().any(|stack| Some(&stack.real_folder) == here.as_ref());
    let shared = (!is_a_root_module).then(|| (PathBuf::from(FILE_NAME), None));
    let own = by_root_module(stacks).into_iter().map(|mut group| {
        let first = &stacks[group[0]];
        if Some(&first.real_folder) == here.as_ref() {
            group.extend(StackId::all(stacks).filter(|id| stacks[*id].state_file.is_some()));
        }
        (first.folder.join(FILE_NAME), Some(group))
    });
    shared.into_iter().chain(own).filter(|(path, _)| path.exists()).collect()
}
