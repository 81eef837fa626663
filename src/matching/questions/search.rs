//! Finds the pairs that are worth asking about: those that a stage proposed, and near misses.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::matching::check::{Check, Detail, Force, Refusal};
use crate::matching::guards::NO_EVIDENCE;
use crate::matching::judge::{judge, propose};
use crate::matching::list_owners::ListOwners;
use crate::matching::proposal::Naming;
use crate::matching::state::State;
use crate::matching::trace::{Decision, Trace};
use crate::model::{Comparison, KindId, New, Old, ReferenceCheck, Shape};

/// The search for near misses is bounded, as it is all pairs by nature.
const MAX_COMPARISONS: usize = 20_000;
const MAX_COMPARED_WITH_ONE: usize = 100;

/// A pair that may be one object.
pub(super) struct Edge {
    pub(super) old: Old,
    pub(super) new: New,
    pub(super) distance: Distance,
    /// Some reference leads to a parent that is not paired.
    pub(super) is_unsettled: bool,
    /// They are two objects unless such a parent is paired.
    pub(super) needs_parent: bool,
    /// The unpaired parents that are part of what the object is.
    defining_parents: Vec<Old>,
    /// Unset for a near miss, which no stage has judged.
    decision: Option<Option<Refusal>>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Distance {
    is_outranked: bool,
    is_nameless: bool,
    pub(super) differences: usize,
}

#[derive(Default)]
pub(super) struct Search {
    /// Sorted.
    pub(super) edges: Vec<Edge>,
    /// The objects that may have a counterpart once a parent is paired.
    pub(super) hanging: FxHashSet<Old>,
    /// For each object that was searched for, the instance that comes nearest.
    pub(super) nearest: Vec<(Old, New)>,
}

impl Distance {
    pub(super) fn contends(self) -> bool {
        !self.is_outranked
    }
}

impl Search {
    pub(super) fn new(state: &State<'_>, trace: &Trace) -> Self {
        let mut search = Self::default();
        for entry in &trace.entries {
            let refusal = match &entry.decision {
                Decision::Refused(refusal) if refusal.force == Force::RulesOut => continue,
                Decision::Refused(refusal) => Some(refusal.clone()),
                Decision::Paired | Decision::Tied | Decision::Beaten => None,
            };
            if let Some(mut edge) = edge(state, entry.old, entry.new, &state.compare(entry.old, entry.new), true) {
                edge.distance.is_outranked = !entry.contends;
                search.edges.push(Edge { decision: Some(refusal), ..edge });
            }
        }
        search.hanging.extend(trace.large_groups.iter().flat_map(|group| &group.olds));
        let mut placed = search.hanging.clone();
        placed.extend(
            search.edges.iter().filter(|edge| edge.distance.contends() && !edge.needs_parent).map(|edge| edge.old),
        );
        search.add_near_misses(state, &placed);
        search.edges.sort_by_key(|edge| (edge.old, edge.new, edge.decision.is_none(), edge.distance));
        search.edges.dedup_by_key(|edge| (edge.old, edge.new));
        search.prefer_named_items(state);
        search.drop_hopeless();
        search.hanging.extend(search.edges.iter().filter(|edge| edge.is_unsettled).map(|edge| edge.old));
        search
    }

    /// Where a password's users name its item, that item is what to ask about, and not the one now at its index.
    fn prefer_named_items(&mut self, state: &State<'_>) {
        let is_named = |&Edge { old, new, .. }: &Edge| {
            let owners = state.model.is_generated(old).then(|| ListOwners::of(state, old, new)).flatten();
            owners.is_some_and(|own| own.named.get(&old).is_some_and(|items| items.contains(&new)))
        };
        let (olds, news): (FxHashSet<Old>, FxHashSet<New>) =
            self.edges.iter().filter(|edge| is_named(edge)).map(|edge| (edge.old, edge.new)).unzip();
        self.edges.retain(|edge| !olds.contains(&edge.old) && !news.contains(&edge.new) || is_named(edge));
    }

    /// What lies in a parent that has no candidate is another object, whatever else is answered.
    fn drop_hopeless(&mut self) {
        let mut candidates: FxHashMap<Old, usize> = FxHashMap::default();
        let mut children: FxHashMap<Old, Vec<usize>> = FxHashMap::default();
        for (position, edge) in self.edges.iter().enumerate() {
            *candidates.entry(edge.old).or_default() += 1;
            edge.defining_parents.iter().for_each(|parent| children.entry(*parent).or_default().push(position));
        }
        let mut hopeless: Vec<Old> = children.keys().copied().filter(|own| !candidates.contains_key(own)).collect();
        let mut dropped = FxHashSet::default();
        while let Some(parent) = hopeless.pop() {
            let edges = children.remove(&parent).filter(|_| !self.hanging.contains(&parent)).unwrap_or_default();
            for old in edges.into_iter().filter(|position| dropped.insert(*position)).map(|own| self.edges[own].old) {
                let left = candidates.entry(old).and_modify(|count| *count -= 1).or_default();
                hopeless.extend((*left == 0).then_some(old));
            }
        }
        let edges = std::mem::take(&mut self.edges).into_iter().enumerate();
        self.edges = edges.filter(|(position, _)| !dropped.contains(position)).map(|(_, edge)| edge).collect();
    }

