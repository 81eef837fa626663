//! What only a plan's prior state knows: data sources, taints, dependencies, and objects outside the plan.

use super::entries::{Findings, Reader};
use super::wire::{StateModule, StateResource, Word};
use super::{Change, PlanError};
use crate::address::{Endpoint, ModuleInstance, Quoting};
use crate::parallel;

type Listed<'m, 'a> = (ModuleInstance, &'m StateResource<'a>);

/// Completes the sorted `changes`, and returns what they lack.
pub(super) fn read(root: &StateModule<'_>, changes: &mut [Change], quoting: Quoting) -> Result<Findings, PlanError> {
    let mut resources = Vec::new();
    list(root, quoting, &mut resources)?;
    let read_part = |resources: &[Listed<'_, '_>]| {
        let (mut reader, mut details, mut next) = (Reader::new(quoting), Vec::new(), 0);
        for (module, resource) in resources {
            let mut address = reader.address(&resource.address.0, resource.index)?;
            // Terraform 0.12 leaves the module out of these addresses.
            if address.module.is_root() {
                address.module = module.clone();
            }
            let is_at = |position: &usize| changes.get(*position).is_some_and(|change| change.address == address);
            let search = || Some(changes.partition_point(|change| change.address < address)).filter(is_at);
            // Both lists tend to be in one order.
            let Some(position) = Some(next).filter(is_at).or_else(search) else {
                reader.add_unplanned(address, resource)?;
                continue;
            };
            next = position + 1;
            let dependencies = reader.dependencies(resource.depends_on)?;
            details.extend((resource.tainted || !dependencies.is_empty()).then_some((
                position,
                resource.tainted,
                dependencies,
            )));
        }
        Ok::<_, PlanError>((reader.found, details))
    };
    let mut unplanned = Findings::default();
    for part in parallel::chunks(&resources, read_part) {
        let (found, details) = part?;
        unplanned.add(found);
        for (position, is_tainted, dependencies) in details {
            changes[position].tainted |= is_tainted;
            changes[position].dependencies = dependencies;
        }
    }
    Ok(unplanned)
}

fn list<'m, 'a>(module: &'m StateModule<'a>, quoting: Quoting, all: &mut Vec<Listed<'m, 'a>>) -> Result<(), PlanError> {
    let address = match module.address.as_ref().map(|Word(text)| Endpoint::parse(text, quoting)).transpose()? {
        Some(Endpoint::Module(address)) => address,
        _ => ModuleInstance::root(),
    };
    let current =
        module.resources.iter().flat_map(|own| &own.0).flatten().filter(|resource| resource.deposed_key.is_none());
    all.extend(current.map(|resource| (address.clone(), resource)));
    module.child_modules.iter().flatten().try_for_each(|child| list(child, quoting, all))
}
