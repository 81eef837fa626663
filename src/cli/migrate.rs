//! `tfmoved migrate`.

use std::collections::BTreeMap;

use clap::Args;
use rustc_hash::FxHashSet;

use super::common::CommonArgs;
use super::error::{CliError, MigrateError};
use super::progress::{in_parallel, spelled_out};
use super::session::Session;
use super::status::Status;
use super::{listing, output, prompt, state_moves, verify};
use crate::engine::{Observer, RootModule};
use crate::migrate::{Backups, Migration, Progress, Refusal, leftovers};
use crate::moves::StatePlan;
use crate::render::report::notable_workspace;
use crate::render::script::folder_word;
use crate::stack::{Pair, StackId};
use crate::text::{counted, printable};
use crate::verify::Carrier;

#[derive(Args)]
pub(super) struct MigrateArgs {
    #[command(flatten)]
    common: CommonArgs,
    /// Change the states without asking
    #[arg(long)]
    yes: bool,
}

pub(super) fn run(arguments: &MigrateArgs) -> Result<Status, CliError> {
    let common = &arguments.common;
    let mut session = common.open_to_resume()?;
    session.sources.refuse_printed("`migrate`")?;
    let left = leftovers(session.stacks(), &session.analysis);
    if !left.is_empty() {
        finish_earlier_run(&session, &left, arguments.yes)?;
        if !session.sources.can_be_read_again() {
            output::note(&"make the plans again, and run this once more for any moves that are left");
            return Ok(Status::NeedsAttention);
        }
        session = common.open_to_resume()?;
    }
    output::result(&common.report(&session).without_next_step().text(output::wants_colour()))?;
    migrate(session, arguments.yes)
}

/// For moves that the user has just been shown.
pub(super) fn migrate(mut session: Session, is_confirmed: bool) -> Result<Status, CliError> {
    session.verification = None;
    if StatePlan::new(session.stacks(), &session.analysis.pairs()).objects() > 0 {
        require_someone(is_confirmed)?;
        let shown: FxHashSet<Pair> = session.analysis.pairs().into_iter().collect();
        verify::verify(&mut session, &Carrier::StateMoves)?;
        let revealed: Vec<Pair> = session.analysis.pairs().into_iter().filter(|pair| !shown.contains(pair)).collect();
        if !revealed.is_empty() {
            let lines = listing::folded(revealed.iter().map(|pair| pair.name(session.stacks())));
            let count = counted(revealed.len(), "more move");
            output::note(&format_args!("planning again has revealed {count}:\n{lines}"));
        }
    }
    let pulled = session.verification.as_mut().map(|own| std::mem::take(&mut own.states));
    let (stacks, pairs) = (session.stacks(), session.analysis.pairs());
    let plan = StatePlan::new(stacks, &pairs);
    listing::warn_of_unexpressed(stacks, &plan.unexpressed, |obstacle, _| state_moves::remedy(&session, obstacle));
    let status = if plan.unexpressed.is_empty() { Status::Done } else { Status::NeedsAttention };
    let Some(pulled) = pulled else {
        output::note(&"there is nothing to move");
        return Ok(status);
    };
    state_moves::warn_of_evictions(stacks, &plan);
    state_moves::warn_of_missing_providers(stacks, &pairs);
    let migration =
        Migration::of_moves(stacks, pulled, &plan, &session.analysis.secrets).map_err(|own| refused(&session, own))?;
    push(&session, &migration, &format!("move {}", counted(plan.objects(), "object")), is_confirmed)?;
    listing::note_state_files(stacks, &pairs);
    listing::note_apply_order(stacks, &pairs, "apply");
    Ok(status)
}

fn finish_earlier_run(session: &Session, left: &[Pair], is_confirmed: bool) -> Result<(), CliError> {
    let stacks = session.stacks();
    let lines = listing::folded(left.iter().map(|pair| pair.name(stacks)));
    let subject = if left.len() == 1 { "this object is" } else { "these objects are" };
    output::warning(&format_args!("{subject} in two states, as after a migration that did not finish:\n{lines}"));
    require_someone(is_confirmed)?;
    let involved = left.iter().flat_map(|pair| [pair.from.stack, pair.to.stack]);
    let pulled = for_each(session, involved, |_, root, observer| Ok(root.pull(observer)?))?;
    let objects: Vec<_> = left.iter().map(|pair| pair.from).collect();
    let migration = Migration::of_leftovers(stacks, pulled, &objects).map_err(|own| refused(session, own))?;
    push(session, &migration, &format!("drop the first listing of {}", counted(left.len(), "object")), is_confirmed)
}

