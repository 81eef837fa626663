//! What the old code says of the objects in a plan: the instance that each has become, and its provider configuration.

use rustc_hash::{FxHashMap, FxHashSet};

use super::guards::has_same_keys;
use super::proposal::Proposal;
use super::sides::{New, Old, has_open_key, may_be_one};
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
        let addresses = plan.changes.iter().map(|own| own.stored_address());
        let further = addresses.filter(|own| own.keys().any(|key| matches!(key, InstanceKey::Index(1..))));
        let lists: FxHashSet<Endpoint> = further.map(|own| Endpoint::Resource(own.clone()).without_keys()).collect();
        let [mut verdicts, mut numbered]: [FxHashMap<Old, bool>; 2] = Default::default();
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
            // A list that comes from a variable may have other items than it had, and no code shows that.
            let is_by_index = sides.old[old.0].address.keys().any(|key| *key == InstanceKey::OPEN_INDEX);
            let is_in_list =
                |new: &New| [&address, &sides.new[new.0].address].iter().any(|own| lists.contains(&own.without_keys()));
            let is_numbered = address.keys().any(|key| key.numbered().is_some())
                && *numbered.entry(old).or_insert_with(|| sides.old.numbered_collection(old.0).is_some());
            let successor = successor.filter(|new| !(is_numbered || is_by_index && is_in_list(new))).and_then(|new| {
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
