//! Whether the findings say all that a change of the module's data files does.

use crate::address::InstanceKey;
use crate::config::symbolic::{Expansion, Term};
use crate::diff::sides::{New, Old};
use crate::diff::state::{State, Status};

pub(super) fn is_followed(state: &State<'_>) -> bool {
    let sides = state.sides;
    let keeps_its_instances = |old: Old| match state.old(old) {
        Status::Stays(new) => keeps_its_keys(state, old, new) && keeps_its_item(state, old, new),
        _ => true,
    };
    // A caller may make instances of an output.
    let [before, after] = [&sides.old, &sides.new].map(Expansion::outputs);
    let keeps_its_data = |(name, old): (_, &Term)| {
        let new = after.entries().and_then(|own| own.get(name));
        old.has_parts() || old.read_paths().next().is_none() && new.is_none_or(|new| new.extends(old))
    };
    ![&sides.old, &sides.new].into_iter().any(has_unread_files)
        && sides.olds().all(keeps_its_instances)
        && before.entries().into_iter().flatten().all(keeps_its_data)
}

fn has_unread_files(side: &Expansion<'_>) -> bool {
    let terms = side.ids().flat_map(|id| side.gates(id).into_iter().chain(side[id].is_unread().then(|| side.body(id))));
    let mut seen = rustc_hash::FxHashSet::default();
    terms.filter(|term| seen.insert(term.shape())).any(|term| term.read_paths().next().is_some())
}

/// For open keys: what they come from is the same, or has only gained entries.
pub(super) fn keeps_its_keys(state: &State<'_>, old: Old, new: New) -> bool {
    let (before, after) = (state.sides.old.key_sources(old.0), state.sides.new.key_sources(new.0));
    before.len() == after.len() && before.iter().zip(&after).all(|(old, new)| new.extends(old))
}

fn keeps_its_item(state: &State<'_>, old: Old, new: New) -> bool {
    let item = |side: &Expansion<'_>, id| {
        let (list, index) = side.listed_in(id)?;
        list.items()?.get(index).cloned()
    };
    !state.sides.old[old.0].address.keys().any(|key| matches!(key, InstanceKey::Index(_)))
        || item(&state.sides.old, old.0).zip(item(&state.sides.new, new.0)).is_none_or(|(old, new)| new.extends(&old))
}
