//! The edits beside a module's code that a pair may depend on.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::read_files::{FileReader, ends_alike, is_other_file};
use crate::base::Base;
use crate::config::symbolic::Term;
use crate::config::{Disk, Files, is_unit_file};
use crate::engine::files_called;
use crate::text::decode;

/// What has changed beside one module's code, though the expressions that read it are the same.
#[derive(Default)]
pub(super) struct EditedFiles {
    names: BTreeSet<String>,
    /// For the files that give values and that `Presets` does not read: each word of a line that is gone, with its file.
    words: BTreeMap<String, String>,
    /// Likewise every word of theirs, since a list may gain a line far from its name.
    all_words: BTreeMap<String, String>,
}

impl EditedFiles {
    pub(super) fn of(base: &Base, folder: &Path) -> Self {
        let changed =
            FileReader::of(folder).map(|own| base.changed_files(folder, is_other_file, |file| own.may_read(file)));
        let names = changed.iter().flatten().filter_map(|own| name_of(own));
        let name = name_of(folder).unwrap_or_default();
        // A unit elsewhere has the module as its `source`.
        let is_near = |unit: &Path| {
            unit.starts_with(folder) || Disk.read(unit).is_ok_and(|own| decode(own).contains(&format!("/{name}")))
        };
        let units = base.changed_files(folder, is_unit_file, is_near);
        let (mut gone, mut all_words) = (BTreeMap::new(), BTreeMap::new());
        for file in units.into_iter().chain(base.changed_loose_variable_files(folder)) {
            let [old, new] =
                [base.files().read(&base.twin(&file)), Disk.read(&file)].map(|own| own.map(decode).unwrap_or_default());
            let kept: BTreeSet<Vec<&str>> = new.lines().map(words).collect();
            let lost = old.lines().map(words).filter(|own| !kept.contains(own)).flatten();
            gone.extend(lost.filter_map(|word| Some((word.to_owned(), name_of(&file)?))));
            all_words.extend(words(&new).into_iter().filter_map(|word| Some((word.to_owned(), name_of(&file)?))));
        }
        Self { names: names.collect(), words: gone, all_words }
    }

    /// Adds the files in a called module's folder that it reads, and that its old folder had otherwise. True if any.
    pub(super) fn add_called(&mut self, base: &Base, folder: &Path, origin: &Path) -> bool {
        let Some(reader) = FileReader::of(folder) else { return false };
        let differs =
            |file: &PathBuf| file.strip_prefix(folder).is_ok_and(|own| !base.is_same(&origin.join(own), file));
        let mut files = files_called(folder, is_other_file);
        files.retain(|own| reader.may_read(own) && differs(own));
        self.names.extend(files.iter().filter_map(|own| name_of(own)));
        !files.is_empty()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.names.is_empty() && self.words.is_empty() && self.all_words.is_empty()
    }

    /// The name of one that may have put the items of the list in other places.
    pub(super) fn behind_list(&self, list: &Term) -> Option<&str> {
        self.behind(list).or_else(|| list.variables().find_map(|own| self.all_words.get(own)).map(String::as_str))
    }

    /// The name of one that the term may depend on.
    pub(super) fn behind(&self, term: &Term) -> Option<&str> {
        let is_read =
            |name: &&String| term.read_paths().any(|path| path.ending().is_none_or(|own| ends_alike(own, name)));
        let giving = || term.variables().find_map(|own| self.words.get(own));
        self.names.iter().find(is_read).or_else(giving).map(String::as_str)
    }
}

fn name_of(file: &Path) -> Option<String> {
    Some(file.file_name()?.to_string_lossy().into_owned())
}

fn words(line: &str) -> Vec<&str> {
    line.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|own| !own.is_empty()).collect()
}
