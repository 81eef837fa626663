//! What the other objects of a kind hold, which says whether a value singles one out.

use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::candidates::fingerprint;
use super::{KindId, Model, New, Node, NodeId, Nodes, Old, PerNode, Standing};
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

/// How many items a counted list has.
#[derive(Clone, Copy, Default)]
struct Length {
    before: usize,
    after: usize,
}

type Censuses = FxHashMap<(KindId, Vec<AttributePath>), Arc<Census>>;

/// Indexes that few plans need, so each is made on first use.
#[derive(Default)]
pub(super) struct Siblings {
    censuses: Mutex<Censuses>,
    in_place: OnceLock<FxHashMap<Block, Vec<NodeId>>>,
    in_resized_lists: OnceLock<FxHashSet<NodeId>>,
    list_lengths: OnceLock<PerNode<Option<Length>>>,
    lasting: OnceLock<FxHashMap<StackId, FxHashSet<Box<[ModuleStep]>>>>,
    handles: OnceLock<FxHashMap<Value, Vec<KindId>>>,
}

pub(super) fn block_of(stack: StackId, module: &ModuleInstance, resource: &Resource) -> Block {
    (stack, module.steps().iter().map(|step| step.name.clone()).collect(), resource.clone())
}

/// An address without its indexes: the stack, the module calls, the resource and the other keys.
type List<'a> = (StackId, Vec<&'a Name>, &'a Resource, Vec<&'a InstanceKey>);

/// From the innermost outwards, without the root.
fn modules_around(stack: StackId, address: &InstanceAddress) -> impl Iterator<Item = (StackId, &[ModuleStep])> + Clone {
    let steps = address.module.steps();
    (1..=steps.len()).rev().map(move |depth| (stack, &steps[..depth]))
}

impl<'a> Model<'a> {
    /// The node's block, if one of its keys is an index.
    fn list_of(&self, node: &Node<'a>) -> Option<List<'a>> {
        let address = &node.change.address;
        let (indexes, others): (Vec<_>, Vec<_>) = address.keys().partition(|key| self.is_index(key));
        (!indexes.is_empty()).then(|| (node.id.stack, address.module.calls().collect(), &address.resource, others))
    }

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
        let neighbours = [old.0.position().checked_sub(1), Some(old.0.position() + 1)].into_iter().flatten();
        neighbours.filter(|at| *at < self.ids().len()).map(|at| Old(NodeId::at(at))).any(|other| {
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
            let resized: FxHashSet<List<'_>> = one_sided.filter_map(|node| self.list_of(node)).collect();
            self.ids().filter(|id| self.list_of(&self[*id]).is_some_and(|list| resized.contains(&list))).collect()
        });
        in_resized_lists.contains(&node)
    }

    /// Whether both are in counted lists, and the old list had more or fewer items than the new one has.
    pub(crate) fn lists_differ_in_length(&self, old: Old, new: New) -> bool {
        let lengths = self.siblings.list_lengths.get_or_init(|| {
            let is_indexed = |node: &Node<'_>| self.is_index(&node.change.address.key);
            let nodes: Vec<&Node<'_>> = self.nodes().collect();
            // The instances of one counted resource are together, so their list is looked up once.
            let runs = nodes.chunk_by(|a, b| a.family == b.family && is_indexed(a) && is_indexed(b));
            let runs: Vec<_> = runs.map(|run| (self.list_of(run[0]), run)).collect();
            let mut lengths: FxHashMap<&List<'_>, Length> = FxHashMap::default();
            for (list, run) in runs.iter().filter_map(|(list, run)| Some((list.as_ref()?, run))) {
                let length = lengths.entry(list).or_default();
                length.before += run.iter().filter(|node| node.change.is_stored()).count();
                length.after += run.iter().filter(|node| node.change.is_desired()).count();
            }
            let of_run =
                |(list, run): &(Option<List<'_>>, &[_])| vec![list.as_ref().map(|own| lengths[own]); run.len()];
            runs.iter().flat_map(of_run).collect::<Vec<_>>().into()
        });
        lengths[old.0].zip(lengths[new.0]).is_some_and(|(old, new)| old.before != new.after)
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
