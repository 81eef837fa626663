//! What the users of a counted list show of whose each value is.

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{in_document, spelled};
use crate::address::InstanceAddress;
use crate::config::{Replay, Resolver};
use crate::matching::state::State;
use crate::model::{Document, Holding, Model, New, NodeId, Old, Standing, Use};
use crate::value::Value;

/// Whether, with these pairs, the users still have each value beside the name of its item, as in a line `web1 KEY`.
/// `None` if no user says. Only for generated values does it count that one cannot be seen.
pub(in crate::matching) fn replay_users(state: &State<'_>, pairs: &[(Old, New)]) -> Option<Replay> {
    let mut pairs = pairs.to_vec();
    pairs.sort_unstable_by_key(|(old, new)| (state.model.index_of(*old), *old, *new));
    let mut list = List::new(state, &pairs)?;
    let documents = list.documents().into_iter().filter_map(|document| list.replay(document)).max();
    let replay = documents.max(list.has_other_users().then_some(Replay::Other));
    replay.filter(|own| *own != Replay::Unseen || state.model.is_generated(pairs[0].0))
}

/// The values of the users that held this object and no other of its list, or that were counted as it was.
pub(super) fn own_users<'m>(model: &'m Model<'_>, old: Old) -> impl Iterator<Item = &'m Value> {
    let keys = |old: Old| model.address(old).given_keys();
    let is_own =
        move |user: &&Use<Old>| user.is_sure && model.used_only(user.other, old) || keys(user.other).eq(keys(old));
    model.old_users(old).iter().filter(is_own).map(|user| &model[user.other].change.before)
}

struct List<'s> {
    state: &'s State<'s>,
    pairs: &'s [(Old, New)],
    resolver: Resolver<'s>,
}

/// A document with the user that it had.
type Held<'s> = (Document<'s>, Option<Old>);

impl<'s> List<'s> {
    /// `None` if nothing uses it.
    fn new(state: &'s State<'s>, pairs: &'s [(Old, New)]) -> Option<Self> {
        let model = state.model;
        let is_used = |&(old, new): &(Old, New)| {
            !model.old_users(old).is_empty() || !model.new_outputs(new).is_empty() || model.may_have_unlisted_users(old)
        };
        let stack = model[pairs.iter().find(|pair| is_used(pair) && pairs.len() > 1)?.1].id.stack;
        let at_home = pairs.iter().filter(|(_, new)| model[*new].id.stack == stack);
        let objects = at_home.map(|(old, new)| (model[*new].id.position, &model[*old].change.before)).collect();
        let resolver = Resolver::assuming(&model.stacks[stack].plan, &model.stacks[stack].configuration, objects);
        Some(Self { state, pairs, resolver })
    }

