//! What the other objects of a kind hold, which says whether a value singles one out.

use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::candidates::fingerprint;
use super::{KindId, Model, Node, NodeId, Nodes, Old, Standing};
use crate::address::{InstanceAddress, InstanceKey, ModuleInstance, ModuleStep, Name, Resource};
use crate::catalog::CONVENTIONS;
use crate::stack::StackId;
use crate::value::{AttributePath, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rarity {
    /// Another existing object of the kind has the same value, or may have it where a printed plan does not show.
    Shared,
    /// No other has any value there, so nothing shows whether they would differ.
    Alone,
    /// Others have other values.
    Unique,
}

/// A resource block, in every instance of its module.
pub(super) type Block = (StackId, Vec<Name>, Resource);

#[derive(Default)]
struct Census {
    /// How many objects have each value.
    counts: FxHashMap<u64, usize>,
    /// A printed plan withholds it for some object.
    is_partial: bool,
}

type Censuses = FxHashMap<(KindId, Vec<AttributePath>), Arc<Census>>;

/// Indexes that few plans need, so each is made on first use.
#[derive(Default)]
pub(super) struct Siblings {
    censuses: Mutex<Censuses>,
    in_place: OnceLock<FxHashMap<Block, Vec<NodeId>>>,
    in_resized_lists: OnceLock<FxHashSet<NodeId>>,
    lasting: OnceLock<FxHashMap<StackId, FxHashSet<Box<[ModuleStep]>>>>,
    handles: OnceLock<FxHashMap<Value, Vec<KindId>>>,
}

pub(super) fn block_of(stack: StackId, module: &ModuleInstance, resource: &Resource) -> Block {
    (stack, module.steps().iter().map(|step| step.name.clone()).collect(), resource.clone())
}

/// An address without its `count` indexes: the stack, the module calls, the resource and the other keys.
pub(super) type List<'a> = (StackId, Vec<&'a Name>, &'a Resource, Vec<&'a InstanceKey>);

/// The node's block, if it or one of its modules has `count`.
pub(super) fn list_of<'a>(node: &Node<'a>) -> Option<List<'a>> {
    let address = &node.change.address;
    let (indexes, others): (Vec<_>, Vec<_>) = address.keys().partition(|key| matches!(key, InstanceKey::Index(_)));
    (!indexes.is_empty()).then(|| {
        (node.id.stack, address.module.steps().iter().map(|step| &step.name).collect(), &address.resource, others)
    })
}

/// From the innermost outwards, without the root.
fn modules_around(stack: StackId, address: &InstanceAddress) -> impl Iterator<Item = (StackId, &[ModuleStep])> + Clone {
    let steps = address.module.steps();
    (1..=steps.len()).rev().map(move |depth| (stack, &steps[..depth]))
}

