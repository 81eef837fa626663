//! The keys that are places in a list, and so say nothing of whose an object is: those of a `count`, and those that a
//! `for_each` makes by numbering a list, as in `{ for i, user in var.users : "user-${i}" => user }`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Model, Node, NodeId};
use crate::address::{InstanceKey, Name, Numbering, Resource};
use crate::config::Resolver;
use crate::stack::StackId;

/// A module call by the names that lead to it, or a resource in the last of them.
type Block<'a> = (StackId, Vec<&'a Name>, Option<&'a Resource>);

/// The numbered keys of one block.
struct Series<'a> {
    node: NodeId,
    /// Which of the node's keys is the block's.
    level: usize,
    first: u64,
    /// None once two keys differ in more than their number.
    numbering: Option<Numbering<'a>>,
    is_generated: bool,
}

impl<'a> Model<'a> {
    /// The place in its list that the key stands for, if it is one.
    pub(crate) fn index(&self, key: &InstanceKey) -> Option<u64> {
        match key {
            InstanceKey::Index(index) => Some(*index),
            _ => {
                let (numbering, number) = key.numbered()?;
                let mut known =
                    self.numberings.get_or_init(|| self.find_numberings()).iter().filter_map(InstanceKey::numbered);
                known.any(|(own, _)| own == numbering).then_some(number)
            }
        }
    }

    pub(crate) fn is_index(&self, key: &InstanceKey) -> bool {
        self.index(key).is_some()
    }

    /// By its own key or a module's.
    pub(crate) fn is_in_a_list(&self, node: impl Into<NodeId>) -> bool {
        self.address(node).keys().any(|key| self.is_index(key))
    }

    /// That of the innermost key of its address.
    pub(crate) fn index_of(&self, node: impl Into<NodeId>) -> Option<u64> {
        self.index(self.address(node).given_keys().last()?)
    }

    fn find_numberings(&self) -> Vec<InstanceKey> {
        let desired: Vec<NodeId> = self.ids().filter(|id| self[*id].change.is_desired()).collect();
        let ends =
            desired.chunk_by(|a, b| self[*a].family == self[*b].family).flat_map(|own| [own[0], own[own.len() - 1]]);
        let mut blocks: FxHashMap<Block<'a>, Series<'a>> = FxHashMap::default();
        for node in ends {
            let (address, is_generated) =
                (self.address(node), self.kind_of(node).rule.is_some_and(|own| own.generated));
            for (level, key) in address.keys().enumerate().filter(|(_, key)| matches!(key, InstanceKey::Text(_))) {
                let (numbering, first) = key.numbered().map_or((None, 0), |(own, number)| (Some(own), number));
                let resource = (level == address.module.steps().len()).then_some(&address.resource);
                let block = (self[node].id.stack, address.module.calls().take(level + 1).collect(), resource);
                let series = blocks.entry(block).or_insert(Series { node, level, first, numbering, is_generated });
                series.numbering.take_if(|own| Some(*own) != numbering);
                series.is_generated |= is_generated;
            }
        }
        let mut seen = FxHashSet::default();
        let lists = blocks.values().filter(|own| {
            own.numbering.is_some_and(|it| !seen.contains(&it) && self.numbers_a_list(own) && seen.insert(it))
        });
        lists.filter_map(|own| self.address(own.node).keys().nth(own.level).cloned()).collect()
    }

    /// Where the code cannot say, keys that count from the start are taken so if a password is at stake.
    fn numbers_a_list(&self, series: &Series<'a>) -> bool {
        let Node { id, change, .. } = &self[series.node];
        let stack = &self.stacks[id.stack];
        let by_code = Resolver::numbers_a_list(&stack.plan, &stack.configuration, &change.address, series.level);
        by_code.unwrap_or(series.is_generated && series.first <= 1)
    }
}
