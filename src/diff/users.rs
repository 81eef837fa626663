//! Matches the users of an old part with those of a new one. For a password, they are all there is to know it by.

use super::compare::Comparer;
use super::proposal::Proposal;
use super::sides::{New, Old, type_of};
use super::tally::Tally;
use super::uses::User;
use crate::config::symbolic::Term;
use crate::value::Text;
use crate::words::Words;

/// How many pairs of unpaired users are compared for one pair.
const MAX_COMPARED: usize = 1024;
/// How many nameless users in a row are followed.
const MAX_DEPTH: usize = 6;

impl Proposal<'_> {
    pub(super) fn users(&self) -> &Tally {
        self.users.get_or_init(|| Tally::new(self))
    }
}

impl Tally {
    fn new(proposal: &Proposal<'_>) -> Self {
        let (state, sides) = (proposal.state, proposal.state.sides);
        let [before, after] = state.uses();
        let (olds, news) = (before.of(&sides.old, proposal.old.0), after.of(&sides.new, proposal.new.0));
        let [olds, news] = [&olds, &news].map(|uses| uses.chunk_by(|a, b| a.user == b.user).collect::<Vec<_>>());
        let mut tally = Self { is_incomplete: before.is_incomplete || after.is_incomplete, ..Self::default() };
        let mut budget = MAX_COMPARED;
        let mut matched = vec![false; news.len()];
        for held in olds {
            let successor = match &held[0].user {
                User::Part(user) => {
                    let successor = state.old(Old(*user)).partner();
                    successor
                        .filter(|new| !is_first_by_default(proposal, Old(*user), *new))
                        .map(|new| User::Part(new.0))
                }
                User::Output(name) => {
                    Some(User::Output(shortened_output(proposal, name).unwrap_or_else(|| name.clone())))
                }
                other => Some(other.clone()),
            };
            let found = match (&successor, &held[0].user) {
                (Some(user), _) => news.binary_search_by(|own| own[0].user.cmp(user)).ok(),
                (None, User::Part(user)) => news.iter().position(|own| {
                    let User::Part(other) = own[0].user else { return false };
                    let is_candidate = state.new_side(New(other)).is_open()
                        && type_of(&sides.old[*user]) == type_of(&sides.new[other]);
                    budget = budget.saturating_sub(usize::from(is_candidate));
                    is_candidate && budget > 0 && is_likely(proposal, Old(*user), New(other))
                }),
                (None, _) => None,
            };
            let Some(position) = found else {
                let holds_another = |user: &User| {
                    let others = after
                        .by_part
                        .iter()
                        .filter(|(id, _)| type_of(&sides.new[**id]) == type_of(&sides.old[proposal.old.0]));
                    others
                        .flat_map(|(_, uses)| uses)
                        .any(|own| own.user == *user && held.iter().any(|old| old.slot == own.slot && !old.is_listed))
                };
                tally.repointed = tally.repointed.or(successor.filter(holds_another));
                tally.lost.push(held[0].user.clone());
                continue;
            };
            matched[position] = true;
            let holds = news[position];
            tally.is_firm |= successor.is_some() || has_own_name(proposal, &held[0].user, &holds[0].user);
            let is_in_place =
                held.iter().any(|old| holds.iter().any(|new| old.slot == new.slot && !old.is_listed && !new.is_listed));
            tally.has_changed_place |= !is_in_place && held.iter().chain(holds).all(|own| !own.is_listed);
            let is_faithful = is_in_place && !changes_with_it(proposal, &held[0].user, &holds[0].user);
            if is_faithful { &mut tally.shared } else { &mut tally.altered }
                .get_or_insert_with(|| holds[0].user.clone());
        }
        tally.is_incomplete |= budget == 0;
        tally.gained = news
            .iter()
            .zip(matched)
            .filter(|(_, is_matched)| !is_matched)
            .map(|(own, _)| own[0].user.clone())
            .collect();
        tally
    }
}

