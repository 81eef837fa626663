//! The existing objects and desired instances of all stacks, made comparable.
//!
//! Each change is one node with up to two sides: an [`Old`] object and a [`New`] instance. Deletes and
//! creates alone are not enough, since a shifted list shows as replaces and updates.

mod candidates;
mod canonical;
mod compare;
mod difference;
mod finding;
mod graph;
mod kind;
mod links;
mod mentions;
mod node;
mod pairing;
mod scope;
mod shifts;
mod zones;

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::address::{InstanceAddress, ModuleInstance};
use crate::catalog::Catalog;
use crate::config::Resolver;
use crate::plan::Role;
use crate::settings::IgnoreRule;
use crate::stack::{ChangeId, Stack, StackId};
use crate::value::Text;
pub(crate) use candidates::{Pool, join};
pub(crate) use canonical::dns_name;
pub(crate) use compare::{Comparison, Veto};
pub(crate) use difference::{Difference, Shape};
pub(crate) use finding::Finding;
pub(crate) use kind::{Kind, KindId, NAME_PATHS};
pub(crate) use links::Link;
pub(crate) use mentions::{Mention, is_part_of};
pub(crate) use node::{FamilyId, ModuleId, Node, Standing};
pub(crate) use pairing::{Evidence, Pairing, Position, Status};

/// The existing object of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Old(pub(crate) usize);

/// The desired instance of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct New(pub(crate) usize);

pub(crate) struct Model<'a> {
    pub(crate) stacks: &'a [Stack],
    pub(crate) catalog: &'a Catalog,
    /// By stack, then by address.
    pub(crate) nodes: Vec<Node<'a>>,
    kinds: Vec<Kind<'a>>,
    /// Whether any kind goes by two type names here.
    has_mixed_types: bool,
    /// Where each stack's nodes start.
    offsets: Vec<usize>,
    /// For each old object, those whose values mention it.
    old_dependants: FxHashMap<Old, Vec<Old>>,
    /// For each new instance, those that refer to it and to no other of its kind.
    new_dependants: FxHashMap<New, Vec<New>>,
    scopes: scope::ProviderScopes<'a>,
    zones: OnceLock<zones::Zones>,
}

impl<'a> Model<'a> {
    pub(crate) fn new(stacks: &'a [Stack], catalog: &'a Catalog, ignore: &'a [IgnoreRule]) -> Self {
        let mut kinds = kind::Kinds::new(stacks, catalog, ignore);
        let mut nodes: Vec<Node<'a>> = Vec::with_capacity(stacks.iter().map(|stack| stack.plan.changes.len()).sum());
        let mut offsets = Vec::new();
        for stack in StackId::all(stacks) {
            offsets.push(nodes.len());
            for position in 0..stacks[stack].plan.changes.len() {
                nodes.push(Node::new(ChangeId { stack, position }, stacks, nodes.last(), &mut kinds));
            }
        }
        let mut resolvers: Vec<Resolver<'a>> =
            stacks.iter().map(|stack| Resolver::new(&stack.plan, &stack.configuration)).collect();
        let mut model = Self {
            stacks,
            catalog,
            nodes,
            has_mixed_types: kinds.has_mixed_types(),
            kinds: kinds.into_list(),
            offsets,
            old_dependants: FxHashMap::default(),
            new_dependants: FxHashMap::default(),
            scopes: scope::ProviderScopes::default(),
            zones: OnceLock::new(),
        };
        model.scopes = scope::ProviderScopes::new(&model, &mut resolvers);
        let stale_references = model.loosen_shifted(&mut resolvers);
        model.link(&mut resolvers, stale_references);
        model.find_defaults(&mut resolvers);
        model
    }

    pub(crate) fn kind_of(&self, node: usize) -> &Kind<'a> {
        &self.kinds[self.nodes[node].kind.0]
    }

    pub(crate) fn address(&self, node: usize) -> &'a InstanceAddress {
        &self.nodes[node].change.address
    }

    pub(crate) fn stack_range(&self, stack: StackId) -> Range<usize> {
        self.offsets[stack]..self.offsets[stack] + self.stacks[stack].plan.changes.len()
    }

    pub(crate) fn module_range(&self, module: ModuleId) -> Range<usize> {
        self.nodes.partition_point(|node| node.module < module)
            ..self.nodes.partition_point(|node| node.module <= module)
    }

    /// The nodes in a module and beneath it.
    pub(crate) fn subtree(&self, stack: StackId, module: &ModuleInstance) -> Range<usize> {
        let changes = &self.stacks[stack].plan.changes;
        let start = changes.partition_point(|change| change.address.module < *module);
        let length = changes[start..].partition_point(|change| module.contains(&change.address.module));
        self.offsets[stack] + start..self.offsets[stack] + start + length
    }

    /// The node at an address, unless only a deposed object is there.
    pub(crate) fn find(&self, stack: StackId, address: &InstanceAddress) -> Option<usize> {
        let changes = &self.stacks[stack].plan.changes;
        let position = changes.partition_point(|change| change.address < *address);
        changes
            .get(position)
            .filter(|change| change.address == *address && change.role != Role::Deposed)
            .map(|_| self.offsets[stack] + position)
    }

    pub(crate) fn old_dependants(&self, old: Old) -> &[Old] {
        self.old_dependants.get(&old).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn new_dependants(&self, new: New) -> &[New] {
        self.new_dependants.get(&new).map_or(&[], Vec::as_slice)
    }

    /// Whether the engines can carry the object to an instance of its kind, which may be of another type.
    pub(crate) fn can_move(&self, old: Old, new: New) -> bool {
        let (from, to) = (&self.nodes[old.0], &self.nodes[new.0]);
        !self.has_mixed_types
            || from.id.stack == to.id.stack && from.conversion.is_some()
            || self.address(old.0).resource_type() == self.address(new.0).resource_type()
    }

    fn find_defaults(&mut self, resolvers: &mut [Resolver<'a>]) {
        let mut lacking: Vec<FxHashSet<Text>> = vec![Default::default(); self.kinds.len()];
        let mut sizes: Vec<usize> = vec![usize::MAX; self.kinds.len()];
        for node in self.nodes.iter().filter(|node| matches!(node.standing, Standing::Leaving | Standing::Contested)) {
            let nulls = node.before.entries().iter().filter(|(_, value)| value.is_null());
            lacking[node.kind.0].extend(nulls.map(|(name, _)| name.clone()));
            sizes[node.kind.0] = sizes[node.kind.0].min(node.before.entries().len());
        }
        for node in
            self.nodes.iter_mut().filter(|node| matches!(node.standing, Standing::Arriving | Standing::Contested))
        {
            // A state that was not upgraded has fewer attributes, rather than null ones.
            let may_lack =
                |name: &Text| sizes[node.kind.0] < node.after.entries().len() || lacking[node.kind.0].contains(name);
            let scalars = node
                .after
                .entries()
                .iter()
                .filter(|(name, value)| value.scalar().is_some() && !value.is_empty() && may_lack(name));
            let names: Vec<Text> = scalars.map(|(name, _)| name.clone()).collect();
            node.defaults = names
                .into_iter()
                .filter(|name| !resolvers[node.id.stack].configures(node.id.position, node.own_name(name)))
                .collect();
        }
    }
}
