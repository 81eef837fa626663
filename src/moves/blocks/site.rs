//! One stack as new blocks would find it, and the engine's verdict on a set of them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::declared::Declared;
use super::detour::changes_provider;
use super::existing::{self, Implied, Mentions};
use super::simulate::{Outcome, simulate};
use super::statement::{Reach, Statement};
use crate::address::{Endpoint, InstanceAddress, InstanceKey};
use crate::moves::inventory::{Inventory, ObjectId};
use crate::plan::{Action, Dialect};
use crate::stack::Stack;

/// From one end of each statement to its other end, in every declared module instance.
type Links = FxHashMap<(Endpoint, Reach), Endpoint>;

pub(super) struct Site<'a> {
    pub(super) stack: &'a Stack,
    pub(super) inventory: Inventory<'a>,
    pub(super) declared: Declared<'a>,
    /// Those that no existing block turns off.
    pub(super) implied: Vec<Implied>,
    /// Where each object goes without new blocks. This is ahead of a plan that is older than the files.
    pub(super) places: Vec<InstanceAddress>,
    /// Those that the user gave, those in the files, and those that only their effect shows.
    pub(super) existing: Vec<Statement>,
    departures: Links,
    arrivals: Links,
}

impl<'a> Site<'a> {
    pub(super) fn new(stack: &'a Stack) -> Self {
        let inventory = Inventory::new(stack);
        let existing = existing::written(stack);
        let mut implied = existing::implied(stack, &inventory);
        let mentions = Mentions::of(&existing);
        implied.retain(|implied| !mentions.silence(implied));
        let (departures, arrivals, places) = Default::default();
        let declared = Declared::new(stack);
        let mut site = Self { stack, inventory, declared, implied, places, existing, departures, arrivals };
        site.places = site.places_without_new_blocks();
        if !existing::all_files_were_read(stack) {
            site.infer_unseen_blocks();
        }
        for statement in &site.existing {
            for (from, to) in
                site.declared.instances_of(&statement.scope).iter().map(|module| statement.ends_in(module))
            {
                site.departures.insert((from.clone(), statement.reach), to.clone());
                site.arrivals.insert((to, statement.reach), from);
            }
        }
        site
    }

    fn places_without_new_blocks(&self) -> Vec<InstanceAddress> {
        let planned = |_| self.inventory.objects.iter().map(|object| object.planned().clone()).collect();
        self.run(&[], |_| true).map_or_else(planned, |outcome| outcome.places)
    }

    /// Where the plan moves an object further than the known blocks do, an unread file holds a block.
    fn infer_unseen_blocks(&mut self) {
        let known = self.existing.len();
        for (object, place) in self.inventory.objects.iter().zip(&self.places) {
            if object.change.previous_address.is_some() && place != object.planned() && !self.declared.instance(place) {
                self.existing.push(Statement::of_instance(place, object.planned()));
            }
        }
        if self.existing.len() > known {
            self.places = self.places_without_new_blocks();
        }
    }

    /// Runs `new` with the existing blocks and the chosen implied moves. `new` takes the first positions.
    pub(super) fn run(&self, new: &[Statement], fires: impl Fn(&Implied) -> bool) -> Result<Outcome, Vec<usize>> {
        let implied = self.implied.iter().filter(|implied| fires(implied)).map(|implied| &implied.statement);
        let places = self.inventory.objects.iter().map(|object| object.stored().clone()).collect();
        simulate(places, &new.iter().chain(&self.existing).chain(implied).collect::<Vec<_>>())
    }

    /// What a block from `from` must name in order to reach `to`.
    ///
    /// Two blocks may not share a destination, so it must aim at the start of any chain that ends there.
    pub(super) fn aim(&self, from: &Endpoint, mut to: Endpoint) -> Endpoint {
        for _ in 0..self.existing.len() {
            match self.arrivals.get(&(to.clone(), Reach::between(from, &to))) {
                Some(earlier) => to = earlier.clone(),
                None => break,
            }
        }
        to
    }

