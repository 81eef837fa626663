//! One attribute of a pair, before and after, as it may be shown.

use crate::stack::{Pair, Stack};
use crate::value::{AttributePath, Secrets, Shown, Value};

#[derive(PartialEq, Eq, Hash, serde::Serialize)]
pub(crate) struct ValueChange {
    #[serde(rename = "attribute")]
    pub(crate) path: AttributePath,
    pub(crate) before: Shown,
    pub(crate) after: Shown,
}

/// Shows both sides of one attribute of a pair, hiding what either side marks as sensitive.
pub(crate) fn value_change(
    stacks: &[Stack],
    secrets: &Secrets,
    pair: Pair,
    path: &AttributePath,
    values: [&Value; 2],
) -> ValueChange {
    let marks = [pair.from, pair.to].into_iter().filter_map(|id| id.of(stacks).sensitive_mark(path));
    let mark_depth = marks.map(|mark| mark.steps().len().max(1)).min();
    let shown_path = secrets.showable(&path.steps().iter().take(mark_depth.unwrap_or(usize::MAX)).cloned().collect());
    let is_hidden = mark_depth.is_some() || shown_path != *path;
    let [before, after] = values.map(|value| if is_hidden { Shown::hidden() } else { secrets.show(path, value) });
    let (from, to) = (pair.from.of(stacks), pair.to.of(stacks));
    let is_withheld_after = to.withheld.as_ref().is_some_and(|own| own.after.iter().any(|own| own.overlaps(path)));
    let before =
        if !is_hidden && from.withheld.is_some() && !values[0].is_known() { Shown::withheld() } else { before };
    let after = if !is_hidden && is_withheld_after && !values[1].is_known() { Shown::withheld() } else { after };
    ValueChange { path: shown_path, before, after }
}