    /// Those in which several old values were found, and those that the new code makes of several instances.
    /// A digest, for one, is known only from the new side.
    fn documents(&self) -> FxHashSet<Held<'s>> {
        let (state, model) = (self.state, self.state.model);
        let (mut first_held, mut documents) = (FxHashMap::default(), FxHashSet::default());
        for (old, _) in self.pairs {
            for Holding { user, path, .. } in model.holdings(*old).iter().filter(|own| own.is_labelled()) {
                let successor = user.and_then(|own| self.successor(own));
                let document = ((successor, path.attribute()), *user);
                documents.extend((*first_held.entry(document).or_insert(*old) != *old).then_some(document));
            }
        }
        // What cannot be read may be made of all that the state says its user depended on.
        let is_common =
            |user: &Old| self.pairs.iter().all(|(old, _)| model.old_users(*old).iter().any(|own| own.other == *user));
        for user in model.old_users(self.pairs[0].0).iter().map(|own| own.other).filter(is_common) {
            let unread = self.successor(user).into_iter().flat_map(|own| model.unread_documents(own));
            documents.extend(unread.map(|document| (document, Some(user))));
        }
        let loses_a_user = self
            .pairs
            .iter()
            .flat_map(|(old, _)| model.old_users(*old))
            .any(|user| model[user.other].standing == Standing::Leaving && state.pairing.old(user.other).is_open());
        for document @ (user, _) in model.documents_of(self.pairs.iter().map(|(_, new)| *new)) {
            let earlier = user.and_then(|own| self.predecessor(own));
            // A new user says nothing, unless it may be one that is renamed too.
            documents.extend((user.is_none() || earlier.is_some() || loses_a_user).then_some((document, earlier)));
        }
        documents
    }

    fn successor(&self, user: Old) -> Option<New> {
        let (old, new) = self.pairs[0];
        self.state.successor(user).or_else(|| self.namesake(user.0, [old.0, new.0]).map(New))
    }

    fn predecessor(&self, user: New) -> Option<Old> {
        let (old, new) = self.pairs[0];
        self.state.predecessor(user).or_else(|| self.namesake(user.0, [new.0, old.0]).map(Old))
    }

    /// A user beside the list goes with it into another module, though it may be paired only after the list.
    fn namesake(&self, user: NodeId, [beside, other]: [NodeId; 2]) -> Option<NodeId> {
        let model = self.state.model;
        let address = InstanceAddress { module: model.address(other).module.clone(), ..model.address(user).clone() };
        let goes_along = model[user].module == model[beside].module && model[other].module != model[beside].module;
        model.find(model[other].id.stack, &address).filter(|_| goes_along)
    }

    fn replay(&mut self, ((user, attribute), earlier): Held<'s>) -> Option<Replay> {
        let (model, first) = (self.state.model, self.pairs[0]);
        let stack = model[first.1].id.stack;
        let outputs = &model.stacks[stack].plan.outputs;
        let (exact, before, around): (Replay, &Value, Vec<&Value>) = match (user, earlier) {
            (Some(user), Some(earlier)) if model[user].id.stack == stack => {
                let all = &model[earlier].change.before;
                let before = all.get(attribute);
                (self.resolver.replay_argument(model[user].id.position, attribute, before), before, vec![all])
            }
            (None, None) => {
                let own = outputs.iter().find(|own| *own.name == *attribute && !own.before.is_null())?;
                (self.resolver.replay_output(own), &own.before, outputs.iter().map(|own| &own.before).collect())
            }
            _ => return Some(Replay::Unseen),
        };
        let is_here = |own: &&Holding| own.user == earlier && own.path.attribute() == attribute;
        let mut holdings = model.holdings(first.0).iter().filter(is_here).peekable();
        // A bare list of the values says nothing beside them, but another list of the same user may.
        let is_bare = holdings.peek().is_some() && holdings.all(Holding::is_bare);
        match (exact, is_bare) {
            (Replay::Other, _) | (Replay::Same, false) => Some(exact),
            (Replay::Unseen, false) => Some(self.by_names(&spelled([before]), false)),
            (_, true) if self.changes_another_list(user, earlier) => Some(Replay::Other),
            (_, true) => Some(self.by_names(&spelled(around), false)).filter(|own| *own != Replay::Unseen),
        }
    }

    /// Whether the user, or an output, has a known list of as many items that is not what it was.
    fn changes_another_list(&self, user: Option<New>, earlier: Option<Old>) -> bool {
        let model = self.state.model;
        let is_changed = |before: &Value, after: &Value| {
            before.items().len() == self.pairs.len() && after.is_known() && before != after
        };
        match user.zip(earlier) {
            Some((user, earlier)) => {
                let mut before = model[earlier].before.entries().iter();
                before.any(|(name, value)| is_changed(value, model[user].after.get(name)))
            }
            None => {
                let outputs = &model.stacks[model[self.pairs[0].1].id.stack].plan.outputs;
                outputs.iter().any(|own| is_changed(&own.before, &own.after))
            }
        }
    }

    /// Whether the counted users that each held one item were for other names than are at those places now.
    fn has_other_users(&mut self) -> bool {
        let model = self.state.model;
        let text = spelled(self.pairs.iter().flat_map(|(old, _)| own_users(model, *old)));
        !text.is_empty() && self.by_names(&text, true) == Replay::Other
    }

    fn by_names(&mut self, document: &str, follows_the_list: bool) -> Replay {
        let model = self.state.model;
        let objects: Vec<&Value> = self.pairs.iter().map(|(old, _)| &model[*old].change.before).collect();
        let (first, count) = (self.pairs[0].1, self.pairs.len());
        let stack = &model.stacks[model[first].id.stack];
        let columns = Resolver::item_names(&stack.plan, &stack.configuration, model.address(first), count);
        let seen = columns.iter().map(|names| in_document(document, names, &objects, follows_the_list));
        seen.filter(|own| *own != Replay::Unseen).max().unwrap_or(Replay::Unseen)
    }
}
