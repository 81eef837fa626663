//! The removed blocks that let objects go without destroying them.
//!
//! A removed block takes no keys and needs its resource to be undeclared. Objects that leave
//! without their siblings are therefore first moved to an unused name, and that name is removed.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::site::Site;
use super::solve::Wishes;
use super::statement::{module_at, rebased};
use crate::address::{Endpoint, InstanceAddress, InstanceKey, ModuleInstance};
use crate::moves::inventory::ObjectId;
use crate::plan::{Action, Dialect};

#[derive(Default)]
pub(super) struct Releases {
    /// What a new removed block must name, for each object that needs one.
    pub(super) removed: BTreeMap<ObjectId, Endpoint>,
    pub(super) relocations: Wishes,
}

pub(super) fn releases(site: &Site<'_>, leaving: &BTreeSet<ObjectId>) -> Releases {
    let mut releases = Releases::default();
    if leaving.is_empty() {
        return releases;
    }
    let existing = existing_removals(site);
    let staying = site.places.iter().zip(0..).filter(|(_, object)| !leaving.contains(object));
    let needed: FxHashSet<Endpoint> = staying.flat_map(|(place, _)| keyless_names(place)).collect();
    for &object in leaving {
        let place = &site.places[object];
        let names = keyless_names(place);
        let forgets: Vec<bool> = names.iter().filter_map(|name| existing.get(name).copied()).collect();
        let is_planned = site.inventory.objects[object].change.action == Action::Forget;
        if is_planned || !forgets.is_empty() && !forgets.contains(&false) {
            continue;
        }
        let removable =
            names.into_iter().find(|name| forgets.is_empty() && !needed.contains(name) && !is_in_code(site, name));
        let removed = removable.unwrap_or_else(|| {
            let resource = site.inventory.unused("released", &place.resource);
            let key = InstanceKey::Index(releases.relocations.len() as u64);
            let address = InstanceAddress { module: ModuleInstance::root(), resource, key };
            releases.relocations.insert(object, address.clone());
            Endpoint::Resource(InstanceAddress { key: InstanceKey::None, ..address })
        });
        releases.removed.insert(object, removed);
    }
    releases
}

/// What the code already removes, and whether it is forgotten rather than destroyed.
fn existing_removals(site: &Site<'_>) -> FxHashMap<Endpoint, bool> {
    let destroys_by_default = site.stack.plan.dialect == Dialect::Terraform;
    let mut removals = FxHashMap::default();
    for (scope, module) in site.stack.configuration.modules() {
        for block in module.removed() {
            let forgets = !block.destroy.unwrap_or(destroys_by_default);
            *removals.entry(rebased(&block.from, 0, ModuleInstance::of_calls(&scope).steps())).or_insert(true) &=
                forgets;
        }
    }
    removals
}

/// Every name by which a removed block could cover the address, the widest first.
pub(super) fn keyless_names(address: &InstanceAddress) -> Vec<Endpoint> {
    let module = ModuleInstance::of_calls(address.module.calls());
    let modules = (1..=module.steps().len()).map(|depth| Endpoint::Module(module_at(&module.steps()[..depth])));
    modules.chain([Endpoint::Resource(address.clone()).without_keys()]).collect()
}

fn is_in_code(site: &Site<'_>, name: &Endpoint) -> bool {
    match name {
        Endpoint::Module(module) => site.stack.configuration.module(module).is_some(),
        Endpoint::Resource(address) => site.stack.configuration.block_of(address).is_some(),
    }
}
