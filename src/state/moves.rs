//! Carries moves out on several states at once.

use super::dependencies::Renames;
use super::{State, StateError, States};
use crate::moves::Operation;
use crate::stack::StackId;

/// Each move is that of one instance, from where it is to where it ends. All leave before any arrives, so that a
/// cycle needs no parking. `states` must hold both ends of each.
pub(crate) fn carry_out(states: &States, moves: &[&Operation]) -> Result<States, (StackId, StateError)> {
    let (renames, mut states) = (Renames::new(states, moves), states.clone());
    let mut leaving = Vec::new();
    for Operation { from_stack, from, to_stack, .. } in moves {
        let mut instance =
            states.entry(*from_stack).or_insert_with(State::empty).take(from).map_err(|cause| (*from_stack, cause))?;
        renames.apply(*from_stack, *to_stack, &mut instance.objects);
        leaving.push(instance);
    }
    for (stack, state) in &mut states {
        let staying = state.resources.values_mut().flat_map(|resource| resource.instances.values_mut());
        staying.for_each(|objects| renames.apply(*stack, *stack, objects));
    }
    for (Operation { to_stack, to, .. }, instance) in moves.iter().zip(leaving) {
        states.entry(*to_stack).or_insert_with(State::empty).put(to, instance).map_err(|cause| (*to_stack, cause))?;
    }
    states.values_mut().for_each(|state| renames.break_cycles(state));
    Ok(states)
}
