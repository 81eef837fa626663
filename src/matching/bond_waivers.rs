//! The guards that do not apply within a bond, since the user has answered their doubts.

use super::bonds::exchanges_a_key;
use super::guard::Waiver;
use super::guards::{blue_green, nothing_telling, other_module, other_owner, rotation, unknown_scope, unseen_command};
use super::proposal::Proposal;

const ONE_RESOURCE: Waiver = Waiver {
    guards: &[unseen_command::GUARD, unknown_scope::GUARD],
    because: "these doubts are about the resource as a whole, for which the user vouches",
};

const ONE_NAME: Waiver = Waiver {
    guards: &[rotation::GUARD, blue_green::GUARD, other_owner::GUARD, nothing_telling::GUARD],
    because: "no key gives way to another, so the words that changed are those that the user has paired",
};

const ONE_MODULE: Waiver =
    Waiver { guards: &[other_module::GUARD], because: "each side has one module, which the user has named" };

pub(super) fn of(proposal: &Proposal<'_>) -> Vec<Waiver> {
    let Proposal { state, model, old, new, .. } = *proposal;
    let Some(part) = state.bonds.part_of(old, new) else { return Vec::new() };
    let name = (!exchanges_a_key(model, old, new)).then_some(ONE_NAME);
    [ONE_RESOURCE].into_iter().chain(name).chain(part.is_in_one_module.then_some(ONE_MODULE)).collect()
}
