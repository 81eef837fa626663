//! The engine gets a process group of its own. In ours it would get a Ctrl-C from the terminal, which
//! cannot be told from a signal sent to us alone, and a second signal makes it quit without unlocking.
//!
//! Sending a signal fails only when the engine has just ended, so the outcome is ignored.

use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::Duration;

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid};

/// Signals that come too close together count as one.
const BETWEEN_SIGNALS: Duration = Duration::from_millis(300);

pub(super) fn detach(command: &mut Command) {
    command.process_group(0);
}

/// As a terminal would, which also reaches an engine behind a wrapper script.
pub(super) fn interrupt(child: &Child) {
    let _ = kill_process_group(Pid::from_child(child), Signal::INT);
    let _ = kill_process_group(Pid::from_child(child), Signal::CONT);
}

/// Terragrunt passes on one signal: after 15 seconds, or at once if it gets a second. Had the whole group
/// been signalled, that would be the engine's second.
pub(super) fn interrupt_through_terragrunt(child: &Child) {
    let _ = kill_process(Pid::from_child(child), Signal::INT);
    std::thread::sleep(BETWEEN_SIGNALS);
    let _ = kill_process(Pid::from_child(child), Signal::INT);
}

pub(super) fn kill(child: &mut Child) {
    let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
}

/// The system stops the whole group when any member, such as `ssh`, turns to the terminal.
pub(super) fn waits_for_terminal(child: &Child) -> bool {
    let status = waitid(WaitId::Pid(Pid::from_child(child)), WaitIdOptions::STOPPED | WaitIdOptions::NOHANG);
    let signal = status.ok().flatten().and_then(|status| status.stopping_signal());
    signal.is_some_and(|signal| signal == Signal::TTIN.as_raw() || signal == Signal::TTOU.as_raw())
}
