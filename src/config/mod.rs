//! The new code: what it declares, what it ignores, which moves it already records, what refers to what.
//!
//! The plan describes the code in outline, without locals, dynamic blocks, `lifecycle` or moved blocks.
//! That outline is always read. Each module whose files are at hand, and agree with it, then fills it in.

mod declarations;
mod expr;
mod files;
mod fit;
mod installed;
mod keys;
mod load;
mod lock;
mod outline;
mod presets;
mod printed;
mod providers;
mod reader;
mod records;
mod resolve;
mod root_files;
mod secret_search;
mod survey;
pub(crate) mod symbolic;
mod syntax;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::address::{Endpoint, InstanceAddress, Mode, ModuleInstance, Name, Resource};
use crate::plan::Plan;
use crate::value::{AttributePath, Text};
use expr::{Arguments, Expr};
pub(crate) use files::{Disk, Files};
pub(crate) use installed::Installed;
pub(crate) use load::ConfigWarning;
pub(crate) use lock::{Lock, LockedProvider, ProviderRequirement};
pub(crate) use outline::outline_of;
pub(crate) use presets::Presets;
pub(crate) use reader::Reader;
pub(crate) use records::{Record, Subject as RecordSubject};
pub(crate) use resolve::{Part, Reference, Resolver, Setting, Source, survives_encoding};
pub(crate) use root_files::RootFiles;
pub(crate) use survey::{Survey, declares_objects};
pub(crate) use syntax::{SyntaxError, is_code};

#[derive(Clone, Default)]
pub(crate) struct Configuration {
    pub(crate) root: Module,
    pub(crate) lock: Lock,
    pub(crate) warnings: Vec<ConfigWarning>,
}

#[derive(Clone, Default)]
pub(crate) struct Module {
    /// The folder whose files were read. Without one, only the plan's outline is known.
    pub(crate) folder: Option<PathBuf>,
    /// Where the user edits those files, without links. An installed module has no such place.
    pub(crate) home: Option<PathBuf>,
    pub(crate) resources: BTreeMap<Resource, ResourceBlock>,
    pub(crate) calls: BTreeMap<Name, ModuleCall>,
    /// Their addresses are relative to the module.
    pub(crate) records: Vec<Record>,
    /// Its files that do not parse, and hold only settings of the engine.
    pub(crate) passed_over: Vec<PathBuf>,
    /// The backend's type, or `cloud`.
    backend: Option<Text>,
    /// What the engine evaluates before it reads a state: module sources and the backend's settings.
    early: Vec<Expr>,
    encryption: Option<Expr>,
    locals: Arguments,
    outputs: Arguments,
    variables: BTreeMap<Text, Variable>,
    providers: BTreeMap<ProviderKey, Arguments>,
}

/// Names a provider configuration: `aws`, `aws.europe` or `module.app:aws`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ProviderKey(pub(crate) Text);

#[derive(Clone, Default)]
pub(crate) struct ResourceBlock {
    pub(crate) repetition: Repetition,
    pub(crate) ignore_changes: IgnoreChanges,
    pub(crate) provider: Option<ProviderKey>,
    /// `create_before_destroy`, which only the files show.
    pub(crate) creates_first: bool,
    pub(crate) location: Option<Location>,
    may_be_disabled: bool,
    arguments: Arguments,
}

#[derive(Clone, Default)]
pub(crate) struct ModuleCall {
    pub(crate) repetition: Repetition,
    pub(crate) module: Module,
    pub(crate) location: Option<Location>,
    /// The configurations that it passes under another name than their own. Known only where no plan was read.
    pub(crate) providers: BTreeMap<Text, ProviderKey>,
    source: Text,
    arguments: Arguments,
}

/// Where a block starts.
#[derive(Clone)]
pub(crate) struct Location {
    /// Its name in the module's folder.
    pub(crate) file: Arc<Path>,
    pub(crate) line: usize,
}

/// A line of one of the user's files.
#[derive(Clone)]
pub(crate) struct SourceLine {
    pub(crate) path: PathBuf,
    pub(crate) line: usize,
}

/// The outline omits some `for_each` expressions, so `Single` is certain only where the files were read.
#[derive(Clone, Default)]
pub(crate) enum Repetition {
    #[default]
    Single,
    Count(Expr),
    ForEach(Expr),
}

