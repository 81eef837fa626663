//! The old code that `--base` names: a git revision, or an old copy of a folder.

mod changes;
mod git;
mod index;
mod revision;

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use crate::config::{Disk, Files, is_code};
use crate::engine::folders_with_code;
use crate::text;
use git::Repository;
use revision::Revision;

/// A new folder is an old one under another name if they share this much of the lines of the larger.
const LEAST_SHARED: f64 = 0.5;

#[derive(Debug, thiserror::Error)]
pub(crate) enum BaseError {
    #[error("git cannot be started ({0}). Install it, or give --base a folder that holds the old code")]
    NoGit(std::io::Error),
    #[error("git failed: {0}")]
    Git(String),
    #[error(
        "--base {base} is no folder, and {folder} is in no git repository. Give --base a folder that holds the old code"
    )]
    NoRepository { base: String, folder: PathBuf },
    #[error("--base {0} is neither a folder nor a revision of this repository. Check its spelling, or run `git fetch`")]
    UnknownRevision(String),
    #[error("the repository has no commit yet, so there is no old code to compare with. Commit first")]
    NoCommit,
    #[error("there is no local branch {base}. Pass --base {remote}")]
    OnlyRemote { base: String, remote: String },
    #[error(
        "this clone is shallow, and lacks the history that leads to {0}. Run `git fetch --unshallow`, and fetch that branch too. \
         In GitHub Actions, give the checkout `fetch-depth: 0`; in GitLab CI, set `GIT_DEPTH: 0`"
    )]
    Shallow(String),
    #[error(
        "{0} and the commit that is checked out have no history in common. Pass a commit's id to compare with just that"
    )]
    Unrelated(String),
    #[error("--base {0} is both a folder and a revision. Write ./{0} for the folder, or {0}^0 for the commit")]
    Ambiguous(String),
    #[error("--base {0} is a folder, so it is the old copy of one source. Pass one source, or a git revision")]
    SeveralSources(String),
    #[error(
        "--base {0} is the very folder that it is to be compared with. Name the old copy, or a revision such as HEAD"
    )]
    Itself(String),
}

pub(crate) struct Base {
    name: String,
    store: Store,
    /// The old folders with code whose place has none now.
    vanished: OnceCell<Vec<PathBuf>>,
}

enum Store {
    Revision(Box<Revision>),
    /// Both without links.
    Copy {
        old: PathBuf,
        new: PathBuf,
    },
}

impl Base {
    /// `sources` are the folders that are to be compared.
    pub(crate) fn open(name: &Path, sources: &[&Path]) -> Result<Self, BaseError> {
        let (text, source) = (name.display().to_string(), sources.first().copied().unwrap_or(Path::new(".")));
        let store = match Disk.real(name).filter(|real| real.is_dir()) {
            None => Store::Revision(Revision::open(Repository::around(source, &text)?, &text)?.into()),
            Some(_) if sources.iter().any(|own| Disk.real(own) != Disk.real(source)) => {
                return Err(BaseError::SeveralSources(text));
            }
            Some(old) => {
                let may_be_revision = name.is_relative() && !text.starts_with('.') && !text.ends_with('/');
                let repository = may_be_revision.then(|| Repository::around(source, &text).ok()).flatten();
                if repository.is_some_and(|own| own.commit_called(&text).is_ok_and(|commit| commit.is_some())) {
                    return Err(BaseError::Ambiguous(text));
                }
                match Disk.real(source).unwrap_or_else(|| source.to_owned()) {
                    new if new == old => return Err(BaseError::Itself(text)),
                    new => Store::Copy { old, new },
                }
            }
        };
        Ok(Self { name: text, store, vanished: OnceCell::new() })
    }

    pub(crate) fn files(&self) -> &dyn Files {
        match &self.store {
            Store::Revision(revision) => &**revision,
            Store::Copy { .. } => &Disk,
        }
    }

    /// Whether a folder of the working tree lies in an old copy that is kept beneath the source.
    pub(crate) fn is_old(&self, folder: &Path) -> bool {
        matches!(&self.store, Store::Copy { old, new } if old.starts_with(new) && folder.starts_with(old))
    }

    /// Whether the old code can say anything of the folder.
    pub(crate) fn reaches(&self, folder: &Path) -> bool {
        !matches!(&self.store, Store::Revision(revision) if !folder.starts_with(revision.top()))
    }

    /// The folder that holds all of the new version: the repository, or as much as the old copy is a copy of.
    pub(crate) fn top(&self) -> &Path {
        match &self.store {
            Store::Revision(revision) => revision.top(),
            Store::Copy { old, new } => {
                let mut above = new.ancestors().zip(old.ancestors());
                above.find(|(new, old)| new.file_name() != old.file_name()).map_or(new, |(new, _)| new)
            }
        }
    }

