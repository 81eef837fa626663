//! What became of the pairs that one round proposed. Later stages, the questions and the report all read it.

use rustc_hash::FxHashSet;

use super::check::Refusal;
use crate::model::{Comparison, Evidence, New, Old, Pool};

pub(super) enum Decision {
    Paired,
    Refused(Refusal),
    /// No guard objects, but another pair is as good.
    Tied,
    /// Another pair is better.
    Beaten,
}

pub(super) struct Entry {
    pub(super) old: Old,
    pub(super) new: New,
    pub(super) evidence: Evidence,
    pub(super) decision: Decision,
    /// No guard speaks against it, and neither side has a better pair at its stage.
    pub(super) contends: bool,
    /// Some configured value agrees.
    pub(super) is_telling: bool,
    /// Kept where the pair is made, and no later pair can change it.
    pub(super) comparison: Option<Box<Comparison>>,
}

#[derive(Default)]
pub(super) struct Trace {
    pub(super) entries: Vec<Entry>,
    /// Sets too large to list in pairs, which no known value or reference tells apart.
    pub(super) large_groups: Vec<Pool>,
}

impl Trace {
    pub(super) fn contenders(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.contends)
    }

    /// The sides of the contending pairs in which some configured value agrees.
    pub(super) fn claimed(&self) -> (FxHashSet<Old>, FxHashSet<New>) {
        self.contenders().filter(|entry| entry.is_telling).map(|entry| (entry.old, entry.new)).unzip()
    }

    /// The pool without those that have a counterpart on surer evidence, and so need no weaker one.
    pub(super) fn unclaimed(&self, pool: &Pool) -> Pool {
        let (mut olds, mut news) = self.claimed();
        for group in &self.large_groups {
            olds.extend(&group.olds);
            news.extend(&group.news);
        }
        Pool {
            olds: pool.olds.iter().copied().filter(|old| !olds.contains(old)).collect(),
            news: pool.news.iter().copied().filter(|new| !news.contains(new)).collect(),
        }
    }
}