#[derive(Clone, Default)]
pub(crate) struct IgnoreChanges(Vec<AttributePath>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct MovedBlock {
    pub(crate) from: Endpoint,
    pub(crate) to: Endpoint,
}

impl MovedBlock {
    /// The same move as the next link of a chain, where one of the `others` has renamed its module already.
    pub(crate) fn after(&self, others: &[Self]) -> Self {
        let rebased = |other: &Self| match (&self.from, &other.from, &other.to) {
            (Endpoint::Resource(own), Endpoint::Module(old), Endpoint::Module(new)) if old.contains(&own.module) => {
                let module = new.steps().iter().chain(&own.module.steps()[old.steps().len()..]).cloned().collect();
                Some(Endpoint::Resource(InstanceAddress { module, ..own.clone() }))
            }
            _ => None,
        };
        Self { from: others.iter().find_map(rebased).unwrap_or_else(|| self.from.clone()), to: self.to.clone() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RemovedBlock {
    pub(crate) from: Endpoint,
    /// Left unsaid, Terraform destroys and OpenTofu forgets.
    pub(crate) destroy: Option<bool>,
}

#[derive(Clone, Default)]
struct Variable {
    default: Option<Expr>,
    constraint: Option<Expr>,
    /// `nullable = false`: a null argument takes the default.
    rejects_null: bool,
    is_sensitive: bool,
    is_const: bool,
}

impl Configuration {
    pub(crate) fn module(&self, instance: &ModuleInstance) -> Option<&Module> {
        instance.steps().iter().try_fold(&self.root, |module, step| Some(&module.calls.get(&step.name)?.module))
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

impl Module {
    pub(crate) fn moved(&self) -> impl Iterator<Item = &MovedBlock> {
        self.records.iter().filter_map(|record| match &record.subject {
            RecordSubject::Moved(block) => Some(block),
            _ => None,
        })
    }

    pub(crate) fn removed(&self) -> impl Iterator<Item = &RemovedBlock> {
        self.records.iter().filter_map(|record| match &record.subject {
            RecordSubject::Removed(block) => Some(block),
            _ => None,
        })
    }

    pub(crate) fn imported(&self) -> impl Iterator<Item = &Endpoint> {
        self.records.iter().filter_map(|record| match &record.subject {
            RecordSubject::Import { to, is_exact: true } => Some(to),
            _ => None,
        })
    }

    /// Itself and every module beneath it, each with the calls that lead there.
    pub(crate) fn with_descendants(&self) -> Vec<(Vec<Name>, &Self)> {
        let (mut found, mut waiting) = (Vec::new(), vec![(Vec::new(), self)]);
        while let Some((calls, module)) = waiting.pop() {
            let inner = |name: &Name| calls.iter().chain([name]).cloned().collect();
            waiting.extend(module.calls.iter().map(|(name, call)| (inner(name), &call.module)));
            found.push((calls, module));
        }
        found
    }

    /// Says where the user edits the module, and so where the local modules that it calls are edited.
    pub(crate) fn set_home(&mut self, folder: Option<&Path>) {
        self.home = self.folder.as_ref().and(folder).and_then(|folder| folder.canonicalize().ok());
        for call in self.calls.values_mut().filter(|call| call.is_local()) {
            call.module.set_home(self.home.as_ref().map(|home| home.join(&*call.source)).as_deref());
        }
    }

    /// The provider configurations of its resources, and of those in the modules that it calls.
    pub(crate) fn provider_keys_in_use(&self) -> Vec<&ProviderKey> {
        let own = self.resources.values().filter_map(|block| block.provider.as_ref());
        own.chain(self.calls.values().flat_map(|call| call.module.provider_keys_in_use())).collect()
    }
}

impl ProviderKey {
    /// The provider's name without a suffix such as `-beta`, as both manage the same objects.
    pub(crate) fn family(&self) -> &str {
        self.provider_name().split('-').next().unwrap_or_default()
    }

    /// Whether resources in the module can have this configuration.
    pub(crate) fn serves(&self, module: &ModuleInstance) -> bool {
        let Some((declaring, _)) = self.0.rsplit_once(':') else { return true };
        let mut steps = module.steps().iter();
        declaring.split('.').skip(1).step_by(2).all(|name| steps.next().is_some_and(|step| step.name.as_str() == name))
    }

    pub(crate) fn is_in_root(&self) -> bool {
        !self.0.contains(':')
    }

    /// The provider's local name, without module or alias.
    pub(crate) fn provider_name(&self) -> &str {
        let local = self.0.rsplit(':').next().unwrap_or_default();
        local.split('.').next().unwrap_or_default()
    }
}

const DEPENDS_ON: &str = "depends_on";
const PROVISIONER: &str = "provisioner";

impl ResourceBlock {
    pub(crate) fn has_provisioner(&self) -> bool {
        self.arguments.contains_key(PROVISIONER)
    }

    /// Whether its own arguments refer to nothing but files and its key.
    pub(crate) fn is_self_contained(&self) -> bool {
        let mut is_contained = true;
        for (_, argument) in self.arguments.iter().filter(|(name, _)| ![PROVISIONER, DEPENDS_ON].contains(&&***name)) {
            argument.walk(&mut |part| {
                is_contained &= part.head().is_none_or(|(root, _)| ["path", "each", "count"].contains(&root));
            });
        }
        is_contained
    }

    /// Whether the code sets the attribute. Unknown for a block that lists no arguments at all.
    pub(crate) fn sets(&self, attribute: &str) -> Option<bool> {
        (!self.arguments.is_empty()).then(|| self.arguments.contains_key(attribute))
    }
}

#[cfg(test)]
impl Repetition {
    pub(crate) fn over_unknown_keys() -> Self {
        Self::ForEach(Expr::Opaque(Vec::new()))
    }

    pub(crate) fn of_unknown_count() -> Self {
        Self::Count(Expr::Opaque(Vec::new()))
    }
}

impl ModuleCall {
    pub(crate) fn is_local(&self) -> bool {
        is_local(&self.source)
    }

    /// Its source without a version, where that is not local.
    pub(crate) fn package(&self) -> Option<&str> {
        self.source.split('?').next().filter(|_| !self.is_local())
    }

    pub(crate) fn has_same_version(&self, other: &Self) -> bool {
        self.source == other.source && self.version() == other.version()
    }

    fn version(&self) -> Option<&str> {
        self.arguments.get("version")?.as_str()
    }

    pub(crate) fn has_same_code(&self, other: &Self) -> bool {
        self.source == other.source || self.module.home.is_some() && self.module.home == other.module.home
    }
}

fn is_local(source: &str) -> bool {
    ["./", "../", ".\\", "..\\"].iter().any(|prefix| source.starts_with(prefix))
}

impl IgnoreChanges {
    /// `all` is the empty path, beneath which everything lies.
    pub(crate) fn paths(&self) -> &[AttributePath] {
        &self.0
    }
}
