//! Random permutations, chains and cycles, carried out on a model of the states.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::sample::subsequence;

use super::scene::{Scene, stack};
use crate::address::{InstanceAddress, InstanceKey};
use crate::config::{Record, RecordSubject};
use crate::moves::{Obstacle, Operation, StatePlan, Step, Trace};
use crate::stack::{ChangeId, Pair, StackId};
use crate::testing::seeded;
use crate::value::Secrets;

type Place = (usize, String);
type States = Vec<BTreeMap<InstanceAddress, ChangeId>>;

fn places(stacks: usize) -> Vec<Place> {
    let resources = ["t.a", "t.b", "t.c[0]", "t.c[1]", "t.d[0]", "t.d[1]"];
    let modules = ["", "module.m.", "module.n[0].", "module.n[1]."];
    let addresses = || modules.iter().flat_map(|module| resources.map(|resource| format!("{module}{resource}")));
    (0..stacks).flat_map(|stack| addresses().map(move |address| (stack, address))).collect()
}

/// Some places are stored and some are wanted. The first few of the stored go to the first few of the wanted.
fn scenes(stacks: usize, size: usize) -> impl Strategy<Value = Scene> {
    let all: Vec<Place> =
        places(stacks).into_iter().filter(|(_, address)| size > 12 || !address.contains("module")).collect();
    let some = || subsequence(all.clone(), 1..size.min(all.len())).prop_shuffle();
    (some(), some(), 0..3usize).prop_map(move |(stored, wanted, unpaired)| {
        let line = |place: &Place| match (stored.contains(place), wanted.contains(place)) {
            (true, true) => Some(format!("delete,create {}", place.1)),
            (true, false) => Some(format!("delete {}", place.1)),
            (false, true) => Some(format!("create {}", place.1)),
            (false, false) => None,
        };
        let lines = |index| places(stacks).iter().filter(|place| place.0 == index).filter_map(line).collect::<Vec<_>>();
        let mut scene = Scene { stacks: (0..stacks).map(|index| stack(&lines(index))).collect(), ..Scene::default() };
        let pair =
            |(from, to): (&Place, &Place)| Pair { from: scene.change(from.0, &from.1), to: scene.change(to.0, &to.1) };
        scene.pairs = stored.iter().zip(&wanted).skip(unpaired).filter(|(from, to)| from != to).map(pair).collect();
        scene
    })
}

impl std::fmt::Debug for Scene {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let name = |id: ChangeId| format!("{}:{}", id.stack.index(), id.of(&self.stacks).address);
        f.debug_list().entries(self.pairs.iter().map(|pair| (name(pair.from), name(pair.to)))).finish()
    }
}

fn stored(scene: &Scene) -> States {
    let state = |stack: StackId| {
        let changes = scene.stacks[stack].plan.changes.iter().enumerate().filter(|(_, change)| change.is_stored());
        changes.map(|(position, change)| (change.stored_address().clone(), ChangeId { stack, position })).collect()
    };
    StackId::all(&scene.stacks).map(state).collect()
}

/// As `state mv` reads its source: the keyless instance if there is one, or else the whole resource.
fn take(
    state: &mut BTreeMap<InstanceAddress, ChangeId>,
    from: &InstanceAddress,
    to: &InstanceAddress,
) -> Vec<(InstanceAddress, ChangeId)> {
    if let Some(object) = state.remove(from) {
        return vec![(to.clone(), object)];
    }
    assert_eq!(from.key, InstanceKey::None, "{from} is missing");
    let whole = state.extract_if(.., |address, _| address.family() == from.family());
    let moved: Vec<_> = whole.map(|(address, object)| (to.family().instance(address.key), object)).collect();
    assert!(!moved.is_empty(), "{from} is missing");
    moved
}

fn put(state: &mut BTreeMap<InstanceAddress, ChangeId>, objects: Vec<(InstanceAddress, ChangeId)>) {
    for (address, object) in objects {
        assert_eq!(state.insert(address.clone(), object), None, "{address} is taken");
    }
}

fn run(mut states: States, operations: &[Operation]) -> States {
    for own in operations {
        let objects = take(&mut states[own.from_stack], &own.from, &own.to);
        put(&mut states[own.to_stack], objects);
    }
    states
}

