//! What the new code declares. The engine rejects a block that moves from any of it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::statement::{Reach, Scope, module_at};
use crate::address::{Endpoint, InstanceAddress, InstanceKey, Mode, ModuleInstance};
use crate::config::{Module, Repetition};
use crate::stack::Stack;

pub(super) struct Declared<'a> {
    stack: &'a Stack,
    /// The module instances that hold a wanted instance or a data source, with their callers.
    modules: FxHashSet<ModuleInstance>,
    by_scope: FxHashMap<Scope, Vec<ModuleInstance>>,
}

impl<'a> Declared<'a> {
    pub(super) fn new(stack: &'a Stack) -> Self {
        let mut declared = Self { stack, modules: FxHashSet::default(), by_scope: FxHashMap::default() };
        let wanted = stack.plan.changes.iter().filter(|change| change.is_desired()).map(|change| &change.address);
        declared.add_with_callers(&ModuleInstance::root());
        for address in wanted.chain(stack.plan.data_sources.iter().map(|(address, _)| address)) {
            declared.add_with_callers(&address.module);
        }
        declared
    }

    fn add_with_callers(&mut self, module: &ModuleInstance) {
        if self.modules.insert(module.clone()) {
            self.by_scope.entry(module.calls().cloned().collect()).or_default().push(module.clone());
            if let Some((caller, _)) = module.split_last() {
                self.add_with_callers(&caller);
            }
        }
    }

    pub(super) fn instances_of(&self, scope: &Scope) -> &[ModuleInstance] {
        self.by_scope.get(scope).map_or(&[], Vec::as_slice)
    }

    pub(super) fn instance(&self, address: &InstanceAddress) -> bool {
        let changes = &self.stack.plan.changes;
        let first = changes.get(changes.partition_point(|change| change.address < *address));
        first.is_some_and(|change| change.address == *address && change.is_desired())
    }

    /// True where in doubt. `count = 0` declares the whole, but no instance.
    pub(super) fn may_include(&self, endpoint: &Endpoint, reach: Reach) -> bool {
        let configuration = &self.stack.configuration;
        match (endpoint, reach) {
            (Endpoint::Resource(address), Reach::Instance) => self.instance(address),
            (Endpoint::Resource(address), Reach::Whole) => {
                self.instance(address)
                    || self.may_be_in_unread_code(address)
                    || configuration.block_of(address).is_some() && self.may_include_module(&address.module)
            }
            (Endpoint::Module(module), Reach::Instance) => self.may_include_module(module),
            (Endpoint::Module(module), Reach::Whole) => {
                self.modules.contains(module)
                    || configuration.module(module).is_some()
                        && module.split_last().is_none_or(|(caller, _)| self.may_include_module(&caller))
            }
        }
    }

    /// Without the files, only a printed plan's reason for a delete shows that the block is gone.
    fn may_be_in_unread_code(&self, address: &InstanceAddress) -> bool {
        let Some(printed) = &self.stack.plan.printed else { return false };
        let is_read = self.stack.configuration.module(&address.module).is_some_and(|module| module.folder.is_some());
        !is_read && !printed.undeclared.contains(&address.family())
    }

    /// A module instance can be declared and yet hold nothing, so its absence from the plan proves nothing.
    fn may_include_module(&self, instance: &ModuleInstance) -> bool {
        if self.modules.contains(instance) {
            return true;
        }
        let mut caller = &self.stack.configuration.root;
        for (depth, step) in instance.steps().iter().enumerate() {
            let Some(call) = caller.calls.get(&step.name) else { return false };
            let so_far = module_at(&instance.steps()[..=depth]);
            let would_show = self.stack.plan.is_complete() && always_has_an_instance(&call.module);
            let is_gone = !admits(caller, &call.repetition, &step.key) || would_show;
            if !self.modules.contains(&so_far) && (is_gone || self.stack.plan.vanished_modules.contains(&so_far)) {
                return false;
            }
            caller = &call.module;
        }
        true
    }
}

/// Whether a block of `module` with this repetition could have an instance with such a key.
pub(super) fn admits(module: &Module, repetition: &Repetition, key: &InstanceKey) -> bool {
    match (repetition, key) {
        (Repetition::Single, InstanceKey::Text(_)) => module.folder.is_none(),
        _ => repetition.gives(key),
    }
}

fn always_has_an_instance(module: &Module) -> bool {
    let mut resources = module.resources.iter();
    module.folder.is_some()
        && resources
            .any(|(resource, block)| resource.mode == Mode::Managed && matches!(block.repetition, Repetition::Single))
}
