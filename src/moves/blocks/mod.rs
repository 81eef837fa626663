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
mod transfer;

use std::collections::BTreeSet;
use std::path::PathBuf;

use rustc_hash::FxHashSet;

use super::{Repair, Unexpressed};
use crate::address::Endpoint;
use crate::catalog::Catalog;
use crate::config::MovedBlock;
use crate::plan::{Dialect, EngineVersion};
use crate::stack::{ChangeId, Pair, Stack, StackId};
use crate::value::Secrets;
pub(crate) use import::{Import, ImportKey};
use site::Site;
use solve::{Solution, Wishes};
use transfer::Transfers;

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

impl BlockPlan {
    pub(crate) fn new(
        stacks: &[Stack],
        pairs: &[Pair],
        repairs: &[(Pair, Repair)],
        catalog: &Catalog,
        secrets: &Secrets,
        options: &BlockOptions,
    ) -> Self {
        let sites: Vec<Site<'_>> = stacks.iter().map(Site::new).collect();
        let (crossing, mut moves): (Vec<Pair>, Vec<Pair>) = pairs.iter().partition(|pair| pair.crosses_states());
        moves.extend(repairs.iter().filter(|(_, repair)| matches!(repair, Repair::Move)).map(|(pair, _)| *pair));
        let others =
            repairs.iter().filter(|(_, repair)| !matches!(repair, Repair::Move)).map(|(pair, own)| (*pair, own));
        let wanted: Vec<(Pair, &Repair)> =
            crossing.into_iter().map(|pair| (pair, &Repair::HandOver)).chain(others).collect();
        let mut transfers = transfer::transfers(stacks, &sites, &wanted, catalog, secrets);
        // An object that cannot be released takes its imports with it, and those may take other objects.
        let (mut roots, solutions) = loop {
            transfer::refuse_halves(&mut transfers);
            let solved = StackId::enumerate(&sites)
                .map(|(stack, site)| solve_stack(stacks, stack, site, &moves, &transfers, options));
            let (roots, solutions): (Vec<FolderBlocks>, Vec<Solution>) = solved.unzip();
            let mut is_settled = true;
            for (pair, transfer) in &mut transfers {
                let released = transfer.as_ref().ok().and_then(|own| own.released);
                if let Some(obstacle) = released.and_then(|object| solutions[pair.from.stack].refused.get(&object)) {
                    (*transfer, is_settled) = (Err(*obstacle), false);
                }
            }
            if is_settled {
                break (roots, solutions);
            }
        };
        let refusal = |pair: &Pair| {
            let object = sites[pair.from.stack].inventory.of_change(pair.from.position)?;
            Some(Unexpressed { pair: *pair, obstacle: *solutions[pair.from.stack].refused.get(&object)? })
        };
        let mut unexpressed: Vec<Unexpressed> = moves.iter().filter_map(refusal).collect();
        let mut imported = FxHashSet::default();
        for (pair, transfer) in transfers {
            match transfer {
                Err(obstacle) => unexpressed.push(Unexpressed { pair, obstacle }),
                Ok(own) => roots[pair.to.stack].imports.extend(own.import.filter(|_| imported.insert(pair.to))),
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

/// The moved blocks of one stack, and its root module with the removed blocks in it.
fn solve_stack(
    stacks: &[Stack],
    stack: StackId,
    site: &Site<'_>,
    moves: &[Pair],
    transfers: &Transfers,
    options: &BlockOptions,
) -> (FolderBlocks, Solution) {
    let own = transfers.iter().filter(|(pair, _)| pair.from.stack == stack);
    let releases = release::releases(site, &own.filter_map(|(_, transfer)| transfer.as_ref().ok()?.released).collect());
    let mut wishes: Wishes = releases.relocations;
    wishes.extend(
        moves.iter().filter(|pair| pair.from.stack == stack).filter_map(|pair| {
            Some((site.inventory.of_change(pair.from.position)?, pair.to.of(stacks).address.clone()))
        }),
    );
    let removed = releases.removed.into_values().collect::<BTreeSet<Endpoint>>().into_iter().collect();
    let root = FolderBlocks { removed, ..FolderBlocks::new(stacks, stack, &stacks[stack].folder) };
    (root, solve::solve(site, wishes, options.instances_only))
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
