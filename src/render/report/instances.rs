//! The instances of one resource block under one name, such as `module.app[…].aws_subnet.private[…]`.

use std::fmt::Write;
use std::hash::{Hash, Hasher};

use super::Report;
use super::outline::{Entry, grouped, labelled};
use crate::address::{InstanceAddress, InstanceKey, ModuleInstance, Resource};
use crate::stack::{ChangeId, StackId};
use crate::text::counted;

/// A module whatever its keys, as a key to group by.
#[derive(Clone, Copy)]
pub(super) struct Calls<'a>(pub(super) &'a ModuleInstance);

impl PartialEq for Calls<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0.calls().eq(other.0.calls())
    }
}

impl Eq for Calls<'_> {}

impl Hash for Calls<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.steps().iter().for_each(|step| step.name.hash(state));
    }
}

/// A resource block of one stack, as a key to group by.
pub(super) type Block<'a> = (StackId, Calls<'a>, &'a Resource);

/// What some addresses have in common, with the keys in which they differ left open.
pub(super) struct Pattern<'a> {
    first: &'a InstanceAddress,
    /// For each module, and last for the resource unless only the modules are meant.
    is_open: Vec<bool>,
}

impl<'a> Pattern<'a> {
    pub(super) fn new(first: &'a InstanceAddress, all: impl Iterator<Item = &'a InstanceAddress>) -> Self {
        let mut is_open = vec![false; first.keys().count()];
        for other in all {
            is_open.iter_mut().zip(first.keys().zip(other.keys())).for_each(|(is_open, (a, b))| *is_open |= a != b);
        }
        Self { first, is_open }
    }

    pub(super) fn of_modules(mut self) -> Self {
        self.is_open.pop();
        self
    }

    pub(super) fn with_last_key_open(mut self) -> Self {
        self.is_open.last_mut().into_iter().for_each(|is_open| *is_open = true);
        self
    }

    pub(super) fn open_keys(&self, address: &'a InstanceAddress) -> impl Iterator<Item = &'a InstanceKey> {
        address.keys().zip(&self.is_open).filter_map(|(key, is_open)| is_open.then_some(key))
    }

    /// The address's keys in the open places, as in `["mail"][0]`.
    pub(super) fn filling(&self, address: &'a InstanceAddress) -> String {
        let keys: String = self.open_keys(address).map(ToString::to_string).collect();
        if keys.is_empty() { "no key".to_owned() } else { keys }
    }
}

impl std::fmt::Display for Pattern<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let modules = self.first.module.steps().iter().map(|step| format!("module.{}", step.name));
        let names = modules.chain([self.first.resource.to_string()]);
        for (position, ((name, key), is_open)) in names.zip(self.first.keys()).zip(&self.is_open).enumerate() {
            if position > 0 {
                f.write_char('.')?;
            }
            if *is_open { write!(f, "{name}[…]") } else { write!(f, "{name}{key}") }?;
        }
        Ok(())
    }
}

impl<'a> Report<'a> {
    pub(super) fn block(&self, id: ChangeId) -> Block<'a> {
        let address = &id.of(self.stacks).address;
        (id.stack, Calls(&address.module), &address.resource)
    }

    /// Instances of one block, with their keys.
    pub(super) fn instances(&self, ids: &[ChangeId]) -> String {
        let addresses = || ids.iter().map(|id| &id.of(self.stacks).address);
        let pattern = Pattern::new(&ids[0].of(self.stacks).address, addresses());
        let name = self.in_stack(ids[0].stack, &pattern);
        match ids.len() {
            1 => name,
            // Deposed objects share their address.
            count if !pattern.is_open.contains(&true) => format!("{name}  ({})", counted(count, "object")),
            count => {
                let keys = self.detail.listed(addresses().map(|address| pattern.filling(address)));
                format!("{name}  ({}: {keys})", counted(count, "object"))
            }
        }
    }

    /// The lines that put further objects under an entry, one for each block.
    pub(super) fn likewise(&self, others: impl IntoIterator<Item = ChangeId>) -> Vec<String> {
        let blocks = grouped(others, |id| self.block(*id));
        let rows = self.detail.capped(blocks, |ids| Entry::row(self.instances(&ids)));
        match rows.is_empty() {
            true => Vec::new(),
            false => labelled("likewise", rows.into_iter().map(|row| row.headline).collect()),
        }
    }
}
