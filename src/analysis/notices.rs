//! What a reader must know about the input before trusting the result.

use rustc_hash::FxHashSet;

use super::{Cause, Context, Replacement};
use crate::config::ConfigWarning;
use crate::matching::{Leftovers, UnusedDirection};
use crate::model::{Model, New, NodeId, Old};
use crate::plan::{Action, PlanKind};
use crate::settings::{IgnoreRule, Settings};
use crate::stack::StackId;
use crate::text::counted;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Notice {
    #[error(transparent)]
    Configuration(ConfigWarning),
    #[error("the files of modules {} are not here, so only the plan was used for them; run `terraform init` to find more moves", .0.join(", "))]
    NotInstalled(Vec<String>),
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
    #[error(
        "{label} is a printed plan, which withholds sensitive and unchanged values, unchanged objects and taints: \
         {} on them, and a hazard or a change after a move may be missed. \
         The folder or the plan JSON shows them all", left_undecided(*undecided)
    )]
    Printed { label: String, undecided: usize },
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
    #[error(
        "{0} has an empty state, and the plan creates everything. If its folder or state key was renamed, the objects are in the old state: pass that file as one more source"
    )]
    EmptyState(String),
    #[error("{} in {file} found no address, such as {first}; nothing will manage what is left there", counted(*count, "object"))]
    LeftInStateFile { file: String, count: usize, first: String },
    #[error("the plan assumes a moved block for {0}, which `tfmoved blocks --write` with this --pair adds to the code")]
    UnwrittenBlock(String),
    #[error("the old code does not declare {first}{}, so --base may not be the code that was applied", if *others > 0 { format!(" and {}", counted(*others, "other object")) } else { String::new() })]
    OtherBase { first: String, others: usize },
    #[error("{0}")]
    Unchecked(String),
}

pub(super) fn gather(
    context: &Context<'_>,
    settings: &Settings,
    unused: Vec<UnusedDirection>,
    replacements: &[Replacement],
    leftovers: &Leftovers,
) -> Vec<Notice> {
    let (model, mut notices, mut absent_modules) = (context.model, Vec::new(), Vec::new());
    for (id, stack) in StackId::enumerate(model.stacks) {
        let label = || if stack.label == "." { "this".to_owned() } else { stack.label.clone() };
        let undecided = || undecided_by_printing(model, id, leftovers);
        notices.extend(stack.plan.printed.as_ref().map(|_| Notice::Printed { label: label(), undecided: undecided() }));
        notices.extend(match stack.plan.kind {
            PlanKind::Full if stack.plan.printed.is_some() => None,
            PlanKind::Full => is_starting_afresh(context, id, leftovers).then(|| Notice::EmptyState(label())),
            PlanKind::State => left_in_state_file(context, id),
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
        if let [first, others @ ..] = &*stack.old_code.undeclared {
            notices.push(Notice::OtherBase { first: first.to_string(), others: others.len() });
        }
        let unwritten = stack.given_blocks.iter().map(|block| format!("{} → {}", block.from, block.to));
        notices.extend(unwritten.map(Notice::UnwrittenBlock));
        for warning in &stack.configuration.warnings {
            match warning {
                ConfigWarning::NotInstalled(module) => absent_modules.push(module.clone()),
                _ => notices.push(Notice::Configuration(warning.clone())),
            }
        }
    }
    absent_modules.sort();
    absent_modules.dedup();
    notices.extend(match &absent_modules[..] {
        [] => None,
        [only] => Some(Notice::Configuration(ConfigWarning::NotInstalled(only.clone()))),
        _ => Some(Notice::NotInstalled(absent_modules)),
    });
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
    // Copies of one configuration have the same things to say.
    let mut seen = FxHashSet::default();
    notices.retain(|notice| seen.insert(notice.to_string()));
    notices
}

/// The objects in question, or waiting for one, of which the plan withholds a value or the users.
fn undecided_by_printing(model: &Model<'_>, stack: StackId, leftovers: &Leftovers) -> usize {
    let questions = leftovers.questions.iter().filter(|question| {
        let (old, new) = question.suggestion;
        model[old].id.stack == stack && (model.is_generated(old) || !model.withheld_arguments(old, new).is_empty())
    });
    questions.map(|question| question.olds.len() + question.waiting.len()).sum()
}

fn left_undecided(count: usize) -> String {
    match count {
        0 => "no undecided object depends".to_owned(),
        1 => "1 undecided object depends".to_owned(),
        _ => format!("{count} undecided objects depend"),
    }
}

fn is_starting_afresh(context: &Context<'_>, stack: StackId, leftovers: &Leftovers) -> bool {
    let mut offered = leftovers.questions.iter().flat_map(|question| &question.news);
    let is_new = |node: NodeId| {
        context.model[node].change.action == Action::Create && context.pairing.new_side(New(node)).partner().is_none()
    };
    context.model.in_stack(stack).len() > 0
        && context.model.in_stack(stack).all(is_new)
        && !offered.any(|new| context.id(*new).stack == stack)
}

fn left_in_state_file(context: &Context<'_>, stack: StackId) -> Option<Notice> {
    let mut left = context.model.in_stack(stack).filter(|node| context.pairing.old(Old(*node)).is_open());
    let first = context.model.address(left.next()?).to_string();
    Some(Notice::LeftInStateFile { file: context.model.stacks[stack].label.clone(), count: left.count() + 1, first })
}

fn is_used(model: &Model<'_>, rule: &IgnoreRule) -> bool {
    let changes = model.nodes().map(|node| node.change).filter(|change| change.action != Action::NoOp);
    let mut of_type = changes.filter(|change| *change.address.resource_type() == rule.resource_type);
    of_type.any(|change| rule.path_in(&change.before).or_else(|| rule.path_in(&change.after)).is_some())
}
