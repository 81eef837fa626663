//! Guards for pairs that depend on what a run gives the variables.

use super::keys::same_keys;
use super::{Detail, Force, Guard};
use crate::address::{Endpoint, InstanceKey};
use crate::config::symbolic::{Declaration, Input, PartId, Term};
use crate::config::{ListEdit, ProviderKey};
use crate::diff::compare::{Agreement, at};
use crate::diff::inputs::{Inputs, Premise};
use crate::diff::proposal::Proposal;
use crate::value::Text;

/// `name = var.jobs_name` becomes `name = var.jobs.name`. Callers probably pass the same text, but nothing shows it.
pub(in crate::diff) const UNPROVEN_PREMISE: Guard = Guard::new("unproven-premise", "that holds only", |proposal| {
    let mut premises = proposal.comparison.premises.clone();
    premises.extend(
        same_keys(proposal).filter(|own| !own.is_empty() && !holds_for_any_keys(proposal)).into_iter().flatten(),
    );
    // Two variables may hold one port by chance, but hardly one name.
    let is_shown =
        |own: &Premise| matches!(own, Premise::Renamed([old, new]) if proposal.state.sides.inputs.is_shown(old, new));
    premises.retain(|own| !(is_shown(own) && proposal.is_named()));
    premises.extend(edited_inputs(proposal).into_iter().map(Premise::Unaffected));
    premises.extend(edited_lists(proposal).into_iter().map(Premise::SameItems));
    premises.extend(edited_files(proposal).into_iter().map(|name| Premise::UnaffectedByFile(name.into())));
    premises.extend(vacated_defaults(proposal).map(Premise::KeyNotGiven));
    let sides = proposal.state.sides;
    let provider = sides.conversion(proposal.old, proposal.new).and_then(|own| own.provider.clone());
    premises.extend(provider.filter(|wanted| !sides.new.configuration.lock.meets(wanted)).map(Premise::Provider));
    (!premises.is_empty()).then_some((Force::Doubts, Detail::Premises(premises)))
});

/// `merge({ a = … }, var.more)` loses its `a`. For a caller that gives one too, the engine refuses a block from there.
fn vacated_defaults(proposal: &Proposal<'_>) -> impl Iterator<Item = InstanceKey> {
    let (state, sides) = (proposal.state, proposal.state.sides);
    let caller = |id: &PartId| sides.old.find(&Endpoint::Module(sides.old[*id].address.container()));
    let defaults = std::iter::successors(Some(proposal.old.0), caller).filter(|id| sides.old[*id].has_default_key());
    defaults.map(|id| &state.places[id]).filter_map(|place| {
        let InstanceKey::Text(key) = place.last_key() else { return None };
        let others = sides.new.find(&place.with_last_key(InstanceKey::open_text()))?;
        let is_open = sides.new.find(place).is_none() && !sides.new[others].sieve()?.barred.contains(key);
        is_open.then(|| place.last_key().clone())
    })
}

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
    let Inputs { edited, given_otherwise, .. } = &proposal.state.sides.inputs;
    if edited.is_empty() && given_otherwise.is_empty() {
        return Vec::new();
    }
    let terms = telling_terms(proposal);
    let is_read = |variable: &str, attribute: &str| {
        terms.iter().any(|term| term.variables().any(|own| own == variable) && term.texts().any(|own| own == attribute))
    };
    let inside = edited.iter().filter(|(variable, attribute)| is_read(variable, attribute)).map(|(own, _)| own);
    let whole = given_otherwise.iter().filter(|name| terms.iter().flat_map(Term::variables).any(|own| own == **name));
    inside.chain(whole).map(Input::of_variable).collect()
}

/// The arguments that agree and that say which object it is. Any argument of a module call may.
fn telling_terms(proposal: &Proposal<'_>) -> Vec<Term> {
    let (comparison, [_, body]) = (&proposal.comparison, proposal.bodies());
    let naming = [&comparison.identity, &comparison.name].into_iter().flat_map(|own| match own {
        Agreement::Same(paths) => &paths[..],
        _ => &[],
    });
    let is_nameless_call = proposal.kind().is_none() && !comparison.name.is_same();
    let defining = comparison.agreements.iter().filter(|own| is_nameless_call || proposal.is_defining(own));
    naming.chain(defining).filter_map(|path| at(&body, path)).collect()
}

/// The list that a `count` comes from, where the code does not spell it out.
fn open_count(proposal: &Proposal<'_>) -> Option<Term> {
    let is_counted = *proposal.to().address.last_key() == InstanceKey::OPEN_INDEX;
    is_counted.then(|| proposal.state.sides.new.key_sources(proposal.new.0).pop())?
}

/// `count = length(var.users)` reads the same on both sides, but a block would keep indexes that are other users' now.
fn edited_lists(proposal: &Proposal<'_>) -> Vec<Input> {
    let (sides, count) = (proposal.state.sides, open_count(proposal));
    let numbered = sides.new.numbered_collection(proposal.new.0);
    let reads = |term: &Option<Term>, name: &str| term.iter().flat_map(Term::variables).any(|own| own == name);
    // In `length(concat(var.a, var.b))`, one more item at the end of the first shifts the second.
    let is_plain = count.iter().flat_map(Term::items).flatten().all(|own| own.counted().and_then(Input::of).is_some());
    let is_at_stake = |(name, edit): &(&Text, &ListEdit)| {
        reads(&count, name) && (edit.shifts || !is_plain)
            || reads(&numbered, name)
                && edit.is_list
                && (edit.shifts || numbered.iter().flat_map(Term::variables).nth(1).is_some())
    };
    sides.inputs.list_edits.iter().filter(is_at_stake).map(|(name, _)| Input::of_variable(name)).collect()
}

/// `bucket = yamldecode(file("app.yaml")).bucket` reads the same on both sides too, as may the provider's project.
fn edited_files<'p>(proposal: &Proposal<'p>) -> Vec<&'p str> {
    let sides = proposal.state.sides;
    if sides.inputs.files.is_empty() {
        return Vec::new();
    }
    let providers: Vec<&ProviderKey> = match proposal.to().declaration {
        Declaration::Resource(_, block) => block.provider.iter().collect(),
        Declaration::Call(..) => sides.new.configuration.provider_keys().collect(),
    };
    let settings = providers.into_iter().filter_map(|key| sides.new.provider(key));
    let inside = proposal.contents().flat_map(|own| telling_terms(&own));
    let (files, terms) = (&sides.inputs.files, telling_terms(proposal).into_iter().chain(inside).chain(settings));
    let lists = open_count(proposal).into_iter().chain(sides.new.numbered_collection(proposal.new.0));
    terms.filter_map(|term| files.behind(&term)).chain(lists.filter_map(|list| files.behind_list(&list))).collect()
}
