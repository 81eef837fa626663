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

/// Every refusal, in the table's order. Staying at an address is no move, and needs no proof.
pub(super) fn refusals<'p>(proposal: &'p Proposal<'_>, waives: &'p [Waiver]) -> impl Iterator<Item = Refusal> + 'p {
    let vouched = bond_waivers::of(proposal);
    let is_waived = move |guard: &Guard| {
        proposal.state.disabled_guard == Some(guard.id)
            || waives.iter().chain(&vouched).flat_map(|waiver| waiver.guards).any(|own| own.id == guard.id)
    };
    let heeded = GUARDS.iter().filter(move |guard| !proposal.old.is_at(proposal.new) && !is_waived(guard));
    heeded.filter_map(|guard| guard.refusal((guard.check)(proposal)))
}

/// The refusal that counts: the first that is more than a doubt, or else the first doubt.
pub(super) fn judge(proposal: &Proposal<'_>, waives: &[Waiver]) -> Option<Refusal> {
    let mut doubt = None;
    for refusal in refusals(proposal, waives) {
        if refusal.force > Force::Doubts {
            return Some(refusal);
        }
        doubt.get_or_insert(refusal);
    }
    doubt
}
