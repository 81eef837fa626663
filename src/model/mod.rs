//! The existing objects and desired instances of all stacks, made comparable.
//!
//! Each change is one node with up to two sides: an [`Old`] object and a [`New`] instance. Deletes and
//! creates alone are not enough, since a shifted list shows as replaces and updates.

mod candidates;
mod canonical;
mod compare;
mod defaults;
mod defining;
mod dependencies;
mod difference;
mod documents;
mod encodings;
mod entries;
mod evidence;
mod exchanges;
mod fallbacks;
mod graph;
mod holdings;
mod identity;
mod ids;
mod indexes;
mod kind;
mod links;
mod lists;
mod mentions;
mod node;
mod outputs;
mod pairing;
mod reference_check;
mod scattered;
mod scope;
mod shifts;
mod siblings;
mod usage;
mod withheld;
mod zones;

use std::ops::{Index, Range};
use std::sync::OnceLock;

use crate::address::{InstanceAddress, InstanceKey, ModuleInstance, Resource};
use crate::catalog::Catalog;
use crate::config::Resolver;
use crate::parallel;
use crate::plan::{Role, family_range};
use crate::settings::IgnoreRule;
use crate::stack::{ChangeId, Copies, Stack, StackId};
pub(crate) use candidates::{Among, Pool, join};
pub(crate) use canonical::dns_name;
pub(crate) use compare::Comparison;
pub(crate) use defining::{is_designation, is_place};
pub(crate) use difference::{Difference, Shape};
pub(crate) use documents::Document;
pub(crate) use encodings::readings;
pub(crate) use evidence::Evidence;
pub(crate) use exchanges::Sign;
pub(crate) use holdings::{Holding, Outline};
pub(crate) use ids::{New, NodeId, Nodes, Old, PerNode};
pub(crate) use kind::{Kind, KindId};
pub(crate) use links::Link;
pub(crate) use mentions::{Form, Mention};
pub(crate) use node::{FamilyId, ModuleId, Node, Standing};
pub(crate) use pairing::{Pairing, Status};
pub(crate) use reference_check::ReferenceCheck;
pub(crate) use scope::Scope;
pub(crate) use siblings::Rarity;
pub(crate) use usage::Use;

pub(crate) struct Model<'a> {
    pub(crate) stacks: &'a [Stack],
    pub(crate) copies: Copies,
    pub(crate) catalog: &'a Catalog,
    nodes: PerNode<Node<'a>>,
    /// Each node's module and kind, once more. They are asked for so often that the nodes would not fit the cache.
    modules: PerNode<ModuleId>,
    kind_ids: PerNode<KindId>,
    kinds: Vec<Kind<'a>>,
    /// Whether any kind goes by two type names here.
    has_mixed_types: bool,
    /// Where each stack's nodes start.
    offsets: Vec<usize>,
    /// For each old object, those whose values mention it where the new code has a reference.
    old_dependants: lists::Lists<Old>,
    /// For each new instance, those that refer to it and to no other of its kind.
    new_dependants: lists::Lists<New>,
    usage: usage::Usage,
    outputs: outputs::Outputs,
    configurations: scope::Configurations<'a>,
    siblings: siblings::Siblings,
    readers: documents::Readers,
    zones: OnceLock<zones::Zones>,
    /// One of each spelling of the `for_each` keys that are places in a list.
    numberings: OnceLock<Vec<InstanceKey>>,
}

impl<'a, I: Into<NodeId>> Index<I> for Model<'a> {
    type Output = Node<'a>;

    fn index(&self, node: I) -> &Node<'a> {
        &self.nodes[node]
    }
}

impl<'a> Model<'a> {
    pub(crate) fn new(stacks: &'a [Stack], catalog: &'a Catalog, ignore: &'a [IgnoreRule]) -> Self {
        let copies = Copies::new(stacks);
        let mut kinds = kind::Kinds::new(stacks, &copies, catalog, ignore);
        let mut nodes: Vec<Node<'a>> = Vec::with_capacity(stacks.iter().map(|stack| stack.plan.changes.len()).sum());
        let (mut offsets, mut modules, mut kind_ids) =
            (Vec::new(), Vec::with_capacity(nodes.capacity()), Vec::with_capacity(nodes.capacity()));
        for stack in StackId::all(stacks) {
            offsets.push(nodes.len());
            for position in 0..stacks[stack].plan.changes.len() {
                nodes.push(Node::new(ChangeId { stack, position }, stacks, nodes.last(), &mut kinds));
                modules.extend(nodes.last().map(|node| node.module));
                kind_ids.extend(nodes.last().map(|node| node.kind));
            }
        }
        parallel::for_each(&mut nodes, Node::take_values);
        let mut resolvers = resolvers(stacks);
        let mut model = Self {
            stacks,
            copies,
            catalog,
            modules: modules.into(),
            kind_ids: kind_ids.into(),
            nodes: nodes.into(),
            has_mixed_types: kinds.has_mixed_types(),
            kinds: kinds.into_list(),
            offsets,
            old_dependants: lists::Lists::default(),
            new_dependants: lists::Lists::default(),
            usage: usage::Usage::default(),
            outputs: outputs::Outputs::default(),
            configurations: scope::Configurations::default(),
            siblings: siblings::Siblings::default(),
            readers: documents::Readers::default(),
            zones: OnceLock::new(),
            numberings: OnceLock::new(),
        };
        model.fill_withheld();
        model.configurations = scope::Configurations::new(&model, &mut resolvers);
        let stale_references = model.loosen_shifted(&mut resolvers);
        model.link(&mut resolvers, stale_references);
        model.find_defaults();
        model.find_usage(&mut resolvers);
        model
    }

