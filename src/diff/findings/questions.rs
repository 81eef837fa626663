//! The pairs that could not be decided, or that no block can express.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::address::{Endpoint, InstanceKey};
use crate::catalog::CONVENTIONS;
use crate::config::SourceLine;
use crate::diff::blocks::Obstacle;
use crate::diff::candidates::candidates;
use crate::diff::compare::{Agreement, Likeness, at};
use crate::diff::guards::{self, Detail, Force, Refusal, has_same_keys, judge, other_item};
use crate::diff::location;
use crate::diff::proposal::Proposal;
use crate::diff::sides::{self, New, Old, is_named_by, lies_in, type_of, without_open_keys};
use crate::diff::stages::STAGES;
use crate::diff::state::{State, Status};
use crate::model::Scope;

use super::{data, is_leaf};

/// How many parts that stay are searched for an object that has changed its address.
const MAX_RENAMED: usize = 256;

pub(crate) struct Question {
    pub(crate) from: Endpoint,
    /// The likeliest first.
    pub(crate) to: Vec<Endpoint>,
    pub(crate) doubt: Doubt,
    /// A block would be for all the instances that a caller's data gives it.
    pub(crate) keeps_open_keys: bool,
    pub(crate) location: Option<SourceLine>,
}

pub(crate) enum Doubt {
    Refused(Refusal),
    /// They are one object, but no block says so.
    Blocked(Obstacle),
}

impl Question {
    /// A block in the code is at fault.
    pub(crate) fn is_crossed(&self) -> bool {
        matches!(self.doubt, Doubt::Blocked(Obstacle::MovedElsewhere))
    }

    /// Whether `--pair` with these very addresses would settle it.
    pub(crate) fn can_be_paired(&self) -> bool {
        matches!(&self.doubt, Doubt::Refused(refusal) if refusal.guard.id != guards::OPEN_KEYS.id)
    }
}

pub(super) fn question(state: &State<'_>, old: Old, news: &[New], doubt: Doubt) -> Question {
    let mut to: Vec<Endpoint> = news.iter().map(|new| without_open_keys(&state.sides.new[new.0].address)).collect();
    to.dedup();
    let location = location::of_part(&state.sides.new, news[0].0);
    Question {
        from: without_open_keys(&state.sides.old[old.0].address),
        to,
        doubt,
        keeps_open_keys: state.sides.old[old.0].stands_for_many(),
        location,
    }
}

/// The greater, the likelier.
type Likelihood = (bool, Reverse<Option<Force>>, Reverse<usize>, usize);

/// What keeps two parts from being paired, and how likely they are to be one all the same.
pub(in crate::diff) fn prospect(proposal: &Proposal<'_>) -> (Refusal, Likelihood) {
    let stage = STAGES.iter().find(|stage| (stage.propose)(proposal).is_some());
    let refusal = judge(proposal, stage.map_or(&[], |stage| stage.waives));
    let (force, comparison) = (refusal.as_ref().map(|own| own.force), &proposal.comparison);
    let otherwise = if stage.is_some() { guards::RIVAL } else { guards::NO_EVIDENCE };
    let likelihood =
        (stage.is_some(), Reverse(force), Reverse(comparison.changes().count()), comparison.agreements.len());
    (refusal.unwrap_or(otherwise.refusal()), likelihood)
}

