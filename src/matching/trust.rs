//! Whether the keys that both ends of a given pair have still stand for the same items.

use rustc_hash::{FxHashMap, FxHashSet};

use super::bonds::{Bond, Part};
use super::guards::other_key;
use super::lists::replay_users;
use super::state::State;
use super::trace::{Decision, Entry, Trace};
use crate::config::Replay;
use crate::model::{Evidence, New, Old};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Trust {
    Whole,
    /// Nothing confirms this index or speaks against it, and something holds the object's value.
    OnTheUsersWord(Old, New),
    Broken,
}

/// `state` is what the evidence alone makes of the bond's instances.
pub(super) fn in_keys(state: &State<'_>, trace: &Trace, bond: &Bond) -> Trust {
    match has_shifted(state, trace, bond) {
        true => Trust::Broken,
        false => bond.parts.iter().map(|part| in_indexes(state, part)).max().unwrap_or(Trust::Whole),
    }
}

fn same_indexes(part: &Part) -> Vec<(Old, New)> {
    part.same_keys.iter().filter(|own| own.may_have_shifted).map(|own| (own.old, own.new)).collect()
}

fn in_indexes(state: &State<'_>, part: &Part) -> Trust {
    let pairs = same_indexes(part);
    let Some(&(old, new)) = pairs.iter().find(|(old, new)| state.pairing.are_open(*old, *new)) else {
        return Trust::Whole;
    };
    let is_held = !state.model.holdings(old).is_empty();
    // Where the evidence follows some items and loses others, those have been exchanged.
    let is_found = |(_, new): &(Old, New)| state.pairing.evidence(*new).is_some_and(|own| *own != Evidence::Given);
    match replay_users(state, &pairs) {
        Some(Replay::Other) => Trust::Broken,
        _ if is_held && pairs.iter().any(is_found) => Trust::Broken,
        Some(Replay::Unseen) => Trust::OnTheUsersWord(old, new),
        Some(Replay::Same) | None => Trust::Whole,
    }
}

/// Whether a key that both sides have is shown to be another object's now. Then no other key can be trusted.
///
/// A pair that a user, an identity or its values propose counts even if a guard doubts it. So does an item of a list
/// whose label is gone from the user that holds them all.
pub(super) fn has_shifted(state: &State<'_>, trace: &Trace, bond: &Bond) -> bool {
    let same_keys = || bond.parts.iter().flat_map(|part| &part.same_keys);
    let news: FxHashMap<Old, New> = same_keys().map(|own| (own.old, own.new)).collect();
    let olds: FxHashMap<New, Old> = same_keys().map(|own| (own.new, own.old)).collect();
    let fitting: FxHashSet<(Old, New)> = trace.entries.iter().map(|entry| (entry.old, entry.new)).collect();
    let is_telling = |entry: &&Entry| match entry.evidence {
        Evidence::Identity | Evidence::User(_) | Evidence::Output(_) => true,
        // Equal values tell only if the instance with its own key does not have them too.
        _ => entry.is_telling && news.get(&entry.old).is_some_and(|own| !fitting.contains(&(entry.old, *own))),
    };
    let proposed = trace.contenders().filter(is_telling).map(|entry| (entry.old, entry.new));
    let made = bond.whole.olds.iter().filter_map(|old| Some((*old, state.pairing.old(*old).partner()?)));
    // The user's own pair of two instances says nothing of the others.
    let found = made.filter(|(_, new)| state.pairing.evidence(*new) != Some(&Evidence::Given));
    let has_lost_its_key = |entry: &Entry| {
        matches!(&entry.decision, Decision::Refused(refusal) if refusal.id == other_key::GUARD.id)
            && news.get(&entry.old) == Some(&entry.new)
            && state.model.is_in_a_list(entry.old)
    };
    let keeps_its_names = |part: &Part| replay_users(state, &same_indexes(part)) == Some(Replay::Same);
    trace.entries.iter().any(has_lost_its_key) && !bond.parts.iter().all(keeps_its_names)
        || found.chain(proposed).any(|(old, new)| {
            !old.is_at(new)
                && state.bonds.joins(old, new)
                && (news.get(&old).is_some_and(|own| *own != new) || olds.get(&new).is_some_and(|own| *own != old))
        })
}
