//! Makes the trial plans of one round.

use std::collections::BTreeMap;

use super::attempt::Attempt;
use super::comparison::Means;
use super::host::{Host, Warning};
use super::outcome::Failure;
use super::paths::restore_paths;
use crate::engine::{EngineError, FolderKind, Observer, RootModule, Step, Trial, TrialPlan};
use crate::stack::{Stack, StackId};
use crate::state::{self, Misfit, State, StateError, States};
use crate::text;

pub(super) struct Trials<'a, H> {
    stacks: &'a [Stack],
    host: &'a H,
    /// The root modules that earlier rounds opened, and the states that they pulled.
    roots: BTreeMap<StackId, RootModule>,
    pub(super) pulled: States,
}

impl<'a, H: Host> Trials<'a, H> {
    pub(super) fn new(stacks: &'a [Stack], host: &'a H) -> Self {
        Self { stacks, host, roots: BTreeMap::new(), pulled: States::new() }
    }

    /// The stacks with the plans that they have once the attempt is carried out.
    pub(super) fn plan(&mut self, attempt: &Attempt) -> Result<Vec<Stack>, Failure> {
        let stacks = self.stacks;
        let (files, touched): (Vec<StackId>, Vec<StackId>) = StackId::all(stacks)
            .filter(|&stack| attempt.touches(stack))
            .partition(|&own| stacks[own].state_file.is_some());
        for &stack in &touched {
            self.open(stack)?;
        }
        let needs_copy = |stack: &StackId| attempt.means == Means::StateMoves || self.roots[stack].hosted().is_some();
        let copied: Vec<StackId> =
            touched.iter().chain(&files).copied().filter(|own| files.contains(own) || needs_copy(own)).collect();
        let unread: Vec<StackId> = copied.into_iter().filter(|stack| !self.pulled.contains_key(stack)).collect();
        let roots = &self.roots;
        let pulled = self.for_each(&unread, |stack, show| read_state(&stacks[stack], roots.get(&stack), show))?;
        self.pulled.extend(pulled);
        let moved = state::carry_out(&self.pulled, &attempt.operations.iter().collect::<Vec<_>>());
        let (roots, copies) = (&self.roots, moved.map_err(|(stack, cause)| Failure::Engine(stack, cause.into()))?);

        let mut plans: BTreeMap<StackId, TrialPlan> = self.for_each(&touched, |stack, show| {
            let trial = Trial { root: &roots[&stack], files: attempt.files_for(stack), state: copies.get(&stack) };
            trial.plan(&|step| show(if step == Step::Planning { Step::TryingMoves } else { step }))
        })?;
        let with_trial_plan = |(id, stack): (StackId, &Stack)| match plans.remove(&id) {
            Some(TrialPlan { mut plan, path_prefix }) => {
                restore_paths(&mut plan, &path_prefix);
                stack.with_plan(plan)
            }
            None => stack.clone(),
        };
        Ok(StackId::enumerate(stacks).map(with_trial_plan).collect())
    }

    fn open(&mut self, stack: StackId) -> Result<(), Failure> {
        if self.roots.contains_key(&stack) {
            return Ok(());
        }
        if FolderKind::of(&self.stacks[stack].folder) == FolderKind::Other {
            return Err(Failure::NoConfiguration(stack));
        }
        let root = self.host.root_module(stack).map_err(|cause| Failure::Engine(stack, cause))?;
        if root.hosted().is_some() {
            self.host.warn(Warning::PlansLocally(stack));
        }
        self.roots.insert(stack, root);
        Ok(())
    }

    fn for_each<T: Send>(
        &self,
        stacks: &[StackId],
        work: impl Fn(StackId, Observer<'_>) -> Result<T, EngineError> + Sync,
    ) -> Result<BTreeMap<StackId, T>, Failure> {
        let results = self
            .host
            .for_each(stacks, |stack, show| work(stack, show).map_err(|cause| Failure::Engine(stack, cause)))?;
        Ok(stacks.iter().copied().zip(results).collect())
    }
}

/// A state file has no root module.
fn read_state(stack: &Stack, root: Option<&RootModule>, show: Observer<'_>) -> Result<State, EngineError> {
    let Some(root) = root else {
        let bytes =
            std::fs::read(&stack.folder).map_err(|cause| EngineError::File { path: stack.folder.clone(), cause })?;
        return Ok(State::parse(&text::decode(bytes))?);
    };
    let mut state = root.pull(show)?;
    // A state that has only moved on is left to the trial to judge.
    if let Err(misfit @ (Misfit::Lineage | Misfit::Missing(_) | Misfit::Other(_))) = state.check_against(&stack.plan) {
        return Err(StateError::NotPlanned(misfit.into()).into());
    }
    state.begin(stack.plan.version);
    Ok(state)
}
