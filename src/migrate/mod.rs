//! Pushes moves into the real states, so that every object is in some state at every moment.

mod backups;
mod leftovers;

use std::collections::BTreeMap;

use crate::address::InstanceAddress;
use crate::engine::{EngineError, Observer, RootModule};
use crate::moves::StatePlan;
use crate::stack::{ChangeId, Stack, StackId};
use crate::state::{self, Misfit, State, StateError, States};
use crate::value::Secrets;
pub(crate) use backups::Backups;
pub(crate) use leftovers::leftovers;

pub(crate) struct Migration {
    /// As they were pulled.
    pulled: States,
    /// A state that receives an object comes before the one that gives it up.
    pushes: Vec<Push>,
}

struct Push {
    stack: StackId,
    state: State,
    /// Where objects travel both ways: what it gives, and drops only once the others have it.
    kept: Vec<InstanceAddress>,
}

/// Why nothing was changed.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("two of the sources lead to this one state.\nPass each state once, with its own folder or workspace.")]
    Twice,
    #[error(transparent)]
    State(#[from] StateError),
    #[error(transparent)]
    Engine(#[from] EngineError),
}

/// How far a migration came.
pub(crate) struct Progress {
    /// In the order of their first push, which for the last may have failed.
    pub(crate) touched: Vec<StackId>,
    pub(crate) failure: Option<(StackId, EngineError)>,
}

impl Migration {
    pub(crate) fn of_moves(
        stacks: &[Stack],
        pulled: States,
        plan: &StatePlan,
        secrets: &Secrets,
    ) -> Result<Self, (StackId, Refusal)> {
        check(stacks, &pulled)?;
        let mut moved = state::carry_out(&pulled, &plan.net_moves()).map_err(|(stack, cause)| (stack, cause.into()))?;
        let mut pushes = Vec::new();
        for push in plan.pushes(stacks, secrets).into_iter().filter(|push| stacks[push.stack].state_file.is_none()) {
            let (stack, mut kept) = (push.stack, Vec::new());
            let mut state = moved.remove(&stack).expect("`carry_out` gives both ends of every move");
            let mut original = pulled[&stack].clone();
            for (before, place) in push.objects.into_iter().filter_map(|own| own.before.zip(own.kept)) {
                original
                    .take(&before)
                    .and_then(|instance| state.put(&place, instance))
                    .map_err(|cause| (stack, cause.into()))?;
                kept.push(place);
            }
            pushes.push(Push { stack, state, kept });
        }
        Ok(Self { pulled, pushes })
    }

    /// Drops objects that another state has already.
    pub(crate) fn of_leftovers(
        stacks: &[Stack],
        pulled: States,
        leftovers: &[ChangeId],
    ) -> Result<Self, (StackId, Refusal)> {
        check(stacks, &pulled)?;
        let mut states = pulled.clone();
        states.retain(|stack, _| leftovers.iter().any(|own| own.stack == *stack));
        for id in leftovers {
            let dropped = states.get_mut(&id.stack).map(|state| state.take(id.of(stacks).stored_address()));
            dropped.transpose().map_err(|cause| (id.stack, cause.into()))?;
        }
        let pushes = states.into_iter().map(|(stack, state)| Push { stack, state, kept: Vec::new() }).collect();
        Ok(Self { pulled, pushes })
    }

    pub(crate) fn stacks(&self) -> impl Iterator<Item = StackId> {
        self.pushes.iter().map(|push| push.stack)
    }

    /// A push catches a write to its own state, but by then another state may have been pushed.
    pub(crate) fn check_unchanged(
        &self,
        stack: StackId,
        root: &RootModule,
        observer: Observer<'_>,
    ) -> Result<(), Refusal> {
        let is_same = root.pull(observer)?.is_same_as(&self.pulled[&stack]);
        if is_same { Ok(()) } else { Err(StateError::NotPlanned(Misfit::Written.into()).into()) }
    }

    pub(crate) fn push(&self, roots: &BTreeMap<StackId, RootModule>) -> Progress {
        let mut touched = Vec::new();
        let first = self.pushes.iter().try_for_each(|Push { stack, state, .. }| {
            touched.push(*stack);
            roots[stack].push(state).map_err(|cause| (*stack, cause))
        });
        let mut keepers = self.pushes.iter().filter(|push| !push.kept.is_empty());
        let release = |push: &Push| release(push, &roots[&push.stack]).map_err(|cause| (push.stack, cause));
        Progress { failure: first.and_then(|()| keepers.try_for_each(release)).err(), touched }
    }
}

/// From a fresh pull, as a backend may count its serial in its own way.
fn release(push: &Push, root: &RootModule) -> Result<(), EngineError> {
    let (mut state, mut pushed) = (root.pull(&|_| {})?, push.state.clone());
    for address in &push.kept {
        if !state.take(address)?.is_same_object(&pushed.take(address)?) {
            return Err(StateError::Occupied(address.clone().into()).into());
        }
    }
    root.push(&state)
}

fn check(stacks: &[Stack], pulled: &States) -> Result<(), (StackId, Refusal)> {
    for (stack, state) in pulled {
        state
            .check_against(&stacks[*stack].plan)
            .map_err(|misfit| (*stack, StateError::NotPlanned(misfit.into()).into()))?;
        // A state given twice would be pushed with the objects, and then again without them.
        if !state.is_empty() && pulled.range(..stack).any(|(_, earlier)| earlier.is_same_as(state)) {
            return Err((*stack, Refusal::Twice));
        }
    }
    Ok(())
}
