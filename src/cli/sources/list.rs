//! What each `SOURCE` is, and which folder belongs to it.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use super::error::SourceError;
use crate::cli::{listing, output};
use crate::config::{Survey, is_unit_file};
use crate::engine::{FolderKind, Selection, files_beneath, files_called, folders_with_code, shared_data_folder};

/// The name of each unit's plan under Terragrunt's `--json-out-dir`.
const UNIT_PLAN: &str = "tfplan.json";

#[derive(Clone)]
pub(super) struct Source {
    pub(super) label: String,
    pub(super) folder: PathBuf,
    pub(super) origin: Origin,
    /// The workspace or environment, where a flag chose one.
    pub(super) choice: Option<Choice>,
    pub(super) selection: Selection,
}

#[derive(Clone)]
pub(super) enum Choice {
    Workspace(String),
    Environment(String),
}

impl Source {
    fn new(label: String, folder: PathBuf, origin: Origin) -> Self {
        Self { label, folder, origin, choice: None, selection: Selection::default() }
    }

    /// The arguments that give this source alone.
    pub(super) fn words(&self) -> Vec<String> {
        let folder = self.folder.display().to_string();
        match (&self.origin, &self.choice) {
            (Origin::Folder, None) => vec![folder],
            (Origin::Folder, Some(Choice::Workspace(name))) => vec![folder, "--workspace".into(), name.clone()],
            (Origin::Folder, Some(Choice::Environment(name))) => vec![folder, "--environment".into(), name.clone()],
            (Origin::File(path), _) => vec![path.display().to_string(), "--dir".into(), folder],
            (Origin::Stdin, _) => vec!["-".into(), "--dir".into(), folder],
        }
    }
}

impl Choice {
    pub(super) fn name(&self) -> &str {
        let (Self::Workspace(name) | Self::Environment(name)) = self;
        name
    }
}

#[derive(Clone)]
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
            sources.push(Source::new(label, path.clone(), Origin::Folder));
            continue;
        }
        let folder = folders.next().cloned();
        if path == Path::new("-") {
            let label = "standard input".to_owned();
            sources.push(Source::new(label, folder.unwrap_or_else(|| ".".into()), Origin::Stdin));
        } else if path.is_dir() {
            sources.extend(unit_plans(path, &folder.unwrap_or_default())?);
        } else if path.try_exists().is_ok_and(|exists| !exists) {
            return Err(SourceError::Missing(path.clone()));
        } else {
            let folder = folder.unwrap_or_else(|| folder_of(path));
            sources.push(Source::new(label, folder, Origin::File(path.clone())));
        }
    }
    check_distinct(&sources)?;
    Ok(sources)
}

/// Each folder gives way to the root modules and Terragrunt units at or beneath it.
pub(super) fn root_modules_beneath(paths: &[PathBuf]) -> Result<Vec<PathBuf>, SourceError> {
    if !paths.iter().any(|path| path.is_dir()) {
        output::note(&"--recursive does nothing, since no source is a folder");
    }
    let (mut found, mut seen) = (Vec::new(), BTreeSet::new());
    for path in paths {
        let folders = if path.is_dir() { folders_with_code(path) } else { Vec::new() };
        if folders.is_empty() {
            found.push(path.clone());
            continue;
        }
        let survey = Survey::new(path, folders);
        let (roots, doubtful) = survey.root_modules();
        if !doubtful.is_empty() {
            let lines = listing::folded(doubtful.iter().map(|folder| or_current(folder).display().to_string()));
            output::note(&format_args!("these look like no root modules; name any that is one as a source:\n{lines}"));
        }
        // A folder that is named, and has nothing beneath it, is meant whatever it looks like.
        let roots = if roots.is_empty() && FolderKind::of(path) != FolderKind::Other { vec![&**path] } else { roots };
        if roots.is_empty() {
            return Err(SourceError::NoRootModule(path.clone()));
        }
        found.extend(roots.into_iter().filter(|root| seen.insert(root.canonicalize().ok())).map(or_current));
    }
    Ok(found)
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
        let has_units = !files_called(output, is_unit_file).is_empty();
        return Err(if has_units { SourceError::AboveUnits } else { SourceError::NoConfiguration }(output.to_owned()));
    }
    let source = |plan: PathBuf| {
        let beside = folder_of(&plan);
        let unit = plan.strip_prefix(output).ok().and_then(Path::parent).unwrap_or(Path::new(""));
        let has_own_code = tree.as_os_str().is_empty() && FolderKind::of(&beside) != FolderKind::Other;
        let folder = if has_own_code { beside } else { or_current(&tree.join(unit)) };
        Source::new(folder.display().to_string(), folder, Origin::File(plan))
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
