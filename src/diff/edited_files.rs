//! The edits beside a module's code that a pair may depend on.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::origins::LocalModules;
use super::read_files::{FileReader, ends_alike, is_other_file};
use crate::base::Base;
use crate::config::symbolic::Term;
use crate::config::{Disk, Files, is_unit_file};
use crate::engine::files_called;
use crate::text::decode;

/// What has changed beside one module's code, though the expressions that read it are the same.
#[derive(Default)]
pub(super) struct EditedFiles {
    /// Of the files that it, or a module that it calls, may read.
    names: BTreeSet<String>,
    /// The called modules that may read one of them.
    readers: BTreeSet<PathBuf>,
    /// For the files that give values and that `Presets` does not read: each word of a line that is gone, with its file.
    gone_words: BTreeMap<String, String>,
    /// Likewise every word of theirs, since a list may gain a line far from its name.
    all_words: BTreeMap<String, String>,
}

impl EditedFiles {
    pub(super) fn of(base: &Base, folder: &Path, modules: &LocalModules<'_>) -> Self {
        let mut own = Self::default();
        if let Some(reader) = FileReader::of(folder) {
            let changed = base.changed_files(folder, is_other_file, |file| reader.may_read(file));
            own.names.extend(changed.iter().map(|file| name_of(file)));
        }
        for (home, module) in modules.called_by(folder) {
            own.add_called(base, home, &module.origin.folder);
        }
        // A unit elsewhere has the module as its `source`.
        let source = format!("/{}", name_of(folder));
        let is_near =
            |unit: &Path| unit.starts_with(folder) || Disk.read(unit).is_ok_and(|own| decode(own).contains(&source));
        let units = base.changed_files(folder, is_unit_file, is_near);
        units.into_iter().chain(base.changed_loose_variable_files(folder)).for_each(|file| own.add_words(base, &file));
        own
    }

    /// Adds the files in a called module's folder that it reads, and that its old folder had otherwise.
    fn add_called(&mut self, base: &Base, folder: &Path, origin: &Path) {
        let Some(reader) = FileReader::of(folder) else { return };
        let differs = |file: &Path| file.strip_prefix(folder).is_ok_and(|own| !base.is_same(&origin.join(own), file));
        for file in files_called(folder, is_other_file).iter().filter(|own| reader.may_read(own) && differs(own)) {
            self.names.insert(name_of(file));
            self.readers.insert(folder.to_owned());
        }
    }

    fn add_words(&mut self, base: &Base, file: &Path) {
        let [old, new] =
            [base.files().read(&base.twin(file)), Disk.read(file)].map(|own| own.map(decode).unwrap_or_default());
        let (name, kept) = (name_of(file), new.lines().map(words).collect::<BTreeSet<Vec<&str>>>());
        let with_name = |word: &str| (word.to_owned(), name.clone());
        self.gone_words.extend(old.lines().map(words).filter(|own| !kept.contains(own)).flatten().map(with_name));
        self.all_words.extend(words(&new).into_iter().map(with_name));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.names.is_empty() && self.gone_words.is_empty() && self.all_words.is_empty()
    }

    /// Whether one of those that give values has the word.
    pub(super) fn mention(&self, word: &str) -> bool {
        self.all_words.contains_key(word)
    }

    pub(super) fn are_read_by(&self, called: &Path) -> bool {
        self.readers.contains(called)
    }

    /// The name of one that may have put the items of the list in other places.
    pub(super) fn behind_list(&self, list: &Term) -> Option<&str> {
        self.behind(list).or_else(|| list.variables().find_map(|own| self.all_words.get(own)).map(String::as_str))
    }

    /// The name of one that the term may depend on.
    pub(super) fn behind(&self, term: &Term) -> Option<&str> {
        let is_read =
            |name: &&String| term.read_paths().any(|path| path.ending().is_none_or(|own| ends_alike(own, name)));
        let giving = || term.variables().find_map(|own| self.gone_words.get(own));
        self.names.iter().find(is_read).or_else(giving).map(String::as_str)
    }
}

fn name_of(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn words(line: &str) -> Vec<&str> {
    line.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|own| !own.is_empty()).collect()
}
