//! How far a change reaches beyond the folders that were asked about, and what of it the code cannot show.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use super::read_files::{self, FileReader};
use crate::base::Base;
use crate::config::{ConfigWarning, Disk, Files, Installed, Reader, is_code, is_unit_file};
use crate::engine::folders_with_code;
use crate::text::decode;

/// A change that may rename or remove objects, and was not compared.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Gap {
    /// A variable file, or a data file that the code decodes.
    Values(PathBuf),
    /// The folder of a Terragrunt unit that was deleted or moved.
    GoneUnit(PathBuf),
    Submodule(PathBuf),
    /// A folder that a sparse checkout lacks.
    LeftOut(PathBuf),
}

pub(crate) struct Reach<'a> {
    base: &'a Base,
    /// Without links.
    sources: Vec<PathBuf>,
    is_recursive: bool,
    /// The sources, or the modules beneath them.
    folders: BTreeSet<PathBuf>,
    /// The other local modules that those call, directly or not, and whether they are on disk or not.
    called: OnceCell<BTreeSet<PathBuf>>,
    /// Those of the folders that may read files which have changed, with the files.
    changed_data: OnceCell<BTreeMap<PathBuf, Vec<PathBuf>>>,
}

impl<'a> Reach<'a> {
    pub(crate) fn new(base: &'a Base, sources: &[PathBuf], is_recursive: bool) -> Self {
        let sources: Vec<PathBuf> = sources.iter().filter_map(|own| Disk.real(own)).collect();
        let folders = if is_recursive {
            sources.iter().flat_map(|top| folders_with_code(top)).filter(|own| !base.is_old(own)).collect()
        } else {
            sources.iter().cloned().collect()
        };
        Self { base, sources, is_recursive, folders, called: OnceCell::new(), changed_data: OnceCell::new() }
    }

    /// Those beneath the sources, and then those elsewhere that they call and that may have changed.
    pub(super) fn modules(&self, reader: &Reader<'_>) -> Vec<PathBuf> {
        let beneath = self.sources.iter().flat_map(|top| self.folders.iter().filter(move |own| own.starts_with(top)));
        let mut modules: Vec<PathBuf> = beneath.cloned().collect();
        if self.base.may_differ_beyond(&self.folders) {
            let others = self.called(reader).difference(&self.folders);
            modules.extend(others.filter(|own| self.base.reaches(own) && holds_code(own)).cloned());
        }
        modules
    }

    /// `is_unfollowed` says of a module and a changed file that the findings may not cover what that does.
    pub(super) fn gaps(&self, reader: &Reader<'_>, is_unfollowed: impl Fn(&Path, &Path) -> bool) -> BTreeSet<Gap> {
        let is_used =
            |place: &PathBuf| self.folders.iter().chain(self.called(reader)).any(|own| own.starts_with(place));
        let is_beneath = |place: &PathBuf| self.is_recursive && self.sources.iter().any(|top| place.starts_with(top));
        let is_of_interest = |file: &PathBuf| match file.ancestors().skip(1).find(|own| holds_code(own)) {
            // A new module has nothing to lose.
            Some(owner) if self.base.origin_of(owner, &[]).is_none() => false,
            owner => self.is_recursive || owner.is_some_and(|own| self.folders.contains(own)),
        };
        let files = self.sources.iter().flat_map(|top| self.base.changed_variable_files(top)).filter(is_of_interest);
        let submodules = self.base.changed_submodules().into_iter().filter(is_used);
        let left_out = self.base.changed_out_of_sight().into_iter().filter(|own| is_beneath(own) || is_used(own));
        let of_file = |file: PathBuf| match file
            .parent()
            .filter(|_| file.file_name().is_some_and(|own| is_unit_file(&own.to_string_lossy())) && !file.exists())
        {
            Some(folder) => Gap::GoneUnit(folder.to_owned()),
            None => Gap::Values(file),
        };
        let modules = self.sources.iter().filter(|own| holds_code(own) && self.base.origin_of(own, &[]).is_some());
        let loose = modules.flat_map(|own| self.base.changed_loose_variable_files(own));
        let data = self.changed_data().iter().flat_map(|(folder, files)| files.iter().map(move |own| (folder, own)));
        let data = data.filter(|(folder, file)| is_unfollowed(folder, file)).map(|(_, file)| file);
        let files = files.chain(loose).chain(data.cloned()).map(of_file);
        files.chain(submodules.map(Gap::Submodule)).chain(left_out.map(Gap::LeftOut)).collect()
    }

