//! Who uses a part in the old code and in the new. For a password, that is all there is to know it by.

use rustc_hash::FxHashMap;

use super::compare::Comparer;
use super::proposal::Proposal;
use super::sides::{New, Old, lies_in, type_of};
use crate::address::Endpoint;
use crate::config::symbolic::{Expansion, Form, Operation, PartId, Term};
use crate::value::Text;
use crate::words::Words;

/// How many terms are visited for one user.
const MAX_VISITED: usize = 200_000;
/// In how many places of one user a shared term, such as a local, is followed.
const MAX_VISITS: usize = 4;
/// How many pairs of unpaired users are compared for one pair.
const MAX_COMPARED: usize = 1024;
/// How many nameless users in a row are followed.
const MAX_DEPTH: usize = 6;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum User {
    Part(PartId),
    Output(Text),
    Provider(Text),
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Use {
    user: User,
    /// The keys that lead to the value in the user, and the text that stands before it on its line.
    slot: Vec<Text>,
    /// It stands in a list with others of its type, where its place says nothing of whose it is.
    is_listed: bool,
}

/// How often each term was met, by its address.
type Visits = FxHashMap<usize, usize>;

#[derive(Default)]
pub(super) struct Uses {
    by_part: FxHashMap<PartId, Vec<Use>>,
    /// Some user was too large to search.
    is_incomplete: bool,
}

/// The users of both sides, sorted by what became of them.
#[derive(Default)]
pub(super) struct Tally {
    /// One that holds the old part and then the new one, in the same place. It is the new code's.
    pub(super) shared: Option<User>,
    /// One that holds both, in other places, or that changes with the name.
    pub(super) altered: Option<User>,
    /// One of those two stays, is paired or has a name. Otherwise each only vouches for the other.
    pub(super) is_firm: bool,
    /// One that stays, and holds another part in that place.
    pub(super) repointed: Option<User>,
    /// Of the old part alone, and of the new part alone. Resources come before outputs.
    pub(super) lost: Vec<User>,
    pub(super) gained: Vec<User>,
    pub(super) is_incomplete: bool,
}

impl Uses {
    pub(super) fn new(side: &Expansion<'_>) -> Self {
        let parts = side.ids().filter(|id| type_of(&side[*id]).is_some() || side[*id].is_unread());
        let outputs = side.outputs();
        let outputs =
            outputs.entries().into_iter().flatten().map(|(name, own)| (User::Output(name.clone()), own.clone()));
        let providers = side.configuration.provider_keys();
        let providers = providers.filter_map(|key| Some((User::Provider(key.0.clone()), side.provider(key)?)));
        let mut uses = Self::default();
        for (user, term) in parts.map(|id| (User::Part(id), side.body(id))).chain(outputs).chain(providers) {
            let mut visits = Visits::default();
            uses.search(&term, &mut Use { user, slot: Vec::new(), is_listed: false }, &mut visits);
            uses.is_incomplete |= visits.len() >= MAX_VISITED;
        }
        uses
    }

    fn search(&mut self, term: &Term, at: &mut Use, visits: &mut Visits) {
        if !term.has_parts() || visits.len() >= MAX_VISITED {
            return;
        }
        let count = visits.entry(term.address()).or_default();
        *count += 1;
        if *count > MAX_VISITS && !matches!(term.form(), Form::Part(..)) {
            return;
        }
        let mut within = |label: Option<&str>, is_listed: bool, child: &Term| {
            let (length, was_listed) = (at.slot.len(), at.is_listed);
            at.slot.extend(label.map(Text::from));
            at.is_listed |= is_listed;
            self.search(child, at, visits);
            at.slot.truncate(length);
            at.is_listed = was_listed;
        };
        match term.form() {
            Form::Part(id, _) => self.by_part.entry(*id).or_default().push(at.clone()),
            Form::Map(entries) => entries.iter().for_each(|(key, value)| within(Some(key), false, value)),
            Form::Compound(Operation::Template, pieces) => {
                for (position, piece) in pieces.iter().enumerate() {
                    let before = position.checked_sub(1).and_then(|before| pieces[before].as_text());
                    within(before.and_then(|text| text.rsplit('\n').next()).map(str::trim), false, piece);
                }
            }
            Form::Compound(Operation::List | Operation::Filtered, items) => {
                let mut shapes: FxHashMap<u64, usize> = FxHashMap::default();
                items.iter().for_each(|item| *shapes.entry(item.shape()).or_default() += 1);
                for item in items {
                    // An item with words of its own, such as `{ name = "DB", value = … }`, is known by them.
                    let mut words = String::new();
                    item.entries().into_iter().flatten().for_each(|(_, own)| words.extend(own.as_text()));
                    within((items.len() > 1).then_some(&words), shapes[&item.shape()] > 1, item);
                }
            }
            form => form.children().for_each(|child| within(None, false, child)),
        }
    }

    /// A module's users are those outside it that use anything in it.
    fn of(&self, side: &Expansion<'_>, part: PartId) -> Vec<&Use> {
        let mut uses: Vec<&Use> = match &side[part].address {
            Endpoint::Resource(_) => self.by_part.get(&part).into_iter().flatten().collect(),
            Endpoint::Module(module) => {
                let is_inside = |id: &PartId| lies_in(&side[*id].address, module);
                let uses = self.by_part.iter().filter(|(id, _)| is_inside(id)).flat_map(|(_, uses)| uses);
                uses.filter(|own| !matches!(&own.user, User::Part(user) if is_inside(user))).collect()
            }
        };
        uses.sort();
        uses.dedup();
        uses
    }
}

impl Tally {
    pub(super) fn new(proposal: &Proposal<'_>) -> Self {
        let (state, sides) = (proposal.state, proposal.state.sides);
        let [before, after] = state.uses();
        let (olds, news) = (before.of(&sides.old, proposal.old.0), after.of(&sides.new, proposal.new.0));
        let [olds, news] = [&olds, &news].map(|uses| uses.chunk_by(|a, b| a.user == b.user).collect::<Vec<_>>());
        let mut tally = Self { is_incomplete: before.is_incomplete || after.is_incomplete, ..Self::default() };
        let mut budget = MAX_COMPARED;
        let mut matched = vec![false; news.len()];
        for held in olds {
            let successor = match &held[0].user {
                User::Part(user) => state.old(Old(*user)).partner().map(|new| User::Part(new.0)),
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

    /// One resource gives it up, and another takes it.
    pub(super) fn is_exchanged(&self) -> bool {
        [&self.lost, &self.gained].iter().all(|users| matches!(users.first(), Some(User::Part(_))))
    }

    pub(super) fn is_unused(&self) -> bool {
        self.shared.is_none() && self.altered.is_none() && self.lost.is_empty() && self.gained.is_empty()
    }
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
    terms.is_some_and(|terms| proposal.echo_in(&terms).is_some())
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
