//! Where a stack's files are, for the user and for the engine.

use std::path::{Component, Path, PathBuf};

use super::Stack;
use crate::config::Module;

impl Stack {
    /// A folder as the user would type it, as in `envs/modules/app` for the stack `envs/dev`. Where a link makes that
    /// lead elsewhere, it stays absolute.
    pub(crate) fn spelling_of(&self, real: &Path) -> PathBuf {
        let shared = self.real_folder.components().zip(real.components()).take_while(|(a, b)| a == b).count();
        let mut spelled: PathBuf = self.folder.components().filter(|part| *part != Component::CurDir).collect();
        for _ in self.real_folder.components().skip(shared) {
            if spelled.file_name().is_none() || !spelled.pop() {
                spelled.push("..");
            }
        }
        spelled.extend(real.components().skip(shared));
        Some(spelled).filter(|own| own.canonicalize().is_ok_and(|own| own == real)).unwrap_or_else(|| real.to_owned())
    }

    /// Where the user edits a file of one of its modules. A Terragrunt unit's own files hide those of its source.
    pub(crate) fn file_of(&self, module: &Module, name: &Path) -> Option<PathBuf> {
        let own = std::ptr::eq(module, &self.configuration.root).then(|| self.folder.join(name));
        let in_source = || {
            let folder = folder_of(module, &self.configuration.root, self.unit_source.as_ref()?)?;
            // Terragrunt generates some of the files.
            folder.canonicalize().ok().filter(|folder| folder.join(name).exists())
        };
        let at_home = || Some(self.spelling_of(&module.home.clone().or_else(in_source)?).join(name));
        let path = own.filter(|file| file.exists()).or_else(at_home)?;
        Some(path.components().filter(|part| *part != Component::CurDir).collect())
    }

    /// Where the engine reads the module that the user edits in `home`.
    pub(crate) fn folders_reading(&self, home: &Path) -> Vec<&Path> {
        let modules = self.configuration.modules().into_iter().filter(|(_, own)| own.home.as_deref() == Some(home));
        let mut folders: Vec<&Path> = modules.filter_map(|(_, module)| module.folder.as_deref()).collect();
        folders.sort();
        folders.dedup();
        folders
    }
}

/// Follows local calls from `caller`, which is in `folder`.
fn folder_of(wanted: &Module, caller: &Module, folder: &Path) -> Option<PathBuf> {
    if std::ptr::eq(wanted, caller) {
        return Some(folder.to_owned());
    }
    caller.calls.values().find_map(|call| folder_of(wanted, &call.module, &call.folder_from(folder)?))
}
