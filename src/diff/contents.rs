//! Whether the contents of two modules show them to be one.

use super::proposal::Proposal;
use super::sides::{call_of, lies_in, type_of};
use super::state::Status;
use crate::address::Endpoint;
use crate::model::Scope;

/// Something in the module is paired, all that is went to the other, and what is left could be the same too.
///
/// Of two calls with one `source`, what that code no longer has may go elsewhere.
pub(super) fn go_along(proposal: &Proposal<'_>) -> bool {
    let (Endpoint::Module(from), Endpoint::Module(to)) = (proposal.place(), &proposal.to().address) else {
        return false;
    };
    let state = proposal.state;
    let calls = call_of(proposal.from()).zip(call_of(proposal.to()));
    let has_one_source = proposal.has_same_code() && calls.is_some_and(|(old, new)| old.source == new.source);
    let mut is_connected = false;
    for pair in &state.pairs {
        match [lies_in(&state.places[pair.old.0], from), lies_in(&state.sides.new[pair.new.0].address, to)] {
            [true, true] => is_connected = true,
            [true, false] if !has_one_source => return false,
            _ => {}
        }
    }
    let namesakes = if is_connected { proposal.namesakes() } else { return false };
    let assumed = proposal.assumptions();
    let follows = |(old, new): &(_, _)| match state.old(*old) {
        Status::Paired(partner) => partner == *new,
        _ if type_of(&state.sides.old[old.0]).is_none() && !state.sides.old[old.0].is_unread() => true,
        _ => {
            let own = Proposal::assuming(state, *old, *new, &assumed);
            own.is_plausible() || own.comparison.scope == Scope::Same && own.has_same_code() && !own.is_surely_another()
        }
    };
    let delivers = namesakes.iter().any(|(old, new)| state.old(*old) == Status::Paired(*new));
    delivers && namesakes.iter().all(follows)
}
