//! Results go to stdout, and everything else to stderr. Nothing here panics on a closed pipe.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anstyle::{AnsiColor, Style};

use crate::text::printable;

#[derive(Debug, thiserror::Error)]
#[error("cannot write the result: {0}")]
pub(super) struct OutputError(#[source] pub(super) io::Error);

pub(super) fn result(text: &str) -> Result<(), OutputError> {
    result_by(|stdout| stdout.write_all(text.as_bytes()))
}

/// A reader that stops early, as `head` does, is no error.
pub(super) fn result_by(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), OutputError> {
    let mut stdout = io::stdout().lock();
    match write(&mut stdout).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(OutputError(error)),
        _ => Ok(()),
    }
}

pub(super) fn is_terminal() -> bool {
    io::stdout().is_terminal()
}

/// On a terminal only, and not under `NO_COLOR`.
pub(super) fn wants_colour() -> bool {
    is_terminal() && anstream::stdout().current_choice() == anstream::ColorChoice::AlwaysAnsi
}

/// The notes and warnings of this run. Several states, or a second plan, often have the same to say.
fn said() -> MutexGuard<'static, BTreeSet<String>> {
    static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    SAID.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A program that uses the library may make several runs.
pub(super) fn start_afresh() {
    said().clear();
}

pub(super) fn note(message: &dyn Display) {
    once("note", Style::new().bold(), message);
}

pub(super) fn warning(message: &dyn Display) {
    once("warning", AnsiColor::Yellow.on_default().bold(), message);
}

pub(super) fn error(message: &dyn Display) {
    labelled("error", AnsiColor::Red.on_default().bold(), message);
}

fn once(label: &str, style: Style, message: &dyn Display) {
    if said().insert(message.to_string()) {
        labelled(label, style, message);
    }
}

fn labelled(label: &str, style: Style, message: &dyn Display) {
    let message = message.to_string();
    let lines: Vec<_> = message.lines().map(printable).collect();
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", lines.join("\n"));
}
