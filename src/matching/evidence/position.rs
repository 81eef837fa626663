//! `position`: among candidates that fit equally, the ones whose addresses correspond.
//!
//! Modules are matched first, then resources within them, then keys. Only equal names and keys count: similar
//! ones prove nothing. Nor does an index in a list that has grown or shrunk, as the items after the change have moved.
//!
//! ```hcl
//! -resource "aws_instance" "worker" { count = 3 }
//! +resource "aws_instance" "node" { count = 3 }  # worker[1] is node[1]
//! ```

use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::indexes::may_have_shifted;
use super::split::{split, split_by};
use crate::address::{InstanceKey, Name};
use crate::matching::rivalry::{groups, spanning};
use crate::matching::round::{Candidate, Proposals, Round};
use crate::matching::state::State;
use crate::model::{Evidence, FamilyId, ModuleId, New, NodeId, Old, Pool, Standing};
use crate::parallel;

struct Placed {
    old: Old,
    new: New,
    /// Its whole resource moves with it, key for key.
    moves_with_all: bool,
}

pub(in crate::matching) fn propose(round: &Round<'_>) -> Proposals {
    let (state, model, trace) = (round.state, round.state.model, round.trace);
    // Two of one identity are a hazard, which their addresses cannot settle.
    let contenders = trace.contenders().filter(|entry| entry.evidence != Evidence::Identity);
    let listed: FxHashSet<(Old, New)> = contenders.map(|entry| (entry.old, entry.new)).collect();
    let groups = groups(listed.iter().copied().chain(trace.large_groups.iter().flat_map(spanning)));
    if groups.is_empty() {
        return Proposals::default();
    }
    let precedents = Precedents::new(state);
    let cells = groups.iter().flat_map(|group| module_cells(state, group));
    let families = cells.flat_map(|cell| precedents.corresponding_families(state, &cell));
    let mut placed: Vec<Placed> = families.flat_map(|family| precedents.place_keys(state, &family)).collect();
    if placed.is_empty() {
        placed.extend(groups.iter().flat_map(|group| place_moved_keys(state, group)));
    }
    let unlisted: FxHashSet<New> = trace.large_groups.iter().flat_map(|group| &group.news).copied().collect();
    let candidate = |&Placed { old, new, moves_with_all }: &Placed| {
        let comparison = state.compare(old, new);
        let is_contested = [old.0, new.0].iter().any(|node| model[*node].standing == Standing::Contested);
        let is_namesake = model.address(old).resource.name == model.address(new).resource.name;
        // Being the last two of a type is no evidence.
        let says_something = comparison.agreements > 0
            || moves_with_all
            || is_namesake && state.pairing.connects(model[old].module, model[new].module);
        let contends = listed.contains(&(old, new)) || unlisted.contains(&new) && comparison.fits();
        (contends && says_something && !is_contested).then(|| Candidate::new(old, new, Evidence::Position, comparison))
    };
    parallel::filter_map(&placed, candidate).into_iter().collect()
}

/// Where `for_each` goes from a resource to a module around it, or back, all the keys come along.
fn place_moved_keys(state: &State<'_>, group: &Pool) -> Vec<Placed> {
    let address = |node: NodeId| state.model.address(node);
    let block = |node: NodeId| {
        let calls: Vec<&Name> = address(node).module.calls().collect();
        (calls, &address(node).resource)
    };
    let keys = |node: NodeId| address(node).given_keys().collect::<Vec<&InstanceKey>>();
    let parts = match is_uniform(group, block) {
        true => vec![group.clone()],
        false => split_by(group, |node| &address(node).resource.name),
    };
    let mut placed = Vec::new();
    for part in parts.iter().filter(|part| part.olds.len() > 1 && is_uniform(part, block)) {
        let same_keys = split_by(part, keys);
        if same_keys.len() == part.olds.len() && same_keys.len() == part.news.len() {
            let pairs: Vec<(Old, New)> = same_keys.iter().map(|same| (same.olds[0], same.news[0])).collect();
            let is_counted = state.model.is_in_a_list(part.olds[0]);
            if !is_counted || !may_have_shifted(state, &pairs) {
                placed.extend(pairs.into_iter().map(|(old, new)| Placed { old, new, moves_with_all: true }));
            }
        }
    }
    placed
}

