//! Reads single entries of a plan: changes, and the resources of its prior state.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::value::RawValue;

use super::marks::{marked_paths, with_unknowns};
use super::wire::{ResourceChange, StateResource, Verb, Word};
use super::{Action, Change, Order, PlanError, ReplaceReason, Role};
use crate::address::{
    AddressReader, InstanceAddress, InstanceKey, Mode, ModuleInstance, Quoting, ResourceAddress, ResourceType,
};
use crate::slice::Slice;
use crate::value::{AttributePath, Decoder, Secrets, Step, Value};

/// What some entries hold.
#[derive(Default)]
pub(super) struct Findings {
    pub(super) changes: Vec<Change>,
    pub(super) data_sources: FxHashMap<InstanceAddress, Value>,
    pub(super) vanished_modules: FxHashSet<ModuleInstance>,
    pub(super) secrets: Secrets,
}

impl Findings {
    /// Of a data source that both have, the earlier value stays.
    pub(super) fn add(&mut self, later: Self) {
        self.changes.extend(later.changes);
        for (address, values) in later.data_sources {
            self.data_sources.entry(address).or_insert(values);
        }
        self.vanished_modules.extend(later.vanished_modules);
        self.secrets.extend(&later.secrets);
    }
}

pub(super) struct Reader {
    pub(super) found: Findings,
    quoting: Quoting,
    addresses: AddressReader,
    decoder: Decoder,
    /// The last object and the last instance of each type, with which the next shares most values.
    siblings: FxHashMap<ResourceType, [Value; 2]>,
    /// This and `dependencies` are caches by JSON text, which the instances of a resource share.
    mirrors: FxHashMap<Box<str>, Value>,
    dependencies: FxHashMap<Box<str>, Slice<ResourceAddress>>,
}

impl Reader {
    pub(super) fn new(quoting: Quoting) -> Self {
        let (found, decoder, siblings, mirrors, dependencies) = Default::default();
        Self { found, quoting, addresses: AddressReader::new(quoting), decoder, siblings, mirrors, dependencies }
    }

    fn value(&mut self, raw: Option<&RawValue>) -> Result<Value, PlanError> {
        Ok(raw.map(|raw| self.decoder.decode(raw.get())).transpose()?.unwrap_or_default())
    }

    /// The two sides of a change.
    fn objects(&mut self, address: &InstanceAddress, raw: [Option<&RawValue>; 2]) -> Result<[Value; 2], PlanError> {
        let [before, after] = self.siblings.entry(address.resource_type().clone()).or_default();
        let mut read = |json: Option<&str>, sibling: &mut Value| -> Result<Value, PlanError> {
            let Some(json) = json else { return Ok(Value::Null) };
            *sibling = self.decoder.decode_like(json, sibling)?;
            Ok(sibling.clone())
        };
        let [old, new] = raw.map(|raw| raw.map(RawValue::get));
        let before = read(old, before)?;
        let after = if new == old { before.clone() } else { read(new, after)? };
        Ok([before, after])
    }

    /// A tree such as `after_unknown`, in which `true` marks a part. Most hold no mark and need no decoding.
    fn mirror(&mut self, raw: Option<&RawValue>) -> Result<Value, PlanError> {
        let Some(json) = raw.map(RawValue::get).filter(|json| json.contains("true")) else { return Ok(Value::Null) };
        if let Some(mirror) = self.mirrors.get(json) {
            return Ok(mirror.clone());
        }
        let mirror = self.value(raw)?;
        self.mirrors.insert(json.into(), mirror.clone());
        Ok(mirror)
    }

    pub(super) fn address(&mut self, text: &str, index: Option<&RawValue>) -> Result<InstanceAddress, PlanError> {
        let mut address = self.addresses.read(text)?;
        if self.quoting == Quoting::Go {
            match self.value(index)? {
                Value::Text(key) => address.key = InstanceKey::text(&key),
                Value::Number(index) => address.key = index.parse().map_or(address.key, InstanceKey::Index),
                _ => {}
            }
        }
        Ok(address)
    }

    pub(super) fn dependencies(&mut self, raw: Option<&RawValue>) -> Result<Slice<ResourceAddress>, PlanError> {
        let Some(json) = raw.map(RawValue::get) else { return Ok(Slice::default()) };
        if !self.dependencies.contains_key(json) {
            let listed = self.value(raw)?;
            let resources = listed.items().iter().filter_map(|text| text.as_str()?.parse::<InstanceAddress>().ok());
            self.dependencies.insert(json.into(), resources.map(|address| address.family()).collect());
        }
        Ok(self.dependencies[json].clone())
    }

