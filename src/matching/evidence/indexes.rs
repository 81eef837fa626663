//! Whether equal indexes in two counted lists may stand for other items.

use rustc_hash::FxHashMap;

use crate::config::Replay;
use crate::matching::check::Check;
use crate::matching::guards::other_key;
use crate::matching::judge::propose;
use crate::matching::lists::replay_users;
use crate::matching::state::State;
use crate::model::{New, Old};

/// They may if the list has another length, or if a user may now hold them under other names.
pub(super) fn may_have_shifted(state: &State<'_>, pairs: &[(Old, New)]) -> bool {
    let model = state.model;
    let has_lost_its_key = |&(old, new): &(Old, New)| {
        !model.holdings(old).is_empty()
            && !matches!((other_key::GUARD.check)(&propose(state, old, new, &state.compare(old, new))), Check::Clear)
    };
    let is_in_doubt = |pairs: &[(Old, New)]| replay_users(state, pairs) > Some(Replay::Same);
    pairs.iter().any(|(old, new)| model.lists_differ_in_length(*old, *new))
        || pairs.iter().any(has_lost_its_key)
        || is_in_doubt(pairs)
        || generated_neighbours(state, pairs).iter().any(|own| is_in_doubt(own))
}

/// A counted module moves as one, so its index is no surer for one resource than for the passwords beside it.
fn generated_neighbours(state: &State<'_>, pairs: &[(Old, New)]) -> Vec<Vec<(Old, New)>> {
    let model = state.model;
    let mut by_resource: FxHashMap<_, Vec<(Old, New)>> = FxHashMap::default();
    for (old, new) in pairs.iter().filter(|(old, _)| !model.is_index(&model.address(*old).key)) {
        let others = model.in_module(model[*old].module).map(Old).filter(|own| own != old && model.is_generated(*own));
        for other in others.filter(|own| state.pairing.old(*own).is_open()) {
            let mut address = model.address(other).clone();
            address.module = model.address(*new).module.clone();
            let namesake = model.find(model[*new].id.stack, &address).map(|own| (other, New(own)));
            by_resource.entry((address.resource, address.key)).or_default().extend(namesake);
        }
    }
    by_resource.into_values().collect()
}
