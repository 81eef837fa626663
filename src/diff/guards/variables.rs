//! Guards for pairs that depend on what a run gives the variables.

use super::keys::same_keys;
use super::{Detail, Force, Guard};

/// `name = var.jobs_name` becomes `name = var.jobs.name`. Callers probably pass the same text, but nothing shows it.
pub(in crate::diff) const UNPROVEN_PREMISE: Guard = Guard::new("unproven-premise", "that holds only", |proposal| {
    let mut premises = proposal.comparison.premises.clone();
    premises.extend(same_keys(proposal).into_iter().flatten());
    (!premises.is_empty()).then_some((Force::Doubts, Detail::Premises(premises)))
});

/// The new block has `count = var.private ? 0 : 1`, and `prod.tfvars` sets that new variable.
pub(super) const SWITCHED_OFF: Guard =
    Guard::new("switched-off", "a variable file switches the new one off", |proposal| {
        proposal.state.sides.is_switched_off(proposal.new).then_some((Force::Doubts, Detail::None))
    });