/// Whether all the objects have one value, and all the instances have one.
fn is_uniform<K: Eq>(pool: &Pool, key: impl Fn(NodeId) -> K) -> bool {
    pool.olds.windows(2).all(|two| key(two[0].0) == key(two[1].0))
        && pool.news.windows(2).all(|two| key(two[0].0) == key(two[1].0))
}

fn without(pool: &Pool, parts: &[Pool]) -> Pool {
    if matches!(parts, [all] if all.olds.len() == pool.olds.len() && all.news.len() == pool.news.len()) {
        return Pool::default();
    }
    let olds: FxHashSet<Old> = parts.iter().flat_map(|part| &part.olds).copied().collect();
    let news: FxHashSet<New> = parts.iter().flat_map(|part| &part.news).copied().collect();
    Pool {
        olds: pool.olds.iter().copied().filter(|old| !olds.contains(old)).collect(),
        news: pool.news.iter().copied().filter(|new| !news.contains(new)).collect(),
    }
}

/// The parts of a group whose modules correspond: by other moves, by a module around both, or by equal names and keys.
fn module_cells(state: &State<'_>, group: &Pool) -> Vec<Pool> {
    let (model, pairing) = (state.model, &state.pairing);
    let module = |node: NodeId| model[node].module;
    let mut cells = connected_cells(state, group);
    let mut rest = without(group, &cells);
    let steps = |node: NodeId| model.address(node).module.steps();
    let stays_put =
        |module: ModuleId| pairing.destinations(module).chain(pairing.origins(module)).all(|own| own == module);
    let is_free = |node: NodeId| steps(node).is_empty() || stays_put(module(node));
    rest.olds.retain(|old| is_free(old.0));
    rest.news.retain(|new| is_free(new.0));
    let mut homes = split(&rest, |old| state.home(old.0), |new| state.home(new.0));
    let mut rest = without(&rest, &homes);
    rest.olds.retain(|old| steps(old.0).is_empty() || pairing.destinations(module(old.0)).len() == 0);
    rest.news.retain(|new| steps(new.0).is_empty() || pairing.origins(module(new.0)).len() == 0);
    homes.push(rest);
    for rest in homes {
        let guesses = if is_uniform(&rest, module) {
            split_by(&rest, |_| ())
        } else if is_uniform(&rest, |node| steps(node).iter().map(|step| &step.name).collect::<Vec<&Name>>()) {
            split_by(&rest, |node| {
                steps(node).iter().map(|step| &step.key).filter(|key| !key.is_none()).collect::<Vec<&InstanceKey>>()
            })
        } else {
            split_by(&rest, |node| steps(node).last())
        };
        // Several guesses come from keys, which may be indexes.
        let firsts: Vec<(Old, New)> = guesses.iter().map(|cell| (cell.olds[0], cell.news[0])).collect();
        let is_counted = |(old, _): &(Old, New)| steps(old.0).iter().any(|step| model.is_index(&step.key));
        if is_uniform(&rest, module) || !firsts.iter().any(is_counted) || !may_have_shifted(state, &firsts) {
            cells.extend(guesses.into_iter().filter(|cell| is_uniform(cell, module)));
        }
    }
    cells
}

/// The parts of a group that lie in one module, or in modules that other moves connect.
fn connected_cells(state: &State<'_>, group: &Pool) -> Vec<Pool> {
    let pairing = &state.pairing;
    let module = |node: NodeId| state.model[node].module;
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
    split(group, |old| Some(sets.find(sources[&module(old.0)])), |new| Some(sets.find(targets[&module(new.0)])))
}

/// What the moves made so far say of whole resources.
#[derive(Default)]
struct Precedents {
    /// Where each resource's objects went. `None` stands for several places.
    families: FxHashMap<FamilyId, Option<FamilyId>>,
    rekeyed: FxHashSet<(FamilyId, FamilyId)>,
}

impl Precedents {
    fn new(state: &State<'_>) -> Self {
        let (model, mut precedents) = (state.model, Self::default());
        for (old, new) in state.pairing.pairs().filter(|(old, new)| !old.is_at(*new)) {
            let (from, to) = (model[old].family, model[new].family);
            precedents.families.entry(from).or_insert(Some(to)).take_if(|earlier| *earlier != to);
            if model.address(old).key != model.address(new).key {
                precedents.rekeyed.insert((from, to));
            }
        }
        precedents
    }

