//! The user's pairs. Each is a block as it stands, once it is seen to fit both sides.

use super::DiffError;
use super::blocks::{aimed, is_declared};
use super::evidence::Evidence;
use super::guards::{Force, other_item};
use super::proposal::Proposal;
use super::sides::{New, Old, has_open_key, is_named_by, type_of};
use super::state::{Carrier, Pair, State};
use crate::address::{Endpoint, ModuleInstance, Name};
use crate::config::MovedBlock;
use crate::moves::{Reach, rebased};
use crate::settings::{DirectedPair, Directions};

/// Returns the pairs of a settings file that fit nothing, as those outlive their change.
pub(super) fn apply(state: &mut State<'_>, directions: &Directions) -> Result<Vec<MovedBlock>, DiffError> {
    let all: Vec<MovedBlock> = directions.pairs.iter().map(|own| own.block.clone()).collect();
    let mut given: Vec<_> = directions.pairs.iter().collect();
    given.sort_by_key(|own| matches!(own.block.from, Endpoint::Resource(_)));
    let mut unused = Vec::new();
    for own in given {
        match carry(state, &own.block.after(&all)) {
            Err(fault) if own.must_fit => return Err(DiffError::Pair(own.block.clone().into(), fault)),
            Err(_) => unused.push(own.block.clone()),
            Ok(()) => {}
        }
    }
    Ok(unused)
}

fn carry(state: &mut State<'_>, block: &MovedBlock) -> Result<(), &'static str> {
    let sides = state.sides;
    let is_meant = |address: &Endpoint, name: &Endpoint| {
        address.without_keys() == name.without_keys() && is_named_by(address, name)
    };
    let is_its_address =
        |old: &Old| is_meant(&state.places[old.0], &block.from) || is_meant(&sides.old[old.0].address, &block.from);
    let old = sides.olds().find(is_its_address).ok_or("the old code does not have the first address")?;
    let new = sides.news().find(|new| is_meant(&sides.new[new.0].address, &block.to));
    let new = new.ok_or("the new code does not have the second address")?;
    let (place, reach) = (state.places[old.0].clone(), Reach::between(&block.from, &block.to));
    if !is_meant(&place, &block.from) {
        return if is_meant(&place, &block.to) {
            Ok(())
        } else {
            Err("another pair, or a moved block in the code, takes the first address elsewhere")
        };
    }
    if sides.is_inconvertible(old, new) {
        return Err("they are of two types, which no moved block is known to join");
    }
    // Only the user can know that a key is gone from the caller's data.
    if is_declared(state, &block.from, reach) && !(reach == Reach::Instance && place.last_key().is_open()) {
        return Err("the new code still has the first address");
    }
    if [&place, &sides.new[new.0].address].into_iter().zip([&block.from, &block.to]).any(|(own, end)| {
        Endpoint::Module(own.container()).keys().zip(end.keys()).any(|(own, given)| !own.is_none() && given.is_none())
    }) {
        return Err("it leaves out the key of a module");
    }
    let carrier =
        Carrier { pair: Pair { old, new, evidence: Evidence::Given }, block: aimed(state, block.clone()), from: place };
    if shifts_a_list(state, &carrier) {
        return Err(
            "the code shows that the items of its list have changed places. Pair the instances, or pass no pair",
        );
    }
    state.carry(&[carrier]).then_some(()).ok_or("it clashes with another pair, or with a moved block in the code")
}

/// Whether a block for several instances would keep an index that stands for another item now.
fn shifts_a_list(state: &State<'_>, carrier: &Carrier) -> bool {
    let Some(places) = state.run(state.carriers.iter().chain([carrier]).map(|own| &own.block)) else { return false };
    let spelled = carrier.block.from.keys().count() - usize::from(!carrier.block.from.has_key());
    let has_further_key = |old: &Old| state.places[old.0].keys().skip(spelled).any(|key| !key.is_none());
    let moved = state.sides.olds().filter(|old| places[old.0] != state.places[old.0]).filter(has_further_key);
    let is_held_otherwise = |old: Old, new: New| {
        let part = &state.sides.old[old.0];
        let is_at_stake = type_of(part).is_some() && !has_open_key(&part.address) && state.sides.is_generated(part);
        is_at_stake && {
            let proposal = Proposal::new(state, old, new);
            let users = proposal.users();
            proposal.is_in_a_list() && users.shared.is_none() && (users.has_changed_place || users.repointed.is_some())
        }
    };
    let mut pairs = moved.filter_map(|old| Some((old, state.lands_on(&places[old.0])?)));
    pairs.any(|(old, new)| other_item(state.sides, old, new) == Some(Force::RulesOut) || is_held_otherwise(old, new))
}

/// Takes out the pairs that lie within a module which these calls lead to, and gives what holds in it.
pub(super) fn hand_down(directions: &mut Directions, scopes: &[Vec<Name>]) -> Directions {
    let within = |address: &Endpoint, calls: &[Name]| {
        ModuleInstance::of_calls(calls).contains(&address.container()).then(|| rebased(address, calls.len(), &[]))
    };
    let mut own = Directions { pairs: Vec::new(), keep_apart: Vec::new(), ..directions.clone() };
    for calls in scopes {
        // What is kept apart in one instance cannot get a block that is for all.
        let apart = directions.keep_apart.iter();
        own.keep_apart.extend(apart.filter_map(|address| within(&address.without_keys(), calls)));
        directions.pairs.retain(|pair| {
            let block = within(&pair.block.from, calls).zip(within(&pair.block.to, calls));
            let block = block.map(|(from, to)| MovedBlock { from, to });
            block.map(|block| own.pairs.push(DirectedPair { block, ..pair.clone() })).is_none()
        });
    }
    own
}
