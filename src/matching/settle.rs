//! The pairs within a bond that no stage makes, and that the given pair makes safe.

use std::sync::PoisonError;

use rustc_hash::FxHashMap;

use super::bonds::{Bond, Part, SameKey, exchanges_a_key};
use super::guard::Waiver;
use super::guards::{defining_difference, other_name, relabelled};
use super::judge::{judge, propose};
use super::rivalry::BestRanks;
use super::state::State;
use super::trace::Trace;
use super::trust::has_shifted;
use crate::model::{New, Old, Pairing, Shape};
use crate::parallel;
use crate::value::AttributePath;

/// Past this, a part is left to the stages and to the user.
const MAX_COMPARISONS: usize = 100_000;

const SAME_FOR_ALL: Waiver = Waiver {
    guards: &[defining_difference::GUARD, other_name::GUARD, relabelled::GUARD],
    because: "every instance differs in just that way, so it is a difference between the two resources",
};

/// `state` is what the stages made of `given`.
pub(super) fn settle(state: &State<'_>, trace: &Trace, given: &Pairing) -> Vec<(Old, New)> {
    let mut found = Vec::new();
    for bond in &state.bonds.all {
        // Values come before places in a list, since they can show that it has shifted.
        let keys_hold = !has_shifted(state, trace, bond);
        let parts = bond.parts.iter().filter(|_| keys_hold);
        let mut pairs: Vec<(Old, New)> = parts.flat_map(|part| by_name_of_key(given, part)).collect();
        if pairs.is_empty() {
            pairs.extend(bond.parts.iter().flat_map(|part| by_values(state, part)));
        }
        found.extend(if pairs.is_empty() && keys_hold { by_place(state, bond) } else { pairs });
    }
    // Two bonds that share an end are rivals.
    found.sort();
    found.dedup();
    let edges: Vec<(Old, New, ())> = found.iter().map(|&(old, new)| (old, new, ())).collect();
    let best = BestRanks::new(&edges);
    found.retain(|&(old, new)| best.is_unrivalled((old, new, ())));
    found
}

/// A `for_each` key that is on both sides holds, whatever differs.
fn by_name_of_key(given: &Pairing, part: &Part) -> Vec<(Old, New)> {
    let holds = |own: &&SameKey| !own.may_have_shifted && !own.old.is_at(own.new) && given.are_open(own.old, own.new);
    part.same_keys.iter().filter(holds).map(|own| (own.old, own.new)).collect()
}

/// The pairs that agree in all that varies between the instances, where no sibling does, paired or not.
fn by_values(state: &State<'_>, part: &Part) -> Vec<(Old, New)> {
    let (olds, news) = (&part.pool.olds, &part.pool.news);
    let is_left = olds.iter().any(|old| state.pairing.old(*old).is_open())
        && news.iter().any(|new| state.pairing.new_side(*new).is_open());
    let is_alone = olds.len() == 1 && news.len() == 1;
    if !is_left || olds.len() * news.len() > MAX_COMPARISONS || is_alone && !part.is_in_one_module {
        return Vec::new();
    }
    let fitting =
        |old: &Old| -> Vec<New> { news.iter().copied().filter(|new| fits(state, part, *old, *new)).collect() };
    let fitting = parallel::map(olds, fitting);
    let mut claims: FxHashMap<New, usize> = FxHashMap::default();
    fitting.iter().flatten().for_each(|new| *claims.entry(*new).or_default() += 1);
    let only = olds.iter().zip(&fitting).filter_map(|(old, news)| match news[..] {
        [new] if claims[&new] == 1 => Some((*old, new)),
        _ => None,
    });
    // Where other keys stay, or there are no others, one that goes and one that comes may be two owners.
    let keys_may_change = part.keeping_keys.is_empty() && !is_alone;
    only.filter(|&(old, new)| (keys_may_change || !exchanges_a_key(state.model, old, new)) && is_clear(state, old, new))
        .collect()
}

/// An index that is on both sides holds for objects that nothing uses, while nothing shows a shift.
fn by_place(state: &State<'_>, bond: &Bond) -> Vec<(Old, New)> {
    let places = || {
        let all = bond.parts.iter().flat_map(|part| part.same_keys.iter().map(move |own| (part, *own)));
        all.filter(|(_, own)| own.may_have_shifted)
    };
    let is_elsewhere = |SameKey { old, new, .. }| {
        state.pairing.old(old).partner().is_some_and(|own| own != new)
            || state.pairing.new_side(new).partner().is_some_and(|own| own != old)
    };
    let is_waiting = |own: SameKey| state.pairing.are_open(own.old, own.new);
    let is_used = |old: Old| !state.model.old_users(old).is_empty() || !state.model.old_outputs(old).is_empty();
    // A password has an owner even where the plan shows none, as behind a module's output.
    let is_at_stake =
        |SameKey { old, new, .. }| state.model.is_generated(old) && state.model.lists_differ_in_length(old, new);
    // One that does not fit its place may have been another's. So may one whose users have not confirmed its place.
    let casts_doubt = |(part, own): (&Part, SameKey)| {
        is_elsewhere(own)
            || is_waiting(own) && (is_used(own.old) || is_at_stake(own) || !fits(state, part, own.old, own.new))
    };
    if places().any(casts_doubt) {
        return Vec::new();
    }
    places().map(|(_, own)| (own.old, own.new)).filter(|&(old, new)| is_clear(state, old, new)).collect()
}

/// Whether the two differ only as every object of the part differs from every instance.
fn fits(state: &State<'_>, part: &Part, old: Old, new: New) -> bool {
    let (model, comparison) = (state.model, state.compare(old, new));
    let look = |path: &AttributePath| {
        part.pool.olds.iter().all(|own| model.old_value(*own).at(path) == model.old_value(old).at(path))
            && part.pool.news.iter().all(|own| model.new_value(*own).at(path) == model.new_value(new).at(path))
    };
    let is_same_for_all = |path: &AttributePath| {
        let mut known = part.is_same_for_all.lock().unwrap_or_else(PoisonError::into_inner);
        *known.entry(path.clone()).or_insert_with(|| look(path))
    };
    !comparison.is_ruled_out()
        && comparison.name.difference().is_none_or(is_same_for_all)
        && comparison.differences.iter().all(|own| own.shape != Shape::Repointed && is_same_for_all(&own.path))
}

fn is_clear(state: &State<'_>, old: Old, new: New) -> bool {
    state.pairing.are_open(old, new)
        && !old.is_at(new)
        && judge(&propose(state, old, new, &state.compare(old, new)), &[SAME_FOR_ALL]).is_none()
}
