//! What one state holds, and which names are free in it.

use rustc_hash::FxHashSet;

use crate::address::{Endpoint, InstanceAddress, Name, Resource};
use crate::config::Module;
use crate::plan::{Change, Role};
use crate::stack::Stack;

/// An object's position in its [`Inventory`].
pub(super) type ObjectId = usize;

/// Whatever is stored at one address. Deposed objects travel with the current one.
pub(super) struct Object<'a> {
    /// The current object's change, or else a deposed one's.
    pub(super) change: &'a Change,
    pub(super) position: usize,
    pub(super) has_deposed: bool,
}

impl<'a> Object<'a> {
    pub(super) fn stored(&self) -> &'a InstanceAddress {
        self.change.stored_address()
    }

    pub(super) fn planned(&self) -> &'a InstanceAddress {
        &self.change.address
    }
}

pub(super) struct Inventory<'a> {
    /// Sorted by planned address.
    pub(super) objects: Vec<Object<'a>>,
    /// Sorted. They are no objects any more, but they block a move like one.
    pub(super) stale_entries: &'a [InstanceAddress],
    /// Every type and name that the state or the code uses, in any module.
    taken: FxHashSet<&'a Resource>,
}

impl<'a> Inventory<'a> {
    pub(super) fn new(stack: &'a Stack) -> Self {
        let mut inventory =
            Self { objects: Vec::new(), stale_entries: &stack.plan.stale_entries, taken: FxHashSet::default() };
        for (position, change) in stack.plan.changes.iter().enumerate() {
            inventory.taken.extend([&change.address.resource, &change.stored_address().resource]);
            if !change.is_stored() {
                continue;
            }
            let has_deposed = change.role == Role::Deposed;
            match inventory.objects.last_mut() {
                Some(current) if *current.planned() == change.address => current.has_deposed |= has_deposed,
                _ => inventory.objects.push(Object { change, position, has_deposed }),
            }
        }
        inventory.take_names_in(&stack.configuration.root);
        inventory
    }

    fn take_names_in(&mut self, module: &'a Module) {
        self.taken.extend(module.resources.keys());
        let moved = module.moved().flat_map(|block| [&block.from, &block.to]);
        for endpoint in moved.chain(module.removed().map(|block| &block.from)) {
            if let Endpoint::Resource(address) = endpoint {
                self.taken.insert(&address.resource);
            }
        }
        module.calls.values().for_each(|call| self.take_names_in(&call.module));
    }

    /// The object that the change at this position of the plan is about.
    pub(super) fn of_change(&self, position: usize) -> Option<ObjectId> {
        self.objects.binary_search_by_key(&position, |object| object.position).ok()
    }

    pub(super) fn planned_at(&self, address: &InstanceAddress) -> Option<ObjectId> {
        self.objects.binary_search_by(|object| object.planned().cmp(address)).ok()
    }

    pub(super) fn is_stale(&self, address: &InstanceAddress) -> bool {
        self.stale_entries.binary_search(address).is_ok()
    }

    /// A resource of the same type that nothing declares, stores or mentions: `tfmoved_PURPOSE_NAME`.
    pub(super) fn unused(&self, purpose: &str, like: &Resource) -> Resource {
        let named = |name: String| Resource { name: Name::new(&name), ..like.clone() };
        let mut candidate = named(format!("tfmoved_{purpose}_{}", like.name));
        let mut attempt = 1;
        while self.taken.contains(&candidate) {
            attempt += 1;
            candidate = named(format!("tfmoved{attempt}_{purpose}_{}", like.name));
        }
        candidate
    }
}
