//! The old code and the new, each expanded into parts, with what is known of their types.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::inputs::Inputs;
use super::origins::LocalModules;
use crate::address::{Endpoint, InstanceAddress, InstanceKey, Mode, ModuleInstance, Name, Resource, ResourceType};
use crate::catalog::{CONVENTIONS, Catalog, Conversion, Replacement};
use crate::config::ModuleCall;
use crate::config::symbolic::{Declaration, Expansion, Novelties, Part, PartId, Term};
use crate::model::Kind;
use crate::settings::IgnoreRule;
use crate::value::AttributePath;

/// A part of the old code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Old(pub(super) PartId);

/// A part of the new code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct New(pub(super) PartId);

pub(super) struct Sides<'c> {
    pub(super) old: Expansion<'c>,
    pub(super) new: Expansion<'c>,
    pub(super) inputs: Inputs,
    pub(super) catalog: &'c Catalog,
    modules: &'c LocalModules<'c>,
    kinds: FxHashMap<&'c ResourceType, Kind<'c>>,
    /// The new parts by their address without keys.
    new_blocks: FxHashMap<Endpoint, Vec<New>>,
    /// With the new variables at their defaults, and then as each variable file sets them.
    novelties: OnceCell<Vec<Novelties>>,
}

impl<'c> Sides<'c> {
    pub(super) fn new(
        [old, new]: [Expansion<'c>; 2],
        inputs: Inputs,
        modules: &'c LocalModules<'c>,
        catalog: &'c Catalog,
        ignore: &'c [IgnoreRule],
    ) -> Self {
        let mut kinds = FxHashMap::default();
        for name in [&old, &new].into_iter().flat_map(|side| side.ids().filter_map(|id| type_of(&side[id]))) {
            kinds.entry(name).or_insert_with(|| Kind::of_type(catalog, name, ignore));
        }
        let mut new_blocks: FxHashMap<Endpoint, Vec<New>> = FxHashMap::default();
        new.ids().for_each(|id| new_blocks.entry(new[id].address.without_keys()).or_default().push(New(id)));
        // Those with open keys come first, as a search by key goes through them alone.
        new_blocks.values_mut().for_each(|all| all.sort_by_key(|own| !has_open_key(&new[own.0].address)));
        Self { old, new, inputs, catalog, modules, kinds, new_blocks, novelties: OnceCell::new() }
    }

    pub(super) fn olds(&self) -> impl Iterator<Item = Old> + use<> {
        self.old.ids().map(Old)
    }

    pub(super) fn news(&self) -> impl Iterator<Item = New> + use<> {
        self.new.ids().map(New)
    }

    /// Whether no caller of the old code gets it, as something must be set for it that only the new code has.
    pub(super) fn is_dormant(&self, new: New) -> bool {
        // Callers may give the value of a variable that is gone to a new one.
        let mut gone = self.old.configuration.root.variables_beyond(&self.new.configuration.root);
        gone.next().is_none() && self.new.is_dormant(new.0, &self.novelties()[0])
    }

    /// Whether it is there by default, but not in a run that one of the variable files describes.
    pub(super) fn is_switched_off(&self, new: New) -> bool {
        !self.inputs.runs.is_empty()
            && !self.is_dormant(new)
            && self.novelties().iter().skip(1).any(|own| self.new.is_dormant(new.0, own))
    }

    /// Whether a run can lack it for want of a new variable. That one caller sets it says nothing of the others.
    pub(super) fn may_be_left_off(&self, new: New) -> bool {
        let is_always_on = || {
            self.new.gates(new.0).iter().flat_map(Term::variables).any(|own| self.inputs.always_set.contains(own))
                && !self.novelties().iter().skip(1).any(|own| self.new.is_dormant(new.0, own))
        };
        self.is_dormant(new) && !is_always_on()
    }

    /// What a new term comes to in each run that the folder describes. None if a caller may set a new variable in it.
    pub(super) fn in_each_run(&self, term: &Term) -> Option<Vec<Term>> {
        let is_unset = term.variables().all(|name| !self.inputs.may_be_set.contains(name));
        is_unset.then(|| self.novelties().iter().map(|own| own.at_defaults(term)).collect())
    }

    fn novelties(&self) -> &[Novelties] {
        self.novelties.get_or_init(|| {
            let usual = Novelties::between(self.old.configuration, self.new.configuration, |own| {
                self.inputs.give_attribute(own)
            });
            let runs: Vec<Novelties> = self.inputs.runs.iter().map(|values| usual.given(values)).collect();
            [usual].into_iter().chain(runs).collect()
        })
    }

    /// A module call has none.
    pub(super) fn kind_of(&self, part: &Part<'c>) -> Option<&Kind<'c>> {
        self.kinds.get(type_of(part)?)
    }

    /// What the engine does with a block from the one to the other, if they are declared with two types.
    pub(super) fn conversion(&self, old: Old, new: New) -> Option<&'c Conversion> {
        let (from, to) = declared_type(&self.old[old.0]).zip(declared_type(&self.new[new.0]))?;
        self.catalog.conversions().iter().find(|own| own.from == *from && own.to == *to)
    }

    /// Whether the engine refuses a block from the one to the other for their types.
    pub(super) fn is_inconvertible(&self, old: Old, new: New) -> bool {
        declared_type(&self.old[old.0]) != declared_type(&self.new[new.0]) && self.conversion(old, new).is_none()
    }

    /// The new parts of the block that the address names, whatever their keys.
    pub(super) fn new_block(&self, address: &Endpoint) -> &[New] {
        self.new_blocks.get(&address.without_keys()).map_or(&[], Vec::as_slice)
    }

    pub(super) fn has_same_code(&self, old: &ModuleCall, new: &ModuleCall) -> bool {
        let origin = self.modules.old_folder_of(&new.module);
        match (old.package(), new.package()) {
            (None, None) if origin.is_some() => origin == old.module.home.as_deref(),
            (None, None) => old.has_same_version(new),
            (old, new) => old == new,
        }
    }

    /// Whether its worth may be a value made at creation. That is so wherever the type's facts do not rule it out.
    pub(super) fn is_generated(&self, part: &Part<'c>) -> bool {
        let Some(kind) = self.kind_of(part) else { return true };
        let is_computed = |name: &String| {
            kind.facts.is_some_and(|facts| facts.replacement(&AttributePath::dotted(name)) == Replacement::Unknown)
        };
        kind.rule.is_some_and(|rule| rule.generated)
            || !kind.has_identity()
                && !kind.is_logical()
                && kind.facts.is_some_and(|facts| facts.sensitive.iter().any(is_computed))
    }

    /// Whether such an object that lacks this part of its identity conflicts with any that agrees on the other parts.
    pub(super) fn excludes_others_without(&self, new: New, path: &AttributePath) -> bool {
        let part = &self.new[new.0];
        type_of(part)
            .zip(self.kind_of(part))
            .is_some_and(|(name, kind)| self.catalog.overlaps().iter().any(|own| own.waives(name, kind.identity, path)))
    }

    /// The arguments by which people or the provider call such an object, where no rule gives its identity.
    pub(super) fn is_own_name(&self, part: &Part<'c>, attribute: &str) -> bool {
        let (noun, last) = attribute.rsplit_once('_').unwrap_or(("", attribute));
        match part.declaration {
            Declaration::Resource(resource, _) => {
                let name = resource.resource_type.as_str();
                let ends_type = |words: &str| name.strip_suffix(words).is_some_and(|rest| rest.ends_with('_'));
                ends_type(attribute) || CONVENTIONS.own_names.contains(last) && (noun.is_empty() || ends_type(noun))
            }
            // `cluster_name` may be the name of what a module makes, or of what that lives in.
            Declaration::Call(..) => CONVENTIONS.chosen_names.contains(last) && !CONVENTIONS.places.end(noun),
        }
    }
}

/// One name for all the types of its kind. A module call has none.
pub(super) fn type_of<'c>(part: &Part<'c>) -> Option<&'c ResourceType> {
    part.kind
}

