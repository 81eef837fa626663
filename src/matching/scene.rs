//! Builds a plan from a few lines, for the tests of one guard or one kind of evidence.
//!
//! In values, `"?"` is unknown and `${address.attribute}` is a reference within the module. On the old side the
//! reference is filled in and recorded as a dependency; on the new side it is unknown, as the engine would have it.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::guard::Guard;
use super::stages::{STAGES, Stage};
use super::{Matching, decide_by};
use crate::address::InstanceAddress;
use crate::catalog::Catalog;
use crate::model::{Model, New, Old};
use crate::plan::Plan;
use crate::settings::{GivenPair, Origin, Scoped, Settings};
use crate::stack::{Ancestry, OldCode, Stack, StackId};

const UNKNOWN: &str = "?";
/// Every object has these for others to refer to, whatever its type.
const MADE: [&str; 2] = ["id", "result"];

#[derive(Clone, Default)]
pub(super) struct Scene {
    changes: Vec<Change>,
    providers: Map<String, Value>,
    outputs: Vec<(String, Value, Value)>,
    code: Option<String>,
    old_code: OldCode,
    others: Vec<Scene>,
    settings: Settings,
}

#[derive(Clone)]
struct Change {
    address: InstanceAddress,
    previous_address: Option<String>,
    actions: &'static [&'static str],
    before: Value,
    after: Value,
    provider: Option<String>,
    dependencies: Vec<String>,
    sensitive: Value,
}

impl Scene {
    pub(super) fn delete(self, address: &str, before: Value) -> Self {
        self.change(address, &["delete"], before, Value::Null)
    }

    pub(super) fn create(self, address: &str, after: Value) -> Self {
        self.change(address, &["create"], Value::Null, after)
    }

    /// A delete and a create with the same values.
    pub(super) fn rename(self, from: &str, to: &str, values: Value) -> Self {
        self.delete(from, values.clone()).create(to, values)
    }

    pub(super) fn keep(self, address: &str, values: Value) -> Self {
        self.change(address, &["no-op"], values.clone(), values)
    }

    pub(super) fn update(self, address: &str, before: Value, after: Value) -> Self {
        self.change(address, &["update"], before, after)
    }

    pub(super) fn replace(self, address: &str, before: Value, after: Value) -> Self {
        self.change(address, &["delete", "create"], before, after)
    }

    /// Puts the last change under this provider configuration.
    pub(super) fn under(mut self, key: &str) -> Self {
        self.changes.last_mut().unwrap().provider = Some(key.to_owned());
        self
    }

    /// Records a dependency of the last change that no value shows.
    pub(super) fn depends_on(mut self, resource: &str) -> Self {
        self.changes.last_mut().unwrap().dependencies.push(resource.to_owned());
        self
    }

    /// Marks an attribute of the last change as sensitive.
    pub(super) fn with_secret(mut self, attribute: &str) -> Self {
        self.changes.last_mut().unwrap().sensitive[attribute] = true.into();
        self
    }

    pub(super) fn provider(mut self, key: &str, settings: Value) -> Self {
        let name = key.split('.').next();
        self.providers.insert(key.to_owned(), json!({ "name": name, "expressions": expressions(&settings) }));
        self
    }

    pub(super) fn output(mut self, name: &str, before: &str, after: &str) -> Self {
        self.outputs.push((name.to_owned(), before.into(), after.into()));
        self
    }

    /// The root module's file, for what a plan does not show.
    pub(super) fn code(self, hcl: &str) -> Self {
        Self { code: Some(hcl.to_owned()), ..self }
    }

    /// What the old code and the new say that an object's block has become.
    pub(super) fn successor(mut self, from: &str, to: &str) -> Self {
        let ancestry = Ancestry { successor: Some(to.parse().unwrap()), provider: None };
        self.old_code.objects.insert(from.parse().unwrap(), ancestry);
        self
    }

    /// What `--pair` says.
    pub(super) fn paired(mut self, from: &str, to: &str) -> Self {
        let [from, to] = [from, to].map(|own| Scoped { stacks: None, item: own.parse().unwrap() });
        self.settings.pairs.push(GivenPair { from, to, origin: Origin::Command });
        self
    }

