//! A moved block as the engine sees it.

use std::sync::Arc;

use crate::address::{Endpoint, InstanceAddress, ModuleInstance, ModuleStep, Name};
use crate::config::MovedBlock;

/// The module calls that lead to the module holding a block. It applies in every instance of that module.
pub(super) type Scope = Arc<[Name]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reach {
    /// All the instances of a resource or a module call, which keep their keys.
    Whole,
    Instance,
}

impl Reach {
    /// With a key on either side, the bare side means the keyless instance.
    pub(crate) fn between(from: &Endpoint, to: &Endpoint) -> Self {
        if !from.has_key() && !to.has_key() { Self::Whole } else { Self::Instance }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Statement {
    pub(crate) scope: Scope,
    pub(crate) from: Endpoint,
    pub(crate) to: Endpoint,
    pub(crate) reach: Reach,
}

impl Statement {
    pub(super) fn new(scope: Scope, from: Endpoint, to: Endpoint) -> Self {
        Self { scope, reach: Reach::between(&from, &to), from, to }
    }

    /// A block in the module that these calls lead to.
    pub(crate) fn of(calls: &[Name], block: &MovedBlock) -> Self {
        Self::new(calls.into(), block.from.clone(), block.to.clone())
    }

    pub(crate) fn in_root(from: Endpoint, to: Endpoint) -> Self {
        Self::new(Scope::default(), from, to)
    }

    /// A move of one instance, even between two keyless addresses, which no block can say.
    pub(super) fn of_instance(from: &InstanceAddress, to: &InstanceAddress) -> Self {
        let (from, to) = (Endpoint::Resource(from.clone()), Endpoint::Resource(to.clone()));
        Self { scope: Scope::default(), from, to, reach: Reach::Instance }
    }

    /// Its two ends in one instance of its module.
    pub(crate) fn ends_in(&self, module: &ModuleInstance) -> (Endpoint, Endpoint) {
        (rebased(&self.from, 0, module.steps()), rebased(&self.to, 0, module.steps()))
    }

    /// Whether it changes nothing but module keys.
    pub(super) fn rekeys_module(&self) -> bool {
        match (&self.from, &self.to) {
            (Endpoint::Module(from), Endpoint::Module(to)) => {
                self.reach == Reach::Instance && from.calls().eq(to.calls())
            }
            _ => false,
        }
    }
}

pub(super) fn module_of(endpoint: &Endpoint) -> &ModuleInstance {
    match endpoint {
        Endpoint::Module(module) => module,
        Endpoint::Resource(address) => &address.module,
    }
}

/// The steps to the module that declares the resource or the call.
pub(super) fn container(endpoint: &Endpoint) -> &[ModuleStep] {
    match endpoint {
        Endpoint::Module(module) => module.steps().split_last().map_or(&[], |(_, callers)| callers),
        Endpoint::Resource(address) => address.module.steps(),
    }
}

pub(super) fn module_at(steps: &[ModuleStep]) -> ModuleInstance {
    steps.iter().cloned().collect()
}

pub(super) fn shared_steps<'a>(one: &'a [ModuleStep], other: &[ModuleStep]) -> &'a [ModuleStep] {
    &one[..one.iter().zip(other).take_while(|(one, other)| one == other).count()]
}

/// The endpoint with `prefix` in place of its first `dropped` module steps.
pub(crate) fn rebased(endpoint: &Endpoint, dropped: usize, prefix: &[ModuleStep]) -> Endpoint {
    if dropped == 0 && prefix.is_empty() {
        return endpoint.clone();
    }
    let module = prefix.iter().chain(module_of(endpoint).steps().iter().skip(dropped)).cloned().collect();
    match endpoint {
        Endpoint::Module(_) => Endpoint::Module(module),
        Endpoint::Resource(address) => Endpoint::Resource(InstanceAddress { module, ..address.clone() }),
    }
}