fn declared_type<'c>(part: &Part<'c>) -> Option<&'c ResourceType> {
    if let Declaration::Resource(resource, _) = part.declaration { Some(&resource.resource_type) } else { None }
}

pub(super) fn call_of<'c>(part: &Part<'c>) -> Option<&'c ModuleCall> {
    if let Declaration::Call(_, call) = part.declaration { Some(call) } else { None }
}

/// A call as one object inside its module, so that it travels with the module's blocks.
pub(super) fn as_instance(address: &Endpoint) -> InstanceAddress {
    match address {
        Endpoint::Resource(address) => address.clone(),
        Endpoint::Module(module) => {
            let resource = Resource { mode: Mode::Data, resource_type: ResourceType::new(""), name: Name::new("") };
            InstanceAddress { module: module.clone(), resource, key: InstanceKey::None }
        }
    }
}

pub(super) fn from_instance(address: InstanceAddress) -> Endpoint {
    if address.resource.mode == Mode::Managed { Endpoint::Resource(address) } else { Endpoint::Module(address.module) }
}

pub(super) fn has_open_key(address: &Endpoint) -> bool {
    address.keys().any(InstanceKey::is_open)
}

/// As people and blocks spell it.
pub(super) fn without_open_keys(address: &Endpoint) -> Endpoint {
    address.with_keys(|key| if key.is_open() { InstanceKey::None } else { key.clone() })
}

/// Whether two keys may name one instance.
pub(super) fn keys_fit(a: &InstanceKey, b: &InstanceKey) -> bool {
    a == b || (a.is_open() || b.is_open()) && std::mem::discriminant(a) == std::mem::discriminant(b)
}

pub(super) fn may_be_one(a: &Endpoint, b: &Endpoint) -> bool {
    a == b || a.without_keys() == b.without_keys() && a.keys().zip(b.keys()).all(|(a, b)| keys_fit(a, b))
}

/// Whether it is the module, or lies in it.
pub(super) fn lies_in(address: &Endpoint, module: &ModuleInstance) -> bool {
    match address {
        Endpoint::Module(own) => module.contains(own),
        Endpoint::Resource(own) => module.contains(&own.module),
    }
}

/// Whether the address is what a user or a block names, or lies in it. A key that is left out means any.
pub(super) fn is_named_by(address: &Endpoint, name: &Endpoint) -> bool {
    let is_within = match name.without_keys() {
        Endpoint::Module(module) => lies_in(&address.without_keys(), &module),
        block => block == address.without_keys(),
    };
    is_within && name.keys().zip(address.keys()).all(|(given, own)| given.is_none() || keys_fit(given, own))
}
