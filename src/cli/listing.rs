//! Lists of moves on stderr, for `blocks` and `script`.

use std::collections::BTreeMap;

use super::output;
use crate::moves::{Obstacle, Unexpressed};
use crate::stack::Stack;
use crate::text::counted;

const MAX_LINES: usize = 50;
pub(super) const REFRESH: &str = "run `apply -refresh-only`, then tfmoved again";

pub(super) fn folded(lines: impl ExactSizeIterator<Item = String>) -> String {
    let rest = lines.len().checked_sub(MAX_LINES).filter(|&rest| rest > 0);
    let rest = rest.map(|rest| format!("and {rest} more, which `tfmoved report --format json` lists"));
    lines.take(MAX_LINES).chain(rest).map(|line| format!("  {line}")).collect::<Vec<_>>().join("\n")
}

/// One warning for each obstacle.
pub(super) fn warn_of_unexpressed(
    stacks: &[Stack],
    unexpressed: &[Unexpressed],
    remedy: impl Fn(Obstacle) -> &'static str,
) {
    let mut groups: BTreeMap<Obstacle, Vec<_>> = BTreeMap::new();
    unexpressed.iter().for_each(|own| groups.entry(own.obstacle).or_default().push(own.pair));
    for (obstacle, pairs) in groups {
        let lines = pairs.iter().map(|pair| pair.name(stacks));
        let count = counted(pairs.len(), "move");
        output::warning(&format_args!(
            "{count} left out: {obstacle}\n{}\nBefore you apply: {}",
            folded(lines),
            remedy(obstacle)
        ));
    }
}

pub(super) fn warn_of_doomed(objects: impl ExactSizeIterator<Item = String>) {
    if objects.len() > 0 {
        let count = counted(objects.len(), "object");
        output::warning(&format_args!(
            "the next apply destroys {count} whose address goes to another:\n{}",
            folded(objects)
        ));
    }
}