    /// Has a moved block in the code bring the last change's object from this address.
    pub(super) fn moved_from(mut self, address: &str) -> Self {
        self.changes.last_mut().unwrap().previous_address = Some(address.to_owned());
        self
    }

    /// Adds another state.
    pub(super) fn beside(mut self, other: Self) -> Self {
        self.others.push(other);
        self
    }

    fn change(mut self, address: &str, actions: &'static [&'static str], mut before: Value, after: Value) -> Self {
        let serial = self.changes.len();
        if let Some(values) = before.as_object_mut() {
            for made in MADE {
                values.entry(made).or_insert(format!("{made}-{serial:04}-x7").into());
            }
        }
        self.changes.push(Change {
            address: address.parse().unwrap(),
            previous_address: None,
            actions,
            before,
            after,
            provider: None,
            dependencies: Vec::new(),
            sensitive: json!({}),
        });
        self
    }

    /// Each as `from → to [evidence]`.
    pub(super) fn moves(&self) -> Vec<String> {
        self.moves_by(STAGES, None)
    }

    pub(super) fn moves_by(&self, stages: &[Stage], disabled: Option<Guard>) -> Vec<String> {
        self.solved(stages, disabled, moves)
    }

    /// Asserts that the guard alone stands between this scene and a move.
    #[track_caller]
    pub(super) fn is_stopped_by(&self, guard: Guard) {
        let (with, without) = (self.moves(), self.moves_by(STAGES, Some(guard)));
        assert!(with.len() < without.len(), "{with:?} with {}, and {without:?} without", guard.id);
    }

    /// The ids that `explain` gives against a pair.
    pub(super) fn against(&self, from: &str, to: &str) -> Vec<&'static str> {
        self.solved(STAGES, None, |model, matching| {
            let [old, new] = [from, to].map(|own| model.find(StackId::at(0), &own.parse().unwrap()).unwrap());
            matching.examine(model, Old(old), New(new)).refusals.iter().map(|refusal| refusal.id).collect()
        })
    }

    pub(super) fn solved<T>(
        &self,
        stages: &[Stage],
        disabled: Option<Guard>,
        read: impl Fn(&Model<'_>, &Matching) -> T,
    ) -> T {
        let stack = |scene: &Self| {
            let folder = tempfile::tempdir().unwrap();
            scene.code.iter().for_each(|code| std::fs::write(folder.path().join("main.tf"), code).unwrap());
            let plan = Plan::from_json(&scene.plan().to_string()).unwrap();
            let mut stack = Stack::new("scene".to_owned(), plan, folder.path().to_owned(), Path::new(""));
            stack.old_code = scene.old_code.clone().into();
            stack
        };
        let stacks: Vec<Stack> = [self].into_iter().chain(&self.others).map(stack).collect();
        let catalog = Catalog::with_rules(&[]);
        let model = Model::new(&stacks, &catalog, &[]);
        read(&model, &decide_by(stages, disabled.map(|guard| guard.id), &model, &self.settings).unwrap())
    }

    fn plan(&self) -> Value {
        let (mut changes, mut stored, mut outputs) = (Vec::new(), Vec::new(), Map::new());
        let mut root = json!({});
        for change in &self.changes {
            let (address, before) = (change.address.to_string(), self.filled(&change.before, &change.address));
            let is_new = change.actions.contains(&"create");
            let mut after = change.after.clone();
            for made in MADE.into_iter().filter(|_| !change.after.is_null()) {
                after[made] = if is_new { UNKNOWN.into() } else { before[made].clone() };
            }
            if change.actions == ["no-op"] {
                after = before.clone();
            }
            let detail = json!({
                "actions": change.actions, "before": before, "after": known(&after), "after_unknown": unknown(&after),
                "after_sensitive": change.sensitive,
            });
            changes.push(json!({ "address": address, "previous_address": change.previous_address, "change": detail }));
            if !before.is_null() {
                let parents = references(&change.before).into_iter();
                let parents: Vec<String> = parents
                    .map(|own| parent(&own, &change.address).family().to_string())
                    .chain(change.dependencies.clone())
                    .collect();
                stored.push(json!({ "address": address, "values": before, "depends_on": parents }));
            }
            if !change.after.is_null() {
                declare(&mut root, change);
            }
        }
        for (name, before, after) in &self.outputs {
            let before = self.filled(before, &"output.root".parse().unwrap());
            outputs.insert(name.clone(), json!({ "actions": ["update"], "before": before, "after_unknown": true }));
            root["outputs"][name] = json!({ "expression": expression(after) });
        }
        json!({
            "format_version": "1.2", "terraform_version": "1.15.5", "complete": true,
            "resource_changes": changes, "output_changes": outputs,
            "prior_state": { "values": { "root_module": { "resources": stored } } },
            "configuration": { "provider_config": self.providers, "root_module": root },
        })
    }

    fn filled(&self, value: &Value, holder: &InstanceAddress) -> Value {
        let fill = |text: String, reference: String| {
            let parent = self.changes.iter().find(|own| own.address == parent(&reference, holder)).unwrap();
            let held = parent.before[reference.rsplit('.').next().unwrap()].as_str().unwrap();
            text.replace(&format!("${{{reference}}}"), held)
        };
        with_texts(value, &|text| references(&text.into()).into_iter().fold(text.to_owned(), fill).into())
    }
}

