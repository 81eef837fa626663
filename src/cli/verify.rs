//! What `--verify` shows: its progress, its warnings and its result.

use super::error::VerifyError;
use super::output;
use super::progress::{in_parallel, spelled_out};
use super::session::Session;
use super::sources::Sources;
use crate::engine::{EngineError, Observer, RootModule};
use crate::moves::FolderBlocks;
use crate::render::blocks;
use crate::stack::{Pair, Stack, StackId};
use crate::text::counted;
use crate::value::Secrets;
use crate::verify::{self, Carrier, Failure, Fault, Host, Means, Verification, Warning};

const MAX_LISTED_FAULTS: usize = 20;

/// Tries the session's moves, adds those that the trials reveal, and sets `session.verification`.
pub(super) fn verify(session: &mut Session, carrier: &Carrier<'_>) -> Result<(), VerifyError> {
    let Session { sources, settings, analysis, verification, .. } = session;
    let stacks = &sources.stacks;
    *verification = verify::verify(stacks, settings, analysis, carrier, &Terminal(sources))
        .map_err(|failure| describe(failure, sources, &analysis.secrets))?;
    match verification {
        Some(verification) => announce(verification, stacks),
        None => output::note(&"there are no moves that could be verified"),
    }
    Ok(())
}

struct Terminal<'a>(&'a Sources);

impl Host for Terminal<'_> {
    fn root_module(&self, stack: StackId) -> Result<RootModule, EngineError> {
        self.0.root_module(stack)
    }

    fn hcl(&self, blocks: &FolderBlocks) -> String {
        blocks::hcl(blocks)
    }

    fn for_each<T: Send, E: Send>(
        &self,
        stacks: &[StackId],
        work: impl Fn(StackId, Observer<'_>) -> Result<T, E> + Sync,
    ) -> Result<Vec<T>, E> {
        let items: Vec<_> = stacks.iter().map(|&stack| (self.0.stacks[stack].label.as_str(), stack)).collect();
        let outcomes = in_parallel(&items, self.0.jobs, |&stack, progress| work(stack, &|step| progress.show(step)));
        outcomes.into_iter().collect()
    }

    fn warn(&self, warning: Warning) {
        output::warning(&match warning {
            Warning::PlansLocally(stack) => format!(
                "{}: the trial starts no run in HCP Terraform. It plans here, on a copy of the state, \
                 so it needs the workspace's variables and credentials from you.",
                self.0.stacks[stack].label
            ),
            Warning::Unfinished { rounds } => format!(
                "further moves were still appearing after {rounds} trial plans; carry these out, then run tfmoved again"
            ),
            Warning::RevealedLeftOut(clash) => format!("pairs that the trial plan revealed were left out: {clash}"),
        });
    }
}

fn describe(failure: Failure, sources: &Sources, secrets: &Secrets) -> VerifyError {
    let stacks = &sources.stacks;
    match failure {
        Failure::NoConfiguration(stack) => {
            VerifyError::NoConfiguration { label: stacks[stack].label.clone(), folder: stacks[stack].folder.clone() }
        }
        Failure::Engine(stack, cause) => {
            VerifyError::Engine { label: spelled_out(&stacks[stack].label), cause: cause.hiding(secrets) }
        }
        Failure::Refuted(means, faults) => refuted(&faults, means, sources),
        Failure::Interrupted(cause) => VerifyError::Interrupted(cause),
    }
}

fn refuted(faults: &[Fault], means: Means, sources: &Sources) -> VerifyError {
    let stacks = &sources.stacks;
    let mut lines: Vec<String> =
        faults.iter().take(MAX_LISTED_FAULTS).map(|fault| format!("  {}", fault.describe(stacks))).collect();
    if faults.len() > lines.len() {
        lines.push(format!("  and {} more", faults.len() - lines.len()));
    }
    let concerns_import = |fault: &Fault| matches!(fault, Fault::Refuted(pair, _) if pair.crosses_states());
    let remedy = if means == Means::Blocks && faults.iter().any(concerns_import) {
        "An import can lose values that only the state holds. `tfmoved script --verify` moves the objects whole."
    } else if sources.may_lack_variables() {
        "If a plan file was made with -var or -var-file, pass the same after `--`, as the trial needs them too.\n\
         Otherwise drop or correct any --pair named above, or leave the object out with --keep-apart ADDRESS."
    } else {
        "Drop or correct any --pair named above, or leave the object out with --keep-apart ADDRESS."
    };
    VerifyError::Refuted { faults: lines.join("\n"), remedy }
}

fn announce(verification: &Verification, stacks: &[Stack]) {
    let Verification { means, tried, revealed, untried, replaced, totals, .. } = verification;
    let means = if *means == Means::Blocks { "blocks" } else { "state moves" };
    let revealed = if *revealed > 0 { format!(" ({revealed} found by planning again)") } else { String::new() };
    let subject = match tried {
        0 => "the blocks, which move no object that exists now".to_owned(),
        _ => format!("{}{revealed} as {means}", counted(*tried, "move")),
    };
    output::note(&format_args!(
        "verified {subject}; what remains is {} to add, {} to change, {} to destroy",
        totals.add, totals.change, totals.destroy,
    ));
    let list = |pairs: &[Pair]| -> String { pairs.iter().map(|pair| format!("\n  {}", pair.name(stacks))).collect() };
    if !replaced.is_empty() {
        output::warning(&format_args!("replaced even after the move:{}", list(replaced)));
    }
    if !untried.is_empty() {
        output::warning(&format_args!("not verified, as {means} cannot express them:{}", list(untried)));
    }
}
