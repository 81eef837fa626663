//! Undoes the one effect of planning in a mirror: `abspath(path.module)` leads into it.

use super::difference::{changed_attributes, differ};
use crate::plan::{Action, Change, Plan, ReplaceReason};
use crate::value::{AttributePath, Value};

/// Takes `prefix` out of every desired value, and drops the changes that it alone caused.
pub(crate) fn restore_paths(plan: &mut Plan, prefix: &str) {
    for change in &mut plan.changes {
        let mut restored = Vec::new();
        change.after.for_each_leaf(&mut |steps, leaf| {
            if let Some(text) = leaf.as_str().filter(|text| text.contains(prefix)) {
                restored.push((AttributePath::from(steps), Value::text(&text.replace(prefix, ""))));
            }
        });
        let (paths, values): (Vec<_>, Vec<_>) = restored.into_iter().unzip();
        for (path, value) in paths.iter().zip(values) {
            change.after = change.after.with(path.steps(), value);
        }
        if !paths.is_empty() {
            change.action = action_without(change, &paths);
        }
    }
}

fn action_without(change: &Change, restored: &[AttributePath]) -> Action {
    let is_explained = |forcing: &AttributePath| {
        let (before, after) = (change.before.at(forcing), change.after.at(forcing));
        restored.iter().any(|path| path.overlaps(forcing)) && after.is_known() && !differ(before, after)
    };
    let stays = match change.action {
        Action::Replace(_, ReplaceReason::Forced) => {
            !change.replace_paths.is_empty() && change.replace_paths.iter().all(is_explained)
        }
        action => action == Action::Update,
    };
    match (stays, changed_attributes(&change.before, &change.after).next()) {
        (false, _) => change.action,
        (true, Some(_)) => Action::Update,
        (true, None) => Action::NoOp,
    }
}