pub(super) fn open_questions(state: &State<'_>) -> BTreeMap<Old, Question> {
    let mut prospects: BTreeMap<Old, Vec<(New, Refusal, Likelihood)>> = BTreeMap::new();
    for (old, new) in candidates(state) {
        let proposal = Proposal::new(state, old, new);
        let comparison = &proposal.comparison;
        let is_other = |own: &Agreement| matches!(own, Agreement::Not(_, Likeness::Different));
        let is_alike = proposal.has_same_code()
            && !is_other(&comparison.identity)
            && !is_other(&comparison.name)
            && comparison.differences.len() + comparison.agreements.len() >= 2 * comparison.changes().count();
        // Data that the code does not show may well give a block with open keys this one's name.
        let naming = comparison.identity.difference().or(comparison.name.difference());
        let may_be_folded = !proposal.from().stands_for_many()
            && proposal.to().stands_for_many()
            && naming.and_then(|(path, _)| at(&proposal.bodies()[1], path)).is_some_and(|own| own.has_open_key());
        let may_be_respelled = proposal.has_same_code() && proposal.may_keep_its_name();
        let has_changed_module = proposal.keeps_its_name()
            && !is_other(&comparison.name)
            && !CONVENTIONS.fillers.contains(proposal.addresses()[0].resource.name.as_str());
        if is_alike
            || may_be_folded
            || may_be_respelled
            || has_changed_module
            || STAGES.iter().any(|stage| (stage.propose)(&proposal).is_some())
        {
            let (refusal, likelihood) = prospect(&proposal);
            // Two modules that no one block joins are left to their contents.
            let is_unjoinable = refusal.guard.id == guards::RIVAL.id
                && !is_leaf(&state.sides.old, old.0)
                && has_paired_contents(state, old);
            if refusal.force < Force::RulesOut && !is_unjoinable {
                prospects.entry(old).or_default().push((new, refusal, likelihood));
            }
        }
    }
    prospects.retain(|old, _| is_leaf(&state.sides.old, old.0) || has_open_contents(state, *old));
    let ask = |(old, mut all): (Old, Vec<(New, Refusal, Likelihood)>)| {
        let distance = |new: New| {
            let (from, to) = (&state.places[old.0], &state.sides.new[new.0].address);
            (!lies_in(to, &from.container()), to.last_key() != from.last_key())
        };
        all.sort_by_key(|(new, _, likelihood)| (Reverse(*likelihood), distance(*new), *new));
        let news: Vec<New> = all.iter().take_while(|own| own.2 == all[0].2).map(|(new, ..)| *new).collect();
        (old, question(state, old, &news, Doubt::Refused(all.swap_remove(0).1)))
    };
    prospects.into_iter().map(ask).collect()
}

fn contents(state: &State<'_>, call: Old) -> impl Iterator<Item = Status<New>> {
    let (old, module) = (&state.sides.old, sides::as_instance(&state.sides.old[call.0].address).module);
    let inside = state.sides.olds().filter(move |own| is_leaf(old, own.0) && lies_in(&old[own.0].address, &module));
    inside.map(|own| state.old(own))
}

fn has_paired_contents(state: &State<'_>, call: Old) -> bool {
    contents(state, call).any(|own| own.partner().is_some())
}

fn has_open_contents(state: &State<'_>, call: Old) -> bool {
    contents(state, call).any(|own| own.is_open())
}

/// Objects that go to or from an address which stays, as when a list shifts or a name is used again.
pub(super) fn displaced(state: &State<'_>) -> Vec<(Old, New, Obstacle)> {
    let sides = state.sides;
    let mut open: FxHashMap<_, (Vec<Old>, Vec<New>)> = FxHashMap::default();
    state.open_olds().for_each(|old| open.entry(type_of(&sides.old[old.0])).or_default().0.push(old));
    state.open_news().for_each(|new| open.entry(type_of(&sides.new[new.0])).or_default().1.push(new));
    open.remove(&None);
    let is_moved = |old: Old| state.recent_goals(old).next().is_some();
    let renamed = sides.olds().filter_map(|old| match state.old(old) {
        Status::Stays(new) if is_moved(old) || open.contains_key(&type_of(&sides.old[old.0])) => {
            let identity = Proposal::new(state, old, new).comparison.identity;
            matches!(identity, Agreement::Not(_, Likeness::Different)).then_some((old, new))
        }
        _ => None,
    });
    for (old, new) in renamed.take(MAX_RENAMED).collect::<Vec<_>>() {
        let (olds, news) = open.entry(type_of(&sides.old[old.0])).or_default();
        olds.push(old);
        news.push(new);
    }
    let pairs = open.values().flat_map(|(olds, news)| {
        let staying =
            olds.iter().filter(|old| !state.old(**old).is_open()).flat_map(|old| news.iter().map(|new| (*old, *new)));
        let arriving = news.iter().filter(|new| !state.new_side(**new).is_open());
        staying.chain(
            arriving.flat_map(|new| olds.iter().filter(|old| state.old(**old).is_open()).map(|old| (*old, *new))),
        )
    });
    let is_one = |(old, new): &(Old, New)| {
        let proposal = Proposal::new(state, *old, *new);
        proposal.comparison.identity.is_same() && proposal.comparison.scope == Scope::Same && has_same_keys(&proposal)
    };
    let obstacle = |old: Old, new: New| {
        let is_crossed =
            is_moved(old) && !state.recent_goals(old).any(|goal| is_named_by(&sides.new[new.0].address, goal));
        if is_crossed { Obstacle::MovedElsewhere } else { Obstacle::StillDeclared }
    };
    pairs.filter(is_one).chain(shifted_values(state)).map(|(old, new)| (old, new, obstacle(old, new))).collect()
}

