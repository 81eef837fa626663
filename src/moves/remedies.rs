//! The blocks for some repairs, in sets that can each be pasted alone or all together.

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::{BlockOptions, BlockPlan, Obstacle, Repair};
use crate::catalog::Catalog;
use crate::stack::{Pair, Stack, StackId};
use crate::value::Secrets;

/// Each set is simulated on the whole state, so this bounds the number of sets times the number of objects.
const BUDGET: usize = 1_000_000;

pub(crate) enum Written {
    /// The blocks for this repair, and for the later ones that belong with it.
    Here(BlockPlan),
    /// With those of this earlier repair.
    With(Pair),
    Refused(Obstacle),
    /// There were too many to work out.
    Skipped,
}

pub(crate) fn write_each(
    stacks: &[Stack],
    repairs: &[(Pair, Repair)],
    catalog: &Catalog,
    secrets: &Secrets,
) -> FxHashMap<Pair, Written> {
    let size: usize = stacks.iter().map(|stack| stack.plan.changes.len()).sum();
    let mut written = FxHashMap::default();
    for (count, set) in sets(stacks, repairs).into_iter().enumerate() {
        if count * size > BUDGET {
            written.extend(set.iter().map(|(pair, _)| (*pair, Written::Skipped)));
            continue;
        }
        let plan = BlockPlan::new(stacks, &[], &set, catalog, secrets, &BlockOptions::default());
        written.extend(plan.unexpressed.iter().map(|own| (own.pair, Written::Refused(own.obstacle))));
        let expressed: Vec<Pair> = set.iter().map(|(pair, _)| *pair).filter(|own| !written.contains_key(own)).collect();
        if let Some((first, others)) = expressed.split_first() {
            written.extend(others.iter().map(|pair| (*pair, Written::With(*first))));
            written.insert(*first, Written::Here(plan));
        }
    }
    written
}

/// Repairs belong together if they share an instance, or may share a removed block or a spare name.
fn sets(stacks: &[Stack], repairs: &[(Pair, Repair)]) -> Vec<Vec<(Pair, Repair)>> {
    let mut sets = UnionFind::<usize>::new(repairs.len());
    let (mut by_resource, mut by_instance) = (FxHashMap::default(), FxHashMap::default());
    // The states of one root module get the same blocks.
    let root = |stack: StackId| &stacks[stack].real_folder;
    for (position, (pair, repair)) in repairs.iter().enumerate() {
        sets.union(
            position,
            *by_instance.entry((root(pair.to.stack), &pair.to.of(stacks).address)).or_insert(position),
        );
        if !matches!(repair, Repair::Import(_)) {
            let resource = (root(pair.from.stack), &pair.from.of(stacks).address.resource);
            sets.union(position, *by_resource.entry(resource).or_insert(position));
        }
    }
    let mut found: Vec<Vec<(Pair, Repair)>> = Vec::new();
    let mut places: FxHashMap<usize, usize> = FxHashMap::default();
    for (position, repair) in repairs.iter().enumerate() {
        let place = *places.entry(sets.find(position)).or_insert(found.len());
        found.resize_with(found.len().max(place + 1), Vec::new);
        found[place].push(repair.clone());
    }
    found
}
