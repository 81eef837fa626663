//! What could not be paired: the groups that fit equally, and for the rest, the nearest miss.

use rustc_hash::{FxHashMap, FxHashSet};

use super::attributes::Fits;
use super::{Matcher, position};
use crate::model::{Comparison, KindId, New, Old};

/// The search for near misses is bounded, as it is all pairs by nature.
const MAX_COMPARISONS: usize = 20_000;
const MAX_COMPARED_WITH_ONE: usize = 100;

/// Objects and instances with nothing known against pairing them, and too little for it.
pub(crate) struct Group {
    pub(crate) olds: Vec<Old>,
    pub(crate) news: Vec<New>,
}

pub(crate) struct NearMiss {
    pub(crate) new: New,
    pub(crate) comparison: Comparison,
}

impl NearMiss {
    /// Whether it could be the same object, and so is worth asking about.
    pub(crate) fn is_suggestion(&self) -> bool {
        let comparison = &self.comparison;
        comparison.veto.is_none()
            && (comparison.has_same_name
                || comparison.has_same_anchor
                || !comparison.differs_deeply && comparison.agreements > 0)
    }
}

pub(super) fn undecided(matcher: &Matcher<'_>, fits: &Fits) -> Vec<Group> {
    position::groups(matcher.model, fits).into_iter().map(|pool| Group { olds: pool.olds, news: pool.news }).collect()
}

pub(super) fn near_misses(matcher: &Matcher<'_>, undecided: &[Group]) -> FxHashMap<Old, NearMiss> {
    let model = matcher.model;
    let grouped: FxHashSet<Old> = undecided.iter().flat_map(|group| &group.olds).copied().collect();
    let mut created: FxHashMap<KindId, Vec<New>> = FxHashMap::default();
    for new in (0..model.nodes.len()).map(New).filter(|new| matcher.pairing.new_side(*new).is_open()) {
        created.entry(model.nodes[new.0].kind).or_default().push(new);
    }
    let mut budget = MAX_COMPARISONS;
    let mut misses = FxHashMap::default();
    for old in
        (0..model.nodes.len()).map(Old).filter(|old| matcher.pairing.old(*old).is_open() && !grouped.contains(old))
    {
        let news = created
            .get(&model.nodes[old.0].kind)
            .map_or(&[][..], |news| &news[..news.len().min(MAX_COMPARED_WITH_ONE)]);
        let Some(left) = budget.checked_sub(news.len()) else { break };
        budget = left;
        let distance = |miss: &NearMiss| {
            (!miss.is_suggestion(), miss.comparison.veto.is_some(), miss.comparison.differences.len())
        };
        let compared: Vec<NearMiss> =
            news.iter().map(|new| NearMiss { new: *new, comparison: matcher.compare(old, *new) }).collect();
        let least = compared.iter().map(distance).min();
        // Similar names prove nothing, but they are what a reader expects to see first.
        let own = model.address(old.0).to_string();
        let nearest = compared
            .into_iter()
            .filter(|miss| Some(distance(miss)) == least)
            .map(|miss| (strsim::jaro_winkler(&own, &model.address(miss.new.0).to_string()), miss));
        misses.extend(
            nearest.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, miss)| (old, miss)),
        );
    }
    misses
}
