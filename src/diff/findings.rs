//! What one module's two versions come to: blocks, questions, and what disappears.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::blocks::{Blocks, Draft, Obstacle};
use super::candidates::candidates;
use super::compare::{Agreement, Likeness};
use super::evidence::{Evidence, STAGES};
use super::guards::{self, Force, Refusal, has_same_keys, judge};
use super::location::SourceLine;
use super::proposal::Proposal;
use super::scope::Scope;
use super::sides::{self, New, Old, call_of, is_named_by, lies_in, type_of, without_open_keys};
use super::state::{State, Status};
use crate::address::{Endpoint, InstanceKey};
use crate::base::Base;
use crate::config::MovedBlock;
use crate::config::symbolic::{Expansion, PartId};
use crate::value::{AttributePath, Text};

/// How many parts that stay are searched for an object that has changed its address.
const MAX_RENAMED: usize = 256;

/// Its addresses are relative to the module, and have no open keys.
#[derive(Default)]
pub(crate) struct Findings {
    pub(crate) moves: Vec<Move>,
    pub(crate) questions: Vec<Question>,
    /// What no block takes anywhere, undecided parts included.
    pub(crate) removals: Vec<Removal>,
    /// How many resources only the new code has, and how many of those the moves give an object.
    pub(crate) additions: usize,
    pub(crate) moved: usize,
    /// Calls that are new or changed, and whose code is not at hand on some side.
    pub(crate) unread: Vec<Endpoint>,
    /// Those of them that keep their name, and call another package.
    pub(crate) repackaged: Vec<Endpoint>,
    pub(crate) unused_pairs: Vec<MovedBlock>,
    /// The attributes of data sources that were taken to have their usual value in the keys that move.
    pub(crate) assumed: Vec<&'static str>,
}

pub(crate) struct Move {
    pub(crate) block: MovedBlock,
    pub(crate) evidence: Evidence,
    /// The arguments that are written differently.
    pub(crate) differences: Vec<Text>,
    pub(crate) may_replace: bool,
    /// Of the new declaration.
    pub(crate) location: Option<SourceLine>,
}

pub(crate) struct Question {
    pub(crate) from: Endpoint,
    /// The likeliest first.
    pub(crate) to: Vec<Endpoint>,
    pub(crate) doubt: Doubt,
    pub(crate) location: Option<SourceLine>,
}

pub(crate) enum Doubt {
    Refused(Refusal),
    /// They are one object, but no block says so.
    Blocked(Obstacle),
}

pub(crate) struct Removal {
    pub(crate) address: Endpoint,
    /// Where a block in the code leaves it, which the code does not declare.
    pub(crate) stranded_at: Option<Endpoint>,
    pub(crate) is_undecided: bool,
    /// Of the old declaration. The path is in the working tree, where the file may be gone, and the line is the old one.
    pub(crate) location: Option<SourceLine>,
    /// Of the moved block that strands it.
    pub(crate) block_location: Option<SourceLine>,
}

impl Removal {
    fn of(old: &Expansion<'_>, id: PartId, base: &Base) -> Self {
        let location = SourceLine::of_part(old, id).map(|own| SourceLine { path: base.place_of(&own.path), ..own });
        let address = without_open_keys(&old[id].address);
        Self { address, stranded_at: None, is_undecided: false, location, block_location: None }
    }

    /// By address, and each once.
    fn listed(all: impl Iterator<Item = Self>) -> Vec<Self> {
        let mut removals: Vec<Self> = all.collect();
        removals.sort_by(|a, b| a.address.cmp(&b.address));
        removals.dedup_by(|a, b| a.address == b.address);
        removals
    }
}

impl Question {
    /// Whether `--pair` with these very addresses would settle it.
    pub(crate) fn can_be_paired(&self) -> bool {
        matches!(&self.doubt, Doubt::Refused(refusal) if refusal.guard.id != guards::OPEN_KEYS.id)
    }
}

impl Findings {
    pub(super) fn losing(old: &Expansion<'_>, base: &Base) -> Self {
        let leaves = old.ids().filter(|id| is_leaf(old, *id));
        Self { removals: Removal::listed(leaves.map(|id| Removal::of(old, id, base))), ..Self::default() }
    }