impl Model<'_> {
    pub(crate) fn rarity(&self, old: Old, paths: &[AttributePath]) -> Rarity {
        let kind = self[old].kind;
        let count = || {
            let mut census = Census::default();
            let stored = self.ids().filter(|node| self[*node].kind == kind && self[*node].change.is_stored());
            let values = stored.map(|node| self.old_value(Old(node)));
            for value in values.filter(|value| paths.iter().any(|path| !value.at(path).is_null())) {
                *census.counts.entry(fingerprint(value, paths)).or_default() += 1;
                census.is_partial |= self.is_printed(old) && paths.iter().any(|path| !value.at(path).is_known());
            }
            Arc::new(census)
        };
        let mut censuses = self.siblings.censuses.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let census = censuses.entry((kind, paths.to_vec())).or_insert_with(count).clone();
        drop(censuses);
        let is_partial = census.is_partial || !self.stacks[self[old].id.stack].plan.lists_every_object();
        match (census.counts.get(&fingerprint(self.old_value(old), paths)), census.counts.len()) {
            _ if is_partial && !self.varies_by_instance(old, paths) => Rarity::Shared,
            (Some(2..), _) => Rarity::Shared,
            (_, 2..) => Rarity::Unique,
            _ => Rarity::Alone,
        }
    }

    /// Whether a neighbour in the object's own resource shows another value, so that the code gives each its own.
    fn varies_by_instance(&self, old: Old, paths: &[AttributePath]) -> bool {
        let neighbours = [old.0.0.checked_sub(1), Some(old.0.0 + 1)].into_iter().flatten();
        neighbours.filter(|at| *at < self.ids().len()).map(|at| Old(NodeId(at))).any(|other| {
            let (own, theirs) = (self.old_value(old), self.old_value(other));
            self[other].family == self[old].family
                && self[other].change.is_stored()
                && paths.iter().all(|path| theirs.at(path).is_known())
                && paths.iter().any(|path| theirs.at(path) != own.at(path))
        })
    }

    /// The instances of the node's resource block that are on both sides of the plan.
    pub(crate) fn siblings_in_place(&self, node: impl Into<NodeId>) -> &[NodeId] {
        let block =
            |node: NodeId| block_of(self[node].id.stack, &self.address(node).module, &self.address(node).resource);
        let in_place = self.siblings.in_place.get_or_init(|| {
            let mut in_place: FxHashMap<Block, Vec<NodeId>> = FxHashMap::default();
            let has_both = |node: &NodeId| self[*node].change.is_stored() && self[*node].change.is_desired();
            self.ids().filter(has_both).for_each(|node| in_place.entry(block(node)).or_default().push(node));
            in_place
        });
        in_place.get(&block(node.into())).map_or(&[], Vec::as_slice)
    }

    /// Whether the node is in a counted list, of its resource or of a module, that loses or gains an item.
    pub(crate) fn is_in_resized_list(&self, node: NodeId) -> bool {
        let in_resized_lists = self.siblings.in_resized_lists.get_or_init(|| {
            let one_sided = self.nodes().filter(|node| matches!(node.standing, Standing::Leaving | Standing::Arriving));
            let resized: FxHashSet<List<'_>> = one_sided.filter_map(list_of).collect();
            self.ids().filter(|id| list_of(&self[*id]).is_some_and(|list| resized.contains(&list))).collect()
        });
        in_resized_lists.contains(&node)
    }

    /// The nodes of the innermost module instance around this one that holds objects before and instances after.
    pub(crate) fn lasting_module(&self, node: NodeId) -> Option<Nodes> {
        let lasting = self.siblings.lasting.get_or_init(|| {
            let (mut stored, mut desired) = (FxHashSet::default(), FxHashSet::default());
            for node in self.nodes() {
                let around = modules_around(node.id.stack, &node.change.address);
                stored.extend(around.clone().filter(|_| node.change.is_stored()));
                desired.extend(around.filter(|_| node.change.is_desired()));
            }
            let mut lasting: FxHashMap<StackId, FxHashSet<Box<[ModuleStep]>>> = FxHashMap::default();
            for (stack, steps) in stored.intersection(&desired) {
                lasting.entry(*stack).or_default().insert((*steps).into());
            }
            lasting
        });
        let (stack, steps) = modules_around(self[node].id.stack, self.address(node))
            .find(|(stack, steps)| lasting.get(stack).is_some_and(|own| own.contains(*steps)))?;
        Some(self.subtree(stack, &steps.iter().cloned().collect()))
    }

    /// Whether the value is the id of an existing object of another kind.
    pub(super) fn is_handle_of_another(&self, old: Old, value: &Value) -> bool {
        let handles = self.siblings.handles.get_or_init(|| {
            let mut handles: FxHashMap<Value, Vec<KindId>> = FxHashMap::default();
            for node in self.nodes() {
                for handle in CONVENTIONS.handles.iter().map(|key| node.before.get(key)).filter(|own| !own.is_empty()) {
                    let kinds = handles.entry(handle.clone()).or_default();
                    kinds.extend((!kinds.contains(&node.kind)).then_some(node.kind));
                }
            }
            handles
        });
        let is_placeholder = value.as_str().is_some_and(|text| CONVENTIONS.placeholder_ids.contains(text));
        !is_placeholder && handles.get(value).is_some_and(|kinds| kinds.iter().any(|kind| *kind != self[old].kind))
    }
}
