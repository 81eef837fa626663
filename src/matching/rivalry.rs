//! A pair is made only if neither side has another candidate that is as good.

use std::hash::Hash;

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use crate::model::{New, Old, Pool};
use crate::parallel;

/// For each object and each instance that has several edges: the best rank among them, and how many reach it.
pub(super) struct BestRanks<R> {
    olds: FxHashMap<Old, (R, usize)>,
    news: FxHashMap<New, (R, usize)>,
}

impl<R: Ord + Copy + Send> BestRanks<R> {
    pub(super) fn new(edges: &[(Old, New, R)]) -> Self {
        Self {
            olds: best_of_several(edges.iter().map(|(old, _, rank)| (*old, *rank)).collect()),
            news: best_of_several(edges.iter().map(|(_, new, rank)| (*new, *rank)).collect()),
        }
    }

    /// Whether neither side of one of the edges has a better one.
    pub(super) fn is_unbeaten(&self, (old, new, rank): (Old, New, R)) -> bool {
        self.olds.get(&old).into_iter().chain(self.news.get(&new)).all(|(best, _)| *best == rank)
    }

    /// Whether neither side has another that is as good.
    pub(super) fn is_unrivalled(&self, (old, new, rank): (Old, New, R)) -> bool {
        self.olds.get(&old).into_iter().chain(self.news.get(&new)).all(|best| *best == (rank, 1))
    }
}

fn best_of_several<N: Ord + Hash + Copy + Send, R: Ord + Copy + Send>(
    mut ranks: Vec<(N, R)>,
) -> FxHashMap<N, (R, usize)> {
    parallel::sort(&mut ranks);
    let several = ranks.chunk_by(|a, b| a.0 == b.0).filter(|own| own.len() > 1);
    let best = |own: &[(N, R)]| {
        let (node, best) = *own.last()?;
        Some((node, (best, own.iter().filter(|(_, rank)| *rank == best).count())))
    };
    several.filter_map(best).collect()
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
