//! A pair is made only if neither side has another candidate that is as good.

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use crate::model::{New, Old, Pool};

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

/// The connected sets of objects and instances, sorted by their first object.
pub(super) fn groups(edges: impl IntoIterator<Item = (Old, New)>) -> Vec<Pool> {
    let (mut olds, mut news): (FxHashMap<Old, usize>, FxHashMap<New, usize>) = Default::default();
    let mut sets = UnionFind::<usize>::new(0);
    for (old, new) in edges {
        let from = *olds.entry(old).or_insert_with(|| sets.new_set());
        let to = *news.entry(new).or_insert_with(|| sets.new_set());
        sets.union(from, to);
    }
    let mut groups: FxHashMap<usize, Pool> = FxHashMap::default();
    olds.into_iter().for_each(|(old, set)| groups.entry(sets.find_mut(set)).or_default().olds.push(old));
    news.into_iter().for_each(|(new, set)| groups.entry(sets.find_mut(set)).or_default().news.push(new));
    let mut groups: Vec<Pool> = groups.into_values().map(Pool::sorted).collect();
    groups.sort_by_key(|group| group.olds[0]);
    groups
}

/// Just enough edges to connect all of a large group.
pub(super) fn spanning(group: &Pool) -> impl Iterator<Item = (Old, New)> {
    let from_olds = group.olds.iter().filter_map(|old| Some((*old, *group.news.first()?)));
    from_olds.chain(group.news.iter().filter_map(|new| Some((*group.olds.first()?, *new))))
}
