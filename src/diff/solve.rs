//! Runs the stages until none finds a pair. After any find, the surest is tried again.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::blocks::block_between;
use super::candidates::{candidates, last_name, telling_keys};
use super::guards::{Force, has_same_keys, judge};
use super::proposal::Proposal;
use super::sides::{New, Old, is_named_by};
use super::stages::{STAGES, Stage};
use super::state::{Carrier, Pair, State};
use super::variants::merges;
use crate::address::{Endpoint, InstanceKey};
use crate::model::Scope;

/// Which of a stage's candidates for one part is the better. Equals are rivals, and neither is paired.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// The provider would take them for one, while a rival is in a scope that is not shown to be this one.
    is_identical: bool,
    is_equal: bool,
    has_same_key_sources: bool,
    has_shared_user: bool,
    has_same_keys: bool,
    has_same_name: bool,
    /// Where a block is split by a new switch, callers get the half that its default chooses.
    is_switched_on: bool,
}

pub(super) fn solve(state: &mut State<'_>) {
    release_later_items(state);
    // Two modules that no one block can join. Their contents are paired one by one.
    let mut unjoinable: FxHashSet<(Old, New)> = FxHashSet::default();
    loop {
        let pairs = {
            let candidates = candidates(state).into_iter().filter(|pair| !unjoinable.contains(pair));
            let proposals: Vec<Proposal<'_>> = candidates.map(|(old, new)| Proposal::new(state, old, new)).collect();
            STAGES.iter().map(|stage| decide(stage, &proposals)).find(|pairs| !pairs.is_empty())
        };
        let Some(pairs) = pairs else {
            // The identity of one may rest on a parent that has only now found its index.
            if release_later_items(state) { continue } else { break }
        };
        let is_call = |pair: &Pair| matches!(state.places[pair.old.0], Endpoint::Module(_));
        let (mut calls, resources): (Vec<Pair>, Vec<Pair>) = pairs.into_iter().partition(is_call);
        resources.into_iter().for_each(|pair| state.pair(pair));
        // An outer module's block changes the addresses of those in it.
        let depth = |pair: &Pair| state.places[pair.old.0].container().steps().len();
        let outermost = calls.iter().map(depth).min();
        calls.retain(|pair| Some(depth(pair)) == outermost);
        unjoinable.extend(calls.iter().map(|pair| (pair.old, pair.new)));
        join(state, calls);
    }
    // The variants of a child follow those of its parent.
    while state.merge(merges(state)) {}
}

fn release_later_items(state: &mut State<'_>) -> bool {
    state.release(state.sides.olds().filter(|old| belongs_at_a_later_index(state, *old)).collect())
}

/// A resource that gains a `count`, and has the identity of another instance than the first.
fn belongs_at_a_later_index(state: &State<'_>, old: Old) -> bool {
    let is_it = |new: &New| Proposal::new(state, old, *new).comparison.identity.is_same();
    state.old(old).partner().is_some_and(|first| {
        state.gains_a_count(old, first)
            && !is_it(&first)
            && state.sides.new_block(&state.places[old.0]).iter().any(is_it)
    })
}

fn join(state: &mut State<'_>, calls: Vec<Pair>) {
    let mut carriers = Vec::new();
    for pair in calls {
        match block_between(state, &pair) {
            Ok(block) => carriers.push(Carrier { from: state.places[pair.old.0].clone(), pair, block }),
            Err(_) if state.sides.old[pair.old.0].is_unread() => state.pair(pair),
            Err(_) => {}
        }
    }
    let holds_others = |outer: &Carrier| state.carriers.iter().any(|own| is_named_by(&own.from, &outer.from));
    if carriers.iter().any(holds_others) || !carriers.is_empty() && !state.carry(&carriers) {
        for carrier in carriers {
            // Nothing in an unread module can move by itself, so the report must say what stands in the way.
            if !state.carry_first(&carrier) && state.sides.old[carrier.pair.old.0].is_unread() {
                state.pair(carrier.pair);
            }
        }
    }
}

/// A pair is made if no guard refuses it, and neither side has another that is as good.
fn decide(stage: &Stage, proposals: &[Proposal<'_>]) -> Vec<Pair> {
    let mut contenders = Vec::new();
    for proposal in proposals {
        let Some(evidence) = (stage.propose)(proposal) else { continue };
        let force = judge(proposal, stage.waives).map(|refusal| refusal.force);
        if force <= Some(Force::Doubts) {
            contenders.push((Pair { old: proposal.old, new: proposal.new, evidence }, rank(proposal), force.is_none()));
        }
    }
    let olds = best(contenders.iter().map(|(pair, rank, _)| (pair.old, *rank)));
    let news = best(contenders.iter().map(|(pair, rank, _)| (pair.new, *rank)));
    contenders.retain(|(pair, rank, is_clear)| *is_clear && [olds[&pair.old], news[&pair.new]] == [(*rank, 1); 2]);
    contenders.into_iter().map(|(pair, ..)| pair).collect()
}

fn rank(proposal: &Proposal<'_>) -> Rank {
    let (from, to) = (proposal.place(), &proposal.to().address);
    Rank {
        is_identical: proposal.comparison.identity.is_same() && proposal.comparison.scope == Scope::Same,
        is_equal: proposal.comparison.fits(),
        has_same_key_sources: has_same_keys(proposal),
        has_shared_user: !proposal.is_named() && proposal.users().shared.is_some(),
        has_same_keys: telling_keys(from) == telling_keys(to) && is_same_kind_of_key(from, to),
        has_same_name: last_name(from) == last_name(to),
        is_switched_on: !proposal.state.sides.is_dormant(proposal.new),
    }
}

/// The first of several indexes is not more like a lone instance than the others are, nor like any one name.
fn is_same_kind_of_key(from: &Endpoint, to: &Endpoint) -> bool {
    let indexes = |address: &Endpoint| address.keys().filter(|key| matches!(key, InstanceKey::Index(_))).count();
    indexes(from) == indexes(to)
}

/// For each part, the best rank among its candidates and how many reach it.
fn best<T: Eq + Hash>(ranks: impl Iterator<Item = (T, Rank)>) -> FxHashMap<T, (Rank, usize)> {
    let mut best: FxHashMap<T, (Rank, usize)> = FxHashMap::default();
    for (part, rank) in ranks {
        let known = best.entry(part).or_insert((rank, 0));
        *known = if rank > known.0 { (rank, 1) } else { (known.0, known.1 + usize::from(rank == known.0)) };
    }
    best
}