    fn add_near_misses(&mut self, state: &State<'_>, placed: &FxHashSet<Old>) {
        let model = state.model;
        let mut created: FxHashMap<KindId, Vec<New>> = FxHashMap::default();
        for new in model.ids().map(New).filter(|new| state.pairing.new_side(*new).is_open()) {
            created.entry(model[new].kind).or_default().push(new);
        }
        let mut budget = MAX_COMPARISONS;
        for old in model.ids().map(Old).filter(|old| state.pairing.old(*old).is_open() && !placed.contains(old)) {
            let all = created.get(&model[old].kind).map_or(&[][..], Vec::as_slice);
            let news = &all[..all.len().min(MAX_COMPARED_WITH_ONE).min(budget)];
            budget -= news.len();
            // What was not looked at may be there.
            self.hanging.extend((news.len() < all.len()).then_some(old));
            let mut compared = Vec::new();
            for new in news {
                let comparison = state.compare(old, *new);
                let edge = edge(state, old, *new, &comparison, false);
                let is_unlikely = edge.as_ref().is_none_or(|edge| edge.needs_parent);
                compared.push(((is_unlikely, comparison.is_ruled_out(), comparison.differences.len()), *new));
                self.edges.extend(edge);
            }
            let least = compared.iter().map(|(distance, _)| *distance).min();
            let nearest = compared.into_iter().filter(|(distance, _)| Some(*distance) == least);
            let likest = nearest
                .map(|(_, new)| (likeness(state, old, new), new))
                .reduce(|best, next| if next.0 > best.0 { next } else { best });
            self.nearest.extend(likest.map(|(_, new)| (old, new)));
        }
    }

    pub(super) fn edge(&self, old: Old, new: New) -> Option<&Edge> {
        self.edges.binary_search_by_key(&(old, new), |edge| (edge.old, edge.new)).ok().map(|found| &self.edges[found])
    }

    /// Why the pair was not made, unless only its rivals are.
    pub(super) fn refusal(&self, state: &State<'_>, (old, new): (Old, New)) -> Option<Refusal> {
        self.edge(old, new)?.decision.clone().unwrap_or_else(|| {
            let refusal = judge(&propose(state, old, new, &state.compare(old, new)), &[]);
            refusal.or(NO_EVIDENCE.refusal(Check::Objects(Detail::None)))
        })
    }
}

pub(super) fn edge(state: &State<'_>, old: Old, new: New, comparison: &Comparison, has_evidence: bool) -> Option<Edge> {
    let model = state.model;
    if comparison.is_ruled_out() || model.types_clash(old, new) || !model.can_move(old, new) {
        return None;
    }
    let is_open = |check| matches!(check, ReferenceCheck::Waiting | ReferenceCheck::Pending | ReferenceCheck::Unlikely);
    let open_links = || model.checked_links(new, comparison).filter(|(_, check)| is_open(*check));
    let mut own = comparison.clone();
    own.differences.retain(|difference| {
        difference.shape != Shape::Repointed || !open_links().any(|(link, _)| link.path == difference.path)
    });
    let proposal = propose(state, old, new, comparison);
    let is_named = comparison.name.is_same() || proposal.naming() > Naming::Nameless || state.bonds.joins(old, new);
    let is_unsettled = open_links().next().is_some();
    let says_something = has_evidence || comparison.agreements > 0 || is_unsettled;
    let needs_parent = !is_named
        && (model.defining_difference(old, new, comparison).is_some() || !has_evidence && comparison.agreements == 0);
    let defining = open_links()
        .filter(|(link, _)| !comparison.identity.is_same() && model.is_defined_by_parent(old, new, &link.path));
    let defining_parents = defining
        .flat_map(|(link, _)| model.open_parents(&state.pairing, link, old))
        .map(|(parent, _)| parent)
        .collect();
    let distance = Distance { is_outranked: true, is_nameless: !is_named, differences: own.differences.len() };
    (is_named || says_something && model.defining_difference(old, new, &own).is_none()).then_some(Edge {
        old,
        new,
        distance,
        is_unsettled,
        needs_parent,
        defining_parents,
        decision: None,
    })
}

fn likeness(state: &State<'_>, old: Old, new: New) -> f64 {
    let (from, to) = (state.model.address(old), state.model.address(new));
    let keeps_a_key = from.shares_a_text_key(to);
    f64::midpoint(f64::from(keeps_a_key), strsim::jaro_winkler(&from.to_string(), &to.to_string()))
}
