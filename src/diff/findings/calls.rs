//! The module calls whose contents could not be compared.

use std::collections::BTreeSet;

use crate::address::Endpoint;
use crate::diff::sides::{New, call_of, type_of};
use crate::diff::state::State;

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
