//! What one module declares: its resources, its calls, its variables and its records.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::expr::{Arguments, Expr};
use super::provider_key::ProviderKey;
use super::records::{MovedBlock, Record, RemovedBlock, Subject};
use crate::address::{Endpoint, Name, Resource};
use crate::value::{AttributePath, Text, Value};

pub(super) const DEPENDS_ON: &str = "depends_on";
pub(super) const PROVISIONER: &str = "provisioner";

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
    pub(super) backend: Option<Text>,
    /// What the engine evaluates before it reads a state: module sources and the backend's settings.
    pub(super) early: Vec<Expr>,
    pub(super) encryption: Option<Expr>,
    pub(super) locals: Arguments,
    pub(super) outputs: Arguments,
    pub(super) variables: BTreeMap<Text, Variable>,
    pub(super) providers: BTreeMap<ProviderKey, Arguments>,
}

#[derive(Clone, Default)]
pub(crate) struct ResourceBlock {
    pub(crate) repetition: Repetition,
    pub(crate) ignore_changes: IgnoreChanges,
    pub(crate) provider: Option<ProviderKey>,
    /// `create_before_destroy`, which only the files show.
    pub(crate) creates_first: bool,
    pub(crate) location: Option<Location>,
    pub(super) may_be_disabled: bool,
    pub(super) arguments: Arguments,
}

#[derive(Clone, Default)]
pub(crate) struct ModuleCall {
    pub(crate) repetition: Repetition,
    pub(crate) module: Module,
    pub(crate) location: Option<Location>,
    /// The configurations that it passes under another name than their own. Known only where no plan was read.
    pub(crate) providers: BTreeMap<Text, ProviderKey>,
    pub(crate) source: Text,
    pub(super) arguments: Arguments,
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
pub(crate) struct IgnoreChanges(pub(super) Vec<AttributePath>);

#[derive(Clone, Default)]
pub(super) struct Variable {
    pub(super) default: Option<Expr>,
    pub(super) constraint: Option<Expr>,
    /// `nullable = false`: a null argument takes the default.
    pub(super) rejects_null: bool,
    pub(super) is_sensitive: bool,
    pub(super) is_const: bool,
}

impl Module {
    /// Its variables that the other lacks.
    pub(crate) fn variables_beyond<'m>(&'m self, other: &'m Self) -> impl Iterator<Item = &'m Text> {
        self.variables.keys().filter(|name| !other.variables.contains_key(*name))
    }

    /// If it is a plain value.
    pub(crate) fn default_of(&self, variable: &str) -> Option<Value> {
        self.variables.get(variable)?.default.as_ref()?.as_value()
    }

    /// Those of its resources, calls, variables, locals and outputs.
    pub(super) fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let resources = self.resources.values().map(|own| (&own.arguments, &own.repetition));
        let blocks = resources.chain(self.calls.values().map(|own| (&own.arguments, &own.repetition)));
        let in_blocks = blocks.flat_map(|(arguments, repetition)| match repetition {
            Repetition::Single => arguments.values().chain(None),
            Repetition::Count(own) | Repetition::ForEach(own) => arguments.values().chain(Some(own)),
        });
        let in_variables = self.variables.values().flat_map(|own| own.default.iter().chain(&own.constraint));
        in_blocks.chain(in_variables).chain(self.locals.values()).chain(self.outputs.values())
    }

    pub(crate) fn moved(&self) -> impl Iterator<Item = &MovedBlock> {
        self.records.iter().filter_map(|record| match &record.subject {
            Subject::Moved(block) => Some(block),
            _ => None,
        })
    }

    pub(crate) fn removed(&self) -> impl Iterator<Item = &RemovedBlock> {
        self.records.iter().filter_map(|record| match &record.subject {
            Subject::Removed(block) => Some(block),
            _ => None,
        })
    }

    pub(crate) fn imported(&self) -> impl Iterator<Item = &Endpoint> {
        self.records.iter().filter_map(|record| match &record.subject {
            Subject::Import { to, is_exact: true } => Some(to),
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
            call.module.set_home(self.home.as_ref().and_then(|home| call.folder_from(home)).as_deref());
        }
    }

    /// The provider configurations of its resources, and of those in the modules that it calls.
    pub(crate) fn provider_keys_in_use(&self) -> Vec<&ProviderKey> {
        let own = self.resources.values().filter_map(|block| block.provider.as_ref());
        own.chain(self.calls.values().flat_map(|call| call.module.provider_keys_in_use())).collect()
    }
}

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
    /// Those that are spelled out in both calls, and differ.
    pub(crate) fn arguments_edited_from(&self, earlier: &Self) -> Vec<Text> {
        let differs = |(name, before): &(&Text, &Expr)| {
            before.as_value().zip(self.arguments.get(*name).and_then(Expr::as_value)).is_some_and(|(a, b)| a != b)
        };
        earlier.arguments.iter().filter(differs).map(|(name, _)| name.clone()).collect()
    }

    /// Where a local source leads from the caller's folder.
    pub(crate) fn folder_from(&self, caller: &Path) -> Option<PathBuf> {
        local_folder(caller, &self.source)
    }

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

    pub(super) fn version(&self) -> Option<&str> {
        self.arguments.get("version")?.as_str()
    }

    pub(crate) fn has_same_code(&self, other: &Self) -> bool {
        self.source == other.source || self.module.home.is_some() && self.module.home == other.module.home
    }
}

fn is_local(source: &str) -> bool {
    ["./", "../", ".\\", "..\\"].iter().any(|prefix| source.starts_with(prefix))
}

/// The engines take a backslash in a local source for a slash, on every system.
pub(super) fn local_folder(caller: &Path, source: &str) -> Option<PathBuf> {
    let path = PathBuf::from(is_local(source).then(|| source.replace('\\', "/"))?);
    Some(caller.components().chain(path.components().filter(|part| *part != Component::CurDir)).collect())
}

impl IgnoreChanges {
    /// `all` is the empty path, beneath which everything lies.
    pub(crate) fn paths(&self) -> &[AttributePath] {
        &self.0
    }
}

impl Variable {
    /// Each attribute that its type names, at any depth, with the plain value that it has where a caller leaves it out.
    pub(super) fn typed_attributes(&self) -> Vec<(Text, Option<Value>)> {
        let default_of = |kind: &Expr| match kind {
            Expr::Call { function, arguments, .. } if &**function == "optional" => {
                arguments.get(1).map_or(Some(Value::Null), Expr::as_value)
            }
            _ => None,
        };
        let mut found = Vec::new();
        if let Some(constraint) = &self.constraint {
            constraint.walk(&mut |own| {
                let Expr::Object(attributes) = own else { return };
                found
                    .extend(attributes.iter().filter_map(|(name, own)| Some((name.as_str()?.into(), default_of(own)))));
            });
        }
        found
    }
}
