//! Finds moved blocks for one stack: drafts the fewest, simulates them, and retreats from what fails.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::{Draft, Limits, Purpose};
use super::site::{Faults, Site};
use super::statement::{Statement, container};
use crate::address::{Endpoint, InstanceAddress};
use crate::moves::Obstacle;
use crate::moves::inventory::ObjectId;
use crate::plan::{Action, Dialect, EngineVersion};

const FIRST_WITH_MOVED_BLOCKS: EngineVersion = EngineVersion::new(1, 1);
const FIRST_ACROSS_PACKAGES: EngineVersion = EngineVersion::new(1, 3);
/// Each draft withdraws every failed block of one size, so a few are enough.
const MAX_DRAFTS: usize = 16;

/// Where some objects should go.
pub(super) type Wishes = BTreeMap<ObjectId, InstanceAddress>;

#[derive(Default)]
pub(super) struct Solution {
    pub(super) statements: Vec<Statement>,
    /// One for each statement, as long as they are all this stack's own.
    pub(super) purposes: Vec<Purpose>,
    /// The objects that were to move, whether they can or not.
    pub(super) wished: FxHashSet<ObjectId>,
    /// Where every object ends up.
    pub(super) places: Vec<InstanceAddress>,
    pub(super) refused: FxHashMap<ObjectId, Obstacle>,
    /// Objects that stay behind to be destroyed, as another takes the address that they were implied to get.
    pub(super) displaced: Vec<ObjectId>,
    /// Modules that would have moved in one block, had the state's data sources been known.
    pub(super) doubted_modules: usize,
}

/// `withheld` objects must stay, for the sake of other states.
pub(super) fn solve(site: &Site<'_>, mut wishes: Wishes, limits: Limits, withheld: &FxHashSet<ObjectId>) -> Solution {
    wishes.retain(|&object, goal| site.places[object] != *goal);
    let wished = wishes.keys().copied().collect();
    let mut solver = Solver { site, wishes, refused: FxHashMap::default(), limits };
    withheld.iter().for_each(|&object| solver.refuse(object, Obstacle::OtherEnvironment));
    if solver.engine_predates(FIRST_WITH_MOVED_BLOCKS) {
        solver.refuse_where(|_, _, _| Some(Obstacle::NoMovedBlocks));
    }
    for _ in 0..MAX_DRAFTS {
        let diverted = solver.refuse_impossible();
        if solver.wishes.is_empty() {
            break;
        }
        let goals = solver.goals(&diverted);
        let draft = Draft::new(site, &goals, &diverted, &solver.limits);
        let remote = solver.reaching_into_remote_modules(&draft);
        let obstacle = if remote.is_empty() { Obstacle::ExistingBlocks } else { Obstacle::RemoteModule };
        let verdict = if remote.is_empty() { site.judge(&draft.statements, &goals) } else { Err(Faults::of(remote)) };
        let Err(faults) = verdict else {
            let Draft { statements, purposes, doubted_modules } = draft;
            let places = goals.into_iter().cloned().collect();
            let displaced = diverted.into_iter().filter(|object| !solver.wishes.contains_key(object)).collect();
            return Solution {
                statements,
                purposes,
                wished,
                places,
                displaced,
                refused: solver.refused,
                doubted_modules,
            };
        };
        solver.retreat(&draft.purposes, &faults, obstacle);
    }
    solver.refused.extend(solver.wishes.keys().map(|&object| (object, Obstacle::ExistingBlocks)));
    Solution { wished, places: site.places.clone(), refused: solver.refused, ..Solution::default() }
}

struct Solver<'a> {
    site: &'a Site<'a>,
    wishes: Wishes,
    refused: FxHashMap<ObjectId, Obstacle>,
    limits: Limits,
}

