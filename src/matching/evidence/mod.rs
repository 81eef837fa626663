//! The ways to propose a pair, one in each file. None makes a pair: that is for the guards and the solver.

pub(super) mod anchor;
pub(super) mod attributes;
pub(super) mod id_name;
pub(super) mod id_parts;
pub(super) mod identity;
pub(super) mod module;
pub(super) mod old_code;
pub(super) mod position;
pub(super) mod settings;
pub(super) mod users;

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::state::State;
use super::trace::Trace;
use crate::model::{Among, Comparison, Evidence, KindId, New, Old, Pool, join};
use crate::parallel;
use crate::value::{AttributePath, Step};

/// What a stage proposes from.
pub(super) struct Round<'r> {
    pub(super) state: &'r State<'r>,
    pub(super) pool: &'r Pool,
    /// What the surer stages of this round made of it.
    pub(super) trace: &'r Trace,
    /// Set where only the neighbours of these new pairs are looked at.
    pub(super) fresh: Option<&'r [(Old, New)]>,
}

pub(super) struct Candidate {
    pub(super) old: Old,
    pub(super) new: New,
    pub(super) evidence: Evidence,
    pub(super) comparison: Box<Comparison>,
    pub(super) rank: Rank,
    /// The instance stands for a large group, as a rival to the object's other candidates.
    pub(super) is_sample: bool,
}

/// Which of a stage's candidates for one object is the better. Equals are rivals, and neither is paired.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    pub(super) is_in_same_state: bool,
    pub(super) agreements: usize,
    pub(super) tolerated_differences: Reverse<usize>,
    /// The user has paired their resources.
    pub(super) is_bonded: bool,
}

#[derive(Default)]
pub(super) struct Proposals {
    pub(super) candidates: Vec<Candidate>,
    pub(super) large_groups: Vec<Pool>,
}

impl Candidate {
    pub(super) fn new(old: Old, new: New, evidence: Evidence, comparison: Comparison) -> Self {
        Self { old, new, evidence, comparison: comparison.into(), rank: Rank::default(), is_sample: false }
    }

    /// An object is looked for in its own state first.
    fn at_home_first(mut self, state: &State<'_>) -> Self {
        self.rank.is_in_same_state = state.model[self.old].id.stack == state.model[self.new].id.stack;
        self
    }

    fn by_agreements(mut self) -> Self {
        self.rank.agreements = self.comparison.agreements;
        self.rank.tolerated_differences = Reverse(self.comparison.tolerated_differences.len());
        self
    }
}

impl FromIterator<Candidate> for Proposals {
    fn from_iter<I: IntoIterator<Item = Candidate>>(candidates: I) -> Self {
        Self { candidates: candidates.into_iter().collect(), large_groups: Vec::new() }
    }
}

/// The candidates among the pairs that are equal on each instance's `shape`.
fn joined(
    state: &State<'_>,
    pool: &Pool,
    shape: impl Fn(New) -> Option<Vec<AttributePath>> + Sync,
    candidate: impl Fn(Old, New, Comparison) -> Option<Candidate> + Sync,
) -> Proposals {
    joined_among(Among::OneEnvironment, state, pool, shape, candidate)
}

fn joined_among(
    among: Among,
    state: &State<'_>,
    pool: &Pool,
    shape: impl Fn(New) -> Option<Vec<AttributePath>> + Sync,
    candidate: impl Fn(Old, New, Comparison) -> Option<Candidate> + Sync,
) -> Proposals {
    if pool.olds.is_empty() || pool.news.is_empty() {
        return Proposals::default();
    }
    let found = join(state.model, &state.pairing, pool, among, shape);
    let compared = |&(old, new): &(Old, New)| candidate(old, new, state.compare(old, new));
    let mut candidates = parallel::filter_map(&found.pairs, compared);
    let listed: FxHashSet<Old> =
        candidates.iter().map(|own| own.old).filter(|_| !found.large_groups.is_empty()).collect();
    for group in &found.large_groups {
        let samples =
            group.olds.iter().filter(|old| listed.contains(old)).filter_map(|old| compared(&(*old, group.news[0])));
        candidates.extend(samples.map(|sample| Candidate { is_sample: true, ..sample }));
    }
    Proposals { candidates, large_groups: found.large_groups }
}

/// The parts of a pool that hold both sides of one kind.
fn by_kind(state: &State<'_>, pool: &Pool) -> Vec<Pool> {
    let mut kinds: FxHashMap<KindId, Pool> = FxHashMap::default();
    pool.olds.iter().for_each(|old| kinds.entry(state.model[*old].kind).or_default().olds.push(*old));
    pool.news.iter().for_each(|new| kinds.entry(state.model[*new].kind).or_default().news.push(*new));
    kinds.into_values().filter(|part| !part.olds.is_empty() && !part.news.is_empty()).collect()
}

/// Those of `paths` that have known values, unless one of the others waits for a parent.
fn known_among(state: &State<'_>, new: New, paths: &[AttributePath]) -> Option<Vec<AttributePath>> {
    let (values, links) = (state.model.new_value(new), &state.model[new].links);
    let is_waiting = |path: &AttributePath| {
        let mut parents =
            links.iter().filter(|link| link.path.overlaps(path) && link.is_exact()).flat_map(|link| link.parents());
        parents.any(|parent| state.pairing.new_side(parent).is_open())
    };
    (!paths.iter().any(is_waiting)).then(|| paths.iter().filter(|path| values.at(path).is_known()).cloned().collect())
}

/// Every path at which the instance has a known value that an equal object must have too.
fn known_attributes(state: &State<'_>, new: New) -> Vec<AttributePath> {
    let (model, node) = (state.model, &state.model[new]);
    let mut paths = Vec::new();
    let entries = model.new_value(new).entries().iter();
    for (name, value) in entries.filter(|(name, value)| !value.is_unknown() && !node.defaults.contains(name)) {
        let path = AttributePath::of_attribute(name);
        let is_ignored = node.ignored_paths().iter().any(|ignored| ignored.overlaps(&node.own_path(&path)));
        if is_ignored && !model.kind_of(new).identifies(&path) {
            continue;
        }
        if value.is_known() {
            paths.push(path);
        } else {
            let known = value.entries().iter().filter(|(_, member)| member.is_known());
            paths.extend(known.map(|(key, _)| path.child(Step::Key(key.clone()))));
        }
    }
    paths
}
