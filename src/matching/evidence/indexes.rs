//! Whether equal indexes in two counted lists may stand for other items.

use rustc_hash::FxHashMap;

use crate::matching::check::Check;
use crate::matching::guards::other_key;
use crate::matching::judge::propose;
use crate::matching::state::State;
use crate::model::{New, Old};

/// They may if the list has another length, or if a user may now hold them under other names.
pub(super) fn may_have_shifted(state: &State<'_>, pairs: &[(Old, New)]) -> bool {
    let model = state.model;
    let has_lost_its_key = |&(old, new): &(Old, New)| {
        !model.holdings(old).is_empty()
            && !matches!((other_key::GUARD.check)(&propose(state, old, new, &state.compare(old, new))), Check::Clear)
    };
    pairs.iter().any(|(old, new)| model.lists_differ_in_length(*old, *new))
        || pairs.iter().any(has_lost_its_key)
        || share_a_document(state, pairs)
}

/// One document or map holds several of them, as in a line `web1 KEY` for each. What it says beside each is unknown
/// until apply, so nothing shows that they are still the same items. A bare list of their values says nothing beside.
fn share_a_document(state: &State<'_>, pairs: &[(Old, New)]) -> bool {
    let mut holders: FxHashMap<(Option<Old>, &str), Old> = FxHashMap::default();
    pairs.iter().any(|(old, _)| {
        let mut labelled = state.model.holdings(*old).iter().filter(|own| own.is_labelled());
        labelled.any(|own| *holders.entry((own.user, own.path.attribute())).or_insert(*old) != *old)
    })
}
