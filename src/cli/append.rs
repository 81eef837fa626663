//! Adds blocks to configuration files, keeping every byte that is already there.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use rustc_hash::FxHashSet;
use tempfile::NamedTempFile;

use crate::plan::Dialect;

/// The name of a file that the engines load, and that may hold moved blocks.
#[derive(Clone)]
pub(super) struct FileName(String);

impl FromStr for FileName {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name.strip_suffix(".tf").or(name.strip_suffix(".tofu")) {
            _ if name.contains(['/', '\\']) => Err("give a name without a folder; --dir sets the folder"),
            _ if name.starts_with('.') => Err("the engines skip hidden files"),
            None => Err("the name must end in .tf or .tofu"),
            Some(stem) if stem == "override" || stem.ends_with("_override") => {
                Err("override files cannot hold moved blocks")
            }
            Some(_) => Ok(Self(name.to_owned())),
        }
    }
}

impl FileName {
    /// Terragrunt copies a unit's files over those of its source, in `copy`. This name hides none of them.
    pub(super) fn apart_from_source(&self, unit: &Path, copy: &Path) -> Self {
        let is_in = |folder: &Path, name: &str| {
            ["tf", "tofu"].iter().any(|extension| folder.join(name).with_extension(extension).exists())
        };
        let mut name = self.0.clone();
        while is_in(copy, &name) && !is_in(unit, &name) {
            name.insert_str(0, "unit_");
        }
        Self(name)
    }

    /// Terraform skips `.tofu` files, and OpenTofu skips a `.tf` file that has a `.tofu` twin.
    pub(super) fn in_folder(&self, folder: &Path, dialect: Dialect) -> PathBuf {
        let path: PathBuf = folder.join(&self.0).components().collect();
        match dialect {
            Dialect::Terraform => path.with_extension("tf"),
            Dialect::OpenTofu => Some(path.with_extension("tofu")).filter(|twin| twin.exists()).unwrap_or(path),
        }
    }
}

pub(super) struct Addition<'a> {
    pub(super) path: PathBuf,
    pub(super) hcl: &'a str,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum AppendError {
    #[error("nothing was written, since {path} cannot be: {cause}. Choose another with --file, or drop --write")]
    Unwritable { path: PathBuf, cause: io::Error },
    #[error("cannot replace {path}: {cause}. Other files may have their blocks; run this again before you apply")]
    Interrupted { path: PathBuf, cause: io::Error },
}

/// Prepares every file before it replaces any, in order. Says for each addition whether it added anything.
pub(super) fn append_all(additions: &[Addition<'_>]) -> Result<Vec<bool>, AppendError> {
    let mut contents: BTreeMap<PathBuf, String> = BTreeMap::new();
    let mut staged = Vec::new();
    let mut changed = Vec::new();
    for Addition { path, hcl } in additions {
        let mut stage = || {
            let path = resolved(path)?;
            let old = contents.remove(&path).map_or_else(|| read(&path), Ok)?;
            let new = appended(&old, hcl);
            changed.push(new.len() > old.len());
            if new.len() > old.len() {
                staged.push((replacement(&path, &new)?, path.clone()));
            }
            contents.insert(path, new);
            Ok(())
        };
        stage().map_err(|cause| AppendError::Unwritable { path: path.clone(), cause })?;
    }
    for (file, path) in staged {
        file.persist(&path).map_err(|failure| AppendError::Interrupted { path, cause: failure.error })?;
    }
    Ok(changed)
}

/// Follows links, so that a link stays one and two paths to one file are known to be the same.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    match (path.symlink_metadata(), path.file_name()) {
        (Err(_), Some(name)) => Ok(path.with_file_name(".").canonicalize()?.join(name)),
        _ => path.canonicalize(),
    }
}

fn read(path: &Path) -> io::Result<String> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        Err(error) if error.kind() == io::ErrorKind::InvalidData => Err(io::Error::other("it is not UTF-8")),
        outcome => outcome,
    }
}

/// The text, then the blocks with the text's line ends.
fn appended(text: &str, hcl: &str) -> String {
    // Terragrunt's cache, from which the configuration was read, may lag behind this file.
    let unix_text = text.replace("\r\n", "\n");
    let body = unix_text.trim_start_matches('\u{feff}');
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

/// A hidden file beside `path`, which the engines skip, with the content and the permissions that `path` needs.
fn replacement(path: &Path, content: &str) -> io::Result<NamedTempFile> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|metadata| metadata.permissions().readonly()) {
        return Err(io::Error::other("it is read-only"));
    }
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    if existing.is_none() {
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    let mut file = builder.prefix(".tfmoved-").tempfile_in(path.with_file_name("."))?;
    if let Some(metadata) = existing {
        // Only some users may give a file away, and the content matters more.
        #[cfg(unix)]
        {
            use std::os::unix::fs::MetadataExt;
            let _ = std::os::unix::fs::fchown(file.as_file(), Some(metadata.uid()), Some(metadata.gid()));
        }
        file.as_file().set_permissions(metadata.permissions())?;
    }
    file.write_all(content.as_bytes())?;
    file.as_file().sync_all()?;
    Ok(file)
}
