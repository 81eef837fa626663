//! The plan as `plan` prints it for people, pasted or taken from a log.
//!
//! It leaves out sensitive values, unchanged values and unchanged objects. Those become unknowns that are listed as
//! [`Withheld`], never nulls.

mod diff;
mod heading;
mod log;
mod sections;
mod summary;
#[cfg(test)]
mod tests;
mod values;

use rustc_hash::{FxHashMap, FxHashSet};

use super::error::PrintedError;
use super::{Action, Change, Dialect, Output, Plan, PlanError, PlanKind, Role, Withheld, order};
use crate::address::{InstanceAddress, Mode, ResourceAddress, ResourceType};
use crate::slice::Slice;
use crate::value::{Text, Value};
use diff::{Body, Member, Side};
use heading::{Heading, Reason, Subject};
use sections::Sections;
use values::{Reading, Shape};

/// What is known of the objects and the code that a printed plan does not show.
#[derive(Clone, Default)]
pub(crate) struct Printed {
    /// The log of the refresh came with it, and that names the unchanged objects too.
    pub(crate) lists_every_object: bool,
    /// The resources of which it says that the code no longer has them.
    pub(crate) undeclared: FxHashSet<ResourceAddress>,
}

type Shapes = FxHashMap<ResourceType, Shape>;

/// `None` if the text has no sign of being a printed plan.
pub(super) fn plan(text: &str) -> Result<Option<Plan>, PlanError> {
    let text = log::without_colours(text);
    let Some(lines) = log::engine_lines(&text)? else {
        let has_entry = text.lines().any(|line| line.find("# ").is_some_and(|at| Heading::read(&line[at..]).is_some()));
        return if has_entry || text.contains(": Refreshing state...") {
            Err(PrintedError::NoTotals.into())
        } else {
            Ok(None)
        };
    };
    let sections = Sections::read(&lines)?;
    let mut shapes = Shapes::default();
    for (heading, body) in sections.entries.iter().filter(|(own, _)| own.address.resource.mode == Mode::Managed) {
        shapes.entry(heading.address.resource_type().clone()).or_default().learn(body);
    }
    let (mut plan, mut printed) = (without_resources(&sections), Printed::default());
    for (heading, body) in &sections.entries {
        let address = &heading.address;
        match (heading.subject, address.resource.mode) {
            (Subject::Change(action), Mode::Managed) => {
                plan.changes.push(change(heading, action, body, &shapes[address.resource_type()]))
            }
            (Subject::Read, _) => {
                let values = Reading::new(Side::After, true).object(body, &Shape::default());
                plan.data_sources.push((address.clone(), values));
            }
            (Subject::Drift { is_gone: true }, _) => plan.stale_entries.push(address.clone()),
            _ => {}
        }
        if matches!(heading.reason, Some(Reason::NoBlock | Reason::NoModule)) {
            printed.undeclared.insert(address.family());
        }
        plan.vanished_modules.extend((heading.reason == Some(Reason::NoModule)).then(|| address.module.clone()));
    }
    sections.summary.ok_or(PrintedError::NoTotals)?.check(&plan.changes)?;
    printed.lists_every_object = add_unchanged(&mut plan, &sections.refreshed, &shapes);
    order::sort(&mut plan.changes);
    if order::first_repeated(&plan.changes).is_some() {
        return Err(PrintedError::Several.into());
    }
    plan.data_sources.sort_by(|a, b| a.0.cmp(&b.0));
    plan.stale_entries.sort();
    plan.stale_entries.dedup();
    Ok(Some(Plan { printed: Some(printed), ..plan }))
}

fn without_resources(sections: &Sections) -> Plan {
    let mut changes = sections.entries.iter().filter(|(own, _)| matches!(own.subject, Subject::Change(_)));
    let is_plain_delete =
        |(own, _): &(Heading, Body)| own.subject == Subject::Change(Action::Delete) && own.reason.is_none();
    // Only a destroy plan deletes without giving a reason.
    let destroys_all = changes.clone().any(|(own, _)| own.role == Role::Current) && changes.all(is_plain_delete);
    let kind = sections.kind.unwrap_or(if destroys_all { PlanKind::Destroy } else { PlanKind::Full });
    Plan {
        outputs: sections.outputs.iter().map(output).collect(),
        variables: Value::map(Vec::new()),
        ..Plan::empty(sections.dialect.unwrap_or(Dialect::Terraform), sections.version, kind)
    }
}

fn output(member: &Member) -> Output {
    let [before, after] = [Side::Before, Side::After].map(|side| Reading::new(side, false).output(member));
    Output { name: member.name.clone(), before, after }
}

fn change(heading: &Heading, action: Action, body: &Body, shape: &Shape) -> Change {
    let is_one_sided = matches!(action, Action::Create | Action::Delete);
    let [mut old, mut new] = [Side::Before, Side::After].map(|side| Reading::new(side, is_one_sided));
    let before = if action == Action::Create { Value::Null } else { old.object(body, shape) };
    let after = if matches!(action, Action::Delete | Action::Forget) { Value::Null } else { new.object(body, shape) };
    let joined = |mut paths: Vec<_>, more: Vec<_>| {
        paths.extend(more);
        paths.sort();
        paths.dedup();
        Slice::from(paths)
    };
    Change {
        address: heading.address.clone(),
        previous_address: heading.previous_address.clone().map(Box::new),
        action,
        role: heading.role,
        tainted: heading.is_tainted,
        is_spared: action == Action::Forget && heading.reason == Some(Reason::Spared),
        dependencies: Slice::default(),
        before,
        after,
        identity: Value::Null,
        sensitive: joined(old.sensitive, new.sensitive),
        replace_paths: new.replace_paths.into_iter().collect(),
        withheld: Some(Box::new(Withheld {
            after: new.withheld.into(),
            reformatted: joined(old.reformatted, new.reformatted),
            hides_unchanged: old.hides_unchanged || new.hides_unchanged,
        })),
    }
}

/// Adds the objects that only the refresh names, and says whether it seems to name them all.
fn add_unchanged(plan: &mut Plan, refreshed: &[(InstanceAddress, Option<Text>)], shapes: &Shapes) -> bool {
    let mut others: FxHashMap<_, _> = refreshed.iter().map(|(address, id)| (address, id)).collect();
    let mut names_all = !others.is_empty() && plan.kind == PlanKind::Full;
    for change in plan.changes.iter().filter(|change| change.role != Role::Deposed) {
        let was_refreshed = others.remove(&change.address).or_else(|| others.remove(change.stored_address())).is_some();
        names_all &= was_refreshed || !change.is_stored();
        // It was in the state, and the refresh found it gone.
        plan.stale_entries.extend((was_refreshed && change.action == Action::Create).then(|| change.address.clone()));
    }
    for gone in &plan.stale_entries {
        others.remove(gone);
    }
    let unseen = Shape::default();
    for (address, id) in others.into_iter().filter(|(address, _)| address.resource.mode == Mode::Managed) {
        let shape = shapes.get(address.resource_type()).unwrap_or(&unseen);
        plan.changes.push(change(&Heading::of_unchanged(address), Action::NoOp, &Body::of_id(id.clone()), shape));
    }
    names_all
}
