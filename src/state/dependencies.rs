//! Each object lists the resources that it depended on, which orders its destruction once its code is gone.
//!
//! `state mv` clears the lists that name a moved resource. Here they follow it.

use std::collections::BTreeSet;

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::{Fields, State, States, set};
use crate::address::ResourceAddress;
use crate::moves::Operation;
use crate::stack::StackId;

const FIELD: &str = "dependencies";

/// A resource without any key, as the lists spell it.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Block(String);

pub(super) struct Renames {
    /// Where the instances of each resource that loses one end up.
    destinations: FxHashMap<(StackId, Block), BTreeSet<(StackId, Block)>>,
    arrivals: FxHashSet<Block>,
}

impl Block {
    fn of(address: &ResourceAddress) -> Self {
        let calls: String = address.module.steps().iter().map(|step| format!("module.{}.", step.name)).collect();
        Self(format!("{calls}{}", address.resource))
    }
}

impl Renames {
    pub(super) fn new(states: &States, moves: &[&Operation]) -> Self {
        let mut renames = Self { destinations: FxHashMap::default(), arrivals: FxHashSet::default() };
        for own in moves {
            let (from, to) = (Block::of(&own.from.family()), Block::of(&own.to.family()));
            renames.destinations.entry((own.from_stack, from)).or_default().insert((own.to_stack, to.clone()));
            renames.arrivals.insert(to);
        }
        let leaving: FxHashSet<_> = moves.iter().map(|own| (own.from_stack, &own.from)).collect();
        for (&stack, state) in states {
            for address in state.managed_addresses().filter(|address| !leaving.contains(&(stack, address))) {
                let own = (stack, Block::of(&address.family()));
                renames.destinations.get_mut(&own).map(|all| all.insert(own));
            }
        }
        renames
    }

    /// For objects that were in one state and end in another, or in the same. What is not there with them is dropped.
    pub(super) fn apply(&self, from: StackId, to: StackId, objects: &mut [Fields]) {
        for object in objects {
            let renamed = |block: Block| -> Vec<Block> {
                let own = (from, block);
                let ends = self.destinations.get(&own).cloned().unwrap_or_else(|| [own].into());
                ends.into_iter().filter(|(stack, _)| *stack == to).map(|(_, block)| block).collect()
            };
            store(object, listed(object).into_iter().flat_map(renamed).collect());
        }
    }

    /// Resources that merge can come to depend on themselves, and the engine could then destroy none of them.
    pub(super) fn break_cycles(&self, state: &mut State) {
        let mut edges = BTreeSet::new();
        for (address, resource) in &state.resources {
            let listed = resource.instances.values().flatten().flat_map(listed);
            edges.extend(listed.map(|other| (Block::of(address), other)));
        }
        let graph: DiGraphMap<&Block, ()> = edges.iter().map(|(own, other)| (own, other)).collect();
        let cycles =
            kosaraju_scc(&graph).into_iter().filter(|members| members.iter().any(|own| self.arrivals.contains(own)));
        let cycle_of: FxHashMap<&Block, usize> =
            cycles.zip(0..).flat_map(|(members, cycle)| members.into_iter().map(move |own| (own, cycle))).collect();
        for (address, resource) in &mut state.resources {
            let Some(cycle) = cycle_of.get(&Block::of(address)) else { continue };
            for object in resource.instances.values_mut().flatten() {
                store(object, listed(object).into_iter().filter(|other| cycle_of.get(other) != Some(cycle)).collect());
            }
        }
    }
}

fn listed(object: &Fields) -> BTreeSet<Block> {
    let items = object.get(FIELD).and_then(Value::as_array).into_iter().flatten();
    items.filter_map(|item| Some(Block(item.as_str()?.to_owned()))).collect()
}

fn store(object: &mut Fields, blocks: BTreeSet<Block>) {
    if blocks != listed(object) {
        set(object, FIELD, (!blocks.is_empty()).then(|| blocks.into_iter().map(|block| block.0).collect()));
    }
}
