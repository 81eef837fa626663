//! Two blocks for one object, of which a condition gives each caller one. A module has them where a `lifecycle` differs.

use super::guards::judge;
use super::proposal::Proposal;
use super::sides::{New, Old, has_open_key, type_of};
use super::stages::IDENTITY;
use super::state::{Pair, State, Status};
use crate::config::symbolic::Circumstances;

/// A variant that is gone, and whose object the other one takes over.
pub(super) struct Merge {
    pub(super) pair: Pair,
    pub(super) survivor: Old,
}

/// Its variants that stay, and are now there for its callers too. One that keeps its condition takes nothing over.
pub(super) fn survivors(state: &State<'_>, old: Old) -> impl Iterator<Item = (Old, New)> {
    let sides = state.sides;
    variants_of(state, old).filter_map(move |survivor| match state.old(survivor) {
        Status::Stays(new) if Circumstances::of([&sides.old.gates(old.0), &sides.new.gates(new.0)]).is_some() => {
            Some((survivor, new))
        }
        _ => None,
    })
}

/// The resources of its type and module that no caller has beside it.
fn variants_of(state: &State<'_>, old: Old) -> impl Iterator<Item = Old> {
    let (side, part) = (&state.sides.old, &state.sides.old[old.0]);
    let is_candidate = type_of(part).is_some() && !has_open_key(&part.address) && side.count(old.0).is_some();
    let is_variant = move |other: &Old| {
        type_of(&side[other.0]) == type_of(part)
            && side[other.0].address.container() == part.address.container()
            && !has_open_key(&side[other.0].address)
            && Circumstances::exclude([&side.gates(old.0), &side.gates(other.0)])
    };
    is_candidate.then(|| state.sides.olds().filter(is_variant)).into_iter().flatten()
}

pub(super) fn merges(state: &State<'_>) -> Vec<Merge> {
    let merge = |old: Old| {
        let into = |(survivor, new): (Old, New)| {
            // Variants share a name even where they are different things, such as databases of two engines.
            let proposal = Some(Proposal::new(state, old, new)).filter(|own| own.defining_difference().is_none())?;
            let evidence = (IDENTITY.propose)(&proposal).filter(|_| judge(&proposal, IDENTITY.waives).is_none())?;
            Some(Merge { pair: Pair { old, new, evidence }, survivor })
        };
        let mut all = survivors(state, old).filter_map(into);
        all.next().filter(|_| all.next().is_none())
    };
    let is_free = |old: &Old| !state.is_kept_apart(&state.sides.old[old.0].address);
    state.open_olds().filter(is_free).filter_map(merge).collect()
}
