//! What each `SOURCE` is, and which folder belongs to it.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use super::error::SourceError;
use crate::engine::{FolderKind, files_beneath, shared_data_folder};

/// The name of each unit's plan under Terragrunt's `--json-out-dir`.
const UNIT_PLAN: &str = "tfplan.json";

pub(super) struct Source {
    pub(super) label: String,
    pub(super) folder: PathBuf,
    pub(super) origin: Origin,
}

pub(super) enum Origin {
    /// tfmoved plans it.
    Folder,
    File(PathBuf),
    Stdin,
}

/// One for each state. `folders` are the `--dir` options.
pub(super) fn list(paths: &[PathBuf], folders: &[PathBuf]) -> Result<Vec<Source>, SourceError> {
    let is_planned = |path: &Path| path != "-" && path.is_dir() && FolderKind::of(path) != FolderKind::Other;
    check_folders(folders, paths.iter().filter(|path| !is_planned(path)).count())?;
    let mut folders = folders.iter().cycle();
    let mut sources = Vec::new();
    for path in paths {
        let label = path.display().to_string();
        if is_planned(path) {
            sources.push(Source { label, folder: path.clone(), origin: Origin::Folder });
            continue;
        }
        let folder = folders.next().cloned();
        if path == Path::new("-") {
            let label = "standard input".to_owned();
            sources.push(Source { label, folder: folder.unwrap_or_else(|| ".".into()), origin: Origin::Stdin });
        } else if path.is_dir() {
            sources.extend(unit_plans(path, &folder.unwrap_or_default())?);
        } else if path.try_exists().is_ok_and(|exists| !exists) {
            return Err(SourceError::Missing(path.clone()));
        } else {
            let folder = folder.unwrap_or_else(|| folder_of(path));
            sources.push(Source { label, folder, origin: Origin::File(path.clone()) });
        }
    }
    check_distinct(&sources)?;
    Ok(sources)
}

fn check_folders(folders: &[PathBuf], plans: usize) -> Result<(), SourceError> {
    if let Some(folder) = folders.iter().find(|folder| !folder.is_dir()) {
        return Err(SourceError::DirIsNoFolder(folder.clone()));
    }
    match (folders.len(), plans) {
        (1.., 0) => Err(SourceError::DirWithoutPlan),
        (folders @ 2.., plans) if folders != plans => Err(SourceError::DirCount { folders, plans }),
        _ => Ok(()),
    }
}

/// A pipe, as from `<(terraform show -json tfplan)`, lies in no project: like `-`, it takes the current folder.
fn folder_of(plan: &Path) -> PathBuf {
    if plan.is_file() { or_current(plan.parent().unwrap_or(plan)) } else { ".".into() }
}

fn or_current(folder: &Path) -> PathBuf {
    let folder: PathBuf = folder.components().filter(|part| *part != Component::CurDir).collect();
    if folder.as_os_str().is_empty() { ".".into() } else { folder }
}

/// Terragrunt's JSON output repeats the tree of units, as seen from `tree`, where it was run.
fn unit_plans(output: &Path, tree: &Path) -> Result<Vec<Source>, SourceError> {
    let plans = files_beneath(output, UNIT_PLAN);
    if plans.is_empty() {
        let has_units = !files_beneath(output, "terragrunt.hcl").is_empty();
        return Err(if has_units { SourceError::AboveUnits } else { SourceError::NoConfiguration }(output.to_owned()));
    }
    let source = |plan: PathBuf| {
        let beside = folder_of(&plan);
        let unit = plan.strip_prefix(output).ok().and_then(Path::parent).unwrap_or(Path::new(""));
        let has_own_code = tree.as_os_str().is_empty() && FolderKind::of(&beside) != FolderKind::Other;
        let folder = if has_own_code { beside } else { or_current(&tree.join(unit)) };
        Source { label: folder.display().to_string(), folder, origin: Origin::File(plan) }
    };
    Ok(plans.into_iter().map(source).collect())
}

/// One state read twice would rival itself for every move.
fn check_distinct(sources: &[Source]) -> Result<(), SourceError> {
    let mut seen = BTreeSet::new();
    for source in sources {
        let path = match &source.origin {
            Origin::Folder => Some(&source.folder),
            Origin::File(path) => Some(path),
            Origin::Stdin => None,
        };
        if !seen.insert(path.map(|path| path.canonicalize().unwrap_or_else(|_| path.clone()))) {
            return Err(SourceError::Repeated(source.label.clone()));
        }
    }
    let planned = sources.iter().filter(|source| matches!(source.origin, Origin::Folder)).count();
    shared_data_folder().filter(|_| planned > 1).map_or(Ok(()), |folder| Err(SourceError::SharedDataFolder(folder)))
}