    fn corresponding_families(&self, state: &State<'_>, cell: &Pool) -> Vec<Pool> {
        let family = |node: NodeId| state.model[node].family;
        let candidates = if is_uniform(cell, family) {
            split_by(cell, |_| ())
        } else {
            let mut found =
                split(cell, |old| self.families.get(&family(old.0)).copied().flatten(), |new| Some(family(new.0)));
            found.extend(split_by(&without(cell, &found), |node| &state.model.address(node).resource.name));
            found
        };
        candidates.into_iter().filter(|pool| is_uniform(pool, family)).collect()
    }

    fn place_keys(&self, state: &State<'_>, family: &Pool) -> Vec<Placed> {
        let (model, old, new) = (state.model, family.olds[0], family.news[0]);
        if family.olds.len() == 1 && family.news.len() == 1 {
            return vec![Placed { old, new, moves_with_all: false }];
        }
        if self.rekeyed.contains(&(model[old].family, model[new].family)) {
            return Vec::new();
        }
        // The nodes of one resource are in the order of their keys.
        let (key, mut news) = (|node: NodeId| &model.address(node).key, family.news.iter().copied().peekable());
        let same_key = |old: &Old| {
            while news.next_if(|new| key(new.0) < key(old.0)).is_some() {}
            Some((*old, news.next_if(|new| key(new.0) == key(old.0))?))
        };
        let same_keys: Vec<(Old, New)> = family.olds.iter().filter_map(same_key).collect();
        if same_keys.first().is_some_and(|(own, _)| model.is_index(key(own.0))) && may_have_shifted(state, &same_keys) {
            return Vec::new();
        }
        let moves_with_all = same_keys.len() == family.olds.len() && same_keys.len() == family.news.len();
        same_keys.into_iter().map(|(old, new)| Placed { old, new, moves_with_all }).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::matching::scene::Scene;

    fn placed(pairs: [(&str, &str); 2]) -> Vec<String> {
        pairs
            .into_iter()
            .fold(Scene::default(), |scene, (from, to)| scene.rename(from, to, json!({"size": 40})))
            .moves()
    }

    #[test]
    fn equal_objects_keep_their_keys() {
        assert_eq!(
            placed([("acme_disk.a[0]", "acme_disk.b[0]"), ("acme_disk.a[1]", "acme_disk.b[1]")]),
            ["acme_disk.a[0] → acme_disk.b[0] [position]", "acme_disk.a[1] → acme_disk.b[1] [position]"]
        );
    }

    #[test]
    fn an_index_says_nothing_in_a_list_of_another_length() {
        for spelling in ["acme_disk.NAME[INDEX]", "module.NAME[INDEX].acme_disk.this"] {
            let address =
                |name: &str, index: usize| spelling.replace("NAME", name).replace("INDEX", &index.to_string());
            let moves = |before: usize, after: usize| {
                let scene =
                    (0..before).fold(Scene::default(), |own, n| own.delete(&address("a", n), json!({"size": 40})));
                (0..after).fold(scene, |own, n| own.create(&address("b", n), json!({"size": 40}))).moves().len()
            };
            assert_eq!([moves(3, 3), moves(3, 4), moves(3, 2), moves(2, 1)], [3, 0, 0, 0], "{spelling}");
        }
    }

    #[test]
    fn keys_may_pass_from_the_resource_to_a_module_around_it() {
        let moves = placed([
            (r#"acme_disk.a["x"]"#, r#"module.home["x"].acme_disk.b"#),
            (r#"acme_disk.a["y"]"#, r#"module.home["y"].acme_disk.b"#),
        ]);
        assert_eq!(moves[1], r#"acme_disk.a["y"] → module.home["y"].acme_disk.b [position]"#);
    }

    #[test]
    fn similar_names_and_the_order_of_keys_prove_nothing() {
        assert!(placed([("acme_disk.web", "acme_disk.webs"), ("acme_disk.db", "acme_disk.dbs")]).is_empty());
        assert!(
            placed([("acme_disk.a[0]", r#"acme_disk.a["x"]"#), ("acme_disk.a[1]", r#"acme_disk.a["y"]"#)]).is_empty()
        );
    }
}
