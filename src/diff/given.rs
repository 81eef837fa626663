//! The user's pairs. Each is a block as it stands, once it is seen to fit both sides.

use super::DiffError;
use super::blocks::{aimed, is_declared};
use super::evidence::Evidence;
use super::sides::{is_named_by, type_of, without_keys};
use super::state::{Carrier, Pair, State};
use crate::address::Endpoint;
use crate::config::MovedBlock;
use crate::moves::Reach;
use crate::settings::Directions;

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
    let is_meant =
        |address: &Endpoint, name: &Endpoint| without_keys(address) == without_keys(name) && is_named_by(address, name);
    let is_its_address = |old: &super::sides::Old| {
        is_meant(&state.places[old.0], &block.from) || is_meant(&sides.old[old.0].address, &block.from)
    };
    let old = sides.olds().find(is_its_address).ok_or("the old code does not have the first address")?;
    let new = sides.news().find(|new| is_meant(&sides.new[new.0].address, &block.to));
    let new = new.ok_or("the new code does not have the second address")?;
    let (place, reach) = (state.places[old.0].clone(), Reach::between(&block.from, &block.to));
    if !is_meant(&place, &block.from) {
        return if is_meant(&place, &block.to) {
            Ok(())
        } else {
            Err("a moved block in the code takes the first address elsewhere")
        };
    }
    if type_of(&sides.old[old.0]) != type_of(&sides.new[new.0]) {
        return Err("they are of two types, and only a plan can tell whether the engine converts them");
    }
    // Only the user can know that a key is gone from the caller's data.
    if is_declared(state, &block.from, reach) && !(reach == Reach::Instance && place.last_key().is_open()) {
        return Err("the new code still has the first address");
    }
    if [&place, &sides.new[new.0].address].into_iter().zip([&block.from, &block.to]).any(|(own, end)| {
        super::sides::keys(&Endpoint::Module(own.container()))
            .zip(super::sides::keys(end))
            .any(|(own, given)| !own.is_none() && given.is_none())
    }) {
        return Err("it leaves out the key of a module");
    }
    let carrier =
        Carrier { pair: Pair { old, new, evidence: Evidence::Given }, block: aimed(state, block.clone()), from: place };
    state.carry(&[carrier]).then_some(()).ok_or("it clashes with another pair, or with a moved block in the code")
}
