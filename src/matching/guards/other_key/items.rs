//! Whether a value of a counted list may now stand beside another item.

use crate::matching::proposal::Proposal;
use crate::model::{Holding, New, NodeId, Old, Outline};
use crate::words::Words;

/// How many other instances are looked for in one document.
const MAX_SIBLINGS: usize = 8;
const MAX_PARENTS: usize = 256;
const SHORTEST_VALUE: usize = 8;

/// A counted user keeps its index, but the word that told it from the next one, as `ana` in `ana-ID`, is not shown to stay.
pub(super) fn is_for_another_item(
    proposal: &Proposal<'_>,
    holding: &Holding,
    (old, new): (Old, New),
    outline: &Outline<'_>,
) -> bool {
    let model = proposal.model;
    let (from, user) = (model.address(proposal.old), model.address(old));
    if !model.is_index(&from.key) || !model.is_index(&user.key) || model.address(new).key != user.key {
        return false;
    }
    let words = |parent: Old, own: &Holding| {
        let mut words = Words::default();
        own.beside.iter().for_each(|text| words.add_legible(text));
        // Without the code the list's names are not known, so any other line may hold one.
        let whole = own
            .user
            .filter(|_| !model.has_files(&model[new]))
            .and_then(|user| model[user].before.at(&own.path).as_str());
        let values = model[parent].before.entries().iter().filter_map(|(_, value)| value.as_str());
        let values: Vec<&str> = values.flat_map(str::lines).filter(|line| line.len() >= SHORTEST_VALUE).collect();
        let lines = whole.into_iter().flat_map(str::lines);
        lines.filter(|line| !values.iter().any(|own| line.contains(own))).for_each(|line| words.add_legible(line));
        words
    };
    let mut siblings = model.in_resource(model[proposal.old].id.stack, &from.module, &from.resource);
    let theirs = siblings.find(|own| *own != proposal.old.0).and_then(|sibling| {
        let is_alike =
            |own: &&Holding| own.user.is_some_and(|other| other != old && model.address(other).is_same_block(user));
        let found = model.holdings(Old(sibling)).iter().filter(is_alike).find(|own| own.path == holding.path);
        found.map(|own| words(Old(sibling), own))
    });
    let is_shown = |word: &str| {
        outline.any_text(|text| Words::of(text).has(word)) || Words::of_value(model.new_value(new)).has(word)
    };
    let is_telling = |word: &&String| !word.bytes().all(|byte| byte.is_ascii_digit());
    theirs.is_some_and(|theirs| {
        words(proposal.old, holding).to(&theirs).gone.iter().filter(is_telling).any(|word| !is_shown(word))
    })
}

/// One document held each item of a list beside its name. That the others are paired does not make the item that left
/// the one that joined.
pub(super) fn is_only_left_over(proposal: &Proposal<'_>, holding: &Holding) -> bool {
    let (model, old) = (proposal.model, proposal.old);
    let is_in_it = |sibling: &NodeId| {
        *sibling != old.0 && model.holdings(Old(*sibling)).iter().any(|own| own.shares_a_document_with(holding))
    };
    let (from, to) = (model.address(old), model.address(proposal.new));
    let fits_as_well = |sibling: NodeId| {
        proposal.state.compare(Old(sibling), proposal.new).differences.len() <= proposal.comparison.differences.len()
    };
    // Those in other instances of a counted module are found through the user.
    let parents = holding.user.iter().flat_map(|user| model.old_parents(*user)).map(|own| own.other.0);
    let in_resource = || model.in_resource(model[old].id.stack, &from.module, &from.resource).take(MAX_SIBLINGS);
    let in_modules = parents.take(MAX_PARENTS).filter(|own| model.address(*own).is_same_block(from));
    model.is_in_a_list(old)
        && !from.given_keys().eq(to.given_keys())
        && in_resource().chain(in_modules).any(|own| is_in_it(&own) && fits_as_well(own))
        && !proposal.witnesses().has_output
        && !proposal.witnesses().users.iter().any(|(user, _)| model.used_only(*user, old))
}