    /// The same place in the old code.
    pub(crate) fn twin(&self, folder: &Path) -> PathBuf {
        match &self.store {
            Store::Revision(_) => folder.to_owned(),
            Store::Copy { old, new } => transplanted(folder, new, old),
        }
    }

    /// The place of an old folder in the working tree.
    pub(crate) fn place_of(&self, old_folder: &Path) -> PathBuf {
        match &self.store {
            Store::Revision(_) => old_folder.to_owned(),
            Store::Copy { old, new } => transplanted(old_folder, old, new),
        }
    }

    fn is_gone(&self, old_folder: &Path) -> bool {
        let is_left_out = |name: &String| matches!(&self.store, Store::Revision(revision) if revision.index.leaves_out(&old_folder.join(name)));
        let names = code_in(self.files(), old_folder);
        !names.is_empty() && !has_code(&Disk, &self.place_of(old_folder)) && !names.iter().any(is_left_out)
    }

    pub(crate) fn vanished(&self) -> &[PathBuf] {
        self.vanished.get_or_init(|| {
            let mut folders: Vec<PathBuf> = match &self.store {
                Store::Revision(revision) => {
                    revision.folders().filter(|own| own.starts_with(revision.top())).map(Path::to_owned).collect()
                }
                Store::Copy { old, .. } => folders_with_code(old),
            };
            folders.retain(|folder| self.is_gone(folder));
            folders.sort();
            folders
        })
    }

    /// The old folder of a module: the one in its place, or else one that is gone and is most like it.
    pub(crate) fn origin_of(&self, folder: &Path, further: &[&Path]) -> Option<PathBuf> {
        let twin = self.twin(folder);
        if has_code(self.files(), &twin) {
            return self.files().real(&twin);
        }
        let further = further.iter().copied().filter(|own| self.is_gone(own));
        let gone: BTreeSet<&Path> = self.vanished().iter().map(PathBuf::as_path).chain(further).collect();
        let own = if gone.is_empty() { return None } else { lines(&Disk, folder) };
        let likeness = |old: &Path| {
            let theirs = lines(self.files(), old);
            let shared = own.intersection(&theirs).count() as f64 / own.len().max(theirs.len()).max(1) as f64;
            (shared, old.file_name() == folder.file_name())
        };
        let mut ranked: Vec<((f64, bool), &Path)> =
            gone.into_iter().map(|old| (likeness(old), old)).filter(|(own, _)| own.0 >= LEAST_SHARED).collect();
        ranked.sort_by(|(a, _), (b, _)| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
        match ranked[..] {
            [(best, _), (next, _), ..] if best == next => None,
            _ => ranked.first().map(|(_, old)| old.to_path_buf()),
        }
    }

    /// Whether two folders differ in their code.
    pub(crate) fn differs(&self, old: &Path, new: &Path) -> bool {
        let names = code_in(&Disk, new);
        names != code_in(self.files(), old) || !names.iter().all(|name| self.is_same(&old.join(name), &new.join(name)))
    }

    pub(crate) fn is_same(&self, old_file: &Path, new_file: &Path) -> bool {
        let content = Disk.read(new_file).unwrap_or_default();
        // Git may turn line ends round on the way to the working tree.
        let without_returns = |bytes: Vec<u8>| text::decode(bytes).replace("\r\n", "\n");
        matches!(&self.store, Store::Revision(revision) if revision.holds(old_file, &content))
            || self.files().read(old_file).is_ok_and(|own| without_returns(own) == without_returns(content))
    }
}

impl fmt::Display for Base {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHORT_ID: usize = 8;
        match &self.store {
            Store::Revision(revision) if !revision.commit.starts_with(&self.name) => {
                let commit = &revision.commit;
                write!(f, "{} ({})", self.name, commit.get(..SHORT_ID).unwrap_or(commit))
            }
            _ => f.write_str(&self.name),
        }
    }
}

fn code_in(files: &dyn Files, folder: &Path) -> BTreeSet<String> {
    files.names_in(folder).into_iter().filter(|name| is_code(name)).collect()
}

fn has_code(files: &dyn Files, folder: &Path) -> bool {
    !code_in(files, folder).is_empty()
}

/// Those that say something, without their white space.
fn lines(files: &dyn Files, folder: &Path) -> BTreeSet<String> {
    let texts = code_in(files, folder).into_iter().filter_map(|name| files.read(&folder.join(name)).ok());
    let of_file = |bytes: Vec<u8>| {
        text::decode(bytes).lines().map(|line| line.split_whitespace().collect()).collect::<Vec<String>>()
    };
    texts.flat_map(of_file).filter(|line| line.contains(['=', '"']) && !line.starts_with(['#', '*', '/'])).collect()
}

/// The path that stands to `to` as `path` does to `from`.
fn transplanted(path: &Path, from: &Path, to: &Path) -> PathBuf {
    let shared = from.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    let top = to.ancestors().nth(from.components().count() - shared).unwrap_or(to);
    top.components().chain(path.components().skip(shared)).collect()
}
