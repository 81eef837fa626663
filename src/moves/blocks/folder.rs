//! The blocks that one folder gets.

use std::path::{Path, PathBuf};

use super::import::Import;
use crate::address::Endpoint;
use crate::config::MovedBlock;
use crate::plan::{Dialect, EngineVersion};
use crate::stack::{Stack, StackId, by_root_module};

/// The new blocks for one module. Addresses are relative to it.
pub(crate) struct FolderBlocks {
    /// The first that reads them.
    pub(crate) stack: StackId,
    pub(crate) folder: PathBuf,
    pub(crate) real_folder: PathBuf,
    /// Otherwise they are for the stack's own folder.
    pub(crate) in_module: bool,
    pub(crate) dialect: Dialect,
    pub(crate) version: Option<EngineVersion>,
    pub(crate) moved: Vec<MovedBlock>,
    /// To be forgotten, never destroyed.
    pub(crate) removed: Vec<Endpoint>,
    pub(crate) imports: Vec<Import>,
}

impl FolderBlocks {
    pub(super) fn new(stacks: &[Stack], stack: StackId, folder: &Path) -> Self {
        let (dialect, version) = (stacks[stack].plan.dialect, stacks[stack].plan.version);
        let (moved, removed, imports) = Default::default();
        Self {
            stack,
            folder: folder.to_owned(),
            real_folder: stacks[stack].real_folder.clone(),
            in_module: false,
            dialect,
            version,
            moved,
            removed,
            imports,
        }
    }

    /// Each stack that would read the blocks, with the folder in which it would find them.
    pub(crate) fn readers<'a>(&self, stacks: &'a [Stack]) -> Vec<(StackId, &'a Path)> {
        if !self.in_module {
            let group = by_root_module(stacks).into_iter().filter(|group| group.contains(&self.stack)).flatten();
            return group.map(|stack| (stack, &*stacks[stack].folder)).collect();
        }
        let folders = |(id, stack): (StackId, &'a Stack)| {
            stack.folders_reading(&self.real_folder).into_iter().map(move |folder| (id, folder))
        };
        StackId::enumerate(stacks).flat_map(folders).collect()
    }

    pub(crate) fn len(&self) -> usize {
        self.moved.len() + self.removed.len() + self.imports.len()
    }
}