/// A user that gains a `count` gets the first index from the engine, though that instance has another name.
fn is_first_by_default(proposal: &Proposal<'_>, old: Old, new: New) -> bool {
    let is_another = || {
        let comparison = Comparer::new(proposal.state, old, new, &proposal.assumptions()).compare();
        comparison.identity.difference().or(comparison.name.difference()).is_some()
    };
    proposal.state.gains_a_count(old, new) && is_another()
}

/// The one new output that has taken the place of one which is gone, where its name and the part's only lose words.
fn shortened_output(proposal: &Proposal<'_>, name: &Text) -> Option<Text> {
    let sides = proposal.state.sides;
    let [before, after] = [sides.old.outputs(), sides.new.outputs()];
    let (before, after) = (before.entries()?, after.entries()?);
    if after.contains_key(name) || !proposal.renaming().come.is_empty() {
        return None;
    }
    let is_shortened = |other: &&Text| {
        let change = Words::of(name).to(&Words::of(other));
        !before.contains_key(*other) && change.come.is_empty() && !change.is_next_generation()
    };
    let mut heirs = after.keys().filter(is_shortened);
    heirs.next().filter(|_| heirs.next().is_none()).cloned()
}

fn has_own_name(proposal: &Proposal<'_>, old: &User, new: &User) -> bool {
    let (User::Part(old), User::Part(new)) = (old, new) else { return true };
    Proposal::assuming(proposal.state, Old(*old), New(*new), &proposal.assumptions()).comparison.name.is_same()
}

/// Whether a user that keeps its address is for someone else now: it has another name, or lost a word that the part did.
fn changes_with_it(proposal: &Proposal<'_>, old: &User, new: &User) -> bool {
    let sides = proposal.state.sides;
    let terms = match (old, new) {
        (User::Part(old), User::Part(new)) => {
            let assumed = proposal.assumptions();
            let comparison = Comparer::new(proposal.state, Old(*old), New(*new), &assumed).compare();
            if comparison.identity.difference().is_some()
                || comparison.name.difference().is_some()
                || comparison.scope.is_other()
            {
                return true;
            }
            Some([sides.old.body(*old), sides.new.body(*new)])
        }
        (User::Output(old), User::Output(new)) => {
            let [old, new] =
                [(&sides.old, old), (&sides.new, new)].map(|(side, name)| side.outputs().entries()?.get(name).cloned());
            old.zip(new).map(Into::into)
        }
        _ => None,
    };
    terms.is_some_and(|terms| proposal.echo_in(&terms).is_some() || proposal.is_in_a_list() && names_others(&terms))
}

/// A document that lists a key for each name says something else now, so its names may have come, gone or changed places.
fn names_others([before, after]: &[Term; 2]) -> bool {
    before.texts().ne(after.texts())
}

/// Whether two unpaired users look like one that waits only for its parents.
fn is_likely(parent: &Proposal<'_>, old: Old, new: New) -> bool {
    let assumed = parent.assumptions();
    if assumed.contains(&(old, new)) {
        return true;
    }
    let user = Proposal::assuming(parent.state, old, new, &assumed);
    let has_likely_parents = || {
        let mut parents = user.comparison.pending().filter(|(path, ..)| user.is_defining(path));
        parents.all(|(_, old, new)| Proposal::assuming(parent.state, old, new, &assumed).is_plausible())
    };
    let has_likely_users = || {
        let tally = user.users();
        !tally.is_incomplete && (tally.is_unused() || tally.shared.is_some() && !tally.is_exchanged())
    };
    // An identity that rests on the parent, such as a route's, cannot vouch for its new name while anything differs.
    let is_named = user.is_named()
        && user.defining_difference().is_none()
        && (user.comparison.fits() || user.comparison.name.is_same() || !parent.exchanges_words());
    assumed.len() < MAX_DEPTH
        && user.is_plausible()
        && has_likely_parents()
        && (is_named || user.comparison.fits() && has_likely_users())
}
