//! Pairs whose comparable attributes and references all agree.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::strangers::Strangers;

use super::rivalry::BestRanks;
use super::{Matcher, Pool, Proposal, dependants};
use crate::model::{Comparison, Evidence, Finding, New, Old, join};
use crate::parallel;
use crate::value::{AttributePath, Step};

/// Which objects fit which instances, with nothing known against them.
pub(super) struct Fits {
    /// Only those for which neither side has a better one.
    pub(super) edges: Vec<Fit>,
    pub(super) crowds: Vec<Pool>,
}

pub(super) struct Fit {
    pub(super) old: Old,
    pub(super) new: New,
    pub(super) comparison: Comparison,
    is_unrivalled: bool,
}

impl Fits {
    pub(super) fn new(matcher: &Matcher<'_>, pool: &Pool) -> Self {
        let mut found = join(matcher.model, &matcher.pairing, pool, |new| Some(known_attributes(matcher, new)));
        // One instance speaks for its crowd, as a rival to those that are not in it.
        let wanted: FxHashSet<Old> = found.pairs.iter().map(|(old, _)| *old).collect();
        let speakers: FxHashSet<New> = found.crowds.iter().map(|crowd| crowd.news[0]).collect();
        for crowd in &found.crowds {
            found.pairs.extend(crowd.olds.iter().filter(|old| wanted.contains(old)).map(|old| (*old, crowd.news[0])));
        }
        let mut edges = parallel::filter_map(&found.pairs, |&(old, new)| {
            let comparison = matcher.compare(old, new);
            let fits = comparison.fits() && !dependants::testimony(matcher, old, new).rules_out(&comparison);
            fits.then_some(Fit { old, new, comparison, is_unrivalled: false })
        });
        let ranked = |fit: &Fit| (fit.old, fit.new, (fit.comparison.agreements, Reverse(fit.comparison.blemishes)));
        let best = BestRanks::new(edges.iter().map(ranked));
        edges.retain(|fit| best.is_unbeaten(ranked(fit)) && !speakers.contains(&fit.new));
        edges.iter_mut().for_each(|fit| fit.is_unrivalled = best.is_unrivalled(ranked(fit)));
        Self { edges, crowds: found.crowds }
    }

    /// Everything that has an exact counterpart with something to show for it, and so needs no weaker one.
    pub(super) fn claimed(&self) -> (FxHashSet<Old>, FxHashSet<New>) {
        let telling = self.edges.iter().filter(|fit| fit.comparison.agreements > 0);
        let (mut olds, mut news): (FxHashSet<Old>, FxHashSet<New>) = telling.map(|fit| (fit.old, fit.new)).unzip();
        for crowd in &self.crowds {
            olds.extend(&crowd.olds);
            news.extend(&crowd.news);
        }
        (olds, news)
    }
}

fn known_attributes(matcher: &Matcher<'_>, new: New) -> Vec<AttributePath> {
    let node = &matcher.model.nodes[new.0];
    let mut paths = Vec::new();
    for (name, value) in matcher
        .model
        .new_value(new)
        .entries()
        .iter()
        .filter(|(name, value)| !value.is_unknown() && !node.defaults.contains(name))
    {
        let path = AttributePath::of_attribute(name);
        if node.ignored_paths().iter().any(|ignored| ignored.overlaps(&node.own_path(&path)))
            && !matcher.model.kind_of(new.0).identifies(&path)
        {
            continue;
        }
        if value.is_known() {
            paths.push(path);
        } else {
            paths.extend(
                value
                    .entries()
                    .iter()
                    .filter(|(_, member)| member.is_known())
                    .map(|(key, _)| path.child(Step::Key(key.clone()))),
            );
        }
    }
    paths
}

/// Unrivalled fits whose references are all settled.
pub(super) fn propose_settled(matcher: &Matcher<'_>, fits: &Fits) -> Vec<Proposal> {
    propose(matcher, fits, |comparison| !comparison.is_unsettled && !comparison.has(Finding::Pending))
}

/// Unrivalled fits whose parents are open but could be pairs too: children can identify their parents.
pub(super) fn propose_with_parents(matcher: &Matcher<'_>, fits: &Fits) -> Vec<Proposal> {
    propose(matcher, fits, |comparison| {
        comparison.has(Finding::Pending) && !comparison.has(Finding::Waiting) && !comparison.has(Finding::Doubtful)
    })
}

fn propose(matcher: &Matcher<'_>, fits: &Fits, is_ready: impl Fn(&Comparison) -> bool) -> Vec<Proposal> {
    let mut strangers = Strangers::new(matcher);
    let mut proposals = Vec::new();
    for Fit { old, new, comparison, .. } in
        fits.edges.iter().filter(|fit| fit.is_unrivalled && is_ready(&fit.comparison))
    {
        let parent = comparison.supporting_parent();
        let is_telling = comparison.agreements > 0 || parent.is_some();
        if is_telling && !strangers.are(*old, *new, comparison) {
            proposals.push(Proposal {
                old: *old,
                new: *new,
                evidence: parent.map_or(Evidence::Attributes, Evidence::Reference),
            });
        }
    }
    proposals
}
