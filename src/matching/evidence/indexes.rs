//! Whether equal indexes in two counted lists may stand for other items.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::matching::check::Check;
use crate::matching::guards::other_key;
use crate::matching::judge::propose;
use crate::matching::state::State;
use crate::model::{Holding, New, Old};
use crate::words::Words;

/// They may if the list has another length, or if one of its items has lost its place in a user.
pub(super) fn may_have_shifted(state: &State<'_>, pairs: &[(Old, New)]) -> bool {
    let model = state.model;
    let has_lost_its_key = |&(old, new): &(Old, New)| {
        !model.holdings(old).is_empty()
            && !matches!((other_key::GUARD.check)(&propose(state, old, new, &state.compare(old, new))), Check::Clear)
    };
    pairs.iter().any(|(old, new)| model.lists_differ_in_length(*old, *new))
        || pairs.iter().any(has_lost_its_key)
        || lacks_a_label(state, pairs)
}

/// One file held a line such as `web1 KEY` for each item, and the new code does not show that `web1` is still there.
fn lacks_a_label(state: &State<'_>, pairs: &[(Old, New)]) -> bool {
    let model = state.model;
    let mut holders: FxHashMap<(Option<Old>, &str), Vec<BTreeSet<String>>> = FxHashMap::default();
    for holding in pairs.iter().flat_map(|(old, _)| model.holdings(*old)) {
        holders.entry((holding.user, holding.path.attribute())).or_default().push(label_of(holding));
    }
    holders.iter().filter(|(_, labels)| labels.len() > 1).any(|((user, attribute), labels)| {
        let outline = match user {
            Some(user) => model.outline_in_user(state.new_self(*user).unwrap_or(New(user.0)), attribute),
            None => model.outline_in_output(model[pairs[0].0].id.stack, attribute),
        };
        let shown = outline.map(|own| own.words()).unwrap_or_default();
        let common: Vec<&String> =
            labels[0].iter().filter(|word| labels.iter().all(|own| own.contains(*word))).collect();
        labels.iter().flatten().any(|word| !common.contains(&word) && !shown.has(word))
    })
}

fn label_of(holding: &Holding) -> BTreeSet<String> {
    let mut words = Words::default();
    match &holding.key {
        Some(key) => words.add(key),
        None => holding.beside.iter().for_each(|text| words.add_legible(text)),
    }
    words.into_list().into_iter().collect()
}
