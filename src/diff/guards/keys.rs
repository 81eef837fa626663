//! Refusals that rest on the keys of the two, and on where those come from.

use std::collections::BTreeSet;

use crate::address::InstanceKey;
use crate::config::symbolic::Term;
use crate::diff::compare::{Comparer, Likeness};
use crate::diff::inputs::Premise;
use crate::diff::proposal::Proposal;
use crate::diff::sides::{New, Old, type_of, without_open_keys};
use crate::diff::state::Status;

use super::{Detail, Force, Guard, MAX_SIBLINGS, is_nameless};

pub(in crate::diff) const OPEN_KEYS: Guard = Guard::new(
    "open-keys",
    "the keys come from the caller's data, so no block can be derived; a plan can",
    |proposal| {
        // Where the key itself gives the identity, one key is one object, however the collection is built.
        let is_keyed_alike =
            || has_same_open_keys(proposal) && proposal.is_defined_by_key() && keeps_its_variables(proposal);
        (!has_same_keys(proposal) && !is_keyed_alike()).then(|| (Force::SpeaksAgainst, key_change(proposal)))
    },
);

/// Whether the new keys come from all the variables that the old ones did.
fn keeps_its_variables(proposal: &Proposal<'_>) -> bool {
    let sides = proposal.state.sides;
    let (before, after) = (sides.old.key_sources(proposal.old.0), sides.new.key_sources(proposal.new.0));
    let [before, after] = [&before, &after].map(|own| own.iter().flat_map(Term::variables).collect::<BTreeSet<&str>>());
    !before.is_empty() && before.is_subset(&after)
}

fn has_same_open_keys(proposal: &Proposal<'_>) -> bool {
    let [before, after] = [proposal.from(), proposal.to()].map(|own| own.address.keys().filter(|key| key.is_open()));
    before.eq(after)
}

/// Whether the open keys of the two come from the same collections.
pub(in crate::diff) fn has_same_keys(proposal: &Proposal<'_>) -> bool {
    same_keys(proposal).is_some()
}

/// If they do, on which premises.
pub(in crate::diff) fn same_keys(proposal: &Proposal<'_>) -> Option<BTreeSet<Premise>> {
    let sides = proposal.state.sides;
    let (before, after) = (sides.old.key_sources(proposal.old.0), sides.new.key_sources(proposal.new.0));
    let mut comparer = Comparer::new(proposal.state, proposal.old, proposal.new, &[]);
    // Where further collections join, the old keys are still there.
    let mut is_kept = |old: &_, all: &Term| {
        all.items().into_iter().flatten().any(|new| comparer.terms(old, new) < Likeness::Rewritten)
    };
    let are_same = has_same_open_keys(proposal)
        && before
            .iter()
            .zip(&after)
            .all(|(olds, news)| olds.items().into_iter().flatten().all(|old| is_kept(old, news)));
    are_same.then_some(comparer.premises)
}

/// For two whose open keys are not shown to be the same.
pub(in crate::diff) fn key_change(proposal: &Proposal<'_>) -> Detail {
    if has_same_open_keys(proposal) { Detail::OtherCollection } else { Detail::None }
}

pub(in crate::diff) const KEY_EXCHANGED: Guard =
    Guard::new("key-exchanged", "one leaves and another joins, and nothing tells them from their like", |proposal| {
        if !is_nameless(proposal) || proposal.users().shared.is_some() {
            return None;
        }
        let [before, after] = [proposal.place(), &proposal.to().address]
            .map(|own| own.keys().filter(|key| matches!(key, InstanceKey::Text(_))).collect::<Vec<_>>());
        let changes_key =
            before.iter().any(|key| !after.contains(key)) && after.iter().any(|key| !before.contains(key));
        if changes_key && proposal.anchor().is_none() {
            return Some((Force::Doubts, Detail::None));
        }
        // One that keeps its own name and keys has only changed its module.
        let keeps_its_name = proposal.keeps_its_name() && before == after;
        let twin = staying_twin(proposal).filter(|_| !keeps_its_name)?;
        Some((Force::Doubts, Detail::Part(without_open_keys(&proposal.state.sides.new[twin.0].address))))
    });

/// A part that stays, and that fits the new one as well as the old part does.
fn staying_twin(proposal: &Proposal<'_>) -> Option<New> {
    let (state, sides) = (proposal.state, proposal.state.sides);
    let is_near = |old: &Old| {
        let part = &sides.old[old.0];
        type_of(part) == type_of(proposal.from()) && part.address.container() == proposal.from().address.container()
    };
    let staying = sides.olds().filter(is_near).filter_map(|old| match state.old(old) {
        Status::Stays(new) if state.places[old.0] == sides.old[old.0].address => Some((old, new)),
        _ => None,
    });
    let fits_as_well = |(old, _): &(Old, New)| {
        let other = Proposal::new(state, *old, proposal.new);
        other.is_plausible() && other.comparison.differences.len() <= proposal.comparison.differences.len()
    };
    staying.take(MAX_SIBLINGS).find(fits_as_well).map(|(_, new)| new)
}
