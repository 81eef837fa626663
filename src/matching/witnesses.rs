//! What paired users say of their parents: one that used an object before, and uses an instance now, pairs the two.

use super::state::State;
use crate::model::{KindId, New, NodeId, Old};

/// How many users of one side are looked at.
const MAX_USERS: usize = 1024;
/// A user with more parents than this singles none out by merely using it.
const MAX_PARENTS: usize = 64;

#[derive(Default)]
pub(super) struct Witnesses {
    /// The users of the old object that now use the new instance.
    pub(super) users: Vec<(Old, New)>,
    /// One of them has moved too, or would be replaced if it were pointed at another object.
    pub(super) is_firm: bool,
    pub(super) has_moved: bool,
    /// An output showed the one, and shows the other.
    pub(super) has_output: bool,
    /// A user of one side that has another object of the kind in that place on its other side.
    pub(super) contradicting: Option<(Old, New)>,
    /// The only one is not paired itself, and just looks alike on both sides.
    is_assumed: bool,
    /// Not every user was looked at.
    pub(super) is_partial: bool,
}

impl Witnesses {
    /// Users that `may_shift` are no witnesses at their own address.
    pub(super) fn new(state: &State<'_>, old: Old, new: New, may_shift: impl Fn(NodeId) -> bool) -> Self {
        let model = state.model;
        let (olds, news) = (model.old_users(old), model.new_users(new));
        let of_old = olds.iter().take(MAX_USERS).filter_map(|user| Some((user.other, state.new_self(user.other)?)));
        let of_new = news.iter().take(MAX_USERS).filter_map(|user| Some((state.old_self(user.other)?, user.other)));
        let mut pairs: Vec<(Old, New)> = of_old.chain(of_new).filter(|(user, _)| !may_shift(user.0)).collect();
        pairs.sort_unstable();
        pairs.dedup();
        let mut witnesses = Self {
            has_output: model.successors_in_outputs(old).any(|(successor, _)| successor == new),
            is_partial: olds.len().max(news.len()) > MAX_USERS,
            ..Self::default()
        };
        for user in pairs {
            let has_moved = !user.0.is_at(user.1);
            for (old_parent, new_parent) in implied_parents(state, user) {
                match (old_parent == old, new_parent == new) {
                    (true, true) => {
                        witnesses.users.push(user);
                        witnesses.has_moved |= has_moved;
                        witnesses.is_firm |= has_moved || is_bound(state, user.1, new);
                    }
                    (false, false) => {}
                    _ if has_moved || witnesses.contradicting.is_none() => witnesses.contradicting = Some(user),
                    _ => {}
                }
            }
        }
        witnesses
    }

    pub(super) fn assume(&mut self, old: Old, new: New, is_firm: bool) {
        self.is_assumed = !self.exist() && !is_firm;
        self.users.push((old, new));
        self.is_firm |= is_firm;
    }

    pub(super) fn exist(&self) -> bool {
        !self.users.is_empty() || self.has_output
    }

    /// Two copies of one design have children that look alike, so those are not enough where labels differ.
    pub(super) fn are_paired(&self) -> bool {
        self.exist() && !self.is_assumed
    }

    /// A user that says that they are two objects, where none says that they are one.
    pub(super) fn against(&self) -> Option<(Old, New)> {
        self.contradicting.filter(|_| !self.exist())
    }
}

fn is_bound(state: &State<'_>, user: New, parent: New) -> bool {
    let kind = state.model.kind_of(user);
    let mut forcing = state.model[user].links.iter().filter(|link| kind.forces_replacement(&link.path));
    forcing.any(|link| link.parents().any(|own| own == parent))
}

/// The pairs of parents that follow from a paired user.
pub(super) fn implied_parents(state: &State<'_>, (old, new): (Old, New)) -> Vec<(Old, New)> {
    let model = state.model;
    let mut pairs: Vec<(Old, New)> =
        model[new].links.iter().flat_map(|link| model.implied_parents(&state.pairing, link, old)).collect();
    // Where no value shows the place, the one object of a kind that it used is the one instance that it uses.
    let (olds, news) = (model.old_parents(old), model.new_parents(new));
    if olds.len().max(news.len()) > MAX_PARENTS {
        return pairs;
    }
    let is_shown = |kind: KindId| model[old].mentions.iter().any(|mention| mention.kind == kind);
    for parent in olds.iter().filter(|parent| parent.is_sure) {
        let kind = model[parent.other].kind;
        let is_only = olds.iter().filter(|own| model[own.other].kind == kind).count() == 1;
        let mut wanted = news.iter().filter(|own| model[own.other].kind == kind);
        if let (Some(only), None, true) = (wanted.next(), wanted.next(), is_only && !is_shown(kind)) {
            pairs.extend(only.is_sure.then_some((parent.other, only.other)));
        }
    }
    pairs
}
