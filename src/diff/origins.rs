//! The old folder that each local module of the new code is compared with.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::address::{ModuleInstance, Name};
use crate::base::Base;
use crate::config::{Configuration, Module};

#[derive(Clone)]
pub(super) struct Origin {
    pub(super) folder: PathBuf,
    /// Its code is not that of the new folder.
    pub(super) differs: bool,
}

/// By new folder, as far as they were asked for.
pub(super) struct Origins<'a> {
    base: &'a Base,
    known: FxHashMap<PathBuf, Option<Origin>>,
}

/// A folder of the new code that the old code had too.
pub(super) struct LocalModule {
    pub(super) origin: Origin,
    /// Each way that leads to it, as the names of the calls.
    pub(super) scopes: Vec<Vec<Name>>,
}

/// Those of one configuration, its root among them, by folder.
pub(super) struct LocalModules<'c>(BTreeMap<&'c Path, LocalModule>);

impl<'a> Origins<'a> {
    pub(super) fn new(base: &'a Base) -> Self {
        Self { base, known: FxHashMap::default() }
    }

    /// `candidates` are further old folders that it may have been.
    pub(super) fn of(&mut self, folder: &Path, candidates: &[&Path]) -> Option<Origin> {
        if self.known.get(folder).is_none_or(|found| found.is_none() && !candidates.is_empty()) {
            let origin = |old: PathBuf| Origin { differs: self.base.differs(&old, folder), folder: old };
            let found = self.base.origin_of(folder, candidates).map(origin);
            self.known.insert(folder.to_owned(), found);
        }
        self.known[folder].clone()
    }

    pub(super) fn include(&self, old: &Path) -> bool {
        self.known.values().flatten().any(|own| own.folder == old)
    }

    pub(super) fn of_modules<'c>(&mut self, new: &'c Configuration, candidates: &[&Path]) -> LocalModules<'c> {
        let mut scopes: BTreeMap<&Path, Vec<Vec<Name>>> = BTreeMap::new();
        for (calls, module) in new.modules() {
            module.home.iter().for_each(|home| scopes.entry(home).or_default().push(calls.clone()));
        }
        let with_origin = |(home, scopes)| Some((home, LocalModule { origin: self.of(home, candidates)?, scopes }));
        LocalModules(scopes.into_iter().filter_map(with_origin).collect())
    }
}

impl<'c> LocalModules<'c> {
    pub(super) fn iter(&self) -> impl Iterator<Item = (&'c Path, &LocalModule)> {
        self.0.iter().map(|(home, module)| (*home, module))
    }

    /// All but the root, the innermost first.
    pub(super) fn called_by(&self, root: &Path) -> Vec<(&'c Path, &LocalModule)> {
        let mut called: Vec<_> = self.iter().filter(|(home, _)| *home != root).collect();
        called.sort_by_key(|(_, own)| std::cmp::Reverse(own.scopes.iter().map(Vec::len).max()));
        called
    }

    pub(super) fn is_edited(&self, module: &Module) -> bool {
        module.home.as_deref().and_then(|home| self.0.get(home)).is_some_and(|own| own.origin.differs)
    }

    /// Whether its code has changed, or that of a module beneath it.
    pub(super) fn has_edits_within(&self, new: &Configuration, module: &LocalModule) -> bool {
        let declared = new.module(&ModuleInstance::of_calls(&module.scopes[0]));
        declared.into_iter().flat_map(Module::with_descendants).any(|(_, own)| self.is_edited(own))
    }

    pub(super) fn old_folder_of(&self, module: &Module) -> Option<&Path> {
        Some(&self.0.get(module.home.as_deref()?)?.origin.folder)
    }
}
