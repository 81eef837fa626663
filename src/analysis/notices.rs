//! What a reader must know about the input before trusting the result.

use rustc_hash::FxHashSet;

use super::{Cause, Replacement};
use crate::config::ConfigWarning;
use crate::matching::UnusedDirection;
use crate::model::Model;
use crate::plan::{Action, PlanKind};
use crate::settings::{IgnoreRule, Settings};
use crate::text::counted;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Notice {
    #[error(transparent)]
    Configuration(ConfigWarning),
    #[error(transparent)]
    Unused(UnusedDirection),
    #[error("the ignore rule {0} matches no attribute of anything that changes")]
    UnusedIgnore(IgnoreRule),
    #[error("the rule for {0} matches nothing in the plan")]
    UnusedRule(String),
    #[error(
        "{0} is a partial plan (-target or -exclude): a delete's partner may be outside it, so plan in full before you apply"
    )]
    Partial(String),
    #[error("{0} defers some changes: a delete's partner may be among them")]
    Deferred(String),
    #[error("{0} is a destroy plan: it creates nothing, so it cannot show a rename")]
    Destroy(String),
    #[error("{0} is a refresh-only plan: it changes no resource, so it cannot show a rename")]
    RefreshOnly(String),
    #[error("{0} has actions that this tfmoved does not know; those objects were left alone")]
    UnknownActions(String),
    #[error("-replace does not narrow a plan: beside what was asked for, it replaces {}", counted(*.0, "other object"))]
    ReplacesMore(usize),
}

pub(super) fn gather(
    model: &Model<'_>,
    settings: &Settings,
    unused: Vec<UnusedDirection>,
    replacements: &[Replacement],
) -> Vec<Notice> {
    let mut notices = Vec::new();
    for stack in model.stacks {
        let label = || if stack.label == "." { "this".to_owned() } else { stack.label.clone() };
        notices.extend(match stack.plan.kind {
            PlanKind::Full => None,
            PlanKind::Partial => Some(Notice::Partial(label())),
            PlanKind::Deferred => Some(Notice::Deferred(label())),
            PlanKind::Destroy => Some(Notice::Destroy(label())),
            PlanKind::RefreshOnly => Some(Notice::RefreshOnly(label())),
        });
        notices.extend(
            stack
                .plan
                .changes
                .iter()
                .any(|change| change.action == Action::Unrecognised)
                .then(|| Notice::UnknownActions(label())),
        );
        notices.extend(stack.configuration.warnings.iter().cloned().map(Notice::Configuration));
    }
    notices.extend(unused.into_iter().map(Notice::Unused));
    notices.extend(settings.ignore.iter().filter(|rule| !is_used(model, rule)).cloned().map(Notice::UnusedIgnore));
    if !settings.rules.is_empty() {
        let present: FxHashSet<_> = model.nodes().map(|node| node.change.address.resource_type()).collect();
        let idle = settings.rules.iter().filter(|rule| !rule.type_names().any(|name| present.contains(name)));
        notices.extend(idle.filter_map(|rule| Some(Notice::UnusedRule(rule.types.first()?.to_string()))));
    }
    let requested = replacements.iter().filter(|replacement| matches!(replacement.cause, Cause::Requested)).count();
    let all: usize = replacements.iter().map(|replacement| 1 + replacement.cascade.len()).sum();
    notices.extend((requested > 0 && all > requested).then_some(Notice::ReplacesMore(all - requested)));
    notices
}

fn is_used(model: &Model<'_>, rule: &IgnoreRule) -> bool {
    let changes = model.nodes().map(|node| node.change).filter(|change| change.action != Action::NoOp);
    let mut of_type = changes.filter(|change| *change.address.resource_type() == rule.resource_type);
    of_type.any(|change| rule.path_in(&change.before).or_else(|| rule.path_in(&change.after)).is_some())
}
