//! Adds the answers of `--interactive` to `.tfmoved.toml`.

use std::io::{self, Write};
use std::path::Path;

use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, value};

use super::file::{SettingsError, VERSION, invalid, not_utf8, read_text};
use super::qualified::Qualified;

/// What `--interactive` saves.
#[derive(Default)]
pub(crate) struct Answers {
    pub(crate) pairs: Vec<[Qualified; 2]>,
    pub(crate) keep_apart: Vec<Qualified>,
}

/// Adds the pairs and `keep_apart` addresses of `answers`, keeping the file's comments and line ends.
pub(crate) fn append(path: &Path, answers: &Answers) -> Result<(), SettingsError> {
    let old = if path.exists() { read_text(path)? } else { String::new() };
    // Writing the file back would keep the damage, even in a comment.
    if let Some(start) = old.find(char::REPLACEMENT_CHARACTER) {
        return Err(not_utf8(path, &old, start));
    }
    let mut document: DocumentMut =
        old.parse().map_err(|error: toml_edit::TomlError| invalid(path, &old, error.span(), error.message()))?;
    document.entry("version").or_insert(value(VERSION));
    for address in &answers.keep_apart {
        if let Some(list) = document.entry("keep_apart").or_insert(value(Array::new())).as_array_mut() {
            list.push(address.to_string());
        }
    }
    for [from, to] in &answers.pairs {
        let ends = [("from", from.to_string()), ("to", to.to_string())];
        match document.entry("pair").or_insert(Item::ArrayOfTables(ArrayOfTables::new())) {
            Item::ArrayOfTables(tables) => tables.push(Table::from_iter(ends)),
            inline => {
                inline.as_array_mut().into_iter().for_each(|list| list.push(InlineTable::from_iter(ends.clone())))
            }
        }
    }
    let new = document.to_string().replace("\r\n", "\n");
    let new = if old.contains("\r\n") { new.replace('\n', "\r\n") } else { new };
    replace_file(path, &new).map_err(|cause| SettingsError::Io { path: path.to_owned(), cause })
}

fn replace_file(path: &Path, text: &str) -> io::Result<()> {
    let Ok(path) = path.canonicalize() else { return std::fs::write(path, text) };
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    file.write_all(text.as_bytes())?;
    file.as_file().set_permissions(path.metadata()?.permissions())?;
    Ok(file.persist(path).map(drop)?)
}
