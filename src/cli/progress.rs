//! Runs engines side by side, with a spinner for each on a terminal.

use std::fmt::Display;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};

use super::output;
use crate::engine::Step;
use crate::text::printable;

const SPINNER_INTERVAL: Duration = Duration::from_millis(120);

/// One folder's line on the terminal.
pub(super) struct Progress<'a> {
    lines: &'a MultiProgress,
    line: ProgressBar,
    label: &'a str,
}

impl Progress<'_> {
    pub(super) fn show(&self, step: Step) {
        self.line.set_message(match step {
            Step::Initialising => "running init",
            Step::Planning => "planning",
            Step::ReadingPlan => "reading the plan",
            Step::CopyingState => "copying the state",
            Step::MovingInCopy => "moving objects in the copy",
            Step::TryingMoves => "planning with the moves",
        });
        // The one step that changes the user's folder belongs in a log too.
        if step == Step::Initialising {
            self.note(&"running init, as the engine asks");
        }
    }

    pub(super) fn note(&self, message: &dyn Display) {
        self.lines.suspend(|| output::note(&self.labelled(message)));
    }

    pub(super) fn warn(&self, message: &dyn Display) {
        self.lines.suspend(|| output::warning(&self.labelled(message)));
    }

    fn labelled(&self, message: &dyn Display) -> String {
        if self.label == "." { message.to_string() } else { format!("{}: {message}", self.label) }
    }
}

/// A source's label for an error message, where a lone dot would be missed.
pub(super) fn spelled_out(label: &str) -> String {
    let current = (label == ".").then(|| std::env::current_dir().ok()).flatten();
    current.map_or_else(|| label.to_owned(), |folder| folder.display().to_string())
}

/// Does the work for each labelled item, `jobs` at a time, and returns the outcomes in order.
///
/// After a failure nothing more is started, so the list may be short. What is running is left to finish,
/// which releases its lock.
pub(super) fn in_parallel<Item: Sync, T: Send, E: Send>(
    items: &[(&str, Item)],
    jobs: NonZeroUsize,
    work: impl Fn(&Item, &Progress<'_>) -> Result<T, E> + Sync,
) -> Vec<Result<T, E>> {
    let (lines, next, failed) = (MultiProgress::new(), AtomicUsize::new(0), AtomicBool::new(false));
    let worker = || {
        let mut outcomes = Vec::new();
        while !failed.load(Ordering::SeqCst) {
            let position = next.fetch_add(1, Ordering::SeqCst);
            let Some((label, item)) = items.get(position) else { break };
            let count = if items.len() > 1 { format!("[{}/{}] ", position + 1, items.len()) } else { String::new() };
            let progress = Progress { lines: &lines, line: spinner(&lines, format!("{count}{label}")), label };
            let outcome = work(item, &progress);
            progress.line.finish_and_clear();
            failed.fetch_or(outcome.is_err(), Ordering::SeqCst);
            outcomes.push((position, outcome));
        }
        outcomes
    };
    let mut outcomes: Vec<_> = std::thread::scope(|scope| {
        let helpers: Vec<_> = (1..jobs.get().min(items.len())).map(|_| scope.spawn(worker)).collect();
        let own = worker();
        let joined = helpers.into_iter().map(|helper| helper.join());
        joined
            .flat_map(|outcomes| outcomes.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .chain(own)
            .collect()
    });
    outcomes.sort_by_key(|(position, _)| *position);
    outcomes.into_iter().map(|(_, outcome)| outcome).collect()
}

fn spinner(lines: &MultiProgress, label: String) -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {prefix}: {msg} ({elapsed})");
    let line = lines.add(ProgressBar::new_spinner());
    line.set_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
    line.set_prefix(printable(&label).into_owned());
    line.set_message("starting");
    line.enable_steady_tick(SPINNER_INTERVAL);
    line
}
