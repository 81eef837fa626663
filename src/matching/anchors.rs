//! Pairs with changed settings, by a value that in practice names the object though the provider allows twins.

use rustc_hash::{FxHashMap, FxHashSet};

use super::attributes::Fits;
use super::identity::known_paths;
use super::strangers::Strangers;
use super::{Matcher, Pool, Proposal};
use crate::model::{Comparison, Evidence, Finding, KindId, NAME_PATHS, New, Old, Shape, is_part_of, join};
use crate::value::{AttributePath, Value};

const PREFIX: &str = "name_prefix";

struct Anchor {
    paths: Vec<AttributePath>,
    strength: Strength,
    /// For a prefix: the values that several existing objects have.
    shared: FxHashSet<Value>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Strength {
    Name,
    /// From the type's rule, such as a network's address range. Copies of one design share these.
    Listed,
    /// The prefix of a generated name, which siblings share on purpose.
    Prefix,
    /// For a type without a rule: the provider's identity, or what the old id ends with.
    Derived,
}

impl Anchor {
    fn new(paths: Vec<AttributePath>, strength: Strength) -> Self {
        Self { paths, strength, shared: FxHashSet::default() }
    }
}

pub(super) fn propose(matcher: &Matcher<'_>, pool: &Pool, fits: &Fits) -> Vec<Proposal> {
    let (claimed_olds, claimed_news) = fits.claimed();
    let mut kinds: FxHashMap<KindId, Pool> = FxHashMap::default();
    for old in pool.olds.iter().filter(|old| !claimed_olds.contains(old)) {
        kinds.entry(matcher.model.nodes[old.0].kind).or_default().olds.push(*old);
    }
    for new in pool.news.iter().filter(|new| !claimed_news.contains(new)) {
        kinds.entry(matcher.model.nodes[new.0].kind).or_default().news.push(*new);
    }
    let mut strangers = Strangers::new(matcher);
    let mut proposals = Vec::new();
    for pool in kinds.values().filter(|pool| !pool.olds.is_empty() && !pool.news.is_empty()) {
        for anchor in anchors(matcher, pool) {
            let is_set = |new: New| anchor.paths.iter().any(|path| !matcher.model.new_value(new).at(path).is_null());
            let shape = |new: New| known_paths(matcher, new, &anchor.paths).filter(|_| is_set(new));
            for (old, new) in join(matcher.model, &matcher.pairing, pool, shape).pairs {
                let comparison = matcher.compare(old, new);
                if holds(matcher, &anchor, (old, new), &comparison)
                    && (anchor.strength == Strength::Derived || !strangers.are(old, new, &comparison))
                {
                    proposals.push(Proposal { old, new, evidence: Evidence::Anchor(anchor.paths.clone()) });
                }
            }
        }
    }
    proposals
}

fn anchors(matcher: &Matcher<'_>, pool: &Pool) -> Vec<Anchor> {
    let (model, kind) = (matcher.model, matcher.model.kind_of(pool.olds[0].0));
    let single = |path: AttributePath, strength: Strength| Anchor::new(vec![path], strength);
    let mut anchors: Vec<Anchor> = NAME_PATHS.iter().map(|path| single(path.clone(), Strength::Name)).collect();
    let own_kind = model.nodes[pool.olds[0].0].kind;
    let prefixes = model.nodes.iter().filter(|node| node.kind == own_kind).map(|node| node.before.get(PREFIX));
    let mut seen = FxHashSet::default();
    let shared = prefixes.filter(|prefix| !seen.insert(*prefix)).cloned().collect();
    anchors.push(Anchor { shared, ..single(AttributePath::dotted(PREFIX), Strength::Prefix) });
    anchors.extend(kind.anchors().iter().map(|paths| Anchor::new(paths.clone(), Strength::Listed)));
    if kind.rule.is_none() {
        let derived: FxHashSet<Vec<AttributePath>> = pool
            .olds
            .iter()
            .flat_map(|old| derived_anchors(&model.nodes[old.0].before, &model.nodes[old.0].change.identity))
            .collect();
        let mut derived: Vec<Vec<AttributePath>> = derived.into_iter().collect();
        derived.sort();
        anchors.splice(0..0, derived.into_iter().map(|paths| Anchor::new(paths, Strength::Derived)));
    }
    anchors
}

fn derived_anchors(object: &Value, identity: &Value) -> Vec<Vec<AttributePath>> {
    let path = AttributePath::of_attribute;
    // An id that only starts with a value names a parent, and ends with something generated.
    let ends_id = |value: &str| {
        ["id", "arn"]
            .iter()
            .filter_map(|key| object.get(key).as_str())
            .any(|id| id.ends_with(value) && is_part_of(value, id))
    };
    let enders = object
        .entries()
        .iter()
        .filter(|(name, value)| !matches!(&**name, "id" | "arn") && value.as_str().is_some_and(ends_id));
    let members = identity
        .entries()
        .iter()
        .filter(|(name, value)| !value.is_null() && !matches!(&**name, "account_id" | "region"));
    let members: Vec<AttributePath> = members.map(|(name, _)| path(name)).collect();
    enders.map(|(name, _)| vec![path(name)]).chain((!members.is_empty()).then_some(members)).collect()
}

fn holds(matcher: &Matcher<'_>, anchor: &Anchor, (old, new): (Old, New), comparison: &Comparison) -> bool {
    let (model, kind) = (matcher.model, matcher.model.kind_of(new.0));
    if comparison.veto.is_some() || comparison.differs_deeply || !model.agree_on(&anchor.paths, old, new, comparison) {
        return false;
    }
    let same_design = matcher.modules_correspond(old, new);
    let is_by_parent = anchor.paths.iter().all(|path| model.new_value(new).at(path).is_unknown());
    // Its own parent names it, so it may go ahead of another parent that only it can identify.
    let awaits_plausible_parents = !comparison.has(Finding::Waiting) && !comparison.has(Finding::Doubtful);
    if comparison.is_unsettled && !(is_by_parent && awaits_plausible_parents) {
        return false;
    }
    if comparison.has_other_name
        && !(kind.is_plumbing() && anchor.strength == Strength::Listed && (is_by_parent || same_design))
    {
        return false;
    }
    let only_cosmetic = comparison.differences.iter().all(|difference| difference.is_cosmetic());
    let is_rewritten = || {
        comparison.differences.iter().any(|difference| {
            difference.shape == Shape::Changed && !model.new_value(new).at(&difference.path).items().is_empty()
        })
    };
    let before = &model.nodes[old.0];
    match anchor.strength {
        Strength::Derived => derived_anchors(&before.before, &before.change.identity).contains(&anchor.paths),
        _ if kind.rule.is_none() => only_cosmetic && anchor.strength == Strength::Name,
        Strength::Name => true,
        Strength::Listed => same_design || is_by_parent || !comparison.is_relabelled(),
        Strength::Prefix => {
            same_design
                || !comparison.is_relabelled()
                    && !is_rewritten()
                    && !anchor.shared.contains(model.old_value(old).at(&anchor.paths[0]))
        }
    }
}
