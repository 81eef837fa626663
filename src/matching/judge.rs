//! Puts a proposed pair before the guards.

use super::bond_waivers;
use super::check::{Force, Refusal};
use super::guard::{Guard, Waiver};
use super::guards::GUARDS;
use super::proposal::Proposal;
use super::state::State;
use crate::model::{Comparison, New, Old};

pub(super) fn propose<'p>(state: &'p State<'p>, old: Old, new: New, comparison: &'p Comparison) -> Proposal<'p> {
    Proposal::new(state, old, new, comparison, |own| judge(own, &[]).is_none())
}

/// The guards that are not waived, in the table's order.
pub(super) fn heeded(state: &State<'_>, waives: &[Waiver]) -> Vec<&'static Guard> {
    GUARDS.iter().filter(|guard| state.disabled_guard != Some(guard.id) && !is_waived(guard, waives)).collect()
}

fn is_waived<'w>(guard: &Guard, waives: impl IntoIterator<Item = &'w Waiver>) -> bool {
    waives.into_iter().flat_map(|waiver| waiver.guards).any(|own| own.id == guard.id)
}

/// Every refusal by one of the guards. Staying at an address is no move, and needs no proof.
pub(super) fn refusals<'p>(proposal: &'p Proposal<'_>, guards: &'p [&Guard]) -> impl Iterator<Item = Refusal> + 'p {
    let vouched = bond_waivers::of(proposal);
    let asked = guards.iter().filter(move |guard| !proposal.old.is_at(proposal.new) && !is_waived(guard, &vouched));
    asked.filter_map(|guard| guard.refusal((guard.check)(proposal)))
}

pub(super) fn judge(proposal: &Proposal<'_>, waives: &[Waiver]) -> Option<Refusal> {
    judge_by(proposal, &heeded(proposal.state, waives))
}

/// The refusal that counts: the first that is more than a doubt, or else the first doubt.
pub(super) fn judge_by(proposal: &Proposal<'_>, guards: &[&Guard]) -> Option<Refusal> {
    let mut doubt = None;
    for refusal in refusals(proposal, guards) {
        if refusal.force > Force::Doubts {
            return Some(refusal);
        }
        doubt.get_or_insert(refusal);
    }
    doubt
}
