//! Adds blocks to configuration files, keeping every byte that is already there.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::files::{BYTE_ORDER_MARK, EditError, lock, read, replacement, resolved};
use crate::config::{MovedBlock, Record, RecordSubject};

pub(crate) struct Addition<'a> {
    pub(crate) path: PathBuf,
    pub(crate) hcl: &'a str,
}

/// Prepares every file before it replaces any, in order. Says for each addition whether it added anything.
pub(crate) fn append_all(additions: &[Addition<'_>]) -> Result<Vec<bool>, EditError> {
    let unwritable = |path: &Path| {
        let path = path.to_owned();
        move |cause| EditError::Unwritable { path, cause, remedy: "Choose another with --file, or drop --write" }
    };
    let files: Vec<PathBuf> =
        additions.iter().map(|own| resolved(&own.path).map_err(unwritable(&own.path))).collect::<Result<_, _>>()?;
    let _locks = lock(files.iter().map(PathBuf::as_path));
    let mut contents: BTreeMap<&Path, String> = BTreeMap::new();
    let (mut staged, mut changed) = (Vec::new(), Vec::new());
    for (Addition { path, hcl }, file) in additions.iter().zip(&files) {
        let old = contents.remove(&**file).map_or_else(|| read(file), Ok).map_err(unwritable(path))?;
        if contradicts(path, &old, hcl) {
            return Err(EditError::Changed(path.clone()));
        }
        let new = appended(&old, hcl);
        changed.push(new.len() > old.len());
        if new.len() > old.len() {
            staged.push((replacement(file, &new).map_err(unwritable(path))?, file));
        }
        contents.insert(file, new);
    }
    for (file, path) in staged {
        file.persist(path).map_err(|failure| EditError::Interrupted { path: path.clone(), cause: failure.error })?;
    }
    Ok(changed)
}

/// Whether the text moves one of the addresses elsewhere. Only a block that came after the plan can.
fn contradicts(path: &Path, text: &str, hcl: &str) -> bool {
    let moved = |text: &str| {
        let records = Record::all_in(path, text.trim_start_matches(BYTE_ORDER_MARK)).unwrap_or_default().into_iter();
        records.filter_map(|record| if let RecordSubject::Moved(block) = record.subject { Some(block) } else { None })
    };
    // A keyless end means the whole or one instance, as the other end has it.
    let is_whole = |block: &MovedBlock| !block.from.has_key() && !block.to.has_key();
    let known: Vec<MovedBlock> = moved(text).collect();
    let departures: FxHashMap<_, _> = known.iter().map(|block| ((&block.from, is_whole(block)), block)).collect();
    let arrivals: FxHashMap<_, _> = known.iter().map(|block| ((&block.to, is_whole(block)), block)).collect();
    let clashes = |block: MovedBlock| {
        let others = [departures.get(&(&block.from, is_whole(&block))), arrivals.get(&(&block.to, is_whole(&block)))];
        others.into_iter().flatten().any(|other| **other != block)
    };
    !known.is_empty() && moved(hcl).any(clashes)
}

/// The text, then the blocks with the text's line ends.
fn appended(text: &str, hcl: &str) -> String {
    // Terragrunt's cache, from which the configuration was read, may lag behind this file.
    let unix_text = text.replace("\r\n", "\n");
    let body = unix_text.trim_start_matches(BYTE_ORDER_MARK);
    let present: FxHashSet<&str> = if body.contains("/*") { FxHashSet::default() } else { blocks_of(body).collect() };
    let mut addition = String::new();
    for block in blocks_of(hcl).filter(|block| !present.contains(block)) {
        let so_far = if addition.is_empty() { body } else { &addition };
        let gap = match so_far {
            _ if so_far.is_empty() || so_far.ends_with("\n\n") => "",
            _ if so_far.ends_with('\n') => "\n",
            _ => "\n\n",
        };
        addition.extend([gap, block, "\n"]);
    }
    let uses_crlf = text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
    text.to_owned() + &if uses_crlf { addition.replace('\n', "\r\n") } else { addition }
}

/// Splits formatted HCL after each closing brace at the start of a line.
fn blocks_of(hcl: &str) -> impl Iterator<Item = &str> {
    hcl.split_inclusive("\n}").map(str::trim).filter(|block| !block.is_empty())
}
