//! From pairs to moved, removed and import blocks.

mod declared;
mod draft;
mod existing;
mod hoist;
mod import;
mod modules;
mod order;
mod release;
mod simulate;
mod site;
mod solve;
mod statement;

use std::collections::BTreeSet;
use std::path::PathBuf;

use rustc_hash::FxHashSet;

use super::inventory::ObjectId;
use super::{Obstacle, Unexpressed};
use crate::address::Endpoint;
use crate::catalog::Catalog;
use crate::config::MovedBlock;
use crate::plan::{Dialect, EngineVersion, Role};
use crate::stack::{ChangeId, Pair, Stack, StackId};
use crate::value::Secrets;
pub(crate) use import::{Import, ImportKey};
use site::Site;
use solve::{Solution, Wishes};

const FIRST_WITH_IMPORT_BLOCKS: EngineVersion = EngineVersion::new(1, 5);
const FIRST_WITH_REMOVED_BLOCKS: EngineVersion = EngineVersion::new(1, 7);

#[derive(Clone, Copy, Default)]
pub(crate) struct BlockOptions {
    /// One block for each instance, even where one for the whole resource or module would do.
    pub(crate) instances_only: bool,
    /// Put a rename inside a local module into that module's folder.
    pub(crate) in_modules: bool,
}

pub(crate) struct BlockPlan {
    /// Only those that get a block: the root modules in order, then child modules.
    pub(crate) folders: Vec<FolderBlocks>,
    pub(crate) unexpressed: Vec<Unexpressed>,
    /// Objects that lose an implied move to another object, and that the next apply therefore destroys.
    pub(crate) displaced: Vec<ChangeId>,
    /// The local modules that `in_modules` writes into, or would.
    pub(crate) module_folders: Vec<PathBuf>,
    /// Modules that move resource by resource only because the state's data sources are unknown.
    pub(crate) doubted_modules: usize,
}

/// The new blocks for one module. Addresses are relative to it.
pub(crate) struct FolderBlocks {
    pub(crate) stack: StackId,
    pub(crate) folder: PathBuf,
    pub(crate) dialect: Dialect,
    pub(crate) version: Option<EngineVersion>,
    pub(crate) moved: Vec<MovedBlock>,
    /// To be forgotten, never destroyed.
    pub(crate) removed: Vec<Endpoint>,
    pub(crate) imports: Vec<Import>,
}

/// A pair that takes a removed block on one side and an import block on the other.
struct Transfer {
    pair: Pair,
    object: ObjectId,
    /// None where the code already imports it.
    import: Option<Import>,
}

impl BlockPlan {
    pub(crate) fn new(
        stacks: &[Stack],
        pairs: &[Pair],
        handovers: &[Pair],
        catalog: &Catalog,
        secrets: &Secrets,
        options: &BlockOptions,
    ) -> Self {
        let sites: Vec<Site<'_>> = stacks.iter().map(Site::new).collect();
        let mut unexpressed = Vec::new();
        let mut transfers = Vec::new();
        let imported: Vec<FxHashSet<&Endpoint>> =
            stacks.iter().map(|stack| stack.configuration.root.imported.iter().collect()).collect();
        for &pair in pairs.iter().filter(|pair| pair.crosses_states()).chain(handovers) {
            let new = pair.to.of(stacks);
            let is_imported = new.role == Role::Imported
                || imported[pair.to.stack].contains(&Endpoint::Resource(new.address.clone()));
            let transfer = transferable(&sites, pair).and_then(|object| {
                let import = (!is_imported).then(|| import::import(stacks, pair, catalog, secrets)).transpose()?;
                Ok(Transfer { pair, object, import })
            });
            match transfer {
                Ok(transfer) => transfers.push(transfer),
                Err(obstacle) => unexpressed.push(Unexpressed { pair, obstacle }),
            }
        }

        let mut roots: Vec<_> =
            StackId::all(stacks).map(|stack| FolderBlocks::new(stacks, stack, &stacks[stack].folder)).collect();
        let mut solutions = Vec::new();
        for (stack, site) in StackId::enumerate(&sites) {
            let leaving = transfers.iter().filter(|own| own.pair.from.stack == stack).map(|own| own.object).collect();
            let releases = release::releases(site, &leaving);
            let moving: Vec<(Pair, ObjectId)> = (pairs.iter())
                .filter(|pair| pair.from.stack == stack && !pair.crosses_states())
                .filter_map(|&pair| Some((pair, site.inventory.of_change(pair.from.position)?)))
                .collect();
            let mut wishes: Wishes = releases.relocations;
            wishes.extend(moving.iter().map(|(pair, object)| (*object, pair.to.of(stacks).address.clone())));
            let solution = solve::solve(site, wishes, options.instances_only);
            let refusal = |(pair, object)| Some(Unexpressed { pair, obstacle: *solution.refused.get(&object)? });
            unexpressed.extend(moving.into_iter().filter_map(refusal));
            let removed = releases.removed.into_iter().filter(|(object, _)| !solution.refused.contains_key(object));
            roots[stack].removed = removed.map(|(_, name)| name).collect::<BTreeSet<_>>().into_iter().collect();
            solutions.push(solution);
        }
        for Transfer { pair, object, import } in transfers {
            match solutions[pair.from.stack].refused.get(&object) {
                Some(&obstacle) => unexpressed.push(Unexpressed { pair, obstacle }),
                None => roots[pair.to.stack].imports.extend(import),
            }
        }
        unexpressed.sort_by_key(|own| own.pair);
        Self::distribute(stacks, &sites, solutions, roots, unexpressed, options)
    }

