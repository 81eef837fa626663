//! From the wire format to a [`Plan`].

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::value::RawValue;

use super::wire::{Document, ResourceChange, StateModule, Word};
use super::{Action, Change, Dialect, EngineVersion, Order, Output, Plan, PlanError, PlanKind, ReplaceReason, Role};
use crate::address::{Endpoint, InstanceAddress, InstanceKey, Mode, ModuleInstance, Quoting, ResourceAddress};
use crate::parallel;
use crate::value::{AttributePath, Decoder, Secrets, Step, Text, Value};

const FIRST_WITH_DELETE_REASONS: EngineVersion = EngineVersion::new(1, 1);
const FIRST_WITH_COMPLETE: EngineVersion = EngineVersion::new(1, 8);

pub(super) fn plan(mut document: Document<'_>) -> Result<Plan, PlanError> {
    if document.errored == Some(true) {
        return Err(PlanError::Errored);
    }
    let version = document.terraform_version.as_deref().and_then(EngineVersion::parse);
    let dialect = dialect(&document, version);
    let entries = document.resource_changes.take().unwrap_or_default();
    // Only a destroy plan deletes without giving a reason.
    let deletes_only = !entries.is_empty()
        && version.is_none_or(|version| version >= FIRST_WITH_DELETE_REASONS)
        && entries.iter().all(|entry| entry.action_reason.is_none() && action(entry) == Action::Delete)
        && entries.iter().any(|entry| entry.deposed.is_none());
    let no_entries = entries.is_empty();

    let quoting = Quoting::of(version);
    let read_part = |entries: &[ResourceChange<'_>]| {
        let mut reader = Reader::new(quoting, entries.len());
        entries.iter().try_for_each(|entry| reader.add_change(entry)).map(|()| reader)
    };
    let parts = parallel::chunks(&entries, read_part);
    drop(entries);
    let mut reader = Reader::new(quoting, 0);
    for part in parts {
        reader.absorb(part?);
    }
    reader.sort();
    let gone = document.resource_drift.iter().flatten().filter(|entry| action(entry) == Action::Delete);
    let mut stale_entries: Vec<_> =
        gone.filter_map(|entry| reader.address(&entry.address.0, entry.index).ok()).collect();
    stale_entries.sort();
    let is_repeated = |two: &&[Change]| two[0].address == two[1].address && two[1].role != Role::Deposed;
    if let Some(two) = reader.changes.windows(2).find(is_repeated) {
        return Err(PlanError::Repeated(two[0].address.to_string()));
    }
    let mut unplanned = Vec::new();
    if let Some(root) = document.prior_state.take().and_then(|state| state.values?.root_module) {
        reader.add_prior_state(&root, &mut unplanned)?;
    }
    let kind = if document.deferred_changes.as_ref().is_some_and(|deferred| !deferred.is_empty()) {
        PlanKind::Deferred
    } else if deletes_only {
        PlanKind::Destroy
    } else if document.complete == Some(false) {
        PlanKind::Partial
    } else if unplanned.is_empty() {
        PlanKind::Full
    } else if no_entries {
        PlanKind::RefreshOnly
    } else {
        PlanKind::Partial
    };
    if !unplanned.is_empty() {
        reader.changes.append(&mut unplanned);
        reader.sort();
    }

    let variables = Value::map(
        document.variables.entries().iter().map(|(name, entry)| (name.clone(), entry.get("value").clone())).collect(),
    );
    reader.add_variable_secrets(document.configuration.get("root_module"), &|name| variables.get(name).clone());
    for (_, output) in document.output_changes.entries() {
        for (side, marks) in [("before", "before_sensitive"), ("after", "after_sensitive")] {
            marked_paths(output.get(marks)).iter().for_each(|path| reader.secrets.add(output.get(side).at(path)));
        }
    }
    let mut data_sources: Vec<_> = reader.data_sources.into_iter().collect();
    data_sources.sort_by(|a, b| a.0.cmp(&b.0));
    let mut plan = Plan {
        dialect,
        version,
        kind,
        changes: reader.changes,
        data_sources,
        outputs: document.output_changes.entries().iter().map(output).collect(),
        variables,
        configuration: document.configuration,
        stored_providers: FxHashMap::default(),
        stored_data_modules: None,
        revision: None,
        workspace: None,
        vanished_modules: reader.vanished_modules,
        stale_entries,
        secrets: reader.secrets,
    };
    plan.infer_hidden_moves();
    Ok(plan)
}

fn output((name, change): &(Text, Value)) -> Output {
    let after = with_unknowns(change.get("after"), change.get("after_unknown"));
    Output { name: name.clone(), before: change.get("before").clone(), after }
}

