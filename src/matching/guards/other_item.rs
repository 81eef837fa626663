//! `other-item`: a generated value in a counted list was for another item than the one at its new index.
//!
//! ```hcl
//! -resource "random_password" "robot" { count = length(["ann", "bob"]) }
//! +resource "random_password" "login" { count = length(["bob", "ann"]) }
//! ```

use crate::config::Replay;
use crate::matching::check::{Check, Detail, Force};
use crate::matching::guard::Guard;
use crate::matching::list_owners::ListOwners;
use crate::matching::proposal::{Naming, Proposal};

pub(in crate::matching) const GUARD: Guard =
    Guard { id: "other-item", force: Force::Doubts, says: "its index may stand for another item of the list", check };

fn check(proposal: &Proposal<'_>) -> Check {
    let (model, old, new) = (proposal.model, proposal.old, proposal.new);
    let indexes = proposal.is_generated().then(|| model.index_of(old).zip(model.index_of(new)));
    let Some((from, to)) = indexes.flatten().filter(|_| proposal.naming() < Naming::Named) else { return Check::Clear };
    let Some(owners) = ListOwners::of(proposal.state, old, new) else { return Check::Clear };
    // A map or an output that has it under one key, before and after, speaks for this item whatever the others do.
    let keeps_its_key = || {
        let witnesses = proposal.witnesses();
        witnesses.has_output || witnesses.users.iter().any(|(user, _)| !model.used_only(*user, old))
    };
    let is_clear = match owners.named.get(&old) {
        Some(items) => items.contains(&new),
        None => from != to || owners.by_index != Some(Replay::Other) || keeps_its_key(),
    };
    Check::unless(is_clear, || Detail::None)
}
