//! The user's word: `--pair`, `--keep-apart` and their counterparts in the settings file.

use super::bonds::{Alignment, Bonds, align};
use super::shortfall::Shortfall;
use crate::address::{Endpoint, InstanceAddress};
use crate::model::{Evidence, Model, New, NodeId, Nodes, Old, Pairing, Standing, Status};
use crate::plan::{Action, Change, Role};
use crate::settings::{GivenPair, Origin, Scoped, Settings};
use crate::stack::StackId;

#[derive(Debug, thiserror::Error)]
pub(crate) enum DirectionError {
    #[error("cannot pair {0}: no object there is deleted or replaced; copy the address from the report")]
    NoObject(Endpoint),
    #[error("cannot pair with {0}: no instance there is created or replaced; copy the address from the report")]
    NoInstance(Endpoint),
    #[error("cannot pair {0} with {1}: the engine cannot move an object between these types")]
    Types(Box<InstanceAddress>, Box<InstanceAddress>),
    #[error("{0} is in two pairs, or is also kept apart; take one of them back")]
    Twice(InstanceAddress),
    #[error("{0} is in several of the sources; say which is meant, as in SOURCE:{0}, or use --interactive")]
    SeveralStacks(Endpoint),
}

/// Something that the user said, which has no bearing on this plan, or does not safely settle all that it names.
#[derive(Debug, thiserror::Error)]
pub(crate) enum UnusedDirection {
    #[error("the pair {0} → {1} matches nothing in the plan; remove it once the move is applied")]
    Pair(Endpoint, Endpoint),
    #[error("keep-apart {0} matches nothing in the plan")]
    KeepApart(Endpoint),
    #[error(
        "the pair {0} → {1} keeps each index, but the plan does not show whose value each one is now. If the list's \
         items or their order have changed, this gives values to the wrong owners: pair the instances one by one"
    )]
    Indexes(Endpoint, Endpoint),
    #[error(transparent)]
    Instances(Box<Shortfall>),
}

/// `trusts_keys` is asked with the first object under a pair.
pub(super) fn apply(
    model: &Model<'_>,
    pairing: &mut Pairing,
    settings: &Settings,
    trusts_keys: &dyn Fn(Old) -> bool,
) -> Result<(Bonds, Vec<UnusedDirection>), DirectionError> {
    let (mut bonds, mut unused) = (Bonds::default(), Vec::new());
    for address in &settings.keep_apart {
        let nodes = covered(model, address);
        nodes.iter().for_each(|id| pairing.withdraw(model, *id));
        if nodes.is_empty() {
            unused.push(UnusedDirection::KeepApart(address.item.clone()));
        }
    }
    for given in &settings.pairs {
        match instances(model, given, trusts_keys) {
            Ok(alignments) => {
                for Alignment { pairs, bond } in alignments {
                    pairs.into_iter().try_for_each(|(old, new)| make(model, pairing, old, new, given.origin))?;
                    bond.into_iter().for_each(|bond| bonds.add(bond));
                }
            }
            Err(DirectionError::NoObject(_) | DirectionError::NoInstance(_)) if given.origin != Origin::Command => {
                unused.push(UnusedDirection::Pair(given.from.item.clone(), given.to.item.clone()));
            }
            Err(error) => return Err(error),
        }
    }
    Ok((bonds, unused))
}

/// The nodes under an endpoint, by the address that the plan shows or else the one that the state holds.
fn covered(model: &Model<'_>, endpoint: &Scoped<Endpoint>) -> Vec<NodeId> {
    let stacks = || StackId::all(model.stacks).filter(|stack| endpoint.applies_to(*stack));
    let is_current = |id: &NodeId| model[*id].change.role != Role::Deposed;
    let range = |stack: StackId| -> Nodes {
        match &endpoint.item {
            Endpoint::Resource(address) if !address.key.is_none() => {
                model.find(stack, address).map_or_else(Nodes::default, Nodes::only)
            }
            _ => model.in_stack(stack),
        }
    };
    let shown: Vec<NodeId> =
        stacks().flat_map(range).filter(|id| is_current(id) && endpoint.item.covers(model.address(*id))).collect();
    if !shown.is_empty() {
        return shown;
    }
    stacks()
        .flat_map(|stack| model.in_stack(stack))
        .filter(|id| is_current(id) && endpoint.item.covers(model[*id].change.stored_address()))
        .collect()
}

