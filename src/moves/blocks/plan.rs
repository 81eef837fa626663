//! Solves every root module, and puts each block into its folder.

use std::collections::BTreeSet;
use std::path::PathBuf;

use rustc_hash::FxHashSet;

use super::folder::FolderBlocks;
use super::site::Site;
use super::solve::{Solution, Wishes};
use super::statement::Statement;
use super::together::{self, Member};
use super::transfer::{self, Transfers};
use super::{hoist, release};
use crate::address::Endpoint;
use crate::catalog::Catalog;
use crate::config::MovedBlock;
use crate::moves::{Repair, Unexpressed};
use crate::stack::{ChangeId, Pair, Stack, StackId, by_root_module};
use crate::value::Secrets;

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
    /// The local modules that `in_modules` writes into, or would: without links, and as the user would spell them.
    pub(crate) module_folders: Vec<(PathBuf, PathBuf)>,
    /// Modules that move resource by resource only because the state's data sources are unknown.
    pub(crate) doubted_modules: usize,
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
        let groups = by_root_module(stacks);
        let (mut roots, solutions) = loop {
            transfer::refuse_halves(&mut transfers);
            let mut solved: Vec<(FolderBlocks, Solution)> = groups
                .iter()
                .flat_map(|group| solve_group(stacks, group, &sites, &moves, &transfers, options))
                .collect();
            solved.sort_by_key(|(root, _)| root.stack);
            let (roots, solutions): (Vec<FolderBlocks>, Vec<Solution>) = solved.into_iter().unzip();
            let mut is_settled = !transfer::refuse_unshared(&mut transfers, &groups, &sites, &roots, &solutions);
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
        let mut plan = Self::distribute(stacks, &sites, solutions, roots, unexpressed, options);
        groups.iter().for_each(|group| plan.merge_roots(group));
        plan.folders.retain(|folder| folder.len() > 0);
        plan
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
        let hoisted = hoist::hoist(sites, &solutions, options.instances_only);
        let module_folders =
            hoisted.iter().map(|(folder, own)| (folder.clone(), stacks[own.stack].spelling_of(folder))).collect();
        let doubted_modules = solutions.iter().map(|solution| solution.doubted_modules).sum();
        let mut replaced = FxHashSet::default();
        for (folder, hoisted) in hoisted.into_iter().filter(|_| options.in_modules) {
            replaced.extend(hoisted.replaces);
            let empty = FolderBlocks::new(stacks, hoisted.stack, &stacks[hoisted.stack].spelling_of(&folder));
            folders.push(FolderBlocks { moved: hoisted.blocks, real_folder: folder, in_module: true, ..empty });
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
        displaced.sort();
        Self { folders, unexpressed, displaced, module_folders, doubted_modules }
    }

    /// The stacks of one root module have the same moved blocks. The first takes the others' further blocks too.
    fn merge_roots(&mut self, group: &[StackId]) {
        for &stack in &group[1..] {
            let other = &mut self.folders[stack];
            other.moved.clear();
            let (removed, imports) = (std::mem::take(&mut other.removed), std::mem::take(&mut other.imports));
            let first = &mut self.folders[group[0]];
            first.removed = first.removed.drain(..).chain(removed).collect::<BTreeSet<_>>().into_iter().collect();
            let known: FxHashSet<_> = first.imports.iter().map(|import| import.to.clone()).collect();
            first.imports.extend(imports.into_iter().filter(|import| !known.contains(&import.to)));
        }
    }
}

/// For each stack of one root module, its moved blocks, and its folder with the removed blocks in it.
fn solve_group(
    stacks: &[Stack],
    group: &[StackId],
    sites: &[Site<'_>],
    moves: &[Pair],
    transfers: &Transfers,
    options: &BlockOptions,
) -> Vec<(FolderBlocks, Solution)> {
    let member = |&stack: &StackId| {
        let (root, wishes) = wishes(stacks, stack, &sites[stack], moves, transfers);
        (root, Member::new(&sites[stack], wishes, options.instances_only))
    };
    let (roots, members): (Vec<FolderBlocks>, Vec<Member<'_>>) = group.iter().map(member).unzip();
    let mut solutions = together::solve_together(members);
    let given = stacks[group[0]].given_blocks.iter().map(|block| Statement::of(&[], block));
    solutions.iter_mut().for_each(|solution| solution.statements.extend(given.clone()));
    roots.into_iter().zip(solutions).collect()
}

fn wishes(
    stacks: &[Stack],
    stack: StackId,
    site: &Site<'_>,
    moves: &[Pair],
    transfers: &Transfers,
) -> (FolderBlocks, Wishes) {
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
    (root, wishes)
}
