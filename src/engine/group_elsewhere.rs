//! `group` where there are no process groups: the console itself gives each Ctrl-C to the engine.

use std::process::{Child, Command};

pub(super) fn detach(_: &mut Command) {}

pub(super) fn interrupt(_: &Child) {}

pub(super) fn interrupt_through_terragrunt(_: &Child) {}

pub(super) fn kill(child: &mut Child) {
    let _ = child.kill();
}

pub(super) fn waits_for_terminal(_: &Child) -> bool {
    false
}