    /// Frees its memory on all cores, in time for the report to use it.
    pub(crate) fn discard(self) {
        parallel::into_map(self.nodes.0, drop);
    }

    pub(crate) fn ids(&self) -> Nodes {
        Nodes(0..self.nodes.0.len())
    }

    pub(crate) fn nodes(&self) -> impl Iterator<Item = &Node<'a>> {
        self.nodes.0.iter()
    }

    pub(crate) fn node_of(&self, change: ChangeId) -> NodeId {
        NodeId::at(self.offsets[change.stack] + change.position)
    }

    /// The nodes at some positions of a stack's plan.
    fn nodes_at(&self, stack: StackId, positions: Range<usize>) -> Nodes {
        Nodes(self.offsets[stack] + positions.start..self.offsets[stack] + positions.end)
    }

    pub(crate) fn kind_of(&self, node: impl Into<NodeId>) -> &Kind<'a> {
        &self.kinds[self.kind_id(node).0]
    }

    fn kind_id(&self, node: impl Into<NodeId>) -> KindId {
        self.kind_ids[node]
    }

    /// A test for whether a kind belongs to the stack's environment.
    fn is_near(&self, stack: StackId) -> impl Fn(KindId) -> bool {
        move |kind| self.kinds[kind.0].environment == self.copies.environment(stack)
    }

    pub(crate) fn address(&self, node: impl Into<NodeId>) -> &'a InstanceAddress {
        &self[node].change.address
    }

    /// Whether the files of the node's module were read, so that more than the plan's outline is known.
    pub(crate) fn has_files(&self, node: &Node<'_>) -> bool {
        self.stacks[node.id.stack].configuration.has_files(&node.change.address.module)
    }

    pub(crate) fn in_stack(&self, stack: StackId) -> Nodes {
        self.nodes_at(stack, 0..self.stacks[stack].plan.changes.len())
    }

    pub(crate) fn in_module(&self, module: ModuleId) -> Nodes {
        let nodes = &self.nodes.0;
        Nodes(nodes.partition_point(|node| node.module < module)..nodes.partition_point(|node| node.module <= module))
    }

    pub(crate) fn in_resource(&self, stack: StackId, module: &ModuleInstance, resource: &Resource) -> Nodes {
        let changes = &self.stacks[stack].plan.changes;
        self.nodes_at(stack, family_range(changes, |change| &change.address, module, resource))
    }

    /// The nodes in a module and beneath it.
    pub(crate) fn subtree(&self, stack: StackId, module: &ModuleInstance) -> Nodes {
        if module.is_root() {
            return self.in_stack(stack);
        }
        let changes = &self.stacks[stack].plan.changes;
        let start = changes.partition_point(|change| change.address.module < *module);
        let length = changes[start..].partition_point(|change| module.contains(&change.address.module));
        self.nodes_at(stack, start..start + length)
    }

    /// The node at an address, unless only a deposed object is there.
    pub(crate) fn find(&self, stack: StackId, address: &InstanceAddress) -> Option<NodeId> {
        let changes = &self.stacks[stack].plan.changes;
        let position = changes.partition_point(|change| change.address < *address);
        changes
            .get(position)
            .filter(|change| change.address == *address && change.role != Role::Deposed)
            .map(|_| self.node_of(ChangeId { stack, position }))
    }

    /// The instance that the object's block has become, by the old code and the new.
    pub(crate) fn successor_in_code(&self, old: Old) -> Option<New> {
        let stack = self[old].id.stack;
        let successor = self.stacks[stack].old_code.objects.get(self.address(old))?.successor.as_ref()?;
        self.find(stack, successor).filter(|new| self[*new].kind == self[old].kind).map(New)
    }

    pub(crate) fn old_dependants(&self, old: Old) -> &[Old] {
        self.old_dependants.of(old)
    }

    pub(crate) fn new_dependants(&self, new: New) -> &[New] {
        self.new_dependants.of(new)
    }

    /// Whether the engines can carry the object to an instance of its kind, which may be of another type.
    pub(crate) fn can_move(&self, old: Old, new: New) -> bool {
        let (from, to) = (&self[old], &self[new]);
        !self.has_mixed_types
            || from.id.stack == to.id.stack && from.conversion.is_some()
            || self.address(old).resource_type() == self.address(new).resource_type()
    }

    /// Whether they are of two kinds, or of two types that the engines convert only the other way.
    pub(crate) fn types_clash(&self, old: Old, new: New) -> bool {
        self.kind_of(old).anywhere != self.kind_of(new).anywhere
            || self[new].conversion.is_some() && self[old].conversion.is_none()
    }
}

/// One for each stack. They remember what they have evaluated, so each thread needs its own.
fn resolvers(stacks: &[Stack]) -> Vec<Resolver<'_>> {
    stacks.iter().map(|stack| Resolver::new(&stack.plan, &stack.configuration)).collect()
}
