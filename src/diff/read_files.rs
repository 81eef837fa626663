//! The files beside the code that a module may read.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::base::{Base, UNIT_FILE};
use crate::config::symbolic::Term;
use crate::config::{Disk, Files, is_code, is_variable_file};
use crate::engine::files_called;
use crate::text::decode;

/// Each extension, with the function that makes a collection of such a file.
const DECODERS: [(&str, &str); 4] =
    [("yaml", "yamldecode("), ("yml", "yamldecode("), ("json", "jsondecode("), ("csv", "csvdecode(")];

/// A module that reads files. Its text is searched, since paths are often put together from variables.
pub(super) struct FileReader {
    pub(super) folder: PathBuf,
    code: String,
    /// What stands between quotes and slashes.
    names: FxHashSet<String>,
    /// A pattern or a variable gives some file's name.
    leaves_names_open: bool,
}

impl FileReader {
    pub(super) fn of(folder: &Path) -> Option<Self> {
        let files = Disk.names_in(folder).into_iter().filter(|own| is_code(own));
        let code: String = files.flat_map(|own| Disk.read(&folder.join(own))).map(decode).collect();
        let calls: Vec<&str> =
            code.lines().filter(|line| line.contains("file(") || line.contains("fileset(")).collect();
        let is_open =
            |line: &&str| ["fileset(", "file(var.", "file(each.", "}.", "}\""].iter().any(|own| line.contains(own));
        let leaves_names_open =
            calls.iter().any(is_open) || DECODERS.iter().any(|(own, _)| code.contains(&format!("}}.{own}\"")));
        let names = (!calls.is_empty()).then(|| code.split(['"', '/']).map(str::to_owned).collect())?;
        Some(Self { folder: folder.to_owned(), code, names, leaves_names_open })
    }

    /// It names the file, or leaves names open and has the file beneath it or names its folder.
    fn may_read(&self, file: &Path) -> bool {
        let names = |path: &Path| path.file_name().is_some_and(|own| self.names.contains(&*own.to_string_lossy()));
        names(file) || self.leaves_names_open && (file.starts_with(&self.folder) || file.parent().is_some_and(names))
    }

    /// Whether the change of the file may take an instance away, unlike that of a script or a template.
    fn may_make_keys_of(&self, file: &Path) -> bool {
        let decoder = DECODERS.iter().find(|(own, _)| file.extension().is_some_and(|extension| extension == *own));
        let is_split = || self.code.lines().any(|line| line.contains("split(") && line.contains("file("));
        self.may_read(file)
            && (decoder.is_some_and(|(_, function)| self.code.contains(function))
                || !file.exists() && self.code.contains("fileset(")
                || is_split())
    }
}

/// The folders of the modules that may make their instances from files that have changed, each with those files.
pub(super) fn behind_keys(base: &Base, top: &Path, modules: &[FileReader]) -> Vec<(PathBuf, Vec<PathBuf>)> {
    let is_read = |file: &Path| modules.iter().any(|own| own.may_make_keys_of(file));
    let changed = if modules.is_empty() { BTreeSet::new() } else { base.changed_files(top, is_other_file, is_read) };
    let of_module = |module: &FileReader| {
        let files: Vec<PathBuf> = changed.iter().filter(|file| module.may_make_keys_of(file)).cloned().collect();
        (!files.is_empty()).then(|| (module.folder.clone(), files))
    };
    modules.iter().filter_map(of_module).collect()
}

fn is_other_file(name: &str) -> bool {
    !is_code(name) && !is_variable_file(name) && !name.starts_with('.')
}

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
        let units = base.changed_variable_files(folder).into_iter().filter(|own| own.ends_with(UNIT_FILE));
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

    /// Adds the files in a called module's folder that it reads, and that its old folder had otherwise.
    pub(super) fn add_called(&mut self, base: &Base, folder: &Path, origin: &Path) {
        let Some(reader) = FileReader::of(folder) else { return };
        let differs =
            |file: &PathBuf| file.strip_prefix(folder).is_ok_and(|own| !base.is_same(&origin.join(own), file));
        let files = files_called(folder, is_other_file).into_iter().filter(|own| reader.may_read(own) && differs(own));
        self.names.extend(files.filter_map(|own| name_of(&own)));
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

/// `ending` is the text with which a path ends. Without a slash it may be only the end of a name.
fn ends_alike(ending: &str, name: &str) -> bool {
    let last = ending.rsplit(['/', '*']).next().unwrap_or_default();
    if ending.ends_with(&format!("/{last}")) { name == last } else { name.ends_with(last) }
}
