//! For module authors: puts a rename that happened inside a local module into that module.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::declared::admits;
use super::existing::for_each_module;
use super::site::Site;
use super::solve::Solution;
use super::statement::{Reach, Statement, container, last_key, module_at, rebased, shared_steps};
use crate::address::Endpoint;
use crate::config::{Module, MovedBlock};
use crate::stack::StackId;

/// The blocks for one module's folder, and the root modules' statements that they replace.
pub(super) struct Hoisted {
    /// The first stack that calls the module.
    pub(super) stack: StackId,
    pub(super) blocks: Vec<MovedBlock>,
    /// By stack and position.
    pub(super) replaces: FxHashSet<(StackId, usize)>,
}

type Folders = BTreeMap<PathBuf, Hoisted>;

/// Keeps a folder only if its blocks give the same outcome in every instance of every caller.
pub(super) fn hoist(sites: &[Site<'_>], solutions: &[Solution]) -> Folders {
    let mut folders = Folders::new();
    let mut seen = FxHashSet::default();
    let mut tidied = FxHashMap::default();
    for (stack, (site, solution)) in StackId::enumerate(sites.iter().zip(solutions)) {
        for (position, statement) in solution.statements.iter().enumerate() {
            let Some((folder, block)) = within_local_module(site, statement) else { continue };
            let folder: &PathBuf = tidied.entry(folder).or_insert_with(|| tidy(folder));
            let empty = || Hoisted { stack, blocks: Vec::new(), replaces: FxHashSet::default() };
            let hoisted = folders.entry(folder.clone()).or_insert_with(empty);
            hoisted.replaces.insert((stack, position));
            if seen.insert((folder.clone(), block.from.clone(), block.to.clone())) {
                hoisted.blocks.push(block);
            }
        }
    }
    if folders.is_empty() || holds(sites, solutions, &folders) {
        return folders;
    }
    let mut accepted = Folders::new();
    for (folder, hoisted) in folders {
        accepted.insert(folder.clone(), hoisted);
        if !holds(sites, solutions, &accepted) {
            accepted.remove(&folder);
        }
    }
    accepted
}

fn within_local_module<'a>(site: &Site<'a>, statement: &Statement) -> Option<(&'a Path, MovedBlock)> {
    let steps = shared_steps(container(&statement.from), container(&statement.to));
    // Terragrunt's modules are read from copies in its cache.
    let root = Some(&site.stack.configuration.root).filter(|root| root.folder.as_ref() == Some(&site.stack.folder))?;
    let local =
        |module: &'a Module, name| module.calls.get(name).filter(|call| call.is_local()).map(|call| &call.module);
    let module = steps.iter().try_fold(root, |module, step| local(module, &step.name)).filter(|_| !steps.is_empty())?;
    let block =
        MovedBlock { from: rebased(&statement.from, steps.len(), &[]), to: rebased(&statement.to, steps.len(), &[]) };
    let home = site.stack.configuration.module(&module_at(container(&statement.from)));
    let for_every_caller = home.is_none_or(|home| is_never_declared(home, &statement.from, statement.reach));
    Some((module.folder.as_deref().filter(|_| for_every_caller)?, block))
}

/// Keys may come from a caller's arguments, so a change of key alone says nothing about other callers.
fn is_never_declared(home: &Module, source: &Endpoint, reach: Reach) -> bool {
    let repetition = match source {
        Endpoint::Resource(address) => home.resources.get(&address.resource).map(|block| &block.repetition),
        Endpoint::Module(module) => {
            module.steps().last().and_then(|step| home.calls.get(&step.name)).map(|call| &call.repetition)
        }
    };
    repetition.is_none_or(|repetition| reach == Reach::Instance && !admits(home, repetition, last_key(source)))
}

fn holds(sites: &[Site<'_>], solutions: &[Solution], folders: &Folders) -> bool {
    StackId::enumerate(sites.iter().zip(solutions)).all(|(stack, (site, solution))| {
        let is_replaced = |position| folders.values().any(|hoisted| hoisted.replaces.contains(&(stack, position)));
        let kept = solution.statements.iter().enumerate().filter(|(position, _)| !is_replaced(*position));
        let mut statements: Vec<_> = kept.map(|(_, statement)| statement.clone()).collect();
        for_each_module(&site.stack.configuration.root, &mut |scope, module| {
            let hoisted = module.folder.as_deref().and_then(|folder| folders.get(&tidy(folder)));
            let blocks = hoisted.into_iter().flat_map(|hoisted| &hoisted.blocks);
            statements.extend(blocks.map(|block| Statement::new(scope.clone(), block.from.clone(), block.to.clone())));
        });
        site.judge(&statements, &solution.places.iter().collect::<Vec<_>>()).is_ok()
    })
}

/// One spelling for a folder that several callers reach by different paths. The engine joins paths likewise.
fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if tidied.file_name().is_some() => drop(tidied.pop()),
            _ => tidied.push(component),
        }
    }
    tidied
}
