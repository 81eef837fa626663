//! Checks the manual's commands against the argument definitions, and its links against its pages.
//!
//! The pages are read at run time, since the published crate has no `docs/`.

mod commands;
mod links;
mod markdown;

use std::path::PathBuf;

/// The README and all that is in `docs/`, if it has one of the extensions: each path with its text.
fn files(extensions: &[&str]) -> Vec<(PathBuf, String)> {
    let docs = walkdir::WalkDir::new("docs").sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let paths = [PathBuf::from("README.md")].into_iter().chain(docs);
    let wanted = paths.filter(|path| extensions.iter().any(|extension| path.extension() == Some(extension.as_ref())));
    wanted.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}