    /// Those of the folders that call modules, and that have a changed variable file beneath or beside them.
    pub(super) fn callers_with_changed_values(&self) -> BTreeSet<PathBuf> {
        let mut callers = BTreeSet::new();
        for file in self.sources.iter().flat_map(|top| self.base.changed_variable_files(top)) {
            let owner = file.ancestors().skip(1).find(|own| holds_code(own));
            let is_beside = |folder: &Path| folder.parent().is_some_and(|around| file.starts_with(around));
            callers
                .extend(self.folders.iter().filter(|own| owner.map_or_else(|| is_beside(own), |owner| owner == *own)));
        }
        callers.into_iter().filter(|own| FileReader::of(own).is_some_and(|own| own.calls_modules)).cloned().collect()
    }

    pub(super) fn has_changed_data(&self, folder: &Path) -> bool {
        self.changed_data().contains_key(folder)
    }

    fn changed_data(&self) -> &BTreeMap<PathBuf, Vec<PathBuf>> {
        self.changed_data.get_or_init(|| {
            let mut modules: Vec<FileReader> = self.folders.iter().filter_map(|own| FileReader::of(own)).collect();
            modules.retain(|own| self.base.origin_of(&own.folder, &[]).is_some());
            self.sources.iter().flat_map(|top| read_files::changed_for(self.base, top, &modules)).collect()
        })
    }

    fn called(&self, reader: &Reader<'_>) -> &BTreeSet<PathBuf> {
        self.called.get_or_init(|| {
            self.folders.iter().filter(|own| self.may_call_out(own)).flat_map(|own| called_from(reader, own)).collect()
        })
    }

    /// Whether it quotes a relative path that is none of the folders. Looking is much quicker than parsing.
    fn may_call_out(&self, folder: &Path) -> bool {
        let leads_out = |quoted: &str| {
            quoted.starts_with('.')
                && quoted.trim_start_matches('.').starts_with(['/', '\\'])
                && Disk.real(&folder.join(quoted)).is_none_or(|own| !self.folders.contains(&own))
        };
        let names = Disk.names_in(folder).into_iter().filter(|own| is_code(own));
        names.flat_map(|own| Disk.read(&folder.join(own))).any(|bytes| decode(bytes).split('"').any(leads_out))
    }
}

fn holds_code(folder: &Path) -> bool {
    Disk.names_in(folder).iter().any(|name| is_code(name))
}

fn called_from(reader: &Reader<'_>, folder: &Path) -> Vec<PathBuf> {
    match reader.configuration(folder, &Installed::default()) {
        Ok(configuration) => {
            let mut called = Vec::new();
            for (_, module) in configuration.modules() {
                let Some(home) = &module.home else { continue };
                let local = module.calls.values().filter(|call| call.is_local());
                called.extend(local.map(|call| call.module.home.clone().unwrap_or_else(|| joined(home, &call.source))));
            }
            called
        }
        // If that module has changed, comparing it names the fault.
        Err(ConfigWarning::Unparsed { file, .. }) => file.parent().and_then(|own| Disk.real(own)).into_iter().collect(),
        Err(_) => Vec::new(),
    }
}

/// For a folder that is not on disk.
fn joined(home: &Path, source: &str) -> PathBuf {
    let mut path = home.to_owned();
    for part in Path::new(source).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => _ = path.pop(),
            _ => path.push(part),
        }
    }
    path
}
