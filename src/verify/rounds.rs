//! Trial plans, repeated while they reveal further moves.

use rustc_hash::FxHashSet;

use super::attempt::{Attempt, Carrier};
use super::comparison::{Comparison, Means};
use super::host::{Host, Warning};
use super::outcome::{Failure, Verification};
use super::trials::Trials;
use crate::address::InstanceAddress;
use crate::analysis::Analysis;
use crate::engine;
use crate::settings::{GivenPair, Origin, Settings};
use crate::stack::{Pair, Stack};

/// Each round reaches one level further down a chain of parents and children.
const MAX_ROUNDS: usize = 6;

/// Tries the moves of `analysis`, and adds those that the trials reveal to it and to `settings`.
/// Gives `None` if there is no move to try.
pub(crate) fn verify(
    stacks: &[Stack],
    settings: &mut Settings,
    analysis: &mut Analysis,
    carrier: &Carrier<'_>,
    host: &impl Host,
) -> Result<Option<Verification>, Failure> {
    let found_at_first = analysis.pairs().into_iter().collect::<FxHashSet<Pair>>();
    let mut trials = Trials::new(stacks, host);
    let mut rounds = 0;
    loop {
        rounds += 1;
        let attempt = Attempt::new(stacks, analysis, carrier, host);
        if attempt.has_nothing_to_try() {
            return Ok(None);
        }
        let planned = trials.plan(&attempt);
        engine::check_interrupt().map_err(Failure::Interrupted)?;
        let planned = planned?;

        // The verdict waits for the last round: a child is replaced until its revealed parent moves too.
        let comparison = Comparison::new(stacks, &planned, attempt.means);
        let verdict = comparison.check(&attempt.claims(analysis));
        let known = analysis.pairs();
        let settled = [known.as_slice(), &attempt.pairs].concat();
        let revealed = comparison.revealed(&pairs_in_trial(&planned, settings), &settled);
        if !revealed.is_empty() && rounds == MAX_ROUNDS {
            host.warn(Warning::Unfinished { rounds });
        } else if !revealed.is_empty() {
            let mut amended = settings.clone();
            amended.pairs.extend(revealed.iter().map(|&pair| GivenPair::new(stacks, pair, Origin::Trial)));
            match Analysis::new(stacks, &amended) {
                Ok(fuller) => {
                    *settings = amended;
                    analysis.replace_with(fuller);
                }
                Err(clash) => host.warn(Warning::RevealedLeftOut(clash)),
            }
            if analysis.pairs() != known {
                continue;
            }
        }

        return Ok(Some(Verification {
            replaced: verdict.map_err(|faults| Failure::Refuted(attempt.means, faults))?,
            means: attempt.means,
            rounds,
            tried: attempt.pairs.len() + moved_by_given_blocks(stacks, &planned, attempt.means),
            revealed: known
                .iter()
                .filter(|pair| !found_at_first.contains(pair) && !attempt.untried.contains(pair))
                .count(),
            untried: attempt.untried,
            totals: comparison.totals(),
            states: trials.pulled,
        }));
    }
}

/// A pair that was handed over as a block is in no analysis, as the first plan was made with it already.
fn moved_by_given_blocks(stacks: &[Stack], planned: &[Stack], means: Means) -> usize {
    let moved = |(stack, trial): (&Stack, &Stack)| {
        let is_given = |origin: &&InstanceAddress| stack.given_blocks.iter().any(|block| block.from.covers(origin));
        let expected: FxHashSet<&InstanceAddress> = origins(stack).filter(is_given).collect();
        origins(trial).filter(|origin| expected.contains(origin)).count()
    };
    if means == Means::Blocks { stacks.iter().zip(planned).map(moved).sum() } else { 0 }
}

/// Where the plan's moved objects come from.
fn origins(stack: &Stack) -> impl Iterator<Item = &InstanceAddress> {
    stack.plan.changes.iter().filter(|own| own.is_desired()).filter_map(|own| own.previous_address.as_deref())
}

/// The given pairs are left out, since in a trial plan they have already moved.
fn pairs_in_trial(planned: &[Stack], settings: &Settings) -> Vec<Pair> {
    let settings = Settings { pairs: Vec::new(), ..settings.clone() };
    Analysis::new(planned, &settings).map(|analysis| analysis.pairs()).unwrap_or_default()
}