    /// `is_edited` says whether a module's own files have changed.
    pub(super) fn new(state: &State<'_>, blocks: &Blocks, base: &Base, is_edited: impl Fn(&Endpoint) -> bool) -> Self {
        let sides = state.sides;
        let mut asked: BTreeMap<Old, Question> = open_questions(state);
        let blocked = blocks.refused.iter().map(|(pair, obstacle)| (pair.old, pair.new, *obstacle));
        for (old, new, obstacle) in blocked.chain(displaced(state)) {
            asked.insert(old, question(state, old, &[new], Doubt::Blocked(obstacle)));
        }
        let refused: FxHashSet<Old> = blocks.refused.iter().map(|(pair, _)| pair.old).collect();
        let undecided: Vec<&Endpoint> = asked.keys().map(|old| &sides.old[old.0].address).collect();
        let modules: Vec<_> = undecided
            .iter()
            .filter_map(|own| if let Endpoint::Module(module) = own { Some(module) } else { None })
            .collect();
        let lost = sides
            .olds()
            .filter(|old| is_leaf(&sides.old, old.0) && (state.old(*old).is_open() || refused.contains(old)));
        let removal = |old: Old| {
            let (address, place) = (&sides.old[old.0].address, &state.places[old.0]);
            let is_stranded = address.container() == place.container() && address != place;
            Removal {
                block_location: is_stranded.then(|| SourceLine::of_block_to(&sides.new, place)).flatten(),
                stranded_at: is_stranded.then(|| without_open_keys(place)),
                is_undecided: asked.contains_key(&old) || modules.iter().any(|module| lies_in(address, module)),
                ..Removal::of(&sides.old, old.0, base)
            }
        };
        let removals = Removal::listed(lost.map(removal));
        // The answer for a module settles all that is in it.
        let waits = |old: &Old| {
            modules.iter().any(|module| lies_in(&Endpoint::Module(sides.old[old.0].address.container()), module))
        };
        let waiting: Vec<Old> = asked.keys().copied().filter(waits).collect();
        waiting.iter().for_each(|old| drop(asked.remove(old)));
        let mut questions: Vec<Question> = asked.into_values().chain(rekeyed(state, is_edited)).collect();
        questions.sort_by(|a, b| a.from.cmp(&b.from));
        questions.dedup_by(|a, b| a.from == b.from);
        let has_moved = |new: &New| {
            state.new_side(*new).partner().is_some_and(|old| !refused.contains(&old) && is_carried(state, blocks, old))
        };
        let leaves = || sides.news().filter(|new| is_leaf(&sides.new, new.0));
        let moved = leaves().filter(has_moved).count();
        let moves_a_key = blocks.drafts.iter().any(|own| matches!(own.block.from.last_key(), InstanceKey::Text(_)));
        Self {
            assumed: sides.old.usual_in_keys.iter().copied().filter(|_| moves_a_key).collect(),
            moves: blocks.drafts.iter().map(|draft| describe(state, draft)).collect(),
            questions,
            removals,
            additions: leaves().filter(|new| state.new_side(*new).is_open()).count() + refused.len() + moved,
            moved,
            unread: unread(state),
            repackaged: repackaged(state),
            unused_pairs: Vec::new(),
        }
    }
}

/// A resource, or a module that stands for whatever is in it.
fn is_leaf(side: &Expansion<'_>, id: PartId) -> bool {
    type_of(&side[id]).is_some() || side[id].is_unread()
}

fn is_carried(state: &State<'_>, blocks: &Blocks, old: Old) -> bool {
    let address = &state.sides.old[old.0].address;
    matches!(state.old(old), Status::Paired(_))
        || !blocks.drafts.is_empty()
            && state
                .carriers
                .iter()
                .any(|own| is_named_by(address, &without_open_keys(&state.sides.old[own.pair.old.0].address)))
}

fn describe(state: &State<'_>, Draft { block, pairs }: &Draft) -> Move {
    let (mut differences, mut may_replace) = (BTreeSet::new(), false);
    for proposal in pairs.iter().map(|pair| Proposal::new(state, pair.old, pair.new)) {
        let paths: Vec<&AttributePath> = proposal.comparison.differences.iter().map(|own| &own.path).collect();
        differences.extend(paths.iter().map(|path| Text::from(path.attribute())));
        may_replace |= proposal.kind().is_some_and(|kind| paths.iter().any(|path| kind.forces_replacement(path)));
    }
    let (evidence, location) = (pairs[0].evidence.clone(), SourceLine::of_part(&state.sides.new, pairs[0].new.0));
    Move { block: block.clone(), evidence, differences: differences.into_iter().collect(), may_replace, location }
}

fn question(state: &State<'_>, old: Old, news: &[New], doubt: Doubt) -> Question {
    let mut to: Vec<Endpoint> = news.iter().map(|new| without_open_keys(&state.sides.new[new.0].address)).collect();
    to.dedup();
    let location = SourceLine::of_part(&state.sides.new, news[0].0);
    Question { from: without_open_keys(&state.sides.old[old.0].address), to, doubt, location }
}

/// The greater, the likelier.
pub(super) type Likelihood = (bool, Reverse<Option<Force>>, Reverse<usize>, usize);