pub(super) fn moves(model: &Model<'_>, matching: &Matching) -> Vec<String> {
    let line = |(old, new): (Old, New)| {
        format!("{} → {} [{}]", model.address(old), model.address(new), matching.pairing.evidence(new).unwrap().id())
    };
    matching.pairing.pairs().filter(|(old, new)| !old.is_at(*new)).map(line).collect()
}

fn declare(root: &mut Value, Change { address, after, provider, .. }: &Change) {
    let steps = address.module.steps().iter();
    let module = steps.fold(root, |caller, step| &mut caller["module_calls"][step.name.as_str()]["module"]);
    let resource_type = address.resource_type().as_str();
    let block = json!({
        "address": address.resource.to_string(), "mode": "managed", "type": resource_type,
        "name": address.resource.name.as_str(), "expressions": expressions(after),
        "provider_config_key": provider.as_deref().or(resource_type.split('_').next()),
    });
    let mut blocks = module["resources"].as_array().cloned().unwrap_or_default();
    blocks.push(block);
    module["resources"] = blocks.into();
}

fn expressions(values: &Value) -> Value {
    let configured = values.as_object().unwrap().iter().filter(|(_, value)| **value != UNKNOWN);
    configured.map(|(name, value)| (name.clone(), expression(value))).collect()
}

fn expression(value: &Value) -> Value {
    match references(value) {
        none if none.is_empty() => json!({ "constant_value": value }),
        some => json!({ "references": some }),
    }
}

fn parent(reference: &str, holder: &InstanceAddress) -> InstanceAddress {
    InstanceAddress { module: holder.module.clone(), ..reference.rsplit_once('.').unwrap().0.parse().unwrap() }
}

fn references(value: &Value) -> Vec<String> {
    let text = value.to_string().replace("\\\"", "\"");
    text.split("${").skip(1).filter_map(|rest| Some(rest.split_once('}')?.0.to_owned())).collect()
}

fn is_unknown(text: &str) -> bool {
    text == UNKNOWN || text.contains("${")
}

fn known(value: &Value) -> Value {
    with_texts(value, &|text| if is_unknown(text) { Value::Null } else { text.into() })
}

fn unknown(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(unknown).collect(),
        Value::Object(members) => members.iter().map(|(name, own)| (name.clone(), unknown(own))).collect(),
        _ => value.as_str().is_some_and(is_unknown).into(),
    }
}

fn with_texts(value: &Value, change: &dyn Fn(&str) -> Value) -> Value {
    match value {
        Value::String(text) => change(text),
        Value::Array(items) => items.iter().map(|item| with_texts(item, change)).collect(),
        Value::Object(members) => members.iter().map(|(name, own)| (name.clone(), with_texts(own, change))).collect(),
        _ => value.clone(),
    }
}
