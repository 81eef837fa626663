//! What could not be paired: the questions for the user, what waits on their answers, and the nearest miss of the rest.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::check::Refusal;
use super::rivalry::{groups, spanning};
use super::state::State;
use super::trace::Trace;
use crate::model::{Comparison, New, Old, Pool};
pub(crate) use choices::Choice;
pub(super) use choices::choices;
pub(super) use likelihood::likeliest;
use likelihood::{Likelihood, Likelihoods};
use search::{Edge, Search};

mod choices;
mod likelihood;
mod search;

#[derive(Default)]
pub(crate) struct Leftovers {
    /// The one that settles most comes first. No two offer the same instance.
    pub(crate) questions: Vec<Question>,
    /// For each object that cannot be judged before another is, that other.
    pub(crate) waiting: FxHashMap<Old, Old>,
    pub(crate) near_misses: FxHashMap<Old, NearMiss>,
}

/// Objects that may be these instances.
pub(crate) struct Question {
    pub(crate) olds: Vec<Old>,
    pub(crate) news: Vec<New>,
    /// The likeliest answer, or one of several that are equally likely.
    pub(crate) suggestion: (Old, New),
    /// Why that pair was not made, unless only its rivals are.
    pub(crate) refusal: Option<Refusal>,
    /// The other objects that wait on the answer.
    pub(crate) waiting: Vec<Old>,
}

pub(crate) struct NearMiss {
    pub(crate) new: New,
    pub(crate) comparison: Comparison,
    pub(crate) prospect: Prospect,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Prospect {
    /// A question offers it for this object, and for no other.
    Offered,
    /// It could be this object, but another object fits it better.
    Outranked,
    Unlikely,
}

impl Leftovers {
    pub(super) fn new(state: &State<'_>, trace: &Trace) -> Self {
        let search = Search::new(state, trace);
        let mut leftovers = Self::default();
        let is_open = |old: &Old| state.pairing.old(*old).is_open();
        let hangs = |old: Old| state.model[old].mentions.iter().any(|mention| is_open(&mention.parent));
        let mut taken = Taken::default();
        // Parents are asked about first. What then waits for none of them is asked about by itself.
        for is_first in [true, false] {
            let is_asked = |old: Old, is_unsettled: bool| {
                let comes_later = is_first && is_unsettled && hangs(old);
                !comes_later && !leftovers.waiting.contains_key(&old)
            };
            let edges: Vec<&Edge> = search
                .edges
                .iter()
                .filter(|edge| !edge.needs_parent && is_asked(edge.old, edge.is_unsettled))
                .collect();
            let large = trace.large_groups.iter().map(|group| Pool {
                olds: group
                    .olds
                    .iter()
                    .copied()
                    .filter(|old| is_asked(*old, true) && !taken.olds.contains(old))
                    .collect(),
                news: group.news.iter().copied().filter(|new| !taken.news.contains(new)).collect(),
            });
            let large: Vec<Pool> = large.collect();
            let known = leftovers.questions.len();
            leftovers.ask(state, &search, &edges, &large, &mut taken);
            for position in known..leftovers.questions.len() {
                leftovers.find_waiting(state, &search, position, &taken);
            }
        }
        leftovers.questions.sort_by_key(|question| (Reverse(question.waiting.len()), question.olds[0]));
        for (old, new) in
            search.nearest.iter().filter(|(old, _)| !taken.olds.contains(old) && !leftovers.waiting.contains_key(old))
        {
            let is_plausible = search.edge(*old, *new).is_some_and(|edge| !edge.needs_parent);
            let prospect = if is_plausible { Prospect::Outranked } else { Prospect::Unlikely };
            leftovers.near_misses.insert(*old, NearMiss { new: *new, comparison: state.compare(*old, *new), prospect });
        }
        leftovers
    }

    /// Makes a question of each connected set of equally near pairs, the nearest first.
    fn ask(&mut self, state: &State<'_>, search: &Search, edges: &[&Edge], large: &[Pool], taken: &mut Taken) {
        let mut edges = edges.to_vec();
        edges.sort_by_key(|edge| (edge.distance, edge.old, edge.new));
        let contending = edges.partition_point(|edge| edge.distance.contends());
        let tiers =
            [&edges[..contending]].into_iter().chain(edges[contending..].chunk_by(|a, b| a.distance == b.distance));
        for (tier, large) in tiers.zip([large].into_iter().chain(std::iter::repeat(&[][..]))) {
            let open = tier
                .iter()
                .map(|edge| (edge.old, edge.new))
                .filter(|(old, new)| !taken.olds.contains(old) && !taken.news.contains(new));
            let open: Vec<(Old, New)> = open.collect();
            let offers = one_to_one(state, search, &open);
            for group in groups(open.iter().copied().chain(large.iter().flat_map(spanning))) {
                let offered = || group.olds.iter().filter_map(|old| Some((*old, offers.get(old)?.0)));
                let weight = |old: Old| (state.model.old_dependants(old).len(), offers[&old].1.hints);
                let suggestion = offered().min_by_key(|(old, _)| Reverse(weight(*old))).unwrap_or_else(|| {
                    let old = group.olds[0];
                    (old, likeliest(state, old, group.news.iter().copied()).unwrap_or(group.news[0]))
                });
                let refusal = search.refusal(state, suggestion);
                for (old, new) in offered().filter(|_| refusal.is_some()) {
                    let miss = NearMiss { new, comparison: state.compare(old, new), prospect: Prospect::Offered };
                    self.near_misses.insert(old, miss);
                }
                taken.olds.extend(&group.olds);
                taken.news.extend(&group.news);
                self.questions.push(Question {
                    olds: group.olds,
                    news: group.news,
                    suggestion,
                    refusal,
                    waiting: Vec::new(),
                });
            }
        }
    }

    /// Follows a question's objects down to all the children that could be paired if they were.
    fn find_waiting(&mut self, state: &State<'_>, search: &Search, question: usize, taken: &Taken) {
        let mut parents = self.questions[question].olds.clone();
        while let Some(parent) = parents.pop() {
            for child in state.model.old_dependants(parent) {
                if search.hanging.contains(child) && !taken.olds.contains(child) && !self.waiting.contains_key(child) {
                    self.waiting.insert(*child, parent);
                    self.questions[question].waiting.push(*child);
                    parents.push(*child);
                }
            }
        }
    }
}

/// What the questions so far cover.
#[derive(Default)]
struct Taken {
    olds: FxHashSet<Old>,
    news: FxHashSet<New>,
}

/// Gives each object another instance, the likeliest pairs first.
fn one_to_one(state: &State<'_>, search: &Search, pairs: &[(Old, New)]) -> FxHashMap<Old, (New, Likelihood)> {
    let mut likelihoods = Likelihoods::new(state, |old, new| search.edge(old, new).is_some());
    let ranked = |&(old, new): &(Old, New)| {
        let differences = search.edge(old, new).map_or(0, |edge| edge.distance.differences);
        (likelihoods.of(old, new, differences), old, new)
    };
    let mut pairs: Vec<(Likelihood, Old, New)> = pairs.iter().map(ranked).collect();
    pairs.sort_by_key(|(likelihood, ..)| Reverse(*likelihood));
    let (mut offers, mut offered) = (FxHashMap::default(), FxHashSet::default());
    for (likelihood, old, new) in pairs {
        if !offers.contains_key(&old) && offered.insert(new) {
            offers.insert(old, (new, likelihood));
        }
    }
    offers
}