/// The passwords and the like that stay at their index while their item goes to another, each with its item's instance.
fn shifted_values(state: &State<'_>) -> impl Iterator<Item = (Old, New)> {
    let sides = state.sides;
    let generated =
        sides.olds().filter(|old| type_of(&sides.old[old.0]).is_some() && sides.is_generated(&sides.old[old.0]));
    let shifted = generated.filter_map(|old| match state.old(old) {
        Status::Stays(new) if other_item(sides, old, new) == Some(Force::RulesOut) => Some((old, new)),
        _ => None,
    });
    shifted.take(MAX_RENAMED).filter_map(|(old, new)| {
        let (address, item) = (&sides.new[new.0].address, sides.old.item_of(old.0)?);
        let outer = |own: &Endpoint| {
            own.keys()
                .filter(|key| !key.is_none())
                .cloned()
                .collect::<Vec<_>>()
                .split_last()
                .map(|(_, outer)| outer.to_vec())
        };
        let is_for_it = |own: &New| sides.new.item_of(own.0).is_some_and(|own| own.shape() == item.shape());
        let siblings =
            sides.new_block(address).iter().copied().filter(|own| outer(&sides.new[own.0].address) == outer(address));
        // The list may have been split.
        let others = state.open_news().filter(|own| type_of(&sides.new[own.0]) == type_of(&sides.old[old.0]));
        Some((old, siblings.chain(others).find(is_for_it)?))
    })
}

/// Blocks that keep their name, but whose keys may be others now.
pub(super) fn rekeyed(state: &State<'_>, is_edited: impl Fn(&Endpoint) -> bool) -> Vec<Question> {
    let (sides, by_hand) = (state.sides, state.moved_by_hand());
    let ask = |old: Old| {
        let Status::Stays(new) = state.old(old) else { return None };
        let (from, to) = (&sides.old[old.0], &sides.new[new.0]);
        let is_text = |key: &InstanceKey| matches!(key, InstanceKey::Text(_));
        let has_open_keys = is_text(from.address.last_key()) && (from.stands_for_many() || to.stands_for_many());
        let is_moved = state.places[old.0].last_key() != from.address.last_key();
        // Only the first of many instances stays.
        let loses_count = *from.address.last_key() == InstanceKey::OPEN_INDEX && to.address.last_key().is_none();
        let gains_count = from.address.last_key().is_none() && *to.address.last_key() == InstanceKey::OPEN_INDEX;
        let is_new = (has_open_keys && !is_moved || loses_count || gains_count && !is_moved)
            && is_edited(&to.address)
            && !by_hand.iter().any(|own| is_named_by(&from.address, &own.from));
        let proposal =
            is_new.then(|| Proposal::new(state, old, new)).filter(|own| !gains_count || own.may_be_any_item())?;
        let detail = match from.sieve().zip(to.sieve()) {
            _ if !has_same_keys(&proposal) && !data::keeps_its_keys(state, old, new) => guards::key_change(&proposal),
            Some((before, after)) if after.tests > before.tests => Detail::NewFilter,
            _ => return None,
        };
        Some(question(state, old, &[new], Doubt::Refused(guards::OPEN_KEYS.refusal().about(detail))))
    };
    sides.olds().filter_map(ask).collect()
}
