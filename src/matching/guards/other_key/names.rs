//! Whether the key, the label or the name under which a value was held is shown to stay.

use crate::catalog::CONVENTIONS;
use crate::matching::proposal::Proposal;
use crate::model::{Holding, New, Old, Outline};
use crate::words::{WordChange, Words};

/// Whether the address only takes on its user's words, as when both move into a module.
pub(super) fn joins_its_user(proposal: &Proposal<'_>, address: &WordChange, (old, new): (Old, New)) -> bool {
    let [before, after] = [old.0, new.0].map(|user| Words::of_address(proposal.model.address(user)));
    !old.is_at(new)
        && address.come.iter().all(|word| after.has(word))
        && !address.gone.iter().any(|word| before.has(word))
}

pub(super) fn has_lost(holding: &Holding, outline: &Outline<'_>, gone: &[String]) -> bool {
    let keys = holding.path.keys().skip(1).filter(|_| !outline.has_path(&holding.path));
    let mut before = Words::default();
    keys.chain(holding.beside.iter().map(|text| &**text)).for_each(|text| before.add_legible(text));
    let is_dropped = |word: &String| before.has(word) && !outline.any_text(|text| Words::of(text).has(word));
    outline.lacks_key(holding) || gone.iter().any(is_dropped)
}

/// Whether the text before the value says whose it is, and neither the new value nor the new address says the same.
pub(super) fn lacks_label(holding: &Holding, outline: &Outline<'_>, come: &[String]) -> bool {
    let mut words = Words::default();
    holding.label.iter().for_each(|label| words.add_legible(label));
    let mut words = words.into_list();
    words.retain(|word| word.len() > 1 && !CONVENTIONS.credentials.contains(word));
    let is_like = |word: &String| come.iter().any(|own| own.starts_with(&**word) || word.starts_with(&**own));
    !words.iter().any(is_like) && words.iter().any(|word| !outline.any_text(|text| Words::of(text).has(word)))
}

/// A role that keeps its address but changes its name may be for someone else.
pub(super) fn is_called_otherwise(proposal: &Proposal<'_>, user: Old) -> bool {
    let comparison = proposal.state.compare(user, New(user.0));
    comparison.is_ruled_out() || comparison.name.difference().is_some()
}

/// Whether an output named after the old address gives way to one named after the new.
pub(super) fn is_renamed_along(proposal: &Proposal<'_>, holding: &Holding, gone: &[String], come: &[String]) -> bool {
    let has_any = |name: &str, words: &[String]| words.iter().any(|word| Words::of(name).has(word));
    has_any(holding.path.attribute(), gone)
        && proposal.model.new_outputs(proposal.new).iter().any(|path| has_any(path.attribute(), come))
}