fn require_someone(is_confirmed: bool) -> Result<(), MigrateError> {
    if is_confirmed || prompt::require_terminal().is_ok() { Ok(()) } else { Err(MigrateError::NobodyToAsk) }
}

fn push(session: &Session, migration: &Migration, deed: &str, is_confirmed: bool) -> Result<(), CliError> {
    let states: Vec<String> = migration.stacks().map(|stack| name(session, stack)).collect();
    let states = states.join(" and ");
    if !is_confirmed && !prompt::confirm(&format!("This will {deed} in {}. Go on?", printable(&states)))? {
        return Err(MigrateError::Declined.into());
    }
    let roots = for_each(session, migration.stacks(), |stack, root, observer| {
        migration.check_unchanged(stack, &root, observer).map(|()| root)
    })?;
    let backups = migration.back_up().map_err(|(folder, cause)| MigrateError::NoBackup(folder, cause))?;
    output::note(&format_args!("pushing; the backups are in {}", backups.folder.display()));
    let Progress { touched, failure } = migration.push(&roots);
    let way_back = way_back(session, &touched, &backups);
    let Some((stack, cause)) = failure else {
        output::note(&format_args!(
            "pushed {states}. Plan again to check, then delete the backups, which hold any secrets in the clear.\n{way_back}"
        ));
        return Ok(());
    };
    let pushed: Vec<String> = touched.iter().filter(|own| **own != stack).map(|own| name(session, *own)).collect();
    let pushed = if pushed.is_empty() {
        "No other state was changed.".to_owned()
    } else {
        format!("Pushed so far: {}.", pushed.join(", "))
    };
    Err(MigrateError::Unfinished(format!(
        "the push to {} did not succeed. It may be locked, or someone may have written to it: {}\n\n\
         {pushed} Every object is still in at least one state. Do not apply until this is settled.\n\
         To go on, run this again: it does only what is left.\n{way_back}",
        name(session, stack),
        cause.hiding(&session.analysis.secrets),
    ))
    .into())
}

/// In the reverse order of the pushes, so that here too every object is always in some state.
fn way_back(session: &Session, touched: &[StackId], backups: &Backups) -> String {
    let command = |stack: &StackId| {
        let (target, backup) = (state_moves::target(session, *stack), folder_word(&backups.files[stack]));
        match &target.access.state_path {
            Some(file) => format!("\n  cp {backup} {}", folder_word(file)),
            None => format!("\n  {}", target.command_line("push -force", &backup)),
        }
    };
    let commands: String = touched.iter().rev().map(command).collect();
    format!("To go back, and discard whatever has been written since, run in this order:{commands}")
}

fn name(session: &Session, stack: StackId) -> String {
    let stack = &session.stacks()[stack];
    format!(
        "the state of {}{}",
        spelled_out(&stack.label),
        notable_workspace(stack).map(|own| format!(" (workspace {own})")).unwrap_or_default()
    )
}

fn refused(session: &Session, (stack, cause): (StackId, Refusal)) -> MigrateError {
    let cause = if let Refusal::Engine(cause) = cause { cause.hiding(&session.analysis.secrets).into() } else { cause };
    MigrateError::Refused { label: spelled_out(&session.stacks()[stack].label), cause }
}

fn for_each<T: Send>(
    session: &Session,
    stacks: impl Iterator<Item = StackId>,
    work: impl Fn(StackId, RootModule, Observer<'_>) -> Result<T, Refusal> + Sync,
) -> Result<BTreeMap<StackId, T>, MigrateError> {
    let sources = &session.sources;
    let items: BTreeMap<StackId, &str> = stacks.map(|stack| (stack, &*sources.stacks[stack].label)).collect();
    let items: Vec<(&str, StackId)> = items.into_iter().map(|(stack, label)| (label, stack)).collect();
    let outcomes = in_parallel(&items, sources.jobs, |&stack, line| {
        let done = sources
            .root_module(stack)
            .map_err(Refusal::from)
            .and_then(|root| work(stack, root, &|step| line.show(step)));
        done.map(|done| (stack, done)).map_err(|cause| (stack, cause))
    });
    outcomes.into_iter().collect::<Result<_, _>>().map_err(|own| refused(session, own))
}
