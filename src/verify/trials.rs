//! Makes the trial plans of one round.

use std::collections::BTreeMap;

use super::attempt::Attempt;
use super::comparison::Means;
use super::host::{Host, Warning};
use super::outcome::Failure;
use super::paths::restore_paths;
use crate::engine::{EngineError, FolderKind, Observer, RootModule, StateCopy, Step, Trial, TrialPlan};
use crate::moves::Operation;
use crate::stack::{Stack, StackId};

pub(super) struct Trials<'a, H> {
    stacks: &'a [Stack],
    host: &'a H,
    /// The root modules that earlier rounds opened.
    roots: BTreeMap<StackId, RootModule>,
}

type Copies<'a> = BTreeMap<StackId, StateCopy<'a>>;

impl<'a, H: Host> Trials<'a, H> {
    pub(super) fn new(stacks: &'a [Stack], host: &'a H) -> Self {
        Self { stacks, host, roots: BTreeMap::new() }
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
        let roots = &self.roots;
        let needs_copy = |stack: &StackId| attempt.means == Means::StateMoves || roots[stack].hosted().is_some();
        let copied: Vec<StackId> = touched.iter().copied().filter(needs_copy).collect();
        let mut copies: Copies<'_> = self.for_each(&copied, |stack, show| StateCopy::pull(&roots[&stack], show))?;
        for (stack, root) in files.into_iter().zip(roots.values().cycle()) {
            let copy = StateCopy::of_file(root, &stacks[stack].folder);
            copies.insert(stack, copy.map_err(|cause| Failure::Engine(stack, cause))?);
        }
        self.carry_out(&attempt.operations, &copies)?;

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

    /// In order, as one job, since a move may wait for one in another state.
    fn carry_out(&self, operations: &[Operation], copies: &Copies<'_>) -> Result<(), Failure> {
        let Some(first) = operations.first() else { return Ok(()) };
        self.host.for_each(&[first.from_stack], |_, show| {
            show(Step::MovingInCopy);
            operations.iter().try_for_each(|Operation { from_stack, from, to_stack, to }| {
                let moved = copies[from_stack].move_to(from, &copies[to_stack], to);
                moved.map_err(|cause| Failure::Engine(*from_stack, cause))
            })
        })?;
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
