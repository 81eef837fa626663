//! Runs engines side by side, with a spinner for each on a terminal.

use std::fmt::Display;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use super::output;
use crate::engine::Step;
use crate::parallel::STACK_BYTES;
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
            Step::ReadingSchemas => "reading the providers' schemas",
            Step::CopyingState => "copying the state",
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
    if items.is_empty() {
        return Vec::new();
    }
    let (lines, failed) = (MultiProgress::new(), AtomicBool::new(false));
    let run = |(position, (label, item)): (usize, &(&str, Item))| {
        let count = if items.len() > 1 { format!("[{}/{}] ", position + 1, items.len()) } else { String::new() };
        let progress = Progress { lines: &lines, line: spinner(&lines, format!("{count}{label}")), label };
        let outcome = work(item, &progress);
        progress.line.finish_and_clear();
        failed.fetch_or(outcome.is_err(), Ordering::SeqCst);
        (position, outcome)
    };
    let pool = ThreadPoolBuilder::new().num_threads(jobs.get().min(items.len())).stack_size(STACK_BYTES);
    // Unlike `par_iter`, a bridge hands the items out in order.
    let queue = items.iter().enumerate().take_while(|_| !failed.load(Ordering::SeqCst)).par_bridge();
    let mut outcomes: Vec<_> = pool.build().expect("failed to start threads").install(|| queue.map(run).collect());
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

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;
    use std::time::Instant;

    use super::*;

    fn run(jobs: usize, work: impl Fn(usize) -> Result<usize, usize> + Sync) -> Vec<Result<usize, usize>> {
        let items: Vec<_> = (0..20).map(|item| ("", item)).collect();
        in_parallel(&items, NonZeroUsize::new(jobs).unwrap(), |item, _| work(*item))
    }

    #[test]
    fn nothing_starts_after_a_failure() {
        assert_eq!(run(1, |item| if item == 2 { Err(item) } else { Ok(item) }), [Ok(0), Ok(1), Err(2)]);
    }

    #[test]
    fn the_first_items_run_together_however_few_the_cores() {
        for jobs in [2, 3, 7, 16] {
            let (started, start) = (AtomicUsize::new(0), Instant::now());
            let outcomes = run(jobs, |item| {
                let is_early = started.fetch_add(1, Ordering::SeqCst) < jobs;
                assert_eq!(is_early, item < jobs);
                while started.load(Ordering::SeqCst) < jobs {
                    assert!(start.elapsed() < Duration::from_secs(30), "fewer than {jobs} at a time");
                    std::thread::sleep(Duration::from_millis(1));
                }
                Ok(item)
            });
            assert_eq!(outcomes, (0..20).map(Ok).collect::<Vec<_>>());
        }
    }
}
