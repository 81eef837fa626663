//! Carries out moved blocks on a model of the state, by the engine's rules.
//!
//! The engine skips a move whose destination is taken and still exits 0, so only the outcome can tell
//! whether a set of blocks is right.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::order::running_order;
use super::statement::{Reach, Statement, module_at};
use crate::address::{Endpoint, InstanceAddress, InstanceKey, ModuleInstance, ModuleStep, Name, Resource};
use crate::moves::inventory::ObjectId;

pub(crate) struct Outcome {
    /// Where each object ends up.
    pub(crate) places: Vec<InstanceAddress>,
    /// Each object that a statement moved, with that statement's position.
    pub(super) carried: Vec<(ObjectId, usize)>,
    /// Each object that stayed because a statement found its destination taken, with that statement's position.
    pub(crate) blocked: Vec<(ObjectId, usize)>,
}

/// `places` are where the objects are stored. Fails with the positions of the statements that form cycles.
pub(crate) fn simulate(places: Vec<InstanceAddress>, statements: &[&Statement]) -> Result<Outcome, Vec<usize>> {
    let outcome = Outcome { places, carried: Vec::new(), blocked: Vec::new() };
    if statements.is_empty() {
        return Ok(outcome);
    }
    let order = running_order(statements)?;
    let mut state = State { modules: BTreeMap::new(), outcome, statement: 0 };
    for (id, place) in state.outcome.places.clone().into_iter().enumerate() {
        state.family(&place).insert(place.key, id);
    }
    for position in order {
        state.statement = position;
        state.apply(statements[position]);
    }
    Ok(state.finish())
}

type Family = FxHashMap<InstanceKey, ObjectId>;

/// Holds no empty module or family, as an empty one blocks nothing.
struct State {
    modules: BTreeMap<ModuleInstance, FxHashMap<Resource, Family>>,
    outcome: Outcome,
    statement: usize,
}

impl State {
    fn apply(&mut self, statement: &Statement) {
        for module in self.instances_of(&statement.scope) {
            match statement.ends_in(&module) {
                (Endpoint::Module(from), Endpoint::Module(to)) => self.move_modules(&from, &to, statement.reach),
                (Endpoint::Resource(from), Endpoint::Resource(to)) => match statement.reach {
                    Reach::Whole => self.move_family(&from, &to),
                    Reach::Instance => self.move_instance(&from, &to),
                },
                _ => {}
            }
        }
    }

    fn instances_of(&self, scope: &[Name]) -> Vec<ModuleInstance> {
        let Some(first) = scope.first() else { return vec![ModuleInstance::root()] };
        let call = ModuleInstance::root().child(first.clone(), InstanceKey::None);
        let beneath = self.beneath(&call, Reach::Whole).filter(|module| module.calls().take(scope.len()).eq(scope));
        let mut instances: Vec<_> = beneath.map(|module| module_at(&module.steps()[..scope.len()])).collect();
        instances.dedup();
        instances
    }

    fn beneath<'a>(&'a self, top: &'a ModuleInstance, reach: Reach) -> impl Iterator<Item = &'a ModuleInstance> {
        self.modules.range(top..).map(|(module, _)| module).take_while(move |module| lies_beneath(module, top, reach))
    }

    /// Each module instance moves, or is blocked, on its own.
    fn move_modules(&mut self, from: &ModuleInstance, to: &ModuleInstance, reach: Reach) {
        let depth = from.steps().len();
        for source in self.beneath(from, reach).cloned().collect::<Vec<_>>() {
            let mut steps = to.steps().to_vec();
            if let (Reach::Whole, Some(last), Some(old)) = (reach, steps.last_mut(), source.steps()[..depth].last()) {
                last.key = old.key.clone();
            }
            let destination = steps.iter().chain(&source.steps()[depth..]).cloned().collect();
            if self.modules.contains_key(&destination) {
                let objects = self.modules[&source].values().flat_map(Family::values);
                self.outcome.blocked.extend(objects.map(|&object| (object, self.statement)));
            } else if let Some(families) = self.modules.remove(&source) {
                families.values().for_each(|family| self.record(family));
                self.modules.insert(destination, families);
            }
        }
    }

    fn move_family(&mut self, from: &InstanceAddress, to: &InstanceAddress) {
        let Some(leaving) = self.find(from) else { return };
        if self.find(to).is_some() {
            let blocked: Vec<_> = leaving.values().map(|&object| (object, self.statement)).collect();
            return self.outcome.blocked.extend(blocked);
        }
        let family = std::mem::take(self.family(from));
        self.record(&family);
        *self.family(to) = family;
        self.prune(from);
    }

    fn move_instance(&mut self, from: &InstanceAddress, to: &InstanceAddress) {
        let Some(&object) = self.find(from).and_then(|family| family.get(&from.key)) else { return };
        match self.family(to).entry(to.key.clone()) {
            Entry::Occupied(_) => return self.outcome.blocked.push((object, self.statement)),
            Entry::Vacant(place) => place.insert(object),
        };
        self.outcome.carried.push((object, self.statement));
        self.family(from).remove(&from.key);
        self.prune(from);
    }

    fn find(&self, address: &InstanceAddress) -> Option<&Family> {
        self.modules.get(&address.module)?.get(&address.resource)
    }

    fn family(&mut self, address: &InstanceAddress) -> &mut Family {
        self.modules.entry(address.module.clone()).or_default().entry(address.resource.clone()).or_default()
    }

    fn prune(&mut self, address: &InstanceAddress) {
        let Some(families) = self.modules.get_mut(&address.module) else { return };
        if families.get(&address.resource).is_some_and(Family::is_empty) {
            families.remove(&address.resource);
        }
        if families.is_empty() {
            self.modules.remove(&address.module);
        }
    }

    fn record(&mut self, family: &Family) {
        self.outcome.carried.extend(family.values().map(|&object| (object, self.statement)));
    }

    fn finish(mut self) -> Outcome {
        for (module, families) in self.modules {
            for (resource, family) in families {
                for (key, object) in family {
                    self.outcome.places[object] =
                        InstanceAddress { module: module.clone(), resource: resource.clone(), key };
                }
            }
        }
        self.outcome
    }
}

/// Whether `module` is `top` or lies beneath it. The whole of a call has any key.
pub(super) fn lies_beneath(module: &ModuleInstance, top: &ModuleInstance, reach: Reach) -> bool {
    match (reach, top.steps().split_last()) {
        (Reach::Whole, Some((ModuleStep { name, .. }, callers))) => {
            module.steps().starts_with(callers) && module.calls().nth(callers.len()) == Some(name)
        }
        _ => top.contains(module),
    }
}
