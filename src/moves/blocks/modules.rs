//! Finds the modules that can move in one block.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::draft::{Draft, Limits, Purpose};
use super::simulate::lies_beneath;
use super::site::Site;
use super::statement::{Reach, module_at};
use crate::address::{Endpoint, InstanceAddress, InstanceKey, Mode, ModuleInstance, ModuleStep};
use crate::config::Module;
use crate::moves::inventory::ObjectId;

pub(super) struct ModuleSearch<'a> {
    site: &'a Site<'a>,
    places: &'a [InstanceAddress],
    goals: &'a [&'a InstanceAddress],
    limits: &'a Limits,
    /// One object of any kind in a module keeps another module from moving there.
    occupied: BTreeSet<&'a ModuleInstance>,
}

struct Candidate {
    from: ModuleInstance,
    to: ModuleInstance,
    objects: usize,
}

impl<'a> ModuleSearch<'a> {
    pub(super) fn new(
        site: &'a Site<'a>,
        places: &'a [InstanceAddress],
        goals: &'a [&'a InstanceAddress],
        limits: &'a Limits,
    ) -> Self {
        let with_data = site.stack.plan.stored_data_modules.iter().flatten();
        let occupied =
            places.iter().chain(site.inventory.stale_entries).map(|place| &place.module).chain(with_data).collect();
        Self { site, places, goals, limits, occupied }
    }

    /// Adds blocks for the module instances that lie `depth` calls from the root.
    pub(super) fn add_blocks_at(&self, depth: usize, draft: &mut Draft) {
        // A module's data sources move with it, and a targeted plan refuses moves outside its targets.
        if !self.site.stack.plan.is_complete() {
            return;
        }
        let mut contents: BTreeMap<&[ModuleStep], Vec<ObjectId>> = BTreeMap::new();
        for (object, place) in self.places.iter().enumerate() {
            if let Some(steps) = place.module.steps().get(..depth) {
                contents.entry(steps).or_default().push(object);
            }
        }
        let mut candidates: Vec<_> =
            contents.iter().filter_map(|(steps, objects)| self.candidate(module_at(steps), objects)).collect();
        let found = candidates.len();
        candidates.retain(|candidate| !self.may_hold_unseen_data(&candidate.to));
        draft.doubted_modules += found - candidates.len();
        // Of several modules that merge into one, the largest moves whole.
        candidates.sort_by(|a, b| (&a.to, Reverse(a.objects)).cmp(&(&b.to, Reverse(b.objects))));
        candidates.dedup_by(|a, b| a.to == b.to);
        candidates.sort_by(|a, b| a.from.cmp(&b.from));

        let mut instance_counts: BTreeMap<ModuleInstance, usize> = BTreeMap::new();
        contents.keys().for_each(|steps| *instance_counts.entry(call_of(steps)).or_default() += 1);
        for instances in candidates.chunk_by(|a, b| call_of(a.from.steps()) == call_of(b.from.steps())) {
            let (from, to) = (call_of(instances[0].from.steps()), call_of(instances[0].to.steps()));
            let keeps_key = |own: &Candidate| call_of(own.to.steps()) == to && own.from.last_key() == own.to.last_key();
            let is_whole = instance_counts.get(&from) == Some(&instances.len()) && instances.iter().all(keeps_key);
            if is_whole && self.add(draft, &from, &to, Reach::Whole) {
                continue;
            }
            for own in instances.iter().filter(|own| !(own.from.last_key().is_none() && own.to.last_key().is_none())) {
                self.add(draft, &own.from, &own.to, Reach::Instance);
            }
        }
    }

    fn add(&self, draft: &mut Draft, from: &ModuleInstance, to: &ModuleInstance, reach: Reach) -> bool {
        let (purpose, source) = (Purpose::Modules(from.clone(), reach), Endpoint::Module(from.clone()));
        let is_taken =
            self.occupied.range::<&ModuleInstance, _>(to..).next().is_some_and(|next| lies_beneath(next, to, reach));
        let fits =
            !is_taken && !self.limits.banned.contains(&purpose) && !self.site.declared.may_include(&source, reach);
        if fits {
            draft.add(self.site, purpose, source, Endpoint::Module(to.clone()));
        }
        fits
    }

    /// Where most of a module's contents go, provided that none stays and further blocks can place the rest.
    fn candidate(&self, from: ModuleInstance, objects: &[ObjectId]) -> Option<Candidate> {
        let depth = from.steps().len();
        let mut votes: BTreeMap<&[ModuleStep], usize> = BTreeMap::new();
        for &object in objects {
            let (place, goal) = (&self.places[object], self.goals[object]);
            if place == goal {
                return None;
            }
            if let Some(steps) = goal.module.steps().strip_suffix(&place.module.steps()[depth..]) {
                *votes.entry(steps).or_default() += 1;
            }
        }
        let to = module_at(votes.into_iter().max_by_key(|&(_, count)| count)?.0);
        let inside = objects.iter().filter(|&&object| to.contains(&self.goals[object].module)).count();
        if to.is_root() || to == from || inside * 2 <= objects.len() {
            return None;
        }
        let mut delivered = 0;
        for &object in objects {
            let place = &self.places[object];
            let module = to.steps().iter().chain(&place.module.steps()[depth..]).cloned().collect();
            let landing = InstanceAddress { module, ..place.clone() };
            if landing == *self.goals[object] {
                delivered += 1;
            } else if self.site.declared.instance(&landing) {
                return None;
            }
        }
        let is_useful = delivered > 0 || self.any_module_within(&to, |module| module.moved().next().is_some());
        is_useful.then_some(Candidate { from, to, objects: objects.len() })
    }

    /// Plan JSON shows the new code's data sources, but not whether the state already holds them.
    fn may_hold_unseen_data(&self, module: &ModuleInstance) -> bool {
        self.site.stack.plan.stored_data_modules.is_none()
            && self
                .any_module_within(module, |module| module.resources.keys().any(|resource| resource.mode == Mode::Data))
    }

    fn any_module_within(&self, top: &ModuleInstance, test: impl Fn(&Module) -> bool) -> bool {
        let top = self.site.stack.configuration.module(top);
        top.is_some_and(|top| top.with_descendants().iter().any(|(_, module)| test(module)))
    }
}

/// The same path without its last key, which is how a block names the whole call.
fn call_of(steps: &[ModuleStep]) -> ModuleInstance {
    let call = |(last, callers): (&ModuleStep, _)| module_at(callers).child(last.name.clone(), InstanceKey::None);
    steps.split_last().map(call).unwrap_or_default()
}