/// What keeps two parts from being paired, and how likely they are to be one all the same.
pub(super) fn prospect(proposal: &Proposal<'_>) -> (Refusal, Likelihood) {
    let stage = STAGES.iter().find(|stage| (stage.propose)(proposal).is_some());
    let refusal = judge(proposal, stage.map_or(&[], |stage| stage.waives));
    let (force, comparison) = (refusal.as_ref().map(|own| own.force), &proposal.comparison);
    let otherwise = if stage.is_some() { guards::RIVAL } else { guards::NO_EVIDENCE };
    let likelihood =
        (stage.is_some(), Reverse(force), Reverse(comparison.changes().count()), comparison.agreements.len());
    (refusal.unwrap_or(otherwise.refusal()), likelihood)
}

fn open_questions(state: &State<'_>) -> BTreeMap<Old, Question> {
    let mut prospects: BTreeMap<Old, Vec<(New, Refusal, Likelihood)>> = BTreeMap::new();
    for (old, new) in candidates(state) {
        let proposal = Proposal::new(state, old, new);
        let comparison = &proposal.comparison;
        let is_other = |own: &Agreement| matches!(own, Agreement::Not(_, Likeness::Different));
        let is_alike = proposal.has_same_code()
            && !is_other(&comparison.identity)
            && !is_other(&comparison.name)
            && comparison.differences.len() + comparison.agreements.len() >= 2 * comparison.changes().count();
        if is_alike || STAGES.iter().any(|stage| (stage.propose)(&proposal).is_some()) {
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
        all.sort_by_key(|(new, _, likelihood)| (Reverse(*likelihood), *new));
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
fn displaced(state: &State<'_>) -> Vec<(Old, New, Obstacle)> {
    let sides = state.sides;
    let mut open: FxHashMap<_, (Vec<Old>, Vec<New>)> = FxHashMap::default();
    state.open_olds().for_each(|old| open.entry(type_of(&sides.old[old.0])).or_default().0.push(old));
    state.open_news().for_each(|new| open.entry(type_of(&sides.new[new.0])).or_default().1.push(new));
    open.remove(&None);
    let renamed = sides.olds().filter_map(|old| match state.old(old) {
        Status::Stays(new) if open.contains_key(&type_of(&sides.old[old.0])) => {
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
    pairs.filter(is_one).map(|(old, new)| (old, new, Obstacle::StillDeclared)).collect()
}

/// Blocks that keep their name, but whose keys may be others now.
fn rekeyed(state: &State<'_>, is_edited: impl Fn(&Endpoint) -> bool) -> Vec<Question> {
    let (sides, by_hand) = (state.sides, state.moved_by_hand());
    let ask = |old: Old| {
        let Status::Stays(new) = state.old(old) else { return None };
        let (from, to) = (&sides.old[old.0], &sides.new[new.0]);
        let is_text = |key: &InstanceKey| matches!(key, InstanceKey::Text(_));
        let has_open_keys = is_text(from.address.last_key()) && (from.stands_for_many() || to.stands_for_many());
        let is_moved = state.places[old.0].last_key() != from.address.last_key();
        // Only the first of many instances stays.
        let loses_count = *from.address.last_key() == InstanceKey::OPEN_INDEX && to.address.last_key().is_none();
        let is_new = (has_open_keys && !is_moved || loses_count)
            && is_edited(&to.address)
            && !by_hand.iter().any(|own| is_named_by(&from.address, &own.from));
        (is_new && !has_same_keys(&Proposal::new(state, old, new)))
            .then(|| question(state, old, &[new], Doubt::Refused(guards::OPEN_KEYS.refusal())))
    };
    sides.olds().filter_map(ask).collect()
}

fn unread(state: &State<'_>) -> Vec<Endpoint> {
    let sides = state.sides;
    let loses_something = state.open_olds().any(|old| type_of(&sides.old[old.0]).is_some());
    let is_unseen = |new: &New| {
        let (part, Some(call)) = (&sides.new[new.0], call_of(&sides.new[new.0])) else { return false };
        match state.new_side(*new).partner().map(|old| &sides.old[old.0]) {
            Some(old) => {
                (part.is_unread() || old.is_unread()) && call_of(old).is_some_and(|own| !own.has_same_version(call))
            }
            None => part.is_unread() && loses_something,
        }
    };
    let calls = sides.news().filter(is_unseen).map(|new| sides::without_keys(&sides.new[new.0].address));
    calls.collect::<BTreeSet<Endpoint>>().into_iter().collect()
}

fn repackaged(state: &State<'_>) -> Vec<Endpoint> {
    let sides = state.sides;
    let changed = sides.olds().filter_map(|old| {
        let (from, to) = (&sides.old[old.0], &sides.new[state.old(old).partner()?.0]);
        let is_another = (from.is_unread() || to.is_unread()) && call_of(from)?.package() != call_of(to)?.package();
        is_another.then(|| sides::without_keys(&to.address))
    });
    changed.collect::<BTreeSet<Endpoint>>().into_iter().collect()
}