/// The pair holds in each copy that has both its ends.
fn instances(
    model: &Model<'_>,
    given: &GivenPair,
    trusts_keys: &dyn Fn(Old) -> bool,
) -> Result<Vec<Alignment>, DirectionError> {
    let side = |endpoint: &Scoped<Endpoint>, has_side: fn(&Change) -> bool| -> Vec<Vec<NodeId>> {
        let mut nodes = covered(model, endpoint);
        nodes.retain(|id| has_side(model[*id].change));
        nodes.chunk_by(|a, b| model[*a].id.stack == model[*b].id.stack).map(<[_]>::to_vec).collect()
    };
    let stack = |nodes: &[NodeId]| model[nodes[0]].id.stack;
    let all_olds = side(&given.from, |change| {
        change.is_stored() && !matches!(change.action, Action::NotPlanned | Action::Unrecognised)
    });
    let all_news = side(&given.to, |change| change.is_desired() && change.action != Action::NotPlanned);
    let first = all_olds.first().ok_or_else(|| DirectionError::NoObject(given.from.item.clone()))?;
    if all_olds[1..].iter().any(|olds| !model.copies.are_apart(stack(first), stack(olds))) {
        return Err(DirectionError::SeveralStacks(given.from.item.clone()));
    }
    let (mut alignments, mut fault) = (Vec::new(), DirectionError::NoInstance(given.to.item.clone()));
    for olds in &all_olds {
        // Another environment is meant only if it is named, or if a flag can mean nothing else.
        let is_plain = given.origin == Origin::Command && model.stacks[stack(olds)].environment.is_none();
        let may_leave = all_olds.len() == 1 && (given.to.stacks.is_some() || is_plain);
        let is_reached = |news: &&Vec<NodeId>| may_leave || !model.copies.are_apart(stack(olds), stack(news));
        let at_home = all_news.iter().find(|news| stack(news) == stack(olds));
        match (at_home, &all_news.iter().filter(is_reached).collect::<Vec<_>>()[..]) {
            (Some(news), _) | (None, &[news]) => {
                let alignment = align(model, given, [olds, news], trusts_keys(Old(olds[0])));
                match check_ends(model, given, olds, news) {
                    Err(error) if alignment.pairs.is_empty() => fault = error,
                    _ => alignments.push(alignment),
                }
            }
            (None, []) => {}
            (None, _) => return Err(DirectionError::SeveralStacks(given.to.item.clone())),
        }
    }
    if alignments.is_empty() { Err(fault) } else { Ok(alignments) }
}

/// Says why two ends that have no address in common cannot belong together, if they cannot.
fn check_ends(model: &Model<'_>, given: &GivenPair, olds: &[NodeId], news: &[NodeId]) -> Result<(), DirectionError> {
    let (from, to) = (&given.from.item, &given.to.item);
    if !olds.iter().any(|old| model[*old].standing.may_leave()) {
        return Err(DirectionError::NoObject(from.clone()));
    }
    if !news.iter().any(|new| model[*new].standing.may_arrive() || model[*new].change.comes_from(from)) {
        return Err(DirectionError::NoInstance(to.clone()));
    }
    let (old, new) = (Old(olds[0]), New(news[0]));
    match (from, to) {
        (Endpoint::Resource(_), Endpoint::Resource(_)) if model.types_clash(old, new) => {
            Err(DirectionError::Types(model.address(old).clone().into(), model.address(new).clone().into()))
        }
        _ => Ok(()),
    }
}

pub(super) fn make(
    model: &Model<'_>,
    pairing: &mut Pairing,
    old: Old,
    new: New,
    origin: Origin,
) -> Result<(), DirectionError> {
    let (from, to) = (model.address(old), model.address(new));
    if pairing.old(old) == Status::Paired(new) {
        return Ok(());
    }
    if model.types_clash(old, new) {
        return Err(DirectionError::Types(Box::new(from.clone()), Box::new(to.clone())));
    }
    for id in [old.0, new.0] {
        let node = &model[id];
        // A pair in a file may be from an earlier refactoring, and must not displace what has settled since.
        if node.standing == Standing::Fixed && node.change.action == Action::NoOp && origin == Origin::File {
            return Ok(());
        }
        if node.standing == Standing::Fixed && pairing.old(Old(id)) == Status::Paired(New(id))
            || node.standing == Standing::Aside
        {
            pairing.reopen(model, id);
        }
    }
    match (pairing.old(old), pairing.new_side(new)) {
        (Status::Open, Status::Open) => {
            pairing.pair(model, old, new, if origin == Origin::Trial { Evidence::Revealed } else { Evidence::Given })
        }
        (Status::Open, _) => return Err(DirectionError::Twice(to.clone())),
        _ => return Err(DirectionError::Twice(from.clone())),
    }
    Ok(())
}
