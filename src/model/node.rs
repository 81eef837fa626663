//! One change of a plan, with what matching needs to know about it.

use std::sync::OnceLock;

use super::kind::{KindId, Kinds};
use super::{Link, Mention};
use crate::catalog::Conversion;
use crate::config::{ProviderKey, ResourceBlock};
use crate::plan::{Action, Change, ReplaceReason, Role};
use crate::slice::Slice;
use crate::stack::{ChangeId, Stack};
use crate::value::{AttributePath, Step, Text, Value};

/// One module instance of one stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ModuleId(u32);

/// One resource of one module instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct FamilyId(u32);

/// How a node takes part in matching.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    /// Its object stays, whatever else is found.
    Fixed,
    /// An object without an instance.
    Leaving,
    /// An instance without an object.
    Arriving,
    /// It has both, and they belong together unless the evidence says otherwise.
    Contested,
    /// Deposed, or forgotten on purpose: nothing is matched to it.
    Aside,
}

impl Standing {
    pub(crate) fn may_leave(self) -> bool {
        matches!(self, Self::Leaving | Self::Contested)
    }

    pub(crate) fn may_arrive(self) -> bool {
        matches!(self, Self::Arriving | Self::Contested)
    }
}

pub(crate) struct Node<'a> {
    pub(crate) id: ChangeId,
    pub(crate) change: &'a Change,
    pub(crate) kind: KindId,
    pub(crate) module: ModuleId,
    pub(crate) family: FamilyId,
    pub(crate) standing: Standing,
    pub(crate) block: Option<&'a ResourceBlock>,
    /// Set where the node's attributes go by the names of the type that it can be converted to.
    pub(super) conversion: Option<&'a Conversion>,
    pub(crate) before: Value,
    /// The plan's values, less those that only hold as long as nothing moves.
    pub(crate) after: Value,
    /// Attributes that only a provider's default fills, and that an older state may lack.
    pub(crate) defaults: Slice<Text>,
    pub(crate) links: Box<[Link]>,
    pub(crate) mentions: Box<[Mention]>,
    pub(super) canonical_before: OnceLock<Value>,
    pub(super) canonical_after: OnceLock<Value>,
}

impl<'a> Node<'a> {
    pub(super) fn new(id: ChangeId, stacks: &'a [Stack], previous: Option<&Node<'a>>, kinds: &mut Kinds<'a>) -> Self {
        let change = id.of(stacks);
        let same_module = previous.filter(|previous| {
            previous.id.stack == id.stack && previous.change.address.module == change.address.module
        });
        let sibling = same_module.filter(|previous| previous.change.address.resource == change.address.resource);
        let (kind, conversion, block) = match sibling {
            Some(sibling) => (sibling.kind, sibling.conversion, sibling.block),
            None => {
                let (kind, conversion) = kinds.classify(id.stack, change);
                (kind, conversion, stacks[id.stack].configuration.block_of(&change.address))
            }
        };
        Self {
            id,
            change,
            kind,
            module: same_module
                .map_or(ModuleId(previous.map_or(0, |previous| previous.module.0 + 1)), |previous| previous.module),
            family: sibling
                .map_or(FamilyId(previous.map_or(0, |previous| previous.family.0 + 1)), |sibling| sibling.family),
            standing: standing(change),
            block,
            conversion,
            before: Value::Null,
            after: Value::Null,
            defaults: Slice::default(),
            links: Box::default(),
            mentions: Box::default(),
            canonical_before: OnceLock::new(),
            canonical_after: OnceLock::new(),
        }
    }

    /// Fills `before` and `after`. It is apart from `new`, which runs in order, so that it can run on all cores.
    pub(super) fn take_values(&mut self) {
        let converted = |value: &Value| match self.conversion {
            Some(conversion) if !value.is_null() => Value::map(
                value
                    .entries()
                    .iter()
                    .map(|(name, value)| (conversion.renames.get(name).unwrap_or(name).clone(), value.clone()))
                    .collect(),
            ),
            _ => value.clone(),
        };
        (self.before, self.after) = (converted(&self.change.before), converted(&self.change.after));
    }

    pub(super) fn provider_key(&self) -> Option<&'a ProviderKey> {
        self.block?.provider.as_ref()
    }

    /// Whether the attribute's value comes from another instance.
    pub(crate) fn copies(&self, attribute: &str) -> bool {
        self.links.iter().any(|link| link.path.attribute() == attribute)
    }

    /// The name by which the node's own type knows one of the model's attributes.
    pub(crate) fn own_name<'n>(&'n self, attribute: &'n str) -> &'n str {
        let renames = self.conversion.into_iter().flat_map(|conversion| &conversion.renames);
        renames.into_iter().find(|(_, renamed)| &***renamed == attribute).map_or(attribute, |(own, _)| own)
    }

    /// A path of the model, as the node's own type spells it.
    pub(crate) fn own_path(&self, path: &AttributePath) -> AttributePath {
        if self.conversion.is_some() { with_attribute(path, self.own_name(path.attribute())) } else { path.clone() }
    }

    /// A path of the node's own type, as the model spells it.
    pub(crate) fn model_path(&self, path: &AttributePath) -> AttributePath {
        let renamed = self.conversion.and_then(|conversion| conversion.renames.get(path.attribute()));
        renamed.map_or_else(|| path.clone(), |renamed| with_attribute(path, renamed))
    }

    /// Whether the plan blames the path for replacing the node. Old plans blame nothing, so anything may be it.
    pub(crate) fn forces_replacement_in_plan(&self, path: &AttributePath) -> bool {
        let blamed = &self.change.replace_paths;
        blamed.is_empty() || blamed.iter().any(|blamed| blamed.overlaps(&self.own_path(path)))
    }

    pub(crate) fn ignored_paths(&self) -> &'a [AttributePath] {
        self.block.map_or(&[], |block| block.ignore_changes.paths())
    }

    /// Whether `ignore_changes` covers the path.
    pub(crate) fn ignores(&self, path: &AttributePath) -> bool {
        let covers = |ignored: &AttributePath| {
            ignored.overlaps(&self.own_path(path)) && ignored.keys().count() <= path.keys().count()
        };
        self.ignored_paths().iter().any(covers)
    }
}

fn with_attribute(path: &AttributePath, attribute: &str) -> AttributePath {
    path.steps()
        .first()
        .map(|_| Step::Key(attribute.into()))
        .into_iter()
        .chain(path.steps().iter().skip(1).cloned())
        .collect()
}

fn standing(change: &Change) -> Standing {
    match (change.role, change.action) {
        (Role::Current, Action::Forget) if change.is_spared => Standing::Leaving,
        (Role::Deposed, _) | (_, Action::Forget) => Standing::Aside,
        (Role::Imported, _) | (_, Action::Replace(_, ReplaceReason::Requested)) => Standing::Fixed,
        (_, Action::Delete) => Standing::Leaving,
        (_, Action::Create) => Standing::Arriving,
        (_, Action::Replace(..)) => Standing::Contested,
        _ => Standing::Fixed,
    }
}
