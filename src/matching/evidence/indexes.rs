//! Whether equal indexes in two counted lists may stand for other items.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::config::{Replay, Resolver};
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
        || replay_documents(state, pairs) != Replay::Same
}

/// One document or map may hold several of them, as in a line `web1 KEY` for each. They are still the same items if,
/// with these pairs, the new code makes each such document as it was. A bare list of their values says nothing beside.
pub(in crate::matching) fn replay_documents(state: &State<'_>, pairs: &[(Old, New)]) -> Replay {
    let model = state.model;
    let (mut first_held, mut documents) = (FxHashMap::default(), FxHashSet::default());
    for (old, _) in pairs {
        for holding in model.holdings(*old).iter().filter(|own| own.is_labelled()) {
            let document = (holding.user, holding.path.attribute());
            documents.extend((*first_held.entry(document).or_insert(*old) != *old).then_some(document));
        }
    }
    let Some(stack) = pairs.first().filter(|_| !documents.is_empty()).map(|(_, new)| model[*new].id.stack) else {
        return Replay::Same;
    };
    let at_home = pairs.iter().filter(|(_, new)| model[*new].id.stack == stack);
    let objects = at_home.map(|(old, new)| (model[*new].id.position, &model[*old].change.before)).collect();
    let mut resolver = Resolver::new(&model.stacks[stack].plan, &model.stacks[stack].configuration).assuming(objects);
    let replay = |(user, attribute): (Option<Old>, &str)| {
        let Some(user) = user else { return resolver.replay_output(attribute) };
        let successor = state.new_self(user).or(state.is_held(user.0).then_some(New(user.0)));
        successor.filter(|own| model[*own].id.stack == stack).map_or(Replay::Unseen, |own| {
            resolver.replay_argument(model[own].id.position, attribute, model[user].change.before.get(attribute))
        })
    };
    documents.into_iter().map(replay).max().unwrap_or(Replay::Same)
}
