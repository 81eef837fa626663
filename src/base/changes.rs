//! The changes since the base that lie outside the code of the folders that are compared.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Base, Store, has_code};
use crate::config::{Disk, is_code, is_unit_file, is_variable_file};
use crate::engine::files_called;

impl Base {
    /// Whether code may have changed in any folder but these. It spares reading every module for its calls.
    pub(crate) fn may_differ_beyond(&self, folders: &BTreeSet<PathBuf>) -> bool {
        let Store::Revision(revision) = &self.store else { return true };
        let mut others = revision.folders().filter(|own| own.starts_with(revision.top()) && !folders.contains(*own));
        others.any(|own| has_code(self.files(), own) && self.differs(own, own))
    }

    /// The files beneath a folder that give variables their values, and were edited, added or deleted.
    pub(crate) fn changed_variable_files(&self, folder: &Path) -> BTreeSet<PathBuf> {
        self.changed_files(folder, gives_values, |file| file.starts_with(folder))
    }

    /// The changed variable files and Terragrunt units near the folder, as in `../vars`, that lie in no module.
    pub(crate) fn changed_loose_variable_files(&self, folder: &Path) -> BTreeSet<PathBuf> {
        let around = folder.parent().unwrap_or(folder);
        let is_loose = |file: &Path| {
            let mut above = file.ancestors().skip(1).take_while(|own| own.starts_with(around));
            file.starts_with(around) && !above.any(|own| has_code(&Disk, own))
        };
        self.changed_files(folder, gives_values, is_loose)
    }

    /// Those with a wanted name and place that were edited, added or deleted. Beside an old copy, only those beneath
    /// the folder are known. One that git does not track is the same for both versions.
    pub(crate) fn changed_files(
        &self,
        folder: &Path,
        is_wanted: impl Fn(&str) -> bool + Copy,
        is_in_place: impl Fn(&Path) -> bool,
    ) -> BTreeSet<PathBuf> {
        let mut files: BTreeSet<PathBuf> = match &self.store {
            Store::Revision(revision) => {
                let all = revision.files_called(is_wanted).chain(revision.index.files.iter().cloned());
                all.filter(|file| name_is(file, is_wanted) && !revision.index.leaves_out(file)).collect()
            }
            Store::Copy { old, .. } => {
                let earlier = files_called(old, is_wanted).into_iter().map(|file| self.place_of(&file));
                earlier.chain(files_called(folder, is_wanted)).filter(|file| !self.is_old(file)).collect()
            }
        };
        files.retain(|file| {
            let old = self.twin(file);
            is_in_place(file)
                && (self.files().real(&old).is_some() != file.exists() || file.exists() && !self.is_same(&old, file))
        });
        files
    }

    /// Those that are at another commit now. This repository holds the code of neither.
    pub(crate) fn changed_submodules(&self) -> Vec<PathBuf> {
        let Store::Revision(revision) = &self.store else { return Vec::new() };
        let is_changed = |folder: &PathBuf, old: &String| {
            revision.index.submodules.get(folder) != Some(old)
                || super::git::checked_out_in(folder).is_some_and(|own| own != *old)
        };
        revision.submodules.iter().filter(|(folder, old)| is_changed(folder, old)).map(|(own, _)| own.clone()).collect()
    }

    /// The folders with changed code or variables that a sparse checkout keeps off the disk.
    pub(crate) fn changed_out_of_sight(&self) -> BTreeSet<PathBuf> {
        let Store::Revision(revision) = &self.store else { return BTreeSet::new() };
        let (index, is_wanted) = (&revision.index, |name: &str| is_code(name) || is_variable_file(name));
        if index.left_out.is_empty() {
            return BTreeSet::new();
        }
        let edited = index.left_out.iter().filter(|(file, id)| name_is(file, is_wanted) && !revision.has_id(file, id));
        let deleted = revision.files_called(is_wanted).filter(|file| {
            !index.leaves_out(file) && file.parent().is_some_and(|own| index.leaves_out(own) && !has_code(&Disk, own))
        });
        edited.map(|(file, _)| file.clone()).chain(deleted).filter_map(|file| Some(file.parent()?.to_owned())).collect()
    }
}

fn gives_values(name: &str) -> bool {
    is_variable_file(name) || is_unit_file(name)
}

fn name_is(file: &Path, is_wanted: impl Fn(&str) -> bool) -> bool {
    file.file_name().is_some_and(|name| is_wanted(&name.to_string_lossy()))
}
