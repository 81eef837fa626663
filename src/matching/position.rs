//! Among candidates that fit equally, pairs those whose addresses correspond.
//!
//! Modules are matched first, then resources within them, then keys. Only equal names and keys count,
//! or a pattern that all sure moves share: similar names prove nothing.

use std::hash::Hash;

use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::attributes::Fits;
use super::strangers::Strangers;
use super::{Matcher, Pool, Proposal, dependants};
use crate::address::{InstanceKey, Name};
use crate::model::{Evidence, FamilyId, Finding, Model, ModuleId, New, Old, Position, Standing};
use crate::parallel;

pub(super) fn propose(matcher: &Matcher<'_>, fits: &Fits) -> Vec<Proposal> {
    let groups = groups(matcher.model, fits);
    if groups.is_empty() {
        return Vec::new();
    }
    let precedents = Precedents::new(matcher);
    let listed: FxHashSet<(Old, New)> = fits.edges.iter().map(|fit| (fit.old, fit.new)).collect();
    let crowded: FxHashSet<New> = fits.crowds.iter().flat_map(|crowd| &crowd.news).copied().collect();
    let mut strangers = Strangers::new(matcher);
    let mut proposals = Vec::new();
    for group in groups {
        let mut placed = Vec::new();
        for cell in module_cells(matcher, &group) {
            for family in precedents.corresponding_families(matcher.model, &cell) {
                precedents.place_keys(matcher.model, &family, &mut placed);
            }
        }
        if placed.iter().all(|placed| placed.position == Position::OnlyOne) {
            precedents.place_by_pattern(matcher.model, &group, &mut placed);
        }
        let comparisons = parallel::map(&placed, |placed| matcher.compare(placed.old, placed.new));
        for (Placed { old, new, position, has_company }, comparison) in placed.into_iter().zip(comparisons) {
            let is_contested =
                [old.0, new.0].iter().any(|index| matcher.model.nodes[*index].standing == Standing::Contested);
            let is_namesake = matcher.model.address(old.0).resource.name == matcher.model.address(new.0).resource.name;
            let is_connected =
                matcher.pairing.connects(matcher.model.nodes[old.0].module, matcher.model.nodes[new.0].module);
            // Being the last two of a type is no evidence.
            let has_evidence = comparison.agreements > 0
                || has_company
                || is_namesake && is_connected
                || position == Position::Pattern;
            let is_settled = !comparison.has(Finding::Pending)
                && !comparison.has(Finding::Waiting)
                && (!comparison.has(Finding::Doubtful) || is_connected && position != Position::OnlyOne);
            if (listed.contains(&(old, new)) || crowded.contains(&new))
                && comparison.fits()
                && is_settled
                && has_evidence
                && !is_contested
                && !dependants::testimony(matcher, old, new).is_against()
                && (position == Position::Pattern || !strangers.are(old, new, &comparison))
            {
                proposals.push(Proposal { old, new, evidence: Evidence::Position(position) });
            }
        }
    }
    proposals
}

/// The connected sets of objects and instances that fit each other.
pub(super) fn groups(model: &Model<'_>, fits: &Fits) -> Vec<Pool> {
    let size = model.nodes.len();
    let in_crowds = fits.crowds.iter().flat_map(|crowd| {
        crowd.olds.iter().map(|old| (*old, crowd.news[0])).chain(crowd.news.iter().map(|new| (crowd.olds[0], *new)))
    });
    let edges: Vec<(Old, New)> = fits.edges.iter().map(|fit| (fit.old, fit.new)).chain(in_crowds).collect();
    let mut sets = UnionFind::<usize>::new(if edges.is_empty() { 0 } else { 2 * size });
    for (old, new) in &edges {
        sets.union(old.0, size + new.0);
    }
    let mut groups: FxHashMap<usize, Pool> = FxHashMap::default();
    for (old, new) in edges {
        let group = groups.entry(sets.find_mut(old.0)).or_default();
        group.olds.push(old);
        group.news.push(new);
    }
    let mut groups: Vec<Pool> = groups.into_values().map(Pool::sorted).collect();
    groups.sort_by_key(|group| group.olds[0]);
    groups
}

