//! The files of a commit, under the paths that they have in the working tree.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::path::{Component, Path, PathBuf};

use rustc_hash::FxHashMap;
use sha1::{Digest, Sha1};

use super::BaseError;
use super::git::{Blobs, Repository};
use super::index::Index;
use crate::config::{Disk, Files};
use crate::text;

const LINK_MODE: &str = "120000";
const MAX_LINKS: usize = 40;

pub(super) struct Revision {
    repository: Repository,
    pub(super) commit: String,
    /// Every folder, by its whole path, with the files in it.
    folders: FxHashMap<PathBuf, BTreeMap<String, Blob>>,
    /// With the commit of each.
    pub(super) submodules: BTreeMap<PathBuf, String>,
    /// Of the working tree that it is compared with.
    pub(super) index: Index,
    blobs: RefCell<Option<Blobs>>,
}

struct Blob {
    id: String,
    is_link: bool,
}

impl Revision {
    pub(super) fn open(repository: Repository, name: &str) -> Result<Self, BaseError> {
        let commit = repository.base_commit(name)?;
        let mut folders: FxHashMap<PathBuf, BTreeMap<String, Blob>> = FxHashMap::default();
        let mut submodules = BTreeMap::new();
        for entry in String::from_utf8_lossy(&repository.listing(&commit)?).split('\0') {
            let Some((heading, path)) = entry.split_once('\t') else { continue };
            let [mode, kind, id] = heading.split(' ').collect::<Vec<&str>>()[..] else { continue };
            if kind == "commit" {
                submodules.insert(repository.top.join(path), id.to_owned());
                continue;
            }
            let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
            let blob = Blob { id: id.to_owned(), is_link: mode == LINK_MODE };
            folders.entry(repository.top.join(folder)).or_default().insert(name.to_owned(), blob);
        }
        let above: Vec<PathBuf> =
            folders.keys().flat_map(|folder| folder.ancestors().skip(1)).map(Path::to_owned).collect();
        above.into_iter().for_each(|folder| _ = folders.entry(folder).or_default());
        Ok(Self {
            index: Index::read(&repository)?,
            repository,
            commit,
            folders,
            submodules,
            blobs: RefCell::default(),
        })
    }

    pub(super) fn top(&self) -> &Path {
        &self.repository.top
    }

    pub(super) fn folders(&self) -> impl Iterator<Item = &Path> {
        self.folders.keys().map(PathBuf::as_path)
    }

    pub(super) fn files_called(&self, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = PathBuf> {
        let files = self.folders.iter().flat_map(|(folder, own)| own.keys().map(move |name| (folder, name)));
        files.filter(move |(_, name)| is_wanted(name)).map(|(folder, name)| folder.join(name))
    }

    pub(super) fn has_id(&self, file: &Path, id: &str) -> bool {
        self.entry(file).is_some_and(|blob| blob.id == id)
    }

    fn entry(&self, path: &Path) -> Option<&Blob> {
        self.folders.get(path.parent()?)?.get(path.file_name()?.to_str()?)
    }

    fn content(&self, blob: &Blob) -> io::Result<Vec<u8>> {
        let mut blobs = self.blobs.borrow_mut();
        let mut running = blobs.take().map_or_else(|| self.repository.blobs(), Ok)?;
        let content = running.read(&blob.id)?;
        *blobs = Some(running);
        Ok(content)
    }

    /// Whether the file surely has this content. Its id says so without a word to git.
    pub(super) fn holds(&self, file: &Path, content: &[u8]) -> bool {
        let id = || {
            hex::encode(Sha1::new().chain_update(format!("blob {}\0", content.len())).chain_update(content).finalize())
        };
        self.entry(file).is_some_and(|blob| blob.id == id())
    }

    /// What lies outside the repository is as it is on disk.
    fn is_outside(&self, path: &Path) -> bool {
        !path.starts_with(self.top())
    }

    fn follow(&self, path: &Path, links: usize) -> Option<PathBuf> {
        let mut real = PathBuf::new();
        for part in path.components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir => _ = real.pop(),
                _ => real.push(part),
            }
            if let Some(link) = self.entry(&real).filter(|blob| blob.is_link) {
                let target = text::decode(self.content(link).ok()?);
                real = self.follow(&real.with_file_name(target), links.checked_sub(1)?)?;
            }
        }
        Some(real)
    }
}

impl Files for Revision {
    fn names_in(&self, folder: &Path) -> Vec<String> {
        match self.real(folder) {
            Some(real) if self.is_outside(&real) => Disk.names_in(&real),
            Some(real) => {
                let is_file =
                    |name: &str| self.real(&real.join(name)).is_some_and(|own| !self.folders.contains_key(&own));
                let files =
                    self.folders.get(&real).into_iter().flatten().filter(|(name, blob)| !blob.is_link || is_file(name));
                files.map(|(name, _)| name.clone()).collect()
            }
            None => Vec::new(),
        }
    }

    fn files_beneath(&self, folder: &Path, depth: usize) -> Vec<PathBuf> {
        let inner = self.folders().filter_map(|own| own.strip_prefix(folder).ok());
        let near = inner.filter(|own| own.components().count() < depth);
        near.flat_map(|own| self.names_in(&folder.join(own)).into_iter().map(|name| own.join(name))).collect()
    }

    fn read(&self, file: &Path) -> io::Result<Vec<u8>> {
        let real = self.real(file).ok_or(io::ErrorKind::NotFound)?;
        self.entry(&real).map_or_else(|| Disk.read(&real), |blob| self.content(blob))
    }

    fn real(&self, path: &Path) -> Option<PathBuf> {
        let real = self.follow(path, MAX_LINKS)?;
        if self.is_outside(&real) {
            return Disk.real(&real);
        }
        (self.folders.contains_key(&real) || self.entry(&real).is_some()).then_some(real)
    }
}
