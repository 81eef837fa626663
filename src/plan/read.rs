//! From the wire format to a [`Plan`].

use super::changes::Signs;
use super::document::Document;
use super::entries::{Reader, action};
use super::marks::{marked_paths, with_unknowns};
use super::{Action, Dialect, EngineVersion, Output, Plan, PlanError, PlanKind, order, prior_state};
use crate::address::Quoting;
use crate::value::{Secrets, Text, Value};

const FIRST_WITH_DELETE_REASONS: EngineVersion = EngineVersion::new(1, 1);
const FIRST_WITH_COMPLETE: EngineVersion = EngineVersion::new(1, 8);

pub(super) fn plan(mut document: Document<'_>) -> Result<Plan, PlanError> {
    if document.errored == Some(true) {
        return Err(PlanError::Errored);
    }
    let version = document.terraform_version.as_deref().and_then(EngineVersion::parse);
    let quoting = Quoting::of(version);
    let changes = document.resource_changes.take().unwrap_or_default();
    let signs = changes.signs;
    let mut found = changes.finish(quoting)?;
    if let Some(address) = order::first_repeated(&found.changes) {
        return Err(PlanError::Repeated(address.to_string()));
    }
    let planned = found.changes.len();
    if let Some(root) = document.prior_state.take().and_then(|state| state.values?.root_module) {
        let unplanned = prior_state::read(&root, &mut found.changes, quoting)?;
        found.add(unplanned);
    }
    let has_unplanned = found.changes.len() > planned;
    if has_unplanned {
        order::sort(&mut found.changes);
    }
    let (dialect, kind) = (dialect(&document, version, signs), kind(&document, version, signs, has_unplanned));
    let gone = document.resource_drift.iter().flatten().filter(|entry| action(entry) == Action::Delete);
    let mut reader = Reader::new(quoting);
    let mut stale_entries: Vec<_> =
        gone.filter_map(|entry| reader.address(&entry.address.0, entry.index).ok()).collect();
    stale_entries.sort();

    let variables = Value::map(
        document.variables.entries().iter().map(|(name, entry)| (name.clone(), entry.get("value").clone())).collect(),
    );
    add_variable_secrets(&mut found.secrets, document.configuration.get("root_module"), &|name| {
        variables.get(name).clone()
    });
    for (_, output) in document.output_changes.entries() {
        for (side, marks) in [("before", "before_sensitive"), ("after", "after_sensitive")] {
            marked_paths(output.get(marks)).iter().for_each(|path| found.secrets.add(output.get(side).at(path)));
        }
    }
    let mut data_sources: Vec<_> = found.data_sources.into_iter().collect();
    data_sources.sort_by(|a, b| a.0.cmp(&b.0));
    let mut plan = Plan {
        changes: found.changes,
        data_sources,
        outputs: document.output_changes.entries().iter().map(output).collect(),
        variables,
        configuration: document.configuration,
        vanished_modules: found.vanished_modules,
        stale_entries,
        secrets: found.secrets,
        ..Plan::empty(dialect, version, kind)
    };
    plan.infer_hidden_moves();
    Ok(plan)
}

fn output((name, change): &(Text, Value)) -> Output {
    let after = with_unknowns(change.get("after"), change.get("after_unknown"));
    Output { name: name.clone(), before: change.get("before").clone(), after }
}

fn kind(document: &Document<'_>, version: Option<EngineVersion>, signs: Signs, has_unplanned: bool) -> PlanKind {
    let gives_reasons = version.is_none_or(|version| version >= FIRST_WITH_DELETE_REASONS);
    if document.deferred_changes.as_ref().is_some_and(|deferred| !deferred.is_empty()) {
        PlanKind::Deferred
    } else if gives_reasons && signs.has_current_object && !signs.has_ordinary_change {
        // Only a destroy plan deletes without giving a reason.
        PlanKind::Destroy
    } else if document.complete == Some(false) || has_unplanned && signs.has_entries {
        PlanKind::Partial
    } else if has_unplanned {
        PlanKind::RefreshOnly
    } else {
        PlanKind::Full
    }
}

/// Both engines call their version `terraform_version`, so other signs must tell them apart.
fn dialect(document: &Document<'_>, version: Option<EngineVersion>, signs: Signs) -> Dialect {
    let lacks_terraform_fields =
        document.errored.is_some() && version.is_none_or(|version| version >= FIRST_WITH_COMPLETE);
    if document.complete.is_none() && (lacks_terraform_fields || signs.has_opentofu_provider) {
        Dialect::OpenTofu
    } else {
        Dialect::Terraform
    }
}

/// Sensitive variables are secrets even where the code strips the mark with `nonsensitive`.
fn add_variable_secrets(secrets: &mut Secrets, module: &Value, given: &dyn Fn(&str) -> Value) {
    for (name, variable) in module.get("variables").entries() {
        if *variable.get("sensitive") == Value::Bool(true) {
            secrets.add(&given(name));
            secrets.add(variable.get("default"));
        }
    }
    for (_, call) in module.get("module_calls").entries() {
        add_variable_secrets(secrets, call.get("module"), &|name| {
            call.get("expressions").get(name).get("constant_value").clone()
        });
    }
}
