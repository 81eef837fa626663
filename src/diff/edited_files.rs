//! The edits beside a module's code that a pair may depend on.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::read_files::{FileReader, ends_alike, is_other_file, is_unit};
use crate::base::Base;
use crate::config::symbolic::Term;
use crate::config::{Disk, Files};
use crate::engine::files_called;
use crate::text::decode;

/// What has changed beside one module's code, though the expressions that read it are the same.
#[derive(Default)]
pub(super) struct EditedFiles {
    names: BTreeSet<String>,
    /// For the files that give values and that `Presets` does not read: each word of a line that is gone, with its file.
    words: BTreeMap<String, String>,
}

impl EditedFiles {
    pub(super) fn of(base: &Base, folder: &Path) -> Self {
        let changed =
            FileReader::of(folder).map(|own| base.changed_files(folder, is_other_file, |file| own.may_read(file)));
        let names = changed.iter().flatten().filter_map(|own| name_of(own));
        let units = base.changed_variable_files(folder).into_iter().filter(|own| is_unit(own));
        let mut gone = BTreeMap::new();
        for file in units.chain(base.changed_loose_variable_files(folder)) {
            let [old, new] =
                [base.files().read(&base.twin(&file)), Disk.read(&file)].map(|own| own.map(decode).unwrap_or_default());
            let kept: BTreeSet<Vec<&str>> = new.lines().map(words).collect();
            let lost = old.lines().map(words).filter(|own| !kept.contains(own)).flatten();
            gone.extend(lost.filter_map(|word| Some((word.to_owned(), name_of(&file)?))));
        }
        Self { names: names.collect(), words: gone }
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
        self.names.is_empty() && self.words.is_empty()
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
