//! For an old counted list and a new one, the new items whose names the users of each old object had.

use std::sync::{Arc, PoisonError};

use rustc_hash::FxHashMap;

use super::names::{found_in, spelled};
use super::users::{own_users, replay_users};
use crate::address::{Endpoint, InstanceKey};
use crate::config::Resolver;
use crate::matching::list_owners::{List, ListOwners};
use crate::matching::state::State;
use crate::model::{Model, New, NodeId, Old};

impl ListOwners {
    /// Of the lists that the two are in. It is remembered for the round.
    pub(in crate::matching) fn of(state: &State<'_>, old: Old, new: New) -> Option<Arc<Self>> {
        let model = state.model;
        let key = [list_of(model, old.0)?, list_of(model, new.0)?];
        let memo = || state.memo.list_owners.lock().unwrap_or_else(PoisonError::into_inner);
        let known = memo().get(&key).cloned();
        known.or_else(|| {
            let found = Arc::new(Self::new(state, (old, new)));
            memo().insert(key, found.clone());
            Some(found)
        })
    }

    fn new(state: &State<'_>, (old, new): (Old, New)) -> Self {
        let model = state.model;
        let olds: Vec<Old> = members(model, old.0).filter(|own| model[*own].change.is_stored()).map(Old).collect();
        let news: Vec<New> = members(model, new.0).filter(|own| model[*own].change.is_desired()).map(New).collect();
        let stack = &model.stacks[model[new].id.stack];
        let columns = Resolver::item_names(&stack.plan, &stack.configuration, model.address(new), news.len());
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

/// None unless the node's innermost key is an index.
fn list_of(model: &Model<'_>, node: NodeId) -> Option<List> {
    let address = model.address(node);
    let mut outer = model.index_of(node).map(|_| address.given_keys().count())?;
    let without_index = Endpoint::Resource(address.clone()).with_keys(|key| {
        outer -= usize::from(!key.is_none());
        if outer == 0 { InstanceKey::None } else { key.clone() }
    });
    Some((model[node].id.stack, without_index))
}

/// Those of the node's list, in its order.
fn members(model: &Model<'_>, node: NodeId) -> impl Iterator<Item = NodeId> {
    let (stack, address, list) = (model[node].id.stack, model.address(node), list_of(model, node));
    let near = match address.module.steps().iter().rposition(|step| !step.key.is_none()) {
        Some(depth) if address.key.is_none() => {
            model.subtree(stack, &address.module.steps()[..depth].iter().cloned().collect())
        }
        _ => model.in_resource(stack, &address.module, &address.resource),
    };
    let is_member = |own: &NodeId| model.address(*own).is_same_block(address) && list_of(model, *own) == list;
    let mut members: Vec<NodeId> = near.filter(is_member).collect();
    members.sort_by_key(|own| model.index_of(*own));
    members.into_iter()
}
