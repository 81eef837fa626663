//! Guards for pairs that depend on what a run gives the variables.

use super::keys::same_keys;
use super::{Detail, Force, Guard};
use crate::address::InstanceKey;
use crate::config::symbolic::{Input, Term};
use crate::diff::compare::{Agreement, at};
use crate::diff::data_files::is_decoder;
use crate::diff::inputs::Premise;
use crate::diff::proposal::Proposal;

/// `name = var.jobs_name` becomes `name = var.jobs.name`. Callers probably pass the same text, but nothing shows it.
pub(in crate::diff) const UNPROVEN_PREMISE: Guard = Guard::new("unproven-premise", "that holds only", |proposal| {
    let mut premises = proposal.comparison.premises.clone();
    premises.extend(
        same_keys(proposal).filter(|own| !own.is_empty() && !holds_for_any_keys(proposal)).into_iter().flatten(),
    );
    premises.extend(edited_inputs(proposal).into_iter().map(Premise::Unaffected));
    premises.extend(edited_lists(proposal).into_iter().map(Premise::SameItems));
    (!premises.is_empty()).then_some((Force::Doubts, Detail::Premises(premises)))
});

/// The key gives the identity, so a block joins no two objects whatever the collections hold, and a user shows the role.
fn holds_for_any_keys(proposal: &Proposal<'_>) -> bool {
    proposal.comparison.identity.is_same() && proposal.is_defined_by_key() && proposal.users().shared.is_some()
}

/// The new block has `count = var.private ? 0 : 1`, and `prod.tfvars` sets that new variable.
pub(super) const SWITCHED_OFF: Guard =
    Guard::new("switched-off", "a variable file switches the new one off", |proposal| {
        proposal.state.sides.is_switched_off(proposal.new).then_some((Force::Doubts, Detail::None))
    });

/// `name = var.topic.suffix` reads the same on both sides, but the default of `suffix` is another now.
fn edited_inputs(proposal: &Proposal<'_>) -> Vec<Input> {
    let (edited, comparison) = (&proposal.state.sides.inputs.edited, &proposal.comparison);
    if edited.is_empty() {
        return Vec::new();
    }
    let naming = [&comparison.identity, &comparison.name].into_iter().flat_map(|own| match own {
        Agreement::Same(paths) => &paths[..],
        _ => &[],
    });
    let ([_, body], defining) =
        (proposal.bodies(), comparison.agreements.iter().filter(|own| proposal.is_defining(own)));
    let terms: Vec<Term> = naming.chain(defining).filter_map(|path| at(&body, path)).collect();
    let is_read = |variable: &str, attribute: &str| {
        terms.iter().any(|term| term.variables().any(|own| own == variable) && term.texts().any(|own| own == attribute))
    };
    edited
        .iter()
        .filter(|(variable, attribute)| is_read(variable, attribute))
        .map(|(own, _)| Input::of_variable(own))
        .collect()
}

/// `count = length(var.users)` reads the same on both sides, but a block would keep indexes that are other users' now.
fn edited_lists(proposal: &Proposal<'_>) -> Vec<Option<Input>> {
    let (sides, mut lists) = (proposal.state.sides, Vec::new());
    let is_counted = *proposal.to().address.last_key() == InstanceKey::OPEN_INDEX;
    if let Some(count) = sides.new.key_sources(proposal.new.0).last().filter(|_| is_counted) {
        let shifted = sides.inputs.shifted.iter().filter(|name| count.variables().any(|own| own == **name));
        lists.extend(shifted.map(|name| Some(Input::of_variable(name))));
        lists.extend((sides.inputs.has_edited_data && count.functions().any(is_decoder)).then_some(None));
    }
    lists
}
