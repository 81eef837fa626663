//! A state of format 4, edited in memory. Every field that is not an address or a dependency is kept as it is.

mod dependencies;
mod fit;
mod moves;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Map, Value, json};

use crate::address::{AddressError, InstanceAddress, InstanceKey, Mode, Quoting, ResourceAddress};
use crate::plan::{EngineVersion, Revision};
use crate::stack::StackId;
pub(crate) use fit::Misfit;
pub(crate) use moves::carry_out;

const FORMAT: u64 = 4;

type Fields = Map<String, Value>;

pub(crate) type States = BTreeMap<StackId, State>;

#[derive(Clone)]
pub(crate) struct State {
    /// All but `resources`.
    fields: Fields,
    resources: BTreeMap<ResourceAddress, Resource>,
    /// As it was read, for a backup.
    original: Option<Arc<str>>,
}

#[derive(Clone, PartialEq)]
struct Resource {
    /// All but `instances`.
    fields: Fields,
    /// For each key, the current object and any deposed ones.
    instances: BTreeMap<InstanceKey, Vec<Fields>>,
}

/// What one address holds, with the fields of the resource that it is from.
pub(crate) struct Instance {
    resource: Fields,
    objects: Vec<Fields>,
}

/// No message quotes the state, which holds secrets.
#[derive(Debug, thiserror::Error)]
pub(crate) enum StateError {
    #[error(
        "the state is of format {0}, and tfmoved edits only format 4.\nApply it with Terraform 0.13 or later first, or upgrade tfmoved."
    )]
    Format(u64),
    #[error("the state is damaged: it is not the JSON that the engines write.\nCheck the output of `state pull`.")]
    Malformed,
    #[error("the state has a bad entry: {0}")]
    BadAddress(#[from] AddressError),
    #[error(
        "the state holds nothing at {0}, so it is not the one that was planned.\nCheck the workspace and the backend, and plan again."
    )]
    Missing(Box<InstanceAddress>),
    #[error(
        "the state already holds an object at {0}, so it is not the one that was planned.\nCheck the workspace and the backend, and plan again."
    )]
    Occupied(Box<InstanceAddress>),
    #[error("this is not the state that was planned: {0}.\nCheck the workspace and the backend, and plan again.")]
    NotPlanned(Box<Misfit>),
}

impl State {
    /// One that has never been written.
    pub(crate) fn empty() -> Self {
        let fields = Fields::from_iter(
            [("version", json!(FORMAT)), ("outputs", json!({}))].map(|(name, value)| (name.into(), value)),
        );
        Self { fields, resources: BTreeMap::new(), original: None }
    }

    pub(crate) fn parse(text: &str) -> Result<Self, StateError> {
        let mut fields: Fields = serde_json::from_str(text).map_err(|_| StateError::Malformed)?;
        match fields.get("version").and_then(Value::as_u64).ok_or(StateError::Malformed)? {
            FORMAT => {}
            other => return Err(StateError::Format(other)),
        }
        let quoting =
            Quoting::of(fields.get("terraform_version").and_then(Value::as_str).and_then(EngineVersion::parse));
        let mut resources = BTreeMap::new();
        for mut fields in take_objects(&mut fields, "resources")? {
            let mut instances: BTreeMap<InstanceKey, Vec<Fields>> = BTreeMap::new();
            for object in take_objects(&mut fields, "instances")? {
                instances.entry(key_of(&object)?).or_default().push(object);
            }
            if resources.insert(address_of(&fields, quoting)?, Resource { fields, instances }).is_some() {
                return Err(StateError::Malformed);
            }
        }
        Ok(Self { fields, resources, original: Some(text.into()) })
    }

    pub(crate) fn revision(&self) -> Revision {
        let lineage = self.fields.get("lineage").and_then(Value::as_str).unwrap_or_default().to_owned();
        Revision { lineage, serial: self.fields.get("serial").and_then(Value::as_u64).unwrap_or(0) }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.resources.is_empty()
    }

    pub(crate) fn holds(&self, address: &InstanceAddress) -> bool {
        self.objects_at(address).is_some()
    }

