//! A relative path names another file in each root module's folder.

use std::path::{Component, Path, PathBuf};

use crate::model::{Model, New, Old};
use crate::value::AttributePath;

impl Model<'_> {
    /// Whether the object's path leads to another file from the instance's folder. Without the code, no folder is sure.
    pub(super) fn are_files_apart(&self, old: Old, new: New) -> bool {
        let [from, to] = [old.0, new.0].map(|node| &self.stacks[self[node].id.stack]);
        if std::ptr::eq(from, to) || from.is_unread() || to.is_unread() {
            return false;
        }
        let leads_apart = |attribute: &AttributePath| {
            let (before, after) = (self[old].before.at(attribute), self[new].after.at(attribute));
            let path = before.as_str().filter(|_| before == after || after.is_unknown());
            path.is_some_and(|path| resolved(&from.real_folder, path) != resolved(&to.real_folder, path))
        };
        self.kind_of(new).provider.is_some_and(|provider| provider.file_paths.iter().any(leads_apart))
    }
}

/// From the text alone, as the file need not be on this machine.
fn resolved(folder: &Path, path: &str) -> PathBuf {
    let mut resolved = PathBuf::new();
    for part in folder.join(path).components() {
        if part == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(part);
        }
    }
    resolved
}