    /// Accepts blocks that the engine accepts, and that take every object to its goal.
    pub(super) fn judge(&self, new: &[Statement], goals: &[&InstanceAddress]) -> Result<(), Faults> {
        self.judge_unless(new, |object, place| place == goals[object]).map(drop)
    }

    /// The same for blocks that were made for other states too. They may carry along what is destroyed either way,
    /// unless it is `protected`. Gives the place where each object ends.
    pub(super) fn judge_shared(
        &self,
        new: &[Statement],
        goals: &[InstanceAddress],
        protected: &FxHashSet<ObjectId>,
    ) -> Result<Vec<InstanceAddress>, Faults> {
        self.judge_unless(new, |object, place| {
            *place == goals[object]
                || self.inventory.objects[object].change.action == Action::Delete
                    && !protected.contains(&object)
                    && !self.declared.instance(&goals[object])
                    && !self.declared.instance(place)
        })
    }

    fn judge_unless(
        &self,
        new: &[Statement],
        is_right: impl Fn(ObjectId, &InstanceAddress) -> bool,
    ) -> Result<Vec<InstanceAddress>, Faults> {
        let rejected = self.rejected(new);
        if !rejected.is_empty() {
            return Err(Faults::of(rejected));
        }
        let mentions = Mentions::of(if self.implied.is_empty() { &[] } else { new });
        let only_new = |positions: Vec<usize>| positions.into_iter().filter(|&position| position < new.len()).collect();
        let outcome =
            self.run(new, |implied| !mentions.silence(implied)).map_err(|cyclic| Faults::of(only_new(cyclic)))?;
        let is_stray = |object: ObjectId| !is_right(object, &outcome.places[object]);
        let carriers = outcome.carried.iter().filter(|(object, _)| is_stray(*object)).map(|&(_, position)| position);
        let statements: Vec<usize> =
            only_new(carriers.chain(outcome.blocked.iter().map(|&(_, position)| position)).collect());
        let strays: Vec<ObjectId> = (0..self.places.len()).filter(|&object| is_stray(object)).collect();
        if statements.is_empty() && strays.is_empty() { Ok(outcome.places) } else { Err(Faults { statements, strays }) }
    }

    /// Terraform takes the new provider from the declaration, so it cannot convert to the start of a chain.
    fn converts_to_nothing(&self, from: &Endpoint, to: &Endpoint) -> bool {
        let (Endpoint::Resource(old), Endpoint::Resource(new)) = (from, to) else { return false };
        self.stack.plan.dialect == Dialect::Terraform
            && changes_provider(old, new)
            && self.departures.contains_key(&(to.clone(), Reach::between(from, to)))
            && !self.declared.may_include(&to.with_last_key(InstanceKey::None), Reach::Whole)
    }

    /// The statements that move from something declared, go nowhere, or are ambiguous.
    fn rejected(&self, new: &[Statement]) -> Vec<usize> {
        let (mut departures, mut arrivals) = (Links::default(), Links::default());
        let clashes = |existing: &Links, new: &mut Links, end: (Endpoint, Reach), other: &Endpoint| {
            existing.get(&end).is_some_and(|known| known != other)
                || new.entry(end).or_insert_with(|| other.clone()) != other
        };
        let mut is_rejected = |statement: &Statement| {
            self.declared.instances_of(&statement.scope).iter().any(|module| {
                let (from, to) = statement.ends_in(module);
                from == to
                    || self.converts_to_nothing(&from, &to)
                    || self.declared.may_include(&from, statement.reach)
                    || clashes(&self.departures, &mut departures, (from.clone(), statement.reach), &to)
                    || clashes(&self.arrivals, &mut arrivals, (to, statement.reach), &from)
            })
        };
        (0..new.len()).filter(|&position| is_rejected(&new[position])).collect()
    }
}

pub(super) struct Faults {
    /// New statements that are invalid or blocked, or that moved a stray.
    pub(super) statements: Vec<usize>,
    /// Objects that did not end at their goal.
    pub(super) strays: Vec<ObjectId>,
}

impl Faults {
    pub(super) fn of(statements: Vec<usize>) -> Self {
        Self { statements, strays: Vec::new() }
    }
}
