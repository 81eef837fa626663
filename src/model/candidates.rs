//! Finds the pairs worth comparing, without looking at all pairs.
//!
//! Instances are grouped by which of their attributes are known, and each group is hash-joined with
//! the old objects on those attributes. A bucket that stays large is kept whole, never as n² edges.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use super::{KindId, Model, New, NodeId, Old, Pairing};
use crate::parallel;
use crate::value::{AttributePath, Value};

/// An instance with more candidates than this is in a large group.
const MAX_CANDIDATES: usize = 64;
/// A parent with more dependants than this does not narrow anything down.
const MAX_SIBLINGS: usize = 1024;
/// Each distinct set of known attributes costs one pass over the old objects of its kind.
const MAX_SHAPES: usize = 128;

/// The objects and instances to be paired among.
#[derive(Clone, Default)]
pub(crate) struct Pool {
    pub(crate) olds: Vec<Old>,
    pub(crate) news: Vec<New>,
}

impl Pool {
    pub(crate) fn sorted(mut self) -> Self {
        self.olds.sort_unstable();
        self.olds.dedup();
        self.news.sort_unstable();
        self.news.dedup();
        self
    }
}

#[derive(Default)]
pub(crate) struct Candidates {
    pub(crate) pairs: Vec<(Old, New)>,
    /// Large sets that no known value or reference tells apart.
    pub(crate) large_groups: Vec<Pool>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Among {
    OneEnvironment,
    AllEnvironments,
}

/// `shape` lists the paths on which an instance must equal its candidates, or is `None` to leave it out.
pub(crate) fn join(
    model: &Model<'_>,
    pairing: &Pairing,
    pool: &Pool,
    among: Among,
    shape: impl Fn(New) -> Option<Vec<AttributePath>> + Sync,
) -> Candidates {
    let kind_of = |node: NodeId| match among {
        Among::OneEnvironment => model.kind_id(node),
        Among::AllEnvironments => model.kind_of(node).anywhere,
    };
    let mut olds: FxHashMap<KindId, Vec<Old>> = FxHashMap::default();
    pool.olds.iter().for_each(|old| olds.entry(kind_of(old.0)).or_default().push(*old));
    let news: Vec<New> = pool.news.iter().copied().filter(|new| olds.contains_key(&kind_of(new.0))).collect();
    let by_shape = |news: &[New]| {
        let mut shapes: FxHashMap<(KindId, Vec<AttributePath>), Vec<New>> = FxHashMap::default();
        for new in model.with_values_at_hand(news) {
            if let Some(paths) = shape(new) {
                shapes.entry((kind_of(new.0), paths)).or_default().push(new);
            }
        }
        shapes
    };
    let mut shapes: FxHashMap<KindId, FxHashMap<Vec<AttributePath>, Vec<New>>> = FxHashMap::default();
    for ((kind, paths), news) in parallel::chunks(&news, by_shape).into_iter().flatten() {
        shapes.entry(kind).or_default().entry(paths).or_default().extend(news);
    }
    let mut candidates = Candidates::default();
    for (kind, shapes) in shapes {
        for (paths, news) in coarsened(shapes) {
            let mut wanted = parallel::gather(&news, |part, wanted| {
                wanted
                    .extend(model.with_values_at_hand(part).map(|new| (fingerprint(model.new_value(new), &paths), new)))
            });
            let prints: FxHashSet<u64> = wanted.iter().map(|(print, _)| *print).collect();
            let is_wanted = |(print, _): &(u64, Old)| prints.contains(print);
            let mut held = parallel::filter_map(&olds[&kind], |old| {
                Some((fingerprint(model.old_value(*old), &paths), *old)).filter(is_wanted)
            });
            if held.is_empty() {
                continue;
            }
            parallel::sort(&mut wanted);
            parallel::sort(&mut held);
            let mut wanted = wanted.chunk_by(|a, b| a.0 == b.0);
            for olds in held.chunk_by(|a, b| a.0 == b.0) {
                match (olds, wanted.find(|news| news[0].0 == olds[0].0).unwrap_or_default()) {
                    ([(_, old)], [(_, new)]) => candidates.pairs.push((*old, *new)),
                    (olds, news) => {
                        let bucket = Pool {
                            olds: olds.iter().map(|(_, old)| *old).collect(),
                            news: news.iter().map(|(_, new)| *new).collect(),
                        };
                        candidates.add(model, pairing, bucket);
                    }
                }
            }
        }
    }
    parallel::sort(&mut candidates.pairs);
    candidates.large_groups.sort_by_key(|group| group.news.first().copied());
    candidates
}

/// Gives up the rarest paths until few shapes are left.
fn coarsened(mut shapes: FxHashMap<Vec<AttributePath>, Vec<New>>) -> FxHashMap<Vec<AttributePath>, Vec<New>> {
    while shapes.len() > MAX_SHAPES {
        let mut uses: FxHashMap<AttributePath, usize> = FxHashMap::default();
        shapes.iter().for_each(|(paths, news)| {
            paths.iter().for_each(|path| *uses.entry(path.clone()).or_default() += news.len())
        });
        let rarest = uses.values().min().map_or(0, |count| count * 2);
        for (mut paths, news) in std::mem::take(&mut shapes) {
            paths.retain(|path| uses[path] >= rarest);
            shapes.entry(paths).or_default().extend(news);
        }
    }
    shapes.values_mut().for_each(|news| news.sort_unstable());
    shapes
}

impl Candidates {
    fn add(&mut self, model: &Model<'_>, pairing: &Pairing, bucket: Pool) {
        const FEW: usize = 4;
        let narrow =
            |new: &New| (bucket.olds.len() > FEW).then(|| sharing_parents(model, pairing, *new, &bucket.olds))?;
        let mut unlisted = Vec::new();
        for (new, narrowed) in bucket.news.iter().zip(parallel::map(&bucket.news, narrow)) {
            match narrowed.as_ref().unwrap_or(&bucket.olds) {
                olds if olds.len() > MAX_CANDIDATES => unlisted.push(*new),
                olds => self.pairs.extend(olds.iter().map(|old| (*old, *new))),
            }
        }
        if !unlisted.is_empty() {
            self.large_groups.push(Pool { olds: bucket.olds, news: unlisted });
        }
    }
}

/// Those of the sorted `olds` that mention the instance's paired parents, if any do.
fn sharing_parents(model: &Model<'_>, pairing: &Pairing, new: New, olds: &[Old]) -> Option<Vec<Old>> {
    let parents = model[new].links.iter().flat_map(|link| link.parents());
    let mut families: Vec<&[Old]> = parents
        .filter_map(|parent| pairing.new_side(parent).partner())
        .map(|parent| model.old_dependants(parent))
        .collect();
    families.sort_by_key(|family| family.len());
    let mut shared: Option<Vec<Old>> = None;
    for family in families {
        let (few, many) = match &shared {
            Some(shared) => (shared.as_slice(), family),
            None if family.len() <= MAX_SIBLINGS => (family, olds),
            None => break,
        };
        let common: Vec<Old> = few.iter().copied().filter(|old| many.binary_search(old).is_ok()).collect();
        shared = if common.is_empty() { shared } else { Some(common) };
    }
    shared
}

pub(super) fn fingerprint(object: &Value, paths: &[AttributePath]) -> u64 {
    let mut hasher = FxHasher::default();
    paths.iter().for_each(|path| unordered_hash(object.at(path)).hash(&mut hasher));
    hasher.finish()
}

/// Blind to the order of lists, since they may be sets.
fn unordered_hash(value: &Value) -> u64 {
    let mut hasher = FxHasher::default();
    match value {
        Value::List(items) => {
            items.iter().fold(1_u64, |sum, item| sum.wrapping_add(unordered_hash(item))).hash(&mut hasher)
        }
        Value::Map(entries) => entries.iter().for_each(|(key, value)| (key, unordered_hash(value)).hash(&mut hasher)),
        _ => value.hash(&mut hasher),
    }
    hasher.finish()
}
