//! `--verify`: trial plans, repeated while they reveal further moves.

mod attempt;
mod trials;

use std::path::PathBuf;

use super::output;
use super::session::Session;
use crate::engine::{self, EngineError};
use crate::moves::BlockOptions;
pub(super) use crate::render::Verification;
use crate::stack::{Pair, Stack};
use crate::text::counted;
use crate::verify::{Comparison, Fault, Means};
use attempt::Attempt;
use trials::Trials;

/// Each round reaches one level further down a chain of parents and children.
const MAX_ROUNDS: usize = 6;
const MAX_LISTED_FAULTS: usize = 20;

/// How the moves will be carried out, and hence how they are tried.
pub(super) enum Carrier<'a> {
    Blocks(&'a BlockOptions),
    StateMoves,
    /// Blocks where they can express every move, state moves otherwise.
    Either,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum VerifyError {
    #[error(
        "--verify plans the configuration behind {label}, and {folder} does not hold it.\nPass --dir with the folder that the plan was made in."
    )]
    NoConfiguration { label: String, folder: PathBuf },
    #[error("verification failed, so nothing was written. The trial for {label} ended early: {cause}")]
    Engine { label: String, cause: EngineError },
    #[error("verification failed, so nothing was written. A trial plan with the moves shows:\n{faults}\n{remedy}")]
    Refuted { faults: String, remedy: &'static str },
    #[error(transparent)]
    General(#[from] EngineError),
}

/// Tries the session's moves, adds those that the trials reveal, and sets `session.verification`.
pub(super) fn verify(session: &mut Session, carrier: &Carrier<'_>) -> Result<(), VerifyError> {
    let found_at_first = session.analysis.moves.len();
    let mut trials = Trials::default();
    for round in 1.. {
        let attempt = Attempt::new(session, carrier);
        if attempt.pairs.is_empty() {
            output::note(&"there are no moves that could be verified");
            break;
        }
        let planned = trials.plan(session, &attempt);
        engine::check_interrupt()?;
        let planned = planned?;

        // The verdict waits for the last round: a child is replaced until its revealed parent moves too.
        let comparison = Comparison::new(session.stacks(), &planned, attempt.means);
        let verdict = comparison.check(&attempt.claims(&session.analysis));
        let totals = comparison.totals();
        let known = session.analysis.pairs();
        let settled = [known.as_slice(), &attempt.pairs].concat();
        let revealed = comparison.revealed(&session.pairs_in_trial(&planned), &settled);
        if !revealed.is_empty() && round == MAX_ROUNDS {
            output::warning(&format_args!(
                "further moves were still appearing after {MAX_ROUNDS} trial plans; carry these out, then run tfmoved again"
            ));
        } else if !revealed.is_empty() {
            session.add_revealed(&revealed);
            if session.analysis.pairs() != known {
                continue;
            }
        }

        let replaced = verdict.map_err(|faults| refuted(&faults, &attempt, session.stacks()))?;
        let verification = Verification { rounds: round, replaced, totals };
        announce(&verification, &attempt, known.len().saturating_sub(found_at_first), session.stacks());
        session.verification = Some(verification);
        break;
    }
    Ok(())
}

fn refuted(faults: &[Fault], attempt: &Attempt, stacks: &[Stack]) -> VerifyError {
    let mut lines: Vec<String> =
        faults.iter().take(MAX_LISTED_FAULTS).map(|fault| format!("  {}", fault.describe(stacks))).collect();
    if faults.len() > lines.len() {
        lines.push(format!("  and {} more", faults.len() - lines.len()));
    }
    let concerns_import = |fault: &Fault| matches!(fault, Fault::Refuted(pair, _) if pair.crosses_states());
    let remedy = if attempt.means == Means::Blocks && faults.iter().any(concerns_import) {
        "An import can lose values that only the state holds. `tfmoved script --verify` moves the objects whole."
    } else {
        "Drop or correct any --pair named above, or leave the object out with --keep-apart ADDRESS."
    };
    VerifyError::Refuted { faults: lines.join("\n"), remedy }
}

fn announce(verification: &Verification, attempt: &Attempt, revealed: usize, stacks: &[Stack]) {
    let Verification { replaced, totals, .. } = verification;
    let means = if attempt.means == Means::Blocks { "blocks" } else { "state moves" };
    let revealed = if revealed > 0 { format!(" ({revealed} found by planning again)") } else { String::new() };
    output::note(&format_args!(
        "verified {}{revealed} as {means}; what remains is {} to add, {} to change, {} to destroy",
        counted(attempt.pairs.len(), "move"),
        totals.add,
        totals.change,
        totals.destroy,
    ));
    let list = |pairs: &[Pair]| -> String { pairs.iter().map(|pair| format!("\n  {}", pair.name(stacks))).collect() };
    if !replaced.is_empty() {
        output::warning(&format_args!("replaced even after the move:{}", list(replaced)));
    }
    if !attempt.untried.is_empty() {
        output::warning(&format_args!("not verified, as {means} cannot express them:{}", list(&attempt.untried)));
    }
}
