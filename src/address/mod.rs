//! Addresses of modules, resources and instances.
//!
//! They are compared as structures, never as text: `a[1]` is a textual prefix of nothing useful,
//! `[0]` is not `["0"]`, and a key may hold dots, brackets and quotes.

mod key;
mod parse;

use std::fmt;

use arcstr::ArcStr;

use crate::slice::Slice;
pub(crate) use key::{HclString, InstanceKey, Numbering};
pub(crate) use parse::{AddressError, AddressReader, Quoting, unquote};

/// The name of a resource or of a module call.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Name(ArcStr);

/// A resource type, such as `aws_route53_record`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Deserialize)]
pub(crate) struct ResourceType(ArcStr);

macro_rules! identifier {
    ($type:ident) => {
        impl $type {
            pub(crate) fn new(text: &str) -> Self {
                Self(text.into())
            }

            pub(crate) fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&self.0)
            }
        }
    };
}
identifier!(Name);
identifier!(ResourceType);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Mode {
    Managed,
    Data,
    Ephemeral,
}

/// One `module.name[key]` of a path.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ModuleStep {
    pub(crate) name: Name,
    pub(crate) key: InstanceKey,
}

/// One instance of a module. The root module has no steps.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ModuleInstance(Slice<ModuleStep>);

impl ModuleInstance {
    pub(crate) fn root() -> Self {
        Self::default()
    }

    /// The module that these calls lead to, with no keys.
    pub(crate) fn of_calls<'a>(calls: impl IntoIterator<Item = &'a Name>) -> Self {
        calls.into_iter().map(|name| ModuleStep { name: name.clone(), key: InstanceKey::None }).collect()
    }

    pub(crate) fn last_key(&self) -> &InstanceKey {
        self.0.last().map_or(&InstanceKey::None, |step| &step.key)
    }

    pub(crate) fn steps(&self) -> &[ModuleStep] {
        &self.0
    }

    /// The names of its steps, without their keys.
    pub(crate) fn calls(&self) -> impl Iterator<Item = &Name> {
        self.0.iter().map(|step| &step.name)
    }

    pub(crate) fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn child(&self, name: Name, key: InstanceKey) -> Self {
        self.0.iter().cloned().chain([ModuleStep { name, key }]).collect()
    }

    /// The calling module, and the call that leads here.
    pub(crate) fn split_last(&self) -> Option<(Self, &ModuleStep)> {
        let (last, rest) = self.0.split_last()?;
        Some((Self(rest.into()), last))
    }

    /// Whether `other` is this module or lies beneath it.
    pub(crate) fn contains(&self, other: &Self) -> bool {
        other.0.starts_with(&self.0)
    }
}

impl FromIterator<ModuleStep> for ModuleInstance {
    fn from_iter<I: IntoIterator<Item = ModuleStep>>(steps: I) -> Self {
        Self(steps.into_iter().collect())
    }
}

/// A resource block, relative to its module.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Resource {
    pub(crate) mode: Mode,
    pub(crate) resource_type: ResourceType,
    pub(crate) name: Name,
}

/// A resource in one module instance: the family of its instances.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ResourceAddress {
    pub(crate) module: ModuleInstance,
    pub(crate) resource: Resource,
}