/// Splits a pool by a key that each side gives, keeping the parts that have both sides.
fn split<K: Hash + Eq>(pool: &Pool, of_old: impl Fn(Old) -> Option<K>, of_new: impl Fn(New) -> Option<K>) -> Vec<Pool> {
    let mut parts: FxHashMap<K, Pool> = FxHashMap::default();
    pool.olds
        .iter()
        .filter_map(|old| Some((of_old(*old)?, *old)))
        .for_each(|(key, old)| parts.entry(key).or_default().olds.push(old));
    pool.news
        .iter()
        .filter_map(|new| Some((of_new(*new)?, *new)))
        .for_each(|(key, new)| parts.entry(key).or_default().news.push(new));
    parts.into_values().filter(|part| !part.olds.is_empty() && !part.news.is_empty()).collect()
}

fn split_by<K: Hash + Eq>(pool: &Pool, key: impl Fn(usize) -> K) -> Vec<Pool> {
    split(pool, |old| Some(key(old.0)), |new| Some(key(new.0)))
}

/// Whether all the objects have one value, and all the instances have one.
fn is_uniform<K: Eq>(pool: &Pool, key: impl Fn(usize) -> K) -> bool {
    pool.olds.windows(2).all(|two| key(two[0].0) == key(two[1].0))
        && pool.news.windows(2).all(|two| key(two[0].0) == key(two[1].0))
}

fn without(pool: &Pool, parts: &[Pool]) -> Pool {
    let olds: FxHashSet<Old> = parts.iter().flat_map(|part| &part.olds).copied().collect();
    let news: FxHashSet<New> = parts.iter().flat_map(|part| &part.news).copied().collect();
    Pool {
        olds: pool.olds.iter().copied().filter(|old| !olds.contains(old)).collect(),
        news: pool.news.iter().copied().filter(|new| !news.contains(new)).collect(),
    }
}

/// The parts of a group whose modules correspond.
fn module_cells(matcher: &Matcher<'_>, group: &Pool) -> Vec<Pool> {
    let (model, pairing) = (matcher.model, &matcher.pairing);
    let module = |index: usize| model.nodes[index].module;
    let numbered = |modules: FxHashSet<ModuleId>, first: usize| -> FxHashMap<ModuleId, usize> {
        modules.into_iter().zip(first..).collect()
    };
    let sources = numbered(group.olds.iter().map(|old| module(old.0)).collect(), 0);
    let targets = numbered(group.news.iter().map(|new| module(new.0)).collect(), sources.len());
    let mut sets = UnionFind::<usize>::new(sources.len() + targets.len());
    for (source, number) in &sources {
        let stays =
            (pairing.destinations(*source).len() == 0 && pairing.origins(*source).len() == 0).then_some(*source);
        // Walk the shorter list: the root module may lead to thousands of others.
        let linked: Vec<ModuleId> = if pairing.destinations(*source).len() <= targets.len() {
            pairing.destinations(*source).chain(stays).collect()
        } else {
            targets.keys().copied().filter(|target| pairing.connects(*source, *target)).collect()
        };
        for target in linked.iter().filter_map(|target| targets.get(target)) {
            sets.union(*number, *target);
        }
    }
    let mut cells =
        split(group, |old| Some(sets.find(sources[&module(old.0)])), |new| Some(sets.find(targets[&module(new.0)])));

    let mut rest = without(group, &cells);
    let steps = |index: usize| model.address(index).module.steps();
    rest.olds.retain(|old| steps(old.0).is_empty() || pairing.destinations(module(old.0)).len() == 0);
    rest.news.retain(|new| steps(new.0).is_empty() || pairing.origins(module(new.0)).len() == 0);
    let guesses = if is_uniform(&rest, module) {
        split_by(&rest, |_| ())
    } else if is_uniform(&rest, |index| steps(index).iter().map(|step| &step.name).collect::<Vec<&Name>>()) {
        split_by(&rest, |index| {
            steps(index).iter().map(|step| &step.key).filter(|key| !key.is_none()).collect::<Vec<&InstanceKey>>()
        })
    } else {
        split_by(&rest, |index| steps(index).last())
    };
    cells.extend(guesses.into_iter().filter(|cell| is_uniform(cell, module)));
    cells
}

struct Placed {
    old: Old,
    new: New,
    position: Position,
    /// Its whole family moves with it, key for key.
    has_company: bool,
}

