//! Where the user's own code declares an address.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::Stack;
use crate::address::{InstanceAddress, ModuleStep};
use crate::config::{Location, Module, SourceLine};

pub(crate) struct Declarations<'a> {
    root: &'a Module,
    /// By module and file name. Spelling a path asks the file system, so it is done once for each file.
    files: FxHashMap<(Option<&'a Path>, &'a Path), Option<PathBuf>>,
}

impl<'a> Declarations<'a> {
    pub(crate) fn new(stack: &'a Stack) -> Self {
        let mut files = FxHashMap::default();
        for (_, module) in stack.configuration.modules() {
            let resources = module.resources.values().map(|block| &block.location);
            for own in resources.chain(module.calls.values().map(|call| &call.location)).flatten() {
                files.entry((module.folder.as_deref(), &*own.file)).or_insert_with(|| stack.file_of(module, &own.file));
            }
        }
        Self { root: &stack.configuration.root, files }
    }

    /// The resource's block. Where that is gone, or is in an installed module, the nearest call above it.
    pub(crate) fn of(&self, address: &InstanceAddress) -> Option<SourceLine> {
        if self.files.is_empty() {
            return None;
        }
        let (module, call) = self.descend(address.module.steps());
        let own = module.and_then(|module| self.line(module, &module.resources.get(&address.resource)?.location));
        own.or(call)
    }

    /// Within an installed module, the nearest call above it.
    pub(crate) fn of_call(&self, steps: &[ModuleStep]) -> Option<SourceLine> {
        self.descend(steps).1
    }

    /// The new call, if all that tells the addresses apart is a call's key, or a call that is gone.
    pub(crate) fn of_renamed_call(&self, from: &InstanceAddress, to: &InstanceAddress) -> Option<SourceLine> {
        let (old, new) = (from.module.steps(), to.module.steps());
        let inside = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
        let (old, new) = (&old[..old.len() - inside], &new[..new.len() - inside]);
        let is_renamed = from.is_same_block(to) || self.descend(old).0.is_none();
        self.of_call(new).filter(|_| is_renamed && from.resource == to.resource && from.key == to.key)
    }

    /// The innermost call that leads to all of them, or their resource's block if they share it.
    pub(crate) fn of_all(&self, addresses: &[&InstanceAddress]) -> Option<SourceLine> {
        let first = addresses.first()?;
        let shared = |other: &&InstanceAddress| {
            first.module.steps().iter().zip(other.module.steps()).take_while(|(a, b)| a.name == b.name).count()
        };
        let depth = addresses.iter().map(shared).min()?;
        let is_one_block = addresses.iter().all(|other| first.is_same_block(other));
        self.of_call(&first.module.steps()[..depth]).filter(|_| !is_one_block).or_else(|| self.of(first))
    }

    /// The module at the end of the steps, and the last call on the way that the user can edit.
    fn descend(&self, steps: &[ModuleStep]) -> (Option<&'a Module>, Option<SourceLine>) {
        let (mut module, mut line) = (self.root, None);
        for step in steps {
            let Some(call) = module.calls.get(&step.name) else { return (None, line) };
            line = self.line(module, &call.location).or(line);
            module = &call.module;
        }
        (Some(module), line)
    }

    fn line(&self, module: &Module, location: &Option<Location>) -> Option<SourceLine> {
        let Location { file, line } = location.as_ref()?;
        let path = self.files.get(&(module.folder.as_deref(), &**file))?.clone()?;
        Some(SourceLine { path, line: *line })
    }
}
