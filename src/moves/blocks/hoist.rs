//! Puts a rename that happened inside a local module into that module, where every caller gets it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::declared::admits;
use super::site::Site;
use super::solve::Solution;
use super::statement::{Reach, Statement, container, module_at, module_of, rebased, shared_steps};
use crate::address::{Endpoint, InstanceKey};
use crate::config::{Module, MovedBlock, Repetition};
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

/// The blocks of one module that move one resource or call. They stand or fall together.
type Renames<'a> = BTreeMap<(&'a Path, Endpoint), Hoisted>;

/// Keeps a rename only if its blocks give the same outcome in every instance of every caller.
pub(super) fn hoist(sites: &[Site<'_>], solutions: &[Solution], instances_only: bool) -> Folders {
    let (mut renames, mut seen) = (Renames::new(), FxHashSet::default());
    for (stack, (site, solution)) in StackId::enumerate(sites.iter().zip(solutions)) {
        for (position, statement) in solution.statements.iter().enumerate() {
            let Some((folder, block)) = for_every_caller(site, statement, instances_only) else { continue };
            let empty = || Hoisted { stack, blocks: Vec::new(), replaces: FxHashSet::default() };
            let hoisted = renames.entry((folder, block.from.with_last_key(InstanceKey::None))).or_insert_with(empty);
            hoisted.replaces.insert((stack, position));
            if seen.insert((folder, block.clone())) {
                hoisted.blocks.push(block);
            }
        }
    }
    if !renames.is_empty() && !holds(sites, solutions, &renames) {
        for (key, hoisted) in std::mem::take(&mut renames) {
            renames.insert(key.clone(), hoisted);
            if !holds(sites, solutions, &renames) {
                renames.remove(&key);
            }
        }
    }
    let mut folders = Folders::new();
    for ((folder, _), Hoisted { stack, blocks, replaces }) in renames {
        let empty = Hoisted { stack, blocks: Vec::new(), replaces: FxHashSet::default() };
        let hoisted = folders.entry(folder.to_owned()).or_insert(empty);
        hoisted.blocks.extend(blocks);
        hoisted.replaces.extend(replaces);
    }
    folders
}

/// The statement as a block of the innermost module that holds both its ends, if it needs nothing from a caller.
fn for_every_caller<'a>(
    site: &Site<'a>,
    statement: &Statement,
    instances_only: bool,
) -> Option<(&'a Path, MovedBlock)> {
    let configuration = &site.stack.configuration;
    let steps = shared_steps(container(&statement.from), container(&statement.to));
    let module = configuration.module(&module_at(steps))?;
    // A Terragrunt unit's root module is itself shared.
    let folder = module.home.as_deref().filter(|home| *home != site.stack.real_folder)?;
    let [from, to] = [&statement.from, &statement.to].map(|end| rebased(end, steps.len(), &[]));
    let whole = MovedBlock { from: from.with_last_key(InstanceKey::None), to: to.with_last_key(InstanceKey::None) };
    let keeps_key = from.last_key() == to.last_key() && !instances_only;
    let is_general = |block: &MovedBlock| {
        let reach = Reach::between(&block.from, &block.to);
        is_never_declared(module, &block.from, reach) && !has_text_key(&block.from) && has_own_keys(module, block)
    };
    let block = keeps_key.then_some(whole).into_iter().chain([MovedBlock { from, to }]).find(is_general)?;
    Some((folder, block))
}

/// The old code is gone, so nothing shows where such a key came from.
fn has_text_key(end: &Endpoint) -> bool {
    let keys = module_of(end).steps().iter().map(|step| &step.key);
    keys.chain([end.last_key()]).any(|key| matches!(key, InstanceKey::Text(_)))
}

/// Each block on the way to the end, with the module that declares it and the key that it takes.
fn blocks_along<'a>(top: &'a Module, end: &'a Endpoint) -> Vec<Option<(&'a Module, &'a Repetition, &'a InstanceKey)>> {
    let (mut found, mut module) = (Vec::new(), top);
    for step in module_of(end).steps() {
        let Some(call) = module.calls.get(&step.name) else { return vec![None] };
        found.push(Some((module, &call.repetition, &step.key)));
        module = &call.module;
    }
    if let Endpoint::Resource(address) = end {
        found.push(module.resources.get(&address.resource).map(|block| (module, &block.repetition, &address.key)));
    }
    found
}

fn has_own_keys(top: &Module, block: &MovedBlock) -> bool {
    // A lone object may get a key that the code spells out, whatever other keys a caller adds.
    let is_alone = block.from.last_key().is_none();
    blocks_along(top, &block.to).into_iter().flatten().all(|(module, repetition, key)| match key {
        InstanceKey::None | InstanceKey::Index(0) => true,
        InstanceKey::Index(_) => false,
        InstanceKey::Text(key) => module.decides_keys(repetition) || is_alone && module.spells_key(repetition, key),
    })
}

/// Keys may come from a caller's arguments, so a change of key alone says nothing about other callers.
fn is_never_declared(top: &Module, source: &Endpoint, reach: Reach) -> bool {
    let blocks = blocks_along(top, source);
    let last = blocks.last().copied().flatten();
    last.is_none_or(|(module, repetition, key)| reach == Reach::Instance && !admits(module, repetition, key))
}

fn holds(sites: &[Site<'_>], solutions: &[Solution], renames: &Renames<'_>) -> bool {
    let replaced: FxHashSet<&(StackId, usize)> = renames.values().flat_map(|hoisted| &hoisted.replaces).collect();
    StackId::enumerate(sites.iter().zip(solutions)).all(|(stack, (site, solution))| {
        let kept =
            solution.statements.iter().enumerate().filter(|(position, _)| !replaced.contains(&(stack, *position)));
        let mut statements: Vec<_> = kept.map(|(_, statement)| statement.clone()).collect();
        for (calls, module) in site.stack.configuration.modules() {
            let own = renames.iter().filter(|((folder, _), _)| module.home.as_deref() == Some(folder));
            statements.extend(own.flat_map(|(_, own)| &own.blocks).map(|block| Statement::of(&calls, block)));
        }
        site.judge_shared(&statements, &solution.places, &solution.wished).is_ok()
    })
}
