//! Ctrl-C, SIGTERM and SIGHUP.
//!
//! While an engine runs or a temporary folder exists, a signal only raises a flag, so that the work
//! unwinds and cleans up after itself. At any other time it ends the process at once.

use std::io::Write;
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};

use super::EngineError;

/// Wrappers deliver one Ctrl-C twice, so a repeat counts as insisting only after this long.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Request {
    /// Let the engine stop by itself, which releases its lock.
    Stop {
        since: Instant,
    },
    Kill,
}

struct Signals {
    shields: usize,
    request: Option<Request>,
}

static SIGNALS: Mutex<Signals> = Mutex::new(Signals { shields: 0, request: None });

fn signals() -> MutexGuard<'static, Signals> {
    SIGNALS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Defers signals for as long as it lives. Call [`check_interrupt`] once the last one is dropped.
pub(super) struct Shield(());

impl Shield {
    pub(super) fn raise() -> Result<Self, EngineError> {
        static HANDLER: Once = Once::new();
        // This fails only in a host program that has its own handler, and that one then decides.
        HANDLER.call_once(|| drop(ctrlc::set_handler(on_signal)));
        let mut signals = signals();
        if signals.request.is_some() {
            return Err(EngineError::Interrupted);
        }
        signals.shields += 1;
        Ok(Self(()))
    }
}

impl Drop for Shield {
    fn drop(&mut self) {
        signals().shields -= 1;
    }
}

pub(super) fn request() -> Option<Request> {
    signals().request
}

pub(crate) fn check_interrupt() -> Result<(), EngineError> {
    request().map_or(Ok(()), |_| Err(EngineError::Interrupted))
}

fn on_signal() {
    let mut signals = signals();
    let say = |message: &str| drop(writeln!(std::io::stderr(), "\n{message}"));
    match signals.request {
        _ if signals.shields == 0 => std::process::exit(1),
        None => {
            signals.request = Some(Request::Stop { since: Instant::now() });
            say("Stopping: waiting for the engine to release its lock.");
        }
        Some(Request::Stop { since }) if since.elapsed() < PATIENCE => {
            say(&format!("Still waiting. After {} seconds, another interrupt kills the engine.", PATIENCE.as_secs()));
        }
        Some(_) => {
            signals.request = Some(Request::Kill);
            say("Killing the engine. If it leaves the state locked, run its `force-unlock`.");
        }
    }
}
