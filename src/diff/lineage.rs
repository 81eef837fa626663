//! What the old code says of the objects in a plan: the instance that each has become, and its provider configuration.

use rustc_hash::FxHashMap;

use super::guards::has_same_keys;
use super::proposal::Proposal;
use super::sides::{Old, has_open_key, may_be_one};
use super::state::State;
use crate::address::{Endpoint, InstanceKey};
use crate::config::symbolic::Declaration;
use crate::plan::{Plan, Role};
use crate::stack::{Ancestry, OldCode};

impl OldCode {
    pub(super) fn new(state: &State<'_>, plan: &Plan) -> Self {
        let sides = state.sides;
        let mut open: FxHashMap<Endpoint, Vec<Old>> = FxHashMap::default();
        for old in sides.olds().filter(|old| has_open_key(&sides.old[old.0].address)) {
            open.entry(sides.old[old.0].address.without_keys()).or_default().push(old);
        }
        let mut verdicts: FxHashMap<Old, bool> = FxHashMap::default();
        let mut code = Self::default();
        for change in plan.changes.iter().filter(|own| own.role == Role::Current && own.action.destroys()) {
            let address = Endpoint::Resource(change.stored_address().clone());
            let among_many = || {
                open.get(&address.without_keys())?
                    .iter()
                    .copied()
                    .find(|old| may_be_one(&address, &sides.old[old.0].address))
            };
            let Some(old) = sides.old.find(&address).map(Old).or_else(among_many) else {
                let is_read = sides
                    .old
                    .configuration
                    .module(&change.stored_address().module)
                    .is_none_or(|own| own.folder.is_some());
                code.undeclared.extend(is_read.then(|| change.stored_address().clone()));
                continue;
            };
            let Declaration::Resource(_, block) = sides.old[old.0].declaration else { continue };
            let successor = state
                .old(old)
                .partner()
                .filter(|new| *verdicts.entry(old).or_insert_with(|| has_same_keys(&Proposal::new(state, old, *new))));
            let successor = successor.and_then(|new| {
                let mut real = sides.old[old.0].address.keys().zip(address.keys()).filter(|(own, _)| own.is_open());
                let filled = |key: &InstanceKey| {
                    if key.is_open() { real.next().map_or(key, |(_, real)| real).clone() } else { key.clone() }
                };
                match sides.new[new.0].address.with_keys(filled) {
                    Endpoint::Resource(to) if to != change.address => Some(to),
                    _ => None,
                }
            });
            code.objects.insert(change.address.clone(), Ancestry { successor, provider: block.provider.clone() });
        }
        code
    }
}
