//! One `state mv` line for each move, for pasting.

use std::fmt::Write;

use super::Target;
use crate::moves::Operation;

/// Nothing but commands, since not every interactive shell takes comments. The engine refuses a move
/// whose destination is still taken, so the lines after a failed one cannot overwrite anything.
pub(crate) fn plain(commands: &[Operation], targets: &[Target<'_>]) -> String {
    let mut text = String::new();
    for Operation { from_stack, from, to, .. } in commands {
        let target = &targets[*from_stack];
        let _ = writeln!(text, "{}", target.command_line("mv", &format!("{} {}", target.word(from), target.word(to))));
    }
    text
}
