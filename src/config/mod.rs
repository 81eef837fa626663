//! The new code: what it declares, what it ignores, which moves it already records, what refers to what.
//!
//! The plan describes the code in outline, without locals, dynamic blocks, `lifecycle` or moved blocks.
//! That outline is always read. Each module whose files are at hand, and agree with it, then fills it in.

mod data_files;
mod declarations;
mod expr;
mod files;
mod fit;
mod installed;
mod keys;
mod load;
mod lock;
mod module;
mod outline;
mod presets;
mod printed;
mod provider_key;
mod providers;
mod reader;
mod records;
mod resolve;
mod root_files;
mod secret_search;
mod survey;
pub(crate) mod symbolic;
mod syntax;
mod unit;

use rustc_hash::FxHashSet;

use crate::address::{InstanceAddress, Mode, ModuleInstance, Name, Resource};
use crate::plan::Plan;
pub(crate) use data_files::{DataFiles, Tree};
pub(crate) use files::{Disk, Files};
pub(crate) use installed::Installed;
pub(crate) use load::ConfigWarning;
pub(crate) use lock::{Lock, LockedProvider};
use module::{DEPENDS_ON, PROVISIONER, Variable, local_folder};
pub(crate) use module::{IgnoreChanges, Location, Module, ModuleCall, Repetition, ResourceBlock, SourceLine};
pub(crate) use outline::outline_of;
pub(crate) use presets::{ListEdit, Presets, is_variable_file};
pub(crate) use provider_key::ProviderKey;
pub(crate) use reader::Reader;
#[cfg(test)]
pub(crate) use records::RemovedBlock;
pub(crate) use records::{MovedBlock, Record, Subject as RecordSubject};
pub(crate) use resolve::{Part, Reference, Replay, Resolver, Setting, Source, survives_encoding};
pub(crate) use root_files::RootFiles;
pub(crate) use survey::{Survey, declares_objects};
pub(crate) use syntax::{SyntaxError, is_code};
pub(crate) use unit::{is_unit, is_unit_file};

#[derive(Clone, Default)]
pub(crate) struct Configuration {
    pub(crate) root: Module,
    pub(crate) lock: Lock,
    pub(crate) warnings: Vec<ConfigWarning>,
}

impl Configuration {
    pub(crate) fn module(&self, instance: &ModuleInstance) -> Option<&Module> {
        instance.steps().iter().try_fold(&self.root, |module, step| Some(&module.calls.get(&step.name)?.module))
    }

    /// Whether the module's files were read, so that more than the plan's outline is known.
    pub(crate) fn has_files(&self, instance: &ModuleInstance) -> bool {
        self.module(instance).is_some_and(|module| module.folder.is_some())
    }

    /// Whether only local calls lead to the module, so that its code is the user's own.
    pub(crate) fn is_editable(&self, instance: &ModuleInstance) -> bool {
        let called = |module: &'_ Module, name: &Name| module.calls.get(name).is_some_and(ModuleCall::is_local);
        let mut steps = instance.steps().iter();
        steps
            .try_fold(&self.root, |module, step| called(module, &step.name).then(|| &module.calls[&step.name].module))
            .is_some()
    }

    pub(crate) fn block_of(&self, address: &InstanceAddress) -> Option<&ResourceBlock> {
        self.module(&address.module)?.resources.get(&address.resource)
    }

    /// Whether the plan says nothing of a resource that must have an instance, as after `-exclude`.
    pub(crate) fn is_only_partly_in(&self, plan: &Plan) -> bool {
        let planned: FxHashSet<(&ModuleInstance, &Resource)> =
            plan.changes.iter().map(|change| (&change.address.module, &change.address.resource)).collect();
        let root = ModuleInstance::root();
        let modules: FxHashSet<&ModuleInstance> = plan
            .changes
            .iter()
            .filter(|change| change.is_desired())
            .map(|change| &change.address.module)
            .chain([&root])
            .collect();
        modules.into_iter().any(|instance| {
            // The outline omits a `for_each` without references, which in a shared module may well be empty.
            let module = self.module(instance).filter(|module| module.folder.is_some() || instance.is_root());
            let mut single = module.into_iter().flat_map(|module| &module.resources).filter(|(resource, block)| {
                resource.mode == Mode::Managed
                    && matches!(block.repetition, Repetition::Single)
                    && !block.may_be_disabled
            });
            single.any(|(resource, _)| !planned.contains(&(instance, resource)))
        })
    }

    /// Every module, with the calls that lead to it.
    pub(crate) fn modules(&self) -> Vec<(Vec<Name>, &Module)> {
        self.root.with_descendants()
    }

    pub(crate) fn managed_resources(&self) -> Vec<(Vec<Name>, &Resource)> {
        let own = self
            .modules()
            .into_iter()
            .flat_map(|(calls, module)| module.resources.keys().map(move |resource| (calls.clone(), resource)));
        own.filter(|(_, resource)| resource.mode == Mode::Managed).collect()
    }

    /// The call that makes the instance, unless that is the root or is no longer declared.
    pub(crate) fn call(&self, instance: &ModuleInstance) -> Option<&ModuleCall> {
        let (caller, last) = instance.split_last()?;
        self.module(&caller)?.calls.get(&last.name)
    }

    pub(crate) fn provider_keys(&self) -> impl Iterator<Item = &ProviderKey> {
        self.root.providers.keys()
    }
}
