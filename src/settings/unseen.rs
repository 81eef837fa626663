//! Pairs that become blocks as they are, since no plan can show their objects.

use super::given_pair::{GivenPair, Origin};
use super::lists::Settings;
use crate::address::Endpoint;
use crate::config::MovedBlock;
use crate::stack::{Stack, StackId, by_root_module};

impl Settings {
    /// Hands each such pair to the stacks that it is for, and keeps it only for the others.
    pub(crate) fn hand_over_blocks(&mut self, stacks: &mut [Stack]) {
        let groups = by_root_module(stacks);
        self.pairs.retain_mut(|pair| {
            let block = MovedBlock { from: pair.from.item.clone(), to: pair.to.item.clone() };
            let taken = |id: &StackId| {
                let given = &stacks[*id].given_blocks;
                Some(block.after(given)).filter(|own| given.contains(own))
            };
            let taken = StackId::all(stacks).find_map(|id| taken(&id));
            let block = taken.unwrap_or(block);
            let is_unseen = pair.origin == Origin::Command && !stacks.iter().any(|stack| mentions(stack, pair));
            let takes = |id: &StackId| {
                stacks[*id].given_blocks.contains(&block)
                    || is_unseen && pair.from.applies_to(*id) && fits(&stacks[*id], &block)
            };
            let takers: Vec<StackId> =
                groups.iter().filter(|group| group.iter().any(takes)).flatten().copied().collect();
            for &id in &takers {
                let stack = &mut stacks[id];
                let is_known =
                    stack.given_blocks.contains(&block) || stack.configuration.root.moved().any(|own| *own == block);
                stack.given_blocks.extend((!is_known).then(|| block.clone()));
            }
            if takers.is_empty() {
                return true;
            }
            let is_left =
                |id: &StackId| !takers.contains(id) && pair.from.applies_to(*id) && mentions(&stacks[*id], pair);
            let others: Vec<StackId> = StackId::all(stacks).filter(is_left).collect();
            !pair.from.stacks.insert(others).is_empty()
        });
    }
}

fn mentions(stack: &Stack, pair: &GivenPair) -> bool {
    let mut addresses = stack.plan.changes.iter().flat_map(|change| [&change.address, change.stored_address()]);
    addresses.any(|address| pair.from.item.covers(address) || pair.to.item.covers(address))
}

/// Whether the code declares the new name, and no longer the old one.
fn fits(stack: &Stack, MovedBlock { from, to }: &MovedBlock) -> bool {
    let code = &stack.configuration;
    match (from, to) {
        (Endpoint::Module(from), Endpoint::Module(to)) => code.module(from).is_none() && code.module(to).is_some(),
        (Endpoint::Resource(from), Endpoint::Resource(to)) => {
            from.resource_type() == to.resource_type() && code.block_of(from).is_none() && code.block_of(to).is_some()
        }
        _ => false,
    }
}