/// Both engines call their version `terraform_version`, so other signs must tell them apart.
fn dialect(document: &Document<'_>, version: Option<EngineVersion>) -> Dialect {
    let mut providers = document.resource_changes.iter().flatten().filter_map(|entry| entry.provider_name.as_ref());
    let from_its_registry =
        || providers.any(|Word(name)| name.split('/').next().is_some_and(|host| host.contains("opentofu")));
    let lacks_terraform_fields =
        document.errored.is_some() && version.is_none_or(|version| version >= FIRST_WITH_COMPLETE);
    if document.complete.is_none() && (lacks_terraform_fields || { from_its_registry }()) {
        Dialect::OpenTofu
    } else {
        Dialect::Terraform
    }
}

fn action(entry: &ResourceChange<'_>) -> Action {
    let reason = match entry.action_reason.as_ref().map(|Word(reason)| &**reason) {
        Some("replace_because_tainted") => ReplaceReason::Tainted,
        Some("replace_by_request") => ReplaceReason::Requested,
        Some("replace_by_triggers") => ReplaceReason::Triggered,
        _ => ReplaceReason::Forced,
    };
    let word = |position: usize| entry.change.actions.get(position).map_or("", |Word(word)| word);
    match (word(0), word(1), word(2)) {
        ("no-op", "", _) => Action::NoOp,
        ("create", "", _) => Action::Create,
        ("update", "", _) => Action::Update,
        ("delete", "", _) => Action::Delete,
        ("forget", "", _) => Action::Forget,
        ("delete", "create", "") => Action::Replace(Order::DeleteFirst, reason),
        ("create", "delete", "") => Action::Replace(Order::CreateFirst, reason),
        ("create", "forget", "") | ("forget", "create", "") => Action::ForgetAndCreate,
        _ => Action::Unrecognised,
    }
}

struct Reader {
    quoting: Quoting,
    decoder: Decoder,
    secrets: Secrets,
    changes: Vec<Change>,
    data_sources: FxHashMap<InstanceAddress, Value>,
    vanished_modules: FxHashSet<ModuleInstance>,
    /// By their JSON, as all the instances of a resource have the same.
    dependencies: FxHashMap<Box<str>, Arc<[ResourceAddress]>>,
}

impl Reader {
    fn new(quoting: Quoting, size: usize) -> Self {
        Self {
            quoting,
            decoder: Decoder::default(),
            secrets: Secrets::default(),
            changes: Vec::with_capacity(size),
            data_sources: FxHashMap::default(),
            vanished_modules: FxHashSet::default(),
            dependencies: FxHashMap::default(),
        }
    }

    fn absorb(&mut self, part: Self) {
        self.secrets.extend(&part.secrets);
        if self.changes.is_empty() {
            self.changes = part.changes;
        } else {
            self.changes.reserve_exact(part.changes.len());
            self.changes.extend(part.changes);
        }
        self.data_sources.extend(part.data_sources);
        self.vanished_modules.extend(part.vanished_modules);
    }

    fn sort(&mut self) {
        self.changes.sort_unstable_by(|a, b| {
            a.address.cmp(&b.address).then((a.role == Role::Deposed).cmp(&(b.role == Role::Deposed)))
        });
    }

    fn value(&mut self, raw: Option<&RawValue>) -> Result<Value, PlanError> {
        Ok(raw.map(|raw| self.decoder.decode(raw.get())).transpose()?.unwrap_or_default())
    }

    /// A sparse mirror such as `after_unknown`. Most hold no mark and need no decoding.
    fn mirror(&mut self, raw: Option<&RawValue>) -> Result<Value, PlanError> {
        self.value(raw.filter(|raw| raw.get().contains("true")))
    }

    fn address(&mut self, text: &str, index: Option<&RawValue>) -> Result<InstanceAddress, PlanError> {
        let mut address = InstanceAddress::parse(text, self.quoting)?;
        if self.quoting == Quoting::Go {
            match self.value(index)? {
                Value::Text(key) => address.key = InstanceKey::text(&key),
                Value::Number(index) => address.key = index.parse().map_or(address.key, InstanceKey::Index),
                _ => {}
            }
        }
        Ok(address)
    }

    fn dependencies(&mut self, raw: Option<&RawValue>) -> Result<Arc<[ResourceAddress]>, PlanError> {
        let Some(json) = raw.map(RawValue::get) else { return Ok(Arc::default()) };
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
        paths.iter().for_each(|path| self.secrets.add(value.at(path)));
        Ok(paths)
    }

