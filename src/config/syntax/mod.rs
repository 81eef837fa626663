//! Configuration files, in either syntax, as plain blocks and expressions.

mod json;
mod json_place;
mod native;

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::expr::{Arguments, Expr};
use super::files::MAX_FILE_BYTES;
use super::{Disk, Files};
use crate::plan::Dialect;
use crate::text;
use crate::value::Text;
pub(super) use native::parse_expression;

#[derive(Default)]
pub(super) struct Body {
    pub(super) attributes: Arguments,
    pub(super) blocks: Vec<Block>,
}

pub(super) struct Block {
    pub(super) kind: Text,
    pub(super) labels: Vec<Text>,
    pub(super) body: Body,
    /// A byte on the line that names it. The JSON syntax gives one only for the blocks at the top.
    pub(super) start: usize,
    /// Its bytes in the file's text. The JSON syntax gives none.
    pub(super) span: Option<Range<usize>>,
}

/// Gives the place but not the line's text, which may hold a secret.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum SyntaxError {
    #[error("does not parse at line {line}, column {column}")]
    Invalid { line: usize, column: usize },
    #[error("cannot be read ({0})")]
    Unreadable(io::ErrorKind),
    #[error("is larger than {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
}

/// The files that the engine would load from a folder, in its order: override files last.
pub(super) fn files_in(files: &dyn Files, folder: &Path, dialect: Dialect) -> Vec<PathBuf> {
    let names = files.names_in(folder);
    let is_loaded = |name: &&String| match split_extension(name) {
        _ if name.starts_with('.') => false,
        Some((_, ".tofu" | ".tofu.json")) => dialect == Dialect::OpenTofu,
        Some((stem, extension)) => {
            dialect == Dialect::Terraform || !names.contains(&format!("{stem}{}", extension.replacen("tf", "tofu", 1)))
        }
        None => false,
    };
    let mut files: Vec<PathBuf> = names.iter().filter(is_loaded).map(|name| folder.join(name)).collect();
    files.sort_by_key(|path| (is_override(path), path.clone()));
    files
}

/// Whether either engine would load a file of this name.
pub(crate) fn is_code(name: &str) -> bool {
    !name.starts_with('.') && split_extension(name).is_some()
}

fn split_extension(name: &str) -> Option<(&str, &'static str)> {
    [".tf", ".tf.json", ".tofu", ".tofu.json"]
        .into_iter()
        .find_map(|extension| Some((name.strip_suffix(extension)?, extension)))
}

fn is_override(path: &Path) -> bool {
    let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    split_extension(name).is_some_and(|(stem, _)| stem == "override" || stem.ends_with("_override"))
}

pub(super) fn read_file(path: &Path) -> Result<String, SyntaxError> {
    read_from(&Disk, path)
}

pub(super) fn read_from(files: &dyn Files, path: &Path) -> Result<String, SyntaxError> {
    let bytes = files.read(path).map_err(|error| SyntaxError::Unreadable(error.kind()))?;
    if bytes.len() as u64 > MAX_FILE_BYTES { Err(SyntaxError::TooLarge) } else { Ok(text::decode(bytes)) }
}

/// Gives the line numbers of places in a text, in any order.
pub(super) struct Lines {
    ends: Vec<usize>,
}

impl Lines {
    pub(super) fn new(text: &str) -> Self {
        Self { ends: memchr::memchr_iter(b'\n', text.as_bytes()).collect() }
    }

    pub(super) fn at(&self, byte: usize) -> usize {
        1 + self.ends.partition_point(|end| *end < byte)
    }
}

pub(super) fn parse_file(path: &Path) -> Result<Body, SyntaxError> {
    parse(path, &read_file(path)?)
}

/// The file's name says which syntax the text has.
pub(super) fn parse(path: &Path, text: &str) -> Result<Body, SyntaxError> {
    if path.extension().is_some_and(|extension| extension == "json") { json::parse(text) } else { native::parse(text) }
}

impl Body {
    pub(super) fn take_blocks(&mut self, kind: &str) -> Vec<Block> {
        self.blocks.extract_if(.., |block| &*block.kind == kind).collect()
    }

    /// Nested blocks become lists of objects, as they are in plans; dynamic ones become `for` expressions.
    pub(super) fn into_arguments(self) -> Arguments {
        let mut lists: std::collections::BTreeMap<Text, Vec<Expr>> = Default::default();
        for block in self.blocks {
            let (name, list) = match block.labels.first() {
                Some(name) if &*block.kind == "dynamic" => (name.clone(), block.body.into_dynamic_list(name)),
                _ => (block.kind, Expr::List(vec![Expr::object(block.body.into_arguments())])),
            };
            lists.entry(name).or_default().push(list);
        }
        let mut arguments = self.attributes;
        arguments.extend(lists.into_iter().map(|(name, lists)| (name, Expr::call("concat", lists))));
        arguments
    }

    fn into_dynamic_list(mut self, name: &Text) -> Expr {
        let content = self.take_blocks("content").pop().map(|block| block.body).unwrap_or_default();
        let iterator = match self.attributes.remove("iterator") {
            Some(Expr::Word(iterator)) => iterator,
            _ => name.clone(),
        };
        Expr::For(Box::new(super::expr::For {
            binding: super::expr::Binding::Iterator(iterator),
            collection: self.attributes.remove("for_each").unwrap_or(Expr::Opaque(Vec::new())),
            key: None,
            value: Expr::object(content.into_arguments()),
            condition: None,
            groups: false,
        }))
    }
}
