//! A pair is made only if neither side has another candidate that is as good.

use rustc_hash::FxHashMap;

use crate::model::{New, Old};

/// The best rank that each object and each instance reaches, and how many edges reach it.
pub(super) struct BestRanks<R> {
    olds: FxHashMap<Old, (R, usize)>,
    news: FxHashMap<New, (R, usize)>,
}

impl<R: Ord + Copy> BestRanks<R> {
    pub(super) fn new(edges: impl Iterator<Item = (Old, New, R)>) -> Self {
        let mut best = Self { olds: FxHashMap::default(), news: FxHashMap::default() };
        for (old, new, rank) in edges {
            for entry in [best.olds.entry(old).or_insert((rank, 0)), best.news.entry(new).or_insert((rank, 0))] {
                *entry = if rank > entry.0 { (rank, 1) } else { (entry.0, entry.1 + usize::from(rank == entry.0)) };
            }
        }
        best
    }

    /// Whether neither side has a better edge.
    pub(super) fn is_unbeaten(&self, (old, new, rank): (Old, New, R)) -> bool {
        self.olds[&old].0 == rank && self.news[&new].0 == rank
    }

    /// Whether neither side has another edge that is as good.
    pub(super) fn is_unrivalled(&self, (old, new, rank): (Old, New, R)) -> bool {
        self.olds[&old] == (rank, 1) && self.news[&new] == (rank, 1)
    }
}

pub(super) fn mutually_best<T, R: Ord + Copy>(mut edges: Vec<T>, describe: impl Fn(&T) -> (Old, New, R)) -> Vec<T> {
    let best = BestRanks::new(edges.iter().map(&describe));
    edges.retain(|edge| best.is_unrivalled(describe(edge)));
    edges
}
