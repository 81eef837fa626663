//! The module calls whose contents could not be compared.

use std::collections::BTreeSet;

use crate::address::Endpoint;
use crate::catalog::CONVENTIONS;
use crate::config::symbolic::Term;
use crate::diff::sides::{New, call_of, type_of};
use crate::diff::state::State;
use crate::value::{AttributePath, Text};

pub(super) fn unread(state: &State<'_>) -> Vec<Endpoint> {
    let sides = state.sides;
    let loses_something = state.open_olds().any(|old| type_of(&sides.old[old.0]).is_some());
    let is_unseen = |new: &New| {
        let (part, Some(call)) = (&sides.new[new.0], call_of(&sides.new[new.0])) else { return false };
        match state.new_side(*new).partner().map(|old| &sides.old[old.0]) {
            Some(old) => {
                (part.is_unread() || old.is_unread()) && call_of(old).is_some_and(|own| !own.has_same_version(call))
            }
            None => part.is_unread() && loses_something,
        }
    };
    let calls = sides.news().filter(is_unseen).map(|new| sides.new[new.0].address.without_keys());
    calls.collect::<BTreeSet<Endpoint>>().into_iter().collect()
}

pub(super) fn repackaged(state: &State<'_>) -> Vec<Endpoint> {
    let sides = state.sides;
    let changed = sides.olds().filter_map(|old| {
        let (from, to) = (&sides.old[old.0], &sides.new[state.old(old).partner()?.0]);
        let is_another = (from.is_unread() || to.is_unread()) && call_of(from)?.package() != call_of(to)?.package();
        is_another.then(|| to.address.without_keys())
    });
    changed.collect::<BTreeSet<Endpoint>>().into_iter().collect()
}

/// Each with an argument that has lost an entry, of which the module may have made an instance.
pub(super) fn narrowed(state: &State<'_>) -> Vec<(Endpoint, Text)> {
    let (sides, mut found) = (state.sides, BTreeSet::new());
    let calls = sides.olds().filter_map(|old| Some((old, state.old(old).partner()?)));
    for (old, new) in calls.filter(|(old, new)| sides.old[old.0].is_unread() || sides.new[new.0].is_unread()) {
        let (before, after) = (sides.old.body(old.0), sides.new.body(new.0));
        for (name, value) in before.entries().into_iter().flatten() {
            let now = after.entries().and_then(|own| own.get(name));
            if !CONVENTIONS.is_label(&AttributePath::of_attribute(name)) && has_lost_an_entry(value, now) {
                found.insert((sides.new[new.0].address.without_keys(), name.clone()));
            }
        }
    }
    found.into_iter().collect()
}

/// Further down, a plain value that goes is more likely a setting, so only collections count there.
fn has_lost_an_entry(before: &Term, after: Option<&Term>) -> bool {
    let is_collection = |term: &Term| term.entries().is_some() || term.items().is_some();
    let has_lost_a_record = |old: &Term, new: &Term| {
        let mut records = old.entries().into_iter().flatten().filter(|(_, own)| own.entries().is_some());
        records.any(|(key, _)| new.entries().is_some_and(|own| !own.contains_key(key)))
    };
    match (before.entries(), before.items(), after) {
        (.., None) => is_collection(before) && !before.is_empty(),
        (Some(olds), _, Some(after)) => after.entries().is_some_and(|news| {
            olds.iter().any(|(key, old)| news.get(key).is_none_or(|new| has_lost_a_record(old, new)))
        }),
        (_, Some(olds), Some(after)) => after.items().is_some_and(|news| {
            let is_other = |(old, new): (&Term, &Term)| old.shape() != new.shape() && !is_collection(old);
            let has_moved = |(place, old): (usize, &Term)| {
                old.shape() != news[place].shape() && news.iter().any(|new| new.shape() == old.shape())
            };
            news.len() < olds.len() || olds.iter().zip(news).any(is_other) || olds.iter().enumerate().any(has_moved)
        }),
        _ => false,
    }
}
