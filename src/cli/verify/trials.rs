//! Makes the trial plans of one round.

use std::collections::BTreeMap;

use super::VerifyError;
use super::attempt::Attempt;
use crate::cli::output;
use crate::cli::progress::{Progress, in_parallel, spelled_out};
use crate::cli::session::Session;
use crate::engine::{EngineError, FolderKind, RootModule, StateCopy, Step, Trial, TrialPlan};
use crate::stack::{Stack, StackId};
use crate::verify::{Means, restore_paths};

/// The root modules that earlier rounds opened, by stack.
#[derive(Default)]
pub(super) struct Trials {
    roots: BTreeMap<StackId, RootModule>,
}

type Copies<'a> = BTreeMap<StackId, StateCopy<'a>>;

impl Trials {
    /// The session's stacks with the plans that they have once the attempt is carried out.
    pub(super) fn plan(&mut self, session: &Session, attempt: &Attempt) -> Result<Vec<Stack>, VerifyError> {
        let stacks = session.stacks();
        let touched: Vec<StackId> = StackId::all(stacks).filter(|&stack| attempt.touches(stack, stacks)).collect();
        for &stack in &touched {
            self.open(session, stack)?;
        }
        let needs_copy = |stack: &StackId| attempt.means == Means::StateMoves || self.roots[stack].hosted().is_some();
        let copied: Vec<StackId> = touched.iter().copied().filter(needs_copy).collect();
        let copies: Copies<'_> = for_each(session, &copied, |stack, progress| {
            StateCopy::pull(&self.roots[&stack], &|step| progress.show(step))
        })?;
        carry_out(session, attempt, &copies)?;

        let mut plans: BTreeMap<StackId, TrialPlan> = for_each(session, &touched, |stack, progress| {
            let files = attempt.files_for(stack, stacks);
            let trial = Trial { root: &self.roots[&stack], files: &files, state: copies.get(&stack) };
            trial.plan(&|step| progress.show(if step == Step::Planning { Step::TryingMoves } else { step }))
        })?;
        let with_trial_plan = |(position, stack): (StackId, &Stack)| match plans.remove(&position) {
            Some(TrialPlan { mut plan, path_prefix }) => {
                restore_paths(&mut plan, &path_prefix);
                let Stack { label, folder, configuration, engine, .. } = stack;
                let (label, folder, engine) = (label.clone(), folder.clone(), engine.clone());
                Stack { label, folder, plan, configuration: configuration.clone(), engine }
            }
            None => stack.clone(),
        };
        Ok(StackId::enumerate(stacks).map(with_trial_plan).collect())
    }

    fn open(&mut self, session: &Session, stack: StackId) -> Result<(), VerifyError> {
        if self.roots.contains_key(&stack) {
            return Ok(());
        }
        let Stack { label, folder, .. } = &session.stacks()[stack];
        if FolderKind::of(folder) == FolderKind::Other {
            return Err(VerifyError::NoConfiguration { label: label.clone(), folder: folder.clone() });
        }
        let root = session.sources.root_module(stack).map_err(|cause| failure(session, stack, cause))?;
        if root.hosted().is_some() {
            output::warning(&format_args!(
                "{label}: the trial starts no run in HCP Terraform. It plans here, on a copy of the state, \
                 so it needs the workspace's variables and credentials from you."
            ));
        }
        self.roots.insert(stack, root);
        Ok(())
    }
}

/// In order, since a move may wait for one in another state.
fn carry_out(session: &Session, attempt: &Attempt, copies: &Copies<'_>) -> Result<(), VerifyError> {
    let Some(first) = attempt.operations.first() else { return Ok(()) };
    let all = [(session.stacks()[first.from_stack].label.as_str(), &attempt.operations)];
    let outcomes = in_parallel(&all, session.sources.jobs, |operations, progress| {
        progress.show(Step::MovingInCopy);
        operations.iter().try_for_each(|operation| {
            let (source, destination) = (&copies[&operation.from_stack], &copies[&operation.to_stack]);
            source.move_to(&operation.from, destination, &operation.to).map_err(|cause| (operation.from_stack, cause))
        })
    });
    outcomes.into_iter().collect::<Result<(), _>>().map_err(|(stack, cause)| failure(session, stack, cause))
}

fn for_each<T: Send>(
    session: &Session,
    positions: &[StackId],
    work: impl Fn(StackId, &Progress<'_>) -> Result<T, EngineError> + Sync,
) -> Result<BTreeMap<StackId, T>, VerifyError> {
    let items: Vec<_> = positions.iter().map(|&stack| (session.stacks()[stack].label.as_str(), stack)).collect();
    let outcomes = in_parallel(&items, session.sources.jobs, |&stack, progress| {
        work(stack, progress).map(|done| (stack, done)).map_err(|cause| (stack, cause))
    });
    outcomes.into_iter().collect::<Result<_, _>>().map_err(|(stack, cause)| failure(session, stack, cause))
}

fn failure(session: &Session, stack: StackId, cause: EngineError) -> VerifyError {
    VerifyError::Engine {
        label: spelled_out(&session.stacks()[stack].label),
        cause: cause.hiding(&session.analysis.secrets),
    }
}