    pub(crate) fn len(&self) -> usize {
        self.folders.iter().map(FolderBlocks::len).sum()
    }

    pub(crate) fn moved_blocks(&self) -> usize {
        self.folders.iter().map(|folder| folder.moved.len()).sum()
    }

    /// Puts each moved block into its root module, or into the child module that it is about.
    fn distribute(
        stacks: &[Stack],
        sites: &[Site<'_>],
        solutions: Vec<Solution>,
        mut folders: Vec<FolderBlocks>,
        unexpressed: Vec<Unexpressed>,
        options: &BlockOptions,
    ) -> Self {
        let hoisted = hoist::hoist(sites, &solutions);
        let module_folders = hoisted.keys().cloned().collect();
        let doubted_modules = solutions.iter().map(|solution| solution.doubted_modules).sum();
        let mut replaced = FxHashSet::default();
        for (folder, hoisted) in hoisted.into_iter().filter(|_| options.in_modules) {
            replaced.extend(hoisted.replaces);
            folders.push(FolderBlocks { moved: hoisted.blocks, ..FolderBlocks::new(stacks, hoisted.stack, &folder) });
        }
        let mut displaced = Vec::new();
        for (stack, solution) in StackId::enumerate(solutions) {
            let objects = solution.displaced.iter().map(|&object| &sites[stack].inventory.objects[object]);
            displaced.extend(objects.map(|object| ChangeId { stack, position: object.position }));
            let kept = solution
                .statements
                .into_iter()
                .zip(0..)
                .filter(|(_, position)| !replaced.contains(&(stack, *position)));
            folders[stack].moved = kept.map(|(own, _)| MovedBlock { from: own.from, to: own.to }).collect();
        }
        folders.retain(|folder| folder.len() > 0);
        displaced.sort();
        Self { folders, unexpressed, displaced, module_folders, doubted_modules }
    }
}

/// The object to release, if both sides can take their half of the transfer.
fn transferable(sites: &[Site<'_>], pair: Pair) -> Result<ObjectId, Obstacle> {
    let (source, destination) = (&sites[pair.from.stack], &sites[pair.to.stack]);
    let predates = |site: &Site<'_>, first| site.stack.plan.version.is_some_and(|version| version < first);
    let target = &destination.stack.plan.changes[pair.to.position];
    let object = source.inventory.of_change(pair.from.position).ok_or(Obstacle::Deposed)?;
    if predates(source, FIRST_WITH_REMOVED_BLOCKS) || predates(destination, FIRST_WITH_IMPORT_BLOCKS) {
        Err(Obstacle::NoRemovedOrImportBlocks)
    } else if source.declared.instance(&source.places[object]) {
        Err(Obstacle::StillDeclared)
    } else if destination.inventory.planned_at(&target.address).is_some() {
        Err(Obstacle::Occupied)
    } else if destination.inventory.is_stale(&target.address) {
        Err(Obstacle::StaleEntry)
    } else if source.inventory.objects[object].has_deposed {
        Err(Obstacle::Deposed)
    } else {
        Ok(object)
    }
}

impl FolderBlocks {
    fn new(stacks: &[Stack], stack: StackId, folder: &std::path::Path) -> Self {
        let (dialect, version) = (stacks[stack].plan.dialect, stacks[stack].plan.version);
        let (moved, removed, imports) = Default::default();
        Self { stack, folder: folder.to_owned(), dialect, version, moved, removed, imports }
    }

    pub(crate) fn len(&self) -> usize {
        self.moved.len() + self.removed.len() + self.imports.len()
    }
}
