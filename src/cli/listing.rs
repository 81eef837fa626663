//! Lists of moves on stderr, for the commands that carry them out.

use std::collections::{BTreeMap, BTreeSet};

use super::output;
use crate::moves::{Obstacle, Unexpressed, apply_order};
use crate::stack::{Pair, Stack};
use crate::text::counted;

const MAX_LINES: usize = 50;
pub(super) const REFRESH: &str = "run `apply -refresh-only`, then tfmoved again";

pub(super) fn folded(lines: impl ExactSizeIterator<Item = String>) -> String {
    let rest = lines.len().checked_sub(MAX_LINES).filter(|&rest| rest > 0);
    let rest = rest.map(|rest| format!("and {rest} more"));
    lines.take(MAX_LINES).chain(rest).map(|line| format!("  {line}")).collect::<Vec<_>>().join("\n")
}

/// One warning for each obstacle.
pub(super) fn warn_of_unexpressed(
    stacks: &[Stack],
    unexpressed: &[Unexpressed],
    remedy: impl Fn(Obstacle, &[Pair]) -> String,
) {
    let mut groups: BTreeMap<Obstacle, Vec<_>> = BTreeMap::new();
    unexpressed.iter().for_each(|own| groups.entry(own.obstacle).or_default().push(own.pair));
    for (obstacle, pairs) in groups {
        let lines = pairs.iter().map(|pair| pair.name(stacks));
        let count = counted(pairs.len(), "move");
        output::warning(&format_args!(
            "{count} left out: {obstacle}\n{}\nBefore you apply: {}",
            folded(lines),
            remedy(obstacle, &pairs)
        ));
    }
}

pub(super) fn warn_of_doomed(objects: impl ExactSizeIterator<Item = String>) {
    if objects.len() > 0 {
        let count = counted(objects.len(), "object");
        let reason = if objects.len() == 1 { "address goes to another" } else { "addresses go to others" };
        output::warning(&format_args!("the next apply destroys {count} whose {reason}:\n{}", folded(objects)));
    }
}

/// After a split.
pub(super) fn note_apply_order(stacks: &[Stack], pairs: &[Pair], advice: &str) {
    match apply_order(stacks, pairs) {
        Some(orders) => {
            for order in orders {
                let labels: Vec<&str> = order.iter().map(|stack| &*stacks[*stack].label).collect();
                output::note(&format_args!("{advice} in this order: {}", labels.join(", then ")));
            }
        }
        None => {
            output::note(&"objects travel both ways, so no state can go first; apply them all before anything else")
        }
    }
}

pub(super) fn note_state_files(stacks: &[Stack], pairs: &[Pair]) {
    let givers: BTreeSet<_> = pairs.iter().map(|pair| pair.from.stack).collect();
    for file in givers.into_iter().filter_map(|stack| stacks[stack].state_file.as_ref()) {
        output::note(&format_args!(
            "{} goes on listing its objects. Retire the state that it came from, and never apply or destroy with it",
            file.display()
        ));
    }
}
