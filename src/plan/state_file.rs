//! A state file that no configuration uses any more, as a plan that lets all its objects go.

use serde::Deserialize;

use super::{Action, Change, Dialect, EngineVersion, Output, Plan, PlanError, PlanKind, Revision, Role, order};
use crate::address::{InstanceAddress, InstanceKey};
use crate::value::{AttributePath, Secrets, Step, Text, Value};

const FORMAT: u32 = 4;

#[derive(Deserialize)]
struct State {
    version: u32,
    terraform_version: Option<String>,
    #[serde(default)]
    lineage: String,
    #[serde(default)]
    serial: u64,
    #[serde(default)]
    outputs: Value,
    #[serde(default)]
    resources: Vec<Resource>,
}

#[derive(Deserialize)]
struct Resource {
    module: Option<String>,
    mode: String,
    #[serde(rename = "type")]
    resource_type: String,
    name: String,
    #[serde(default)]
    provider: String,
    instances: Vec<Instance>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Instance {
    index_key: Value,
    status: Option<String>,
    deposed: Option<String>,
    attributes: Value,
    sensitive_attributes: Value,
    identity: Value,
    dependencies: Vec<String>,
}

pub(super) fn plan(text: &str) -> Result<Plan, PlanError> {
    let state: State = serde_json::from_str(text)?;
    if state.version != FORMAT {
        return Err(PlanError::StateFormat(state.version));
    }
    let (mut changes, mut secrets) = (Vec::new(), Secrets::default());
    for resource in &state.resources {
        let module = resource.module.as_ref().map_or_else(String::new, |module| format!("{module}."));
        let family: InstanceAddress = format!("{module}{}.{}", resource.resource_type, resource.name).parse()?;
        for change in resource.instances.iter().map(|instance| change(&family, instance)) {
            change.sensitive.iter().for_each(|path| secrets.add(change.before.at(path)));
            changes.extend((resource.mode == "managed").then_some(change));
        }
    }
    order::sort(&mut changes);
    if let Some(address) = order::first_repeated(&changes) {
        return Err(PlanError::RepeatedInState(address.to_string()));
    }
    let output = |(name, stored): &(Text, Value)| {
        if *stored.get("sensitive") == Value::Bool(true) {
            secrets.add(stored.get("value"));
        }
        Output { name: name.clone(), before: stored.get("value").clone(), after: Value::Null }
    };
    let outputs = state.outputs.entries().iter().map(output).collect();
    let is_tofu = state.resources.iter().any(|resource| resource.provider.contains("opentofu"));
    let dialect = if is_tofu { Dialect::OpenTofu } else { Dialect::Terraform };
    let version = state.terraform_version.as_deref().and_then(EngineVersion::parse);
    let revision = Some(Revision { lineage: state.lineage, serial: state.serial });
    Ok(Plan { changes, outputs, revision, secrets, ..Plan::empty(dialect, version, PlanKind::State) })
}

fn change(family: &InstanceAddress, instance: &Instance) -> Change {
    let key = match &instance.index_key {
        Value::Text(key) => InstanceKey::text(key),
        Value::Number(index) => index.parse().map_or(InstanceKey::None, InstanceKey::Index),
        _ => InstanceKey::None,
    };
    let dependencies = instance.dependencies.iter().filter_map(|text| text.parse::<InstanceAddress>().ok());
    let attributes = instance.attributes.entries().iter().map(|(name, value)| (name.clone(), untyped(value).clone()));
    Change {
        address: InstanceAddress { key, ..family.clone() },
        previous_address: None,
        action: Action::Forget,
        role: if instance.deposed.is_some() { Role::Deposed } else { Role::Current },
        tainted: instance.status.as_deref() == Some("tainted"),
        is_spared: true,
        dependencies: dependencies.map(|address| address.family()).collect(),
        before: Value::map(attributes.collect()),
        after: Value::Null,
        identity: instance.identity.clone(),
        sensitive: instance.sensitive_attributes.items().iter().map(path).collect(),
        replace_paths: Default::default(),
        withheld: None,
    }
}

/// An attribute of dynamic type is stored as `{"value": …, "type": …}`.
fn untyped(value: &Value) -> &Value {
    let is_type = |own: &Value| {
        let word = own.items().first().unwrap_or(own).as_str().unwrap_or_default();
        ["string", "number", "bool", "dynamic", "list", "set", "map", "tuple", "object"].contains(&word)
    };
    value.find("value").filter(|_| value.entries().len() == 2 && is_type(value.get("type"))).unwrap_or(value)
}

fn path(steps: &Value) -> AttributePath {
    steps.items().iter().map_while(|step| Step::of_value(untyped(step.get("value")))).collect()
}
