//! The pairs that take a removed block, an import block, or both.

use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::folder::FolderBlocks;
use super::import::{self, Import};
use super::release::keyless_names;
use super::site::Site;
use super::solve::Solution;
use crate::address::Endpoint;
use crate::catalog::Catalog;
use crate::moves::inventory::ObjectId;
use crate::moves::{Obstacle, Repair};
use crate::plan::{EngineVersion, Role};
use crate::stack::{ChangeId, Pair, Stack, StackId};
use crate::value::Secrets;

const FIRST_WITH_IMPORT_BLOCKS: EngineVersion = EngineVersion::new(1, 5);
const FIRST_WITH_REMOVED_BLOCKS: EngineVersion = EngineVersion::new(1, 7);

pub(super) struct Transfer {
    /// The object that is forgotten.
    pub(super) released: Option<ObjectId>,
    /// None where the code already imports it, or nothing is to be imported.
    pub(super) import: Option<Import>,
}

pub(super) type Transfers = Vec<(Pair, Result<Transfer, Obstacle>)>;

pub(super) fn transfers(
    stacks: &[Stack],
    sites: &[Site<'_>],
    repairs: &[(Pair, &Repair)],
    catalog: &Catalog,
    secrets: &Secrets,
) -> Transfers {
    let imported: Vec<FxHashSet<&Endpoint>> =
        stacks.iter().map(|stack| stack.configuration.root.imported().collect()).collect();
    let transfer = |pair: Pair, repair: &Repair| {
        let released = repair.forgets().then(|| releasable(&sites[pair.from.stack], pair.from)).transpose()?;
        let new = pair.to.of(stacks);
        let is_imported =
            new.role == Role::Imported || imported[pair.to.stack].contains(&Endpoint::Resource(new.address.clone()));
        if repair.imports() {
            check_importable(&sites[pair.to.stack], pair.to)?;
        }
        let import = (repair.imports() && !is_imported).then(|| import::import(stacks, pair, repair, catalog, secrets));
        Ok(Transfer { released, import: import.transpose()? })
    };
    repairs.iter().map(|&(pair, repair)| (pair, transfer(pair, repair))).collect()
}

/// An object may be forgotten only if all that it managed is imported, and the reverse.
pub(super) fn refuse_halves(transfers: &mut Transfers) {
    let (mut sets, mut first) = (UnionFind::<usize>::new(transfers.len()), FxHashMap::default());
    for (position, (pair, transfer)) in transfers.iter().enumerate() {
        let only_imports = matches!(transfer, Ok(Transfer { released: None, .. }));
        for end in [pair.to].into_iter().chain((!only_imports).then_some(pair.from)) {
            sets.union(position, *first.entry(end).or_insert(position));
        }
    }
    let failed = transfers.iter().enumerate().filter(|(_, (_, transfer))| transfer.is_err());
    let failed: FxHashSet<usize> = failed.map(|(position, _)| sets.find(position)).collect();
    for (position, (_, transfer)) in transfers.iter_mut().enumerate() {
        if transfer.is_ok() && failed.contains(&sets.find(position)) {
            *transfer = Err(Obstacle::OtherPart);
        }
    }
}

/// Refuses each transfer whose blocks would act in another state of its root module. Says whether there was any.
pub(super) fn refuse_unshared(
    transfers: &mut Transfers,
    groups: &[Vec<StackId>],
    sites: &[Site<'_>],
    roots: &[FolderBlocks],
    solutions: &[Solution],
) -> bool {
    let (mut released, mut imports) = (FxHashSet::default(), FxHashMap::default());
    for (pair, transfer) in transfers.iter().filter_map(|(pair, own)| Some((pair, own.as_ref().ok()?))) {
        released.extend(transfer.released.map(|object| (pair.from.stack, object)));
        imports.extend(transfer.import.as_ref().map(|import| ((pair.to.stack, &import.to), &import.key)));
    }
    let others = |stack: StackId| {
        groups.iter().filter(move |group| group.contains(&stack)).flatten().copied().filter(move |own| *own != stack)
    };
    let (mut needed, mut held) = (FxHashSet::default(), FxHashSet::default());
    for &stack in groups.iter().filter(|group| group.len() > 1 && !transfers.is_empty()).flatten() {
        for (object, place) in solutions[stack].places.iter().enumerate() {
            held.insert((stack, place));
            let names = keyless_names(place).into_iter().filter(|_| !released.contains(&(stack, object)));
            needed.extend(names.map(|name| (stack, name)));
        }
    }
    let forgets_elsewhere = |stack: StackId, object: ObjectId| {
        let names = keyless_names(&solutions[stack].places[object]);
        let mut removed = names.into_iter().filter(|name| roots[stack].removed.binary_search(name).is_ok());
        removed.any(|name| others(stack).any(|other| needed.contains(&(other, name.clone()))))
    };
    // An import does nothing where the address holds an object. Anywhere else it takes this one, or fails.
    let imports_elsewhere = |stack: StackId, import: &Import| {
        others(stack).any(|other| {
            !(held.contains(&(other, &import.to)) && sites[other].declared.instance(&import.to))
                && imports.get(&(other, &import.to)) != Some(&&import.key)
        })
    };
    let is_unshared = |(pair, transfer): &(Pair, Result<Transfer, Obstacle>)| {
        transfer.as_ref().is_ok_and(|own| {
            own.released.is_some_and(|object| forgets_elsewhere(pair.from.stack, object))
                || own.import.as_ref().is_some_and(|import| imports_elsewhere(pair.to.stack, import))
        })
    };
    let unshared: Vec<usize> = (0..transfers.len()).filter(|&position| is_unshared(&transfers[position])).collect();
    unshared.iter().for_each(|&position| transfers[position].1 = Err(Obstacle::OtherEnvironment));
    !unshared.is_empty()
}

fn predates(site: &Site<'_>, first: EngineVersion) -> bool {
    site.stack.plan.version.is_some_and(|version| version < first)
}

fn releasable(site: &Site<'_>, from: ChangeId) -> Result<ObjectId, Obstacle> {
    let object = site.inventory.of_change(from.position).ok_or(Obstacle::Deposed)?;
    if predates(site, FIRST_WITH_REMOVED_BLOCKS) && site.stack.state_file.is_none() {
        Err(Obstacle::NoRemovedOrImportBlocks)
    } else if site.declared.instance(&site.places[object]) {
        Err(Obstacle::StillDeclared)
    } else if site.inventory.objects[object].has_deposed {
        Err(Obstacle::Deposed)
    } else {
        Ok(object)
    }
}

fn check_importable(site: &Site<'_>, to: ChangeId) -> Result<(), Obstacle> {
    let address = &site.stack.plan.changes[to.position].address;
    if predates(site, FIRST_WITH_IMPORT_BLOCKS) {
        Err(Obstacle::NoRemovedOrImportBlocks)
    } else if site.inventory.planned_at(address).is_some() {
        Err(Obstacle::Occupied)
    } else if site.inventory.is_stale(address) {
        Err(Obstacle::StaleEntry)
    } else {
        Ok(())
    }
}