    fn add_change(&mut self, entry: &ResourceChange<'_>) -> Result<(), PlanError> {
        let (detail, action) = (&entry.change, action(entry));
        let mut address = self.address(&entry.address.0, entry.index)?;
        // Instances of one resource come together, and sharing its names makes comparing them cheap.
        if let Some(previous) = self.changes.last().map(|change| &change.address) {
            if previous.resource == address.resource {
                address.resource = previous.resource.clone();
            }
            if previous.module == address.module {
                address.module = previous.module.clone();
            }
        }
        let before = self.value(detail.before)?;
        let after = if detail.after.map(RawValue::get) == detail.before.map(RawValue::get) {
            before.clone()
        } else {
            self.value(detail.after)?
        };
        let after = with_unknowns(&after, &self.mirror(detail.after_unknown)?);
        let mut sensitive = self.sensitive_paths(detail.before_sensitive, &before)?;
        sensitive.extend(self.sensitive_paths(detail.after_sensitive, &after)?);
        sensitive.sort();
        sensitive.dedup();
        match address.resource.mode {
            Mode::Managed => {}
            Mode::Data => {
                self.data_sources.extend((!after.is_null()).then_some((address, after)));
                return Ok(());
            }
            Mode::Ephemeral => return Ok(()),
        }
        if entry.action_reason.as_ref().is_some_and(|Word(reason)| reason == "delete_because_no_module") {
            self.vanished_modules.insert(address.module.clone());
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
            dependencies: Arc::default(),
            before,
            after,
            identity: self.value(detail.before_identity)?,
            sensitive: sensitive.into(),
            replace_paths: self.value(detail.replace_paths)?.items().iter().map(path_from_list).collect(),
        };
        self.changes.push(change);
        Ok(())
    }

    /// Takes what only the prior state knows: data sources, taints, dependencies, and objects outside the plan.
    fn add_prior_state(&mut self, module: &StateModule<'_>, unplanned: &mut Vec<Change>) -> Result<(), PlanError> {
        let module_address =
            module.address.as_ref().map(|Word(text)| Endpoint::parse(text, self.quoting)).transpose()?;
        for resource in module.resources.iter().flatten().filter(|resource| resource.deposed_key.is_none()) {
            let mut address = self.address(&resource.address.0, resource.index)?;
            // Terraform 0.12 leaves the module out of these addresses.
            if let Some(Endpoint::Module(module)) = module_address.as_ref().filter(|_| address.module.is_root()) {
                address.module = module.clone();
            }
            let dependencies = self.dependencies(resource.depends_on)?;
            let position = self.changes.partition_point(|change| change.address < address);
            if let Some(change) = self.changes.get_mut(position).filter(|change| change.address == address) {
                change.tainted |= resource.tainted;
                change.dependencies = dependencies;
                continue;
            }
            let values = self.value(resource.values)?;
            let sensitive = self.sensitive_paths(resource.sensitive_values, &values)?.into();
            match address.resource.mode {
                Mode::Data => drop(self.data_sources.entry(address).or_insert(values)),
                Mode::Ephemeral => {}
                Mode::Managed => unplanned.push(Change {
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
                    replace_paths: Box::default(),
                }),
            }
        }
        module.child_modules.iter().flatten().try_for_each(|child| self.add_prior_state(child, unplanned))
    }

    /// Sensitive variables are secrets even where the code strips the mark with `nonsensitive`.
    fn add_variable_secrets(&mut self, module: &Value, given: &dyn Fn(&str) -> Value) {
        for (name, variable) in module.get("variables").entries() {
            if *variable.get("sensitive") == Value::Bool(true) {
                self.secrets.add(&given(name));
                self.secrets.add(variable.get("default"));
            }
        }
        for (_, call) in module.get("module_calls").entries() {
            self.add_variable_secrets(call.get("module"), &|name| {
                call.get("expressions").get(name).get("constant_value").clone()
            });
        }
    }
}

fn marked_paths(mirror: &Value) -> Vec<AttributePath> {
    let mut paths = Vec::new();
    mirror.for_each_leaf(&mut |steps, leaf| {
        if *leaf == Value::Bool(true) {
            paths.push(steps.into());
        }
    });
    paths
}

fn path_from_list(steps: &Value) -> AttributePath {
    let step = |step: &Value| match step {
        Value::Text(key) => Some(Step::Key(key.clone())),
        Value::Number(index) => index.parse().ok().map(Step::Index),
        _ => None,
    };
    steps.items().iter().map_while(step).collect()
}

/// Puts the unknowns where `after` has a null or a gap for them.
fn with_unknowns(value: &Value, mirror: &Value) -> Value {
    match (value, mirror) {
        (_, Value::Bool(true)) => Value::Unknown,
        (Value::List(items), Value::List(marks)) if !marks.is_empty() => Value::List(
            items
                .iter()
                .enumerate()
                .map(|(index, item)| with_unknowns(item, marks.get(index).unwrap_or(&Value::Null)))
                .collect(),
        ),
        (Value::Map(entries), Value::Map(marks)) if !marks.is_empty() => {
            let present = entries.iter().map(|(key, value)| (key.clone(), with_unknowns(value, mirror.get(key))));
            let absent = marks.iter().filter(|(key, mark)| *mark == Value::Bool(true) && value.find(key).is_none());
            Value::map(present.chain(absent.map(|(key, _)| (key.clone(), Value::Unknown))).collect())
        }
        _ => value.clone(),
    }
}