/// Follows the script, checking after each push that no object is in no state.
fn push(scene: &Scene, plan: &StatePlan, mut states: States) -> States {
    let objects = |states: &States| states.iter().flat_map(BTreeMap::values).copied().collect::<BTreeSet<_>>();
    let (mut donors, all) = (states.clone(), objects(&states));
    let pushes = plan.pushes(&scene.stacks, &Secrets::default());
    for push in &pushes {
        let state = &mut states[push.stack];
        for step in &push.steps {
            let arrivals = match step {
                Step::Move { from, to } => take(state, from, to),
                Step::Take { donor, from, to, .. } => take(&mut donors[*donor], from, to),
                Step::Drop(address) => take(state, address, address).into_iter().take(0).collect(),
            };
            put(state, arrivals);
        }
        for object in &push.objects {
            assert!(object.kept.iter().chain(&object.after).all(|address| state.contains_key(address)));
        }
        assert_eq!(objects(&states), all);
    }
    for push in &pushes {
        push.kept.iter().for_each(|kept| drop(take(&mut states[push.stack], kept, kept)));
        assert_eq!(objects(&states), all);
    }
    states
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn state_moves_end_at_the_wanted_addresses_and_can_be_undone(
        scene in prop_oneof![scenes(1, 6), scenes(1, 24), scenes(2, 12), scenes(3, 40)],
    ) {
        let plan = StatePlan::new(&scene.stacks, &scene.pairs);
        let mut wanted = stored(&scene);
        let mut goals: Vec<_> = scene.pairs.iter().map(|pair| (pair.from, pair.to.stack, &pair.to.of(&scene.stacks).address)).collect();
        goals.extend(plan.evictions.iter().map(|own| (own.change, own.change.stack, &own.address)));
        goals.iter().for_each(|(object, ..)| wanted[object.stack].retain(|_, own| own != object));
        goals.iter().for_each(|&(object, stack, address)| put(&mut wanted[stack], vec![(address.clone(), object)]));
        for eviction in &plan.evictions {
            prop_assert!(scene.pairs.iter().any(|pair| pair.to == eviction.change));
            prop_assert!(scene.pairs.iter().all(|pair| pair.from != eviction.change));
        }

        prop_assert_eq!(&run(stored(&scene), &plan.commands(&scene.stacks)), &wanted);
        prop_assert_eq!(&push(&scene, &plan, stored(&scene)), &wanted);
        let undo = plan.undone();
        prop_assert_eq!(run(wanted.clone(), &undo.commands(&scene.stacks)), stored(&scene));
        prop_assert_eq!(push(&scene, &undo, wanted), stored(&scene));
    }

    #[test]
    fn blocks_express_every_move_from_a_delete_to_a_create_and_only_once(
        mut scene in prop_oneof![scenes(1, 4), scenes(1, 13), scenes(1, 24)],
    ) {
        let plan = scene.plan();
        let is_plain = |pair: &Pair| !pair.from.of(&scene.stacks).is_desired() && !pair.to.of(&scene.stacks).is_stored();
        for pair in &scene.pairs {
            let obstacle = plan.unexpressed.iter().find(|own| own.pair == *pair).map(|own| own.obstacle);
            prop_assert_eq!(obstacle.is_none(), is_plain(pair));
            prop_assert!(matches!(obstacle, None | Some(Obstacle::StillDeclared | Obstacle::Occupied)));
        }
        scene.stacks[0].configuration.root.records.extend(plan.folders.into_iter().flat_map(|folder| folder.moved).map(|block| Record::of(RecordSubject::Moved(block))));
        prop_assert_eq!(scene.plan().len(), 0);
    }

    #[test]
    fn shared_blocks_make_their_moves_in_every_state_and_no_others(
        (one, two, three) in prop_oneof![Just(4), Just(7), Just(13)].prop_flat_map(|size| (scenes(1, size), scenes(1, size), scenes(1, size))),
    ) {
        let mut scene = one.with_workspace(two).with_workspace(three);
        let plan = scene.plan();
        prop_assert!(plan.folders.len() <= 1);
        let records = plan.folders.iter().flat_map(|folder| &folder.moved).map(|block| Record::of(RecordSubject::Moved(block.clone())));
        scene.stacks.iter_mut().for_each(|stack| stack.configuration.root.records.extend(records.clone()));
        for stack in StackId::all(&scene.stacks) {
            let trace = Trace::new(&scene.stacks, stack);
            prop_assert!(!trace.is_incomplete && trace.blocks.iter().all(|block| block.skips.is_empty()));
            for object in trace.blocks.iter().flat_map(|block| &block.acts_on) {
                prop_assert!(!object.of(&scene.stacks).is_desired());
                prop_assert!(plan.unexpressed.iter().all(|own| own.pair.from != *object));
            }
        }
        scene.pairs.retain(|pair| plan.unexpressed.iter().all(|own| own.pair != *pair));
        prop_assert_eq!(scene.outcome(), (vec![], vec![]));
    }
}

#[test]
fn a_whole_resource_takes_one_command() {
    let scene = Scene::renaming(&[("t.a[0]", "t.b[0]"), ("t.a[1]", "t.b[1]")], &[]);
    let commands = StatePlan::new(&scene.stacks, &scene.pairs).commands(&scene.stacks);
    assert_eq!(brief(&commands), ["t.a > t.b"]);
}

#[test]
fn pending_moves_are_made_only_where_an_arrival_would_block_them() {
    let pending =
        ["no-op module.b.t.x module.a.t.x", "no-op t.q t.p", "delete module.b.t.y module.a.t.y", "create module.b.t.z"];
    let scene = Scene::new(&pending).pair("module.b.t.y", "module.b.t.z");
    let plan = StatePlan::new(&scene.stacks, &scene.pairs);
    assert_eq!(brief(&plan.commands(&scene.stacks)), ["module.a.t.x > module.b.t.x", "module.a.t.y > module.b.t.z"]);
}

#[test]
fn an_object_that_cannot_move_is_not_evicted() {
    let scene =
        Scene::new(&["delete t.x", "delete,create t.a", "create other.b"]).pair("t.x", "t.a").pair("t.a", "other.b");
    let plan = StatePlan::new(&scene.stacks, &scene.pairs);
    assert_eq!(brief(&plan.commands(&scene.stacks)), [""; 0]);
    let obstacles: Vec<_> = plan.unexpressed.iter().map(|own| own.obstacle).collect();
    assert_eq!(obstacles, [Obstacle::TypeChange, Obstacle::ProtectedOccupant]);
}

fn brief(operations: &[Operation]) -> Vec<String> {
    operations.iter().map(|own| format!("{} > {}", own.from, own.to)).collect()
}
