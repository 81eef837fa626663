//! The dependencies that the state records. They show uses that leave no value behind, as of a write-only password.
//!
//! The state lists whole resources, and indirect dependencies too, so both are narrowed down here.

use rustc_hash::{FxHashMap, FxHashSet};

use super::siblings::{Block, block_of};
use super::{Model, NodeId, Old};
use crate::address::{InstanceKey, ModuleInstance, ResourceAddress};
use crate::plan::Role;

/// A user that may use any of more instances than this is not listed for each.
const MAX_LISTED: usize = 64;

/// The existing objects of one resource block.
#[derive(Default)]
struct Stored<'a> {
    /// Sorted.
    nodes: Vec<NodeId>,
    by_last_key: FxHashMap<&'a InstanceKey, Vec<NodeId>>,
}

#[derive(Default)]
pub(super) struct Recorded {
    /// Each user with an object that it depends on, and whether that is the only one of its resource that it may be.
    pub(super) uses: Vec<(Old, Old, bool)>,
    /// Objects that may have further users.
    pub(super) incomplete: FxHashSet<Old>,
}

impl<'a> Model<'a> {
    /// The direct dependencies that `is_of_interest`, but for the resources of which `held` lists an object.
    pub(super) fn recorded_uses(
        &self,
        is_of_interest: impl Fn(NodeId) -> bool,
        held: impl Fn(Old) -> Vec<Old>,
    ) -> Recorded {
        let mut recorded = Recorded::default();
        if self.nodes().all(|node| node.change.dependencies.is_empty()) {
            return recorded;
        }
        let (blocks, stored) = self.stored_blocks();
        let resolve = |user: NodeId| {
            let stack = self[user].id.stack;
            let numbered = |resource: &ResourceAddress| {
                blocks.get(&block_of(stack, &resource.module, &resource.resource)).copied()
            };
            self[user].change.dependencies.iter().filter_map(numbered).collect::<Vec<usize>>()
        };
        let inherited: Vec<Vec<usize>> = stored.iter().map(|block| resolve(block.nodes[0])).collect();
        let is_wanted: Vec<bool> =
            stored.iter().map(|block| block.nodes.iter().any(|own| is_of_interest(*own))).collect();
        let mut overfull = FxHashSet::default();
        for (own, block) in stored.iter().enumerate() {
            for alike in block.nodes.chunk_by(|a, b| self[*a].change.dependencies == self[*b].change.dependencies) {
                let mut direct = resolve(alike[0]);
                if !is_wanted[own] && !direct.iter().any(|parent| is_wanted[*parent]) {
                    continue;
                }
                let mut is_indirect = vec![false; if direct.len() > 1 { stored.len() } else { 0 }];
                if !is_indirect.is_empty() {
                    direct.iter().flat_map(|parent| &inherited[*parent]).for_each(|far| is_indirect[*far] = true);
                }
                direct
                    .retain(|parent| (is_wanted[own] || is_wanted[*parent]) && is_indirect.get(*parent) != Some(&true));
                for user in alike.iter().copied().map(Old) {
                    let held = held(user);
                    for parent in &direct {
                        if held.iter().any(|old| stored[*parent].nodes.binary_search(&old.0).is_ok()) {
                            continue;
                        }
                        match self.meant(user, &stored[*parent]) {
                            meant if meant.len() > MAX_LISTED => drop(overfull.insert(*parent)),
                            meant => recorded.uses.extend(meant.iter().map(|own| {
                                (user, Old(*own), meant.len() == 1 && !self.is_explained_by(user, *own, &held))
                            })),
                        }
                    }
                }
            }
        }
        recorded.incomplete = overfull.into_iter().flat_map(|block| &stored[block].nodes).copied().map(Old).collect();
        recorded
    }

    /// A reference such as `module.app[each.key].password` is recorded as one to everything in the module.
    fn is_explained_by(&self, user: Old, parent: NodeId, held: &[Old]) -> bool {
        let (own, other) = (self.address(user).module.steps(), self.address(parent).module.steps());
        let shared = own.iter().zip(other).take_while(|(own, other)| own == other).count();
        other.get(shared).is_some_and(|call| {
            held.iter()
                .any(|old| self.address(*old).module.steps().get(shared).is_some_and(|own| own.name == call.name))
        })
    }

    fn stored_blocks(&self) -> (FxHashMap<Block, usize>, Vec<Stored<'a>>) {
        let (mut blocks, mut stored) = (FxHashMap::default(), Vec::<Stored<'a>>::new());
        for node in self.ids().filter(|node| self[*node].change.is_stored() && self[*node].change.role != Role::Deposed)
        {
            // The records date from before the moves that the engine already knows.
            let address = self[node].change.stored_address();
            let number = *blocks
                .entry(block_of(self[node].id.stack, &address.module, &address.resource))
                .or_insert(stored.len());
            stored.resize_with(stored.len().max(number + 1), Stored::default);
            stored[number].nodes.push(node);
            if let Some(key) = last_key(self, node) {
                stored[number].by_last_key.entry(key).or_default().push(node);
            }
        }
        (blocks, stored)
    }

    /// The instances of a resource that the user may mean: those in its own module instance, and with its own key.
    fn meant<'s>(&self, user: Old, parent: &'s Stored<'a>) -> &'s [NodeId] {
        let (own, other) = (self.address(user).module.steps(), self.address(parent.nodes[0]).module.steps());
        let shared = own.iter().zip(other).take_while(|(own, other)| own.name == other.name);
        let shared: ModuleInstance = shared.map(|(own, _)| own.clone()).collect();
        let near = self.subtree(self[user].id.stack, &shared);
        let keyed = last_key(self, user.0).and_then(|key| parent.by_last_key.get(key)).map(|keyed| near.part_of(keyed));
        keyed.filter(|keyed| keyed.len() == 1).unwrap_or_else(|| near.part_of(&parent.nodes))
    }
}

fn last_key<'a>(model: &Model<'a>, node: NodeId) -> Option<&'a InstanceKey> {
    model[node].change.stored_address().given_keys().last()
}