    /// Records the secrets that `marks` points to in `value`, and returns where they are.
    fn sensitive_paths(&mut self, marks: Option<&RawValue>, value: &Value) -> Result<Vec<AttributePath>, PlanError> {
        let paths = marked_paths(&self.mirror(marks)?);
        paths.iter().for_each(|path| self.found.secrets.add(value.at(path)));
        Ok(paths)
    }

    pub(super) fn add_change(&mut self, entry: &ResourceChange<'_>) -> Result<(), PlanError> {
        let (detail, action) = (&entry.change, action(entry));
        let address = self.address(&entry.address.0, entry.index)?;
        let [before, after] = self.objects(&address, [detail.before, detail.after])?;
        let after = with_unknowns(&after, &self.mirror(detail.after_unknown)?);
        let mut sensitive = self.sensitive_paths(detail.before_sensitive, &before)?;
        sensitive.extend(self.sensitive_paths(detail.after_sensitive, &after)?);
        sensitive.sort();
        sensitive.dedup();
        match address.resource.mode {
            Mode::Managed => {}
            Mode::Data => {
                self.found.data_sources.extend((!after.is_null()).then_some((address, after)));
                return Ok(());
            }
            Mode::Ephemeral => return Ok(()),
        }
        if entry.action_reason.as_ref().is_some_and(|Word(reason)| reason == "delete_because_no_module") {
            self.found.vanished_modules.insert(address.module.clone());
        }
        let previous_address =
            entry.previous_address.as_ref().map(|Word(text)| self.address(text, None)).transpose()?;
        let role = match (&entry.deposed, &detail.importing) {
            (Some(_), _) => Role::Deposed,
            (None, Some(_)) => Role::Imported,
            (None, None) => Role::Current,
        };
        let change = Change {
            previous_address: previous_address.filter(|previous| *previous != address).map(Box::new),
            address,
            action,
            role,
            tainted: matches!(action, Action::Replace(_, ReplaceReason::Tainted)),
            is_spared: action == Action::Forget
                && entry.action_reason.as_ref().is_some_and(|Word(reason)| reason.contains("lifecycle_destroy")),
            dependencies: Slice::default(),
            before,
            after,
            identity: self.value(detail.before_identity)?,
            sensitive: sensitive.into(),
            replace_paths: self.value(detail.replace_paths)?.items().iter().map(path_from_list).collect(),
            withheld: None,
        };
        self.found.changes.push(change);
        Ok(())
    }

    /// A resource of the prior state that has no change.
    pub(super) fn add_unplanned(
        &mut self,
        address: InstanceAddress,
        resource: &StateResource<'_>,
    ) -> Result<(), PlanError> {
        let [values, _] = self.objects(&address, [resource.values, None])?;
        let dependencies = self.dependencies(resource.depends_on)?;
        let sensitive = self.sensitive_paths(resource.sensitive_values, &values)?.into();
        match address.resource.mode {
            Mode::Data => drop(self.found.data_sources.entry(address).or_insert(values)),
            Mode::Ephemeral => {}
            Mode::Managed => self.found.changes.push(Change {
                address,
                previous_address: None,
                action: Action::NotPlanned,
                role: Role::Current,
                tainted: resource.tainted,
                is_spared: false,
                dependencies,
                before: values.clone(),
                after: values,
                identity: Value::Null,
                sensitive,
                replace_paths: Slice::default(),
                withheld: None,
            }),
        }
        Ok(())
    }
}

pub(super) fn action(entry: &ResourceChange<'_>) -> Action {
    let reason = match entry.action_reason.as_ref().map(|Word(reason)| &**reason) {
        Some("replace_because_tainted") => ReplaceReason::Tainted,
        Some("replace_by_request") => ReplaceReason::Requested,
        Some("replace_by_triggers") => ReplaceReason::Triggered,
        _ => ReplaceReason::Forced,
    };
    use Verb::{Create, Delete, Forget, NoOp, Update};
    match entry.change.actions.0 {
        [Some(NoOp), None, _] => Action::NoOp,
        [Some(Create), None, _] => Action::Create,
        [Some(Update), None, _] => Action::Update,
        [Some(Delete), None, _] => Action::Delete,
        [Some(Forget), None, _] => Action::Forget,
        [Some(Delete), Some(Create), None] => Action::Replace(Order::DeleteFirst, reason),
        [Some(Create), Some(Delete), None] => Action::Replace(Order::CreateFirst, reason),
        [Some(Create), Some(Forget), None] | [Some(Forget), Some(Create), None] => Action::ForgetAndCreate,
        _ => Action::Unrecognised,
    }
}

fn path_from_list(steps: &Value) -> AttributePath {
    steps.items().iter().map_while(Step::of_value).collect()
}
