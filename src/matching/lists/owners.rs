//! For an old counted list and a new one, the new items whose names the users of each old object had.

use std::sync::{Arc, PoisonError};

use rustc_hash::FxHashMap;

use super::names::{found_in, spelled};
use super::users::{own_users, replay_users};
use crate::address::{Endpoint, InstanceAddress, InstanceKey};
use crate::config::Resolver;
use crate::matching::list_owners::ListOwners;
use crate::matching::state::State;
use crate::model::{Model, New, NodeId, Old};

impl ListOwners {
    /// Of the lists that the two are in. It is remembered for the round.
    pub(in crate::matching) fn of(state: &State<'_>, old: Old, new: New) -> Option<Arc<Self>> {
        let model = state.model;
        let key = (Old(member(model, old.0, 0)?), New(member(model, new.0, 0)?));
        let memo = || state.memo.list_owners.lock().unwrap_or_else(PoisonError::into_inner);
        let known = memo().get(&key).cloned();
        known.or_else(|| {
            let found = Arc::new(Self::new(state, key));
            memo().insert(key, found.clone());
            Some(found)
        })
    }

    fn new(state: &State<'_>, (old, new): (Old, New)) -> Self {
        let model = state.model;
        let members = |first: NodeId| (0..).map_while(move |index| member(model, first, index));
        let olds: Vec<Old> = members(old.0).take_while(|own| model[*own].change.is_stored()).map(Old).collect();
        let news: Vec<New> = members(new.0).take_while(|own| model[*own].change.is_desired()).map(New).collect();
        let stack = &model.stacks[model[new].id.stack];
        let columns = Resolver::new(&stack.plan, &stack.configuration).item_names(model.address(new), news.len());
        let names_of = |old: &Old| {
            let text = spelled(own_users(model, *old).filter(|_| !columns.is_empty()));
            let found = columns.iter().flat_map(|names| found_in(&text, names)).map(|item| news[item]);
            (!text.is_empty()).then(|| (*old, found.collect()))
        };
        let mut named: FxHashMap<Old, Vec<New>> = olds.iter().filter_map(names_of).collect();
        if named.values().all(Vec::is_empty) {
            named.clear();
        }
        Self { named, by_index: replay_users(state, &olds.into_iter().zip(news).collect::<Vec<_>>()) }
    }
}

/// The innermost key of the address, if that is an index.
pub(in crate::matching) fn index_of(address: &InstanceAddress) -> Option<u64> {
    if let InstanceKey::Index(index) = address.given_keys().last()? { Some(*index) } else { None }
}

/// The node that is at this index of the other's list.
fn member(model: &Model<'_>, node: NodeId, index: u64) -> Option<NodeId> {
    let address = model.address(node);
    let mut outer = index_of(address).map(|_| address.given_keys().count())?;
    let changed = Endpoint::Resource(address.clone()).with_keys(|key| {
        outer -= usize::from(!key.is_none());
        if outer == 0 && !key.is_none() { InstanceKey::Index(index) } else { key.clone() }
    });
    let Endpoint::Resource(changed) = changed else { return None };
    model.find(model[node].id.stack, &changed)
}