impl Solver<'_> {
    fn refuse(&mut self, object: ObjectId, obstacle: Obstacle) {
        if self.wishes.remove(&object).is_some() {
            self.refused.insert(object, obstacle);
        }
    }

    fn refuse_where(&mut self, obstacle_to: impl Fn(&Self, ObjectId, &InstanceAddress) -> Option<Obstacle>) -> bool {
        let found: Vec<_> =
            self.wishes.iter().filter_map(|(&object, goal)| Some((object, obstacle_to(self, object, goal)?))).collect();
        found.iter().for_each(|&(object, obstacle)| self.refuse(object, obstacle));
        !found.is_empty()
    }

    fn engine_predates(&self, first: EngineVersion) -> bool {
        let plan = &self.site.stack.plan;
        plan.dialect == Dialect::Terraform && plan.version.is_some_and(|version| version < first)
    }

    /// The statements that the first engines with moved blocks would reject.
    fn reaching_into_remote_modules(&self, draft: &Draft) -> Vec<usize> {
        if !self.engine_predates(FIRST_ACROSS_PACKAGES) {
            return Vec::new();
        }
        let is_remote = |end: &Endpoint| {
            let mut module = &self.site.stack.configuration.root;
            let mut calls = container(end).iter().map_while(|step| {
                let call = module.calls.get(&step.name)?;
                module = &call.module;
                Some(call)
            });
            calls.any(|call| !call.is_local())
        };
        let statements = draft.statements.iter().zip(0..);
        statements.filter(|(own, _)| is_remote(&own.from) || is_remote(&own.to)).map(|(_, position)| position).collect()
    }

    /// Refuses what no block can do, and returns the objects whose implied move must not happen.
    fn refuse_impossible(&mut self) -> FxHashSet<ObjectId> {
        let site = self.site;
        // Only an implied move can be called off. Any other object at a declared address is stuck there.
        let divertible: FxHashSet<ObjectId> = (site.implied.iter())
            .filter_map(|implied| implied.object.zip(Some(&implied.statement.to)))
            .filter(|(object, to)| matches!(to, Endpoint::Resource(to) if *to == site.places[*object]))
            .map(|(object, _)| object)
            .collect();
        let occupants: FxHashMap<&InstanceAddress, ObjectId> = site.places.iter().zip(0..).collect();
        let may_displace = |solver: &Self, occupant: ObjectId| {
            let is_protected = site.inventory.objects[occupant].change.action == Action::ForgetAndCreate;
            divertible.contains(&occupant)
                && (solver.wishes.contains_key(&occupant) || !solver.refused.contains_key(&occupant) && !is_protected)
        };
        while self.refuse_where(|solver, object, goal| {
            if !divertible.contains(&object) && site.declared.instance(&site.places[object]) {
                Some(Obstacle::StillDeclared)
            } else if site.inventory.is_stale(goal) {
                Some(Obstacle::StaleEntry)
            } else {
                occupants.get(goal).filter(|&&occupant| !may_displace(solver, occupant)).map(|_| Obstacle::Occupied)
            }
        }) {}
        let displaced = self.wishes.values().filter_map(|goal| occupants.get(goal));
        let leaving = self.wishes.keys().filter(|&&object| site.declared.instance(&site.places[object]));
        displaced.chain(leaving).copied().collect()
    }

    /// Every object without a wish must stay put: a block that carries it along is not the same move.
    fn goals(&self, diverted: &FxHashSet<ObjectId>) -> Vec<&InstanceAddress> {
        let mut goals: Vec<_> = self.site.places.iter().collect();
        diverted.iter().for_each(|&object| goals[object] = self.site.inventory.objects[object].stored());
        self.wishes.iter().for_each(|(&object, goal)| goals[object] = goal);
        goals
    }

    /// Gives up the coarsest of the failed blocks, since the finer ones may have failed only through them.
    fn retreat(&mut self, purposes: &[Purpose], faults: &Faults, obstacle: Obstacle) {
        let failed: FxHashSet<&Purpose> = faults.statements.iter().map(|&position| &purposes[position]).collect();
        let modules: Vec<_> = failed.iter().filter(|purpose| matches!(purpose, Purpose::Modules(..))).collect();
        let families: Vec<_> = failed.iter().filter(|purpose| matches!(purpose, Purpose::Family(_))).collect();
        if let Some(coarsest) = [modules, families].into_iter().find(|purposes| !purposes.is_empty()) {
            return self.limits.banned.extend(coarsest.into_iter().map(|&purpose| purpose.clone()));
        }
        let carried = failed.iter().filter_map(|purpose| match purpose {
            Purpose::Object(object) => Some(*object),
            _ => None,
        });
        for object in carried.chain(faults.strays.iter().copied()).collect::<FxHashSet<_>>() {
            if !self.limits.banned.insert(Purpose::Object(object)) {
                self.refuse(object, obstacle);
            }
        }
    }
}