/// A module, a resource name where it matters, and a key.
type Place<'a> = (ModuleId, Option<&'a Name>, &'a InstanceKey);

/// What the moves made so far have in common. `None` stands for disagreement.
#[derive(Default)]
struct Precedents<'a> {
    families: FxHashMap<FamilyId, Option<FamilyId>>,
    rekeyed: FxHashSet<(FamilyId, FamilyId)>,
    places: FxHashMap<Place<'a>, Option<Place<'a>>>,
}

fn place<'a>(model: &Model<'a>, index: usize, with_name: bool) -> Place<'a> {
    (model.nodes[index].module, with_name.then_some(&model.address(index).resource.name), &model.address(index).key)
}

fn record<K: Hash + Eq, V: PartialEq + Copy>(map: &mut FxHashMap<K, Option<V>>, key: K, value: V) {
    let entry = map.entry(key).or_insert(Some(value));
    *entry = entry.filter(|earlier| *earlier == value);
}

impl<'a> Precedents<'a> {
    fn new(matcher: &Matcher<'a>) -> Self {
        let (model, mut precedents) = (matcher.model, Self::default());
        for (old, new) in matcher.pairing.pairs().filter(|(old, new)| old.0 != new.0) {
            let families = (model.nodes[old.0].family, model.nodes[new.0].family);
            record(&mut precedents.families, families.0, families.1);
            if model.address(old.0).key != model.address(new.0).key {
                precedents.rekeyed.insert(families);
            }
            record(&mut precedents.places, place(model, old.0, true), place(model, new.0, true));
            if !model.address(old.0).key.is_none() {
                record(&mut precedents.places, place(model, old.0, false), place(model, new.0, false));
            }
        }
        precedents
    }

    fn corresponding_families(&self, model: &Model<'a>, cell: &Pool) -> Vec<Pool> {
        let family = |index: usize| model.nodes[index].family;
        let candidates = if is_uniform(cell, family) {
            split_by(cell, |_| ())
        } else {
            let mut found =
                split(cell, |old| self.families.get(&family(old.0)).copied().flatten(), |new| Some(family(new.0)));
            found.extend(split_by(&without(cell, &found), |index| &model.address(index).resource.name));
            found
        };
        candidates.into_iter().filter(|pool| is_uniform(pool, family)).collect()
    }

    fn place_keys(&self, model: &Model<'a>, family: &Pool, placed: &mut Vec<Placed>) {
        let (first_old, first_new) = (family.olds[0], family.news[0]);
        let same_name = model.address(first_old.0).resource.name == model.address(first_new.0).resource.name;
        let same_keys = split_by(family, |index| &model.address(index).key);
        if family.olds.len() == 1 && family.news.len() == 1 {
            let position = if same_name && !same_keys.is_empty() { Position::SameName } else { Position::OnlyOne };
            return placed.push(Placed { old: first_old, new: first_new, position, has_company: false });
        }
        let is_rekeyed = self.rekeyed.contains(&(model.nodes[first_old.0].family, model.nodes[first_new.0].family));
        let has_company = same_keys.len() == family.olds.len() && same_keys.len() == family.news.len();
        for same in same_keys.iter().filter(|_| !is_rekeyed) {
            placed.push(Placed { old: same.olds[0], new: same.news[0], position: Position::SameKey, has_company });
        }
    }

    fn place_by_pattern(&self, model: &Model<'a>, group: &Pool, placed: &mut Vec<Placed>) {
        for with_name in [true, false] {
            let parts = split(
                group,
                |old| self.places.get(&place(model, old.0, with_name)).copied().flatten(),
                |new| Some(place(model, new.0, with_name)),
            );
            // Keys alone cannot tell resources apart, but their names can.
            let narrowed = parts.into_iter().flat_map(|part| {
                if part.olds.len() + part.news.len() == 2 {
                    vec![part]
                } else {
                    split_by(&part, |index| &model.address(index).resource.name)
                }
            });
            for part in narrowed.filter(|part| part.olds.len() + part.news.len() == 2) {
                placed.push(Placed {
                    old: part.olds[0],
                    new: part.news[0],
                    position: Position::Pattern,
                    has_company: false,
                });
            }
        }
    }
}