    /// Whether nobody has written between the two readings.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        self.resources == other.resources && (self.is_empty() || self.revision() == other.revision())
    }

    fn objects_at(&self, address: &InstanceAddress) -> Option<&[Fields]> {
        Some(self.resources.get(&address.family())?.instances.get(&address.key)?)
    }

    fn managed_addresses(&self) -> impl Iterator<Item = InstanceAddress> {
        let managed = self.resources.iter().filter(|(address, _)| address.resource.mode == Mode::Managed);
        managed.flat_map(|(address, own)| own.instances.keys().map(|key| address.instance(key.clone())))
    }

    /// A push without a lineage would overwrite anything, so a state that was never written gets one.
    pub(crate) fn begin(&mut self, engine: Option<EngineVersion>) {
        if self.revision().lineage.is_empty() {
            self.fields.insert("lineage".into(), uuid::Uuid::new_v4().to_string().into());
            self.fields.extend(engine.map(|version| ("terraform_version".into(), version.to_string().into())));
            self.original = None;
        }
    }

    /// The text as it was read.
    pub(crate) fn backup(&self) -> String {
        self.original.as_deref().map_or_else(|| self.text(0), str::to_owned)
    }

    /// The text to push. With a serial of one above the pulled one, the engine refuses it if anyone has written since.
    pub(crate) fn successor(&self) -> String {
        self.text(self.revision().serial + 1)
    }

    fn text(&self, serial: u64) -> String {
        let resource = |own: &Resource| {
            let mut fields = own.fields.clone();
            fields.insert("instances".into(), own.instances.values().flatten().cloned().collect());
            fields
        };
        let mut fields = self.fields.clone();
        fields.insert("serial".into(), serial.into());
        fields.insert("resources".into(), self.resources.values().map(resource).collect());
        Value::Object(fields).to_string()
    }

    pub(crate) fn take(&mut self, address: &InstanceAddress) -> Result<Instance, StateError> {
        let (family, missing) = (address.family(), || StateError::Missing(address.clone().into()));
        let resource = self.resources.get_mut(&family).ok_or_else(missing)?;
        let objects = resource.instances.remove(&address.key).ok_or_else(missing)?;
        let instance = Instance { resource: resource.fields.clone(), objects };
        if resource.instances.is_empty() {
            self.resources.remove(&family);
        }
        Ok(instance)
    }

    /// As with `state mv`, a resource that is already there keeps its provider.
    pub(crate) fn put(&mut self, address: &InstanceAddress, mut instance: Instance) -> Result<(), StateError> {
        if self.holds(address) {
            return Err(StateError::Occupied(address.clone().into()));
        }
        let resource = self.resources.entry(address.family()).or_insert_with(|| {
            let mut fields = instance.resource.clone();
            set(&mut fields, "module", (!address.module.is_root()).then(|| address.module.to_string().into()));
            fields.insert("name".into(), address.resource.name.as_str().into());
            Resource { fields, instances: BTreeMap::new() }
        });
        let (key, each) = match &address.key {
            InstanceKey::None => (None, None),
            InstanceKey::Index(index) => (Some(json!(index)), Some("list")),
            InstanceKey::Text(text) => (Some(json!(&**text)), Some("map")),
        };
        // Only Terraform 0.12 writes it.
        if resource.fields.contains_key("each") {
            set(&mut resource.fields, "each", each.map(Value::from));
        }
        for object in &mut instance.objects {
            set(object, "index_key", key.clone());
            // OpenTofu records a provider with `for_each` on each object, and then none on the resource.
            let provider = object.get("provider").or(instance.resource.get("provider")).cloned();
            set(object, "provider", provider.filter(|_| !resource.fields.contains_key("provider")));
        }
        resource.instances.insert(address.key.clone(), instance.objects);
        Ok(())
    }
}

impl Instance {
    pub(crate) fn is_same_object(&self, other: &Self) -> bool {
        let attributes =
            |own: &Self| own.objects.iter().map(|object| object.get("attributes").cloned()).collect::<Vec<_>>();
        attributes(self) == attributes(other)
    }
}

fn set(fields: &mut Fields, name: &str, value: Option<Value>) {
    match value {
        Some(value) => fields.insert(name.into(), value),
        None => fields.remove(name),
    };
}

fn take_objects(fields: &mut Fields, name: &str) -> Result<Vec<Fields>, StateError> {
    let object = |item: Value| if let Value::Object(fields) = item { Ok(fields) } else { Err(StateError::Malformed) };
    match fields.remove(name) {
        None | Some(Value::Null) => Ok(Vec::new()),
        Some(Value::Array(items)) => items.into_iter().map(object).collect(),
        Some(_) => Err(StateError::Malformed),
    }
}

fn key_of(object: &Fields) -> Result<InstanceKey, StateError> {
    match object.get("index_key") {
        None | Some(Value::Null) => Ok(InstanceKey::None),
        Some(Value::String(text)) => Ok(InstanceKey::text(text)),
        Some(other) => other.as_u64().map(InstanceKey::Index).ok_or(StateError::Malformed),
    }
}

fn address_of(resource: &Fields, quoting: Quoting) -> Result<ResourceAddress, StateError> {
    let text = |name: &str| resource.get(name).and_then(Value::as_str);
    let mode = text("mode").filter(|mode| *mode != "managed");
    let names = text("type").zip(text("name")).ok_or(StateError::Malformed)?;
    let parts: Vec<&str> = [text("module"), mode, Some(names.0), Some(names.1)].into_iter().flatten().collect();
    Ok(InstanceAddress::parse(&parts.join("."), quoting)?.family())
}