impl ResourceAddress {
    pub(crate) fn instance(&self, key: InstanceKey) -> InstanceAddress {
        InstanceAddress { module: self.module.clone(), resource: self.resource.clone(), key }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct InstanceAddress {
    pub(crate) module: ModuleInstance,
    pub(crate) resource: Resource,
    pub(crate) key: InstanceKey,
}

impl InstanceAddress {
    pub(crate) fn resource_type(&self) -> &ResourceType {
        &self.resource.resource_type
    }

    /// The keys of its modules, then its own.
    pub(crate) fn keys(&self) -> impl Iterator<Item = &InstanceKey> {
        self.module.steps().iter().map(|step| &step.key).chain([&self.key])
    }

    /// Its keys, without the steps that have none.
    pub(crate) fn given_keys(&self) -> impl Iterator<Item = &InstanceKey> {
        self.keys().filter(|key| !key.is_none())
    }

    pub(crate) fn shares_a_text_key(&self, other: &Self) -> bool {
        self.keys().any(|key| matches!(key, InstanceKey::Text(_)) && other.keys().any(|own| own == key))
    }

    /// Whether the two differ at most in their keys.
    pub(crate) fn is_same_block(&self, other: &Self) -> bool {
        self.resource == other.resource && self.module.calls().eq(other.module.calls())
    }

    /// Whether they are two places in one counted list, of a resource or of a module.
    pub(crate) fn differs_by_index(&self, other: &Self) -> bool {
        let mut keys = self.keys().zip(other.keys());
        self.is_same_block(other)
            && keys.all(|(a, b)| a == b || matches!((a, b), (InstanceKey::Index(_), InstanceKey::Index(_))))
    }

    pub(crate) fn family(&self) -> ResourceAddress {
        ResourceAddress { module: self.module.clone(), resource: self.resource.clone() }
    }
}

/// What a moved block or a user may name. Without a key, it can mean the whole or the keyless instance.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Deserialize)]
#[serde(try_from = "String")]
pub(crate) enum Endpoint {
    Module(ModuleInstance),
    Resource(InstanceAddress),
}

impl Endpoint {
    /// Whether it ends with a key.
    pub(crate) fn has_key(&self) -> bool {
        !self.last_key().is_none()
    }

    pub(crate) fn last_key(&self) -> &InstanceKey {
        match self {
            Self::Module(module) => module.last_key(),
            Self::Resource(address) => &address.key,
        }
    }

    pub(crate) fn with_last_key(&self, key: InstanceKey) -> Self {
        match self {
            Self::Resource(address) => Self::Resource(InstanceAddress { key, ..address.clone() }),
            Self::Module(module) => Self::Module(
                module.split_last().map(|(caller, last)| caller.child(last.name.clone(), key)).unwrap_or_default(),
            ),
        }
    }

    /// Those of its modules, then its own.
    pub(crate) fn keys(&self) -> impl Iterator<Item = &InstanceKey> {
        let (module, own) = match self {
            Self::Module(module) => (module, None),
            Self::Resource(address) => (&address.module, Some(&address.key)),
        };
        module.steps().iter().map(|step| &step.key).chain(own)
    }

    /// With each key changed, from the outermost.
    pub(crate) fn with_keys(&self, mut change: impl FnMut(&InstanceKey) -> InstanceKey) -> Self {
        let mut changed = |module: &ModuleInstance| {
            module.steps().iter().map(|step| ModuleStep { name: step.name.clone(), key: change(&step.key) }).collect()
        };
        match self {
            Self::Module(module) => Self::Module(changed(module)),
            Self::Resource(own) => {
                let module = changed(&own.module);
                Self::Resource(InstanceAddress { module, resource: own.resource.clone(), key: change(&own.key) })
            }
        }
    }

    pub(crate) fn without_keys(&self) -> Self {
        self.with_keys(|_| InstanceKey::None)
    }

    /// The module that declares the resource or the call.
    pub(crate) fn container(&self) -> ModuleInstance {
        match self {
            Self::Module(module) => module.split_last().map(|(caller, _)| caller).unwrap_or_default(),
            Self::Resource(address) => address.module.clone(),
        }
    }

    /// Whether the instance lies under this endpoint, taking a missing last key to mean every key.
    pub(crate) fn covers(&self, address: &InstanceAddress) -> bool {
        let key_fits = |own: &InstanceKey, other: &InstanceKey| own.is_none() || own == other;
        match self {
            Self::Resource(own) => {
                own.module == address.module && own.resource == address.resource && key_fits(&own.key, &address.key)
            }
            Self::Module(module) => module.steps().split_last().is_none_or(|(last, callers)| {
                let steps = address.module.steps();
                steps.starts_with(callers)
                    && steps
                        .get(callers.len())
                        .is_some_and(|step| step.name == last.name && key_fits(&last.key, &step.key))
            }),
        }
    }
}

impl fmt::Display for ModuleInstance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, step) in self.0.iter().enumerate() {
            let separator = if position == 0 { "" } else { "." };
            write!(f, "{separator}module.{}{}", step.name, step.key)?;
        }
        Ok(())
    }
}

impl fmt::Display for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mode = match self.mode {
            Mode::Managed => "",
            Mode::Data => "data.",
            Mode::Ephemeral => "ephemeral.",
        };
        [mode, self.resource_type.as_str(), ".", self.name.as_str()].into_iter().try_for_each(|part| f.write_str(part))
    }
}

fn write_in_module(f: &mut fmt::Formatter<'_>, module: &ModuleInstance, resource: &Resource) -> fmt::Result {
    if module.is_root() { fmt::Display::fmt(resource, f) } else { write!(f, "{module}.{resource}") }
}

impl fmt::Display for ResourceAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_in_module(f, &self.module, &self.resource)
    }
}

impl fmt::Display for InstanceAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_in_module(f, &self.module, &self.resource)?;
        self.key.fmt(f)
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Module(module) => module.fmt(f),
            Self::Resource(address) => address.fmt(f),
        }
    }
}

#[cfg(test)]
mod tests;
