//! One name for the resource types that manage the same kind of object, so that their blocks can be compared.

use std::collections::BTreeSet;

use crate::address::{ModuleInstance, ResourceType};
use crate::catalog::{Catalog, Conversion};
use crate::config::Configuration;
use crate::value::Text;

#[derive(Clone)]
pub(crate) struct Types<'c> {
    catalog: &'c Catalog,
    /// Those that the change may have a use for.
    conversions: Vec<&'c Conversion>,
}

impl<'c> Types<'c> {
    pub(crate) fn new(catalog: &'c Catalog, [old, new]: [&Configuration; 2]) -> Self {
        let (gone, come) = (only_in(old, new), only_in(new, old));
        let conversions = catalog.conversions().iter().filter(|own| gone.contains(&own.from) && come.contains(&own.to));
        Self { catalog, conversions: conversions.collect() }
    }

    pub(super) fn kind(&self, declared: &'c ResourceType) -> &'c ResourceType {
        self.catalog.object_kind(self.conversion_from(declared).map_or(declared, |own| &own.to))
    }

    /// What the kind calls an argument of the declared type.
    pub(super) fn argument(&self, declared: &ResourceType, name: &Text) -> Text {
        self.conversion_from(declared).and_then(|own| own.in_code(name)).unwrap_or(name).clone()
    }

    /// Likewise for `self.NAME` in a provisioner, whose type is not at hand.
    pub(super) fn own_attribute(&self, name: &Text) -> Text {
        self.conversions.iter().find_map(|own| own.in_code(name)).unwrap_or(name).clone()
    }

    fn conversion_from(&self, declared: &ResourceType) -> Option<&'c Conversion> {
        self.conversions.iter().copied().find(|own| own.from == *declared)
    }
}

/// The types of the resource blocks that the other code lacks.
fn only_in<'c>(code: &'c Configuration, other: &Configuration) -> BTreeSet<&'c ResourceType> {
    let mut types = BTreeSet::new();
    for (calls, module) in code.modules() {
        let twin = other.module(&ModuleInstance::of_calls(&calls));
        let missing = module.resources.keys().filter(|own| twin.is_none_or(|twin| !twin.resources.contains_key(own)));
        types.extend(missing.map(|own| &own.resource_type));
    }
    types
}
