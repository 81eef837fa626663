//! Which blocks carry which moves, so that each block is the fix of exactly one finding.

use std::path::Path;

use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Report;
use super::moves::Group;
use super::outline::grouped;
use crate::address::{Endpoint, InstanceAddress, ModuleStep, Name, Resource};
use crate::moves::BlockPlan;
use crate::render::blocks;
use crate::render::review::Fix;
use crate::stack::{ChangeId, Stack, StackId};

/// An address without its keys, as the module in a folder spells it.
type Mention<'a> = (&'a Path, Vec<&'a Name>, Option<&'a Resource>);

/// Moves that share their blocks.
pub(super) struct Carried<'a> {
    pub(super) groups: Vec<Group<'a>>,
    pub(super) fixes: Vec<Fix>,
    /// The outermost module call that one of the blocks leads to.
    pub(super) call: Option<(StackId, &'a [ModuleStep])>,
}

impl<'a> Report<'a> {
    /// Groups that share a block come together, as all those of one renamed module do.
    pub(super) fn with_carriers(&self, groups: Vec<Group<'a>>) -> Vec<Carried<'a>> {
        let plan: &BlockPlan = self.blocks();
        let all: Vec<_> =
            plan.folders.iter().flat_map(|folder| blocks::each(folder).map(move |block| (folder, block))).collect();
        let mut mentioning: FxHashMap<Mention<'_>, Vec<usize>> = FxHashMap::default();
        for (position, (folder, block)) in all.iter().enumerate() {
            for end in &block.ends {
                mentioning.entry(mention(&folder.real_folder, end)).or_default().push(position);
            }
        }
        let (mut sets, mut owners) = (UnionFind::new(groups.len()), vec![None; all.len()]);
        for (position, group) in groups.iter().enumerate() {
            let blocks = grouped(&group.moves, |found| (self.block(found.pair.from), self.block(found.pair.to)));
            let ends = blocks.iter().flat_map(|same| [same[0].pair.from, same[0].pair.to]);
            let mentions = ends.flat_map(|id| mentions(&self.stacks[id.stack], &id.of(self.stacks).address));
            for block in mentions.filter_map(|(mention, _)| mentioning.get(&mention)).flatten() {
                sets.union(position, *owners[*block].get_or_insert(position));
            }
        }
        let mut fixes: FxHashMap<usize, Vec<Fix>> = FxHashMap::default();
        for ((folder, block), owner) in all.iter().zip(owners).filter(|_| !groups.is_empty()) {
            let own = fixes.entry(sets.find(owner.unwrap_or(0))).or_default();
            match own.last_mut().filter(|fix| fix.folder == folder.folder) {
                Some(fix) => fix.hcl.extend(["\n", &block.hcl]),
                None => own.push(Fix { folder: folder.folder.clone(), hcl: block.hcl.clone() }),
            }
        }
        let together = grouped(groups.into_iter().enumerate(), |(position, _)| sets.find(*position));
        let targets: FxHashSet<Mention<'_>> =
            all.iter().filter_map(|(folder, block)| Some(mention(&folder.real_folder, block.ends.last()?))).collect();
        let named_call = |id: ChangeId| {
            let mentions = mentions(&self.stacks[id.stack], &id.of(self.stacks).address);
            mentions.into_iter().filter(|(own, _)| targets.contains(own)).find_map(|(_, call)| Some((id.stack, call?)))
        };
        let fixed = |set: Vec<(usize, Group<'a>)>| {
            let own = fixes.remove(&sets.find(set[0].0)).unwrap_or_default();
            let calls = set.iter().filter_map(|(_, group)| named_call(group.moves[0].pair.to));
            let call = calls.min_by_key(|(_, steps)| steps.len());
            Carried { groups: set.into_iter().map(|(_, group)| group).collect(), fixes: own, call }
        };
        together.into_iter().map(fixed).collect()
    }
}

fn names(steps: &[ModuleStep]) -> Vec<&Name> {
    steps.iter().map(|step| &step.name).collect()
}

fn mention<'a>(folder: &'a Path, end: &'a Endpoint) -> Mention<'a> {
    match end {
        Endpoint::Module(module) => (folder, names(module.steps()), None),
        Endpoint::Resource(address) => (folder, names(address.module.steps()), Some(&address.resource)),
    }
}

/// Every way in which a block in the root module, or in a local module on the way, can cover the address.
/// A mention of a module comes with the whole way to its call.
fn mentions<'a>(stack: &'a Stack, address: &'a InstanceAddress) -> Vec<(Mention<'a>, Option<&'a [ModuleStep]>)> {
    let steps = address.module.steps();
    let home = |depth: usize| match depth {
        0 => Some(&*stack.real_folder),
        _ => stack.configuration.module(&steps[..depth].iter().cloned().collect())?.home.as_deref(),
    };
    let from = |(depth, folder): (usize, &'a Path)| {
        let modules =
            (depth + 1..=steps.len()).map(move |end| ((folder, names(&steps[depth..end]), None), Some(&steps[..end])));
        modules.chain([((folder, names(&steps[depth..]), Some(&address.resource)), None)])
    };
    (0..=steps.len()).filter_map(|depth| Some((depth, home(depth)?))).flat_map(from).collect()
}
