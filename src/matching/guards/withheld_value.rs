//! `withheld-value`: a printed plan hides sensitive and unchanged values, and two hidden values are not equal ones.
//!
//! ```hcl
//! -resource "terraform_data" "billing" { input = { port = 5432, password = var.billing_password } }
//! +resource "terraform_data" "search" { input = { port = 5432, password = var.search_password } }
//! ```

use crate::matching::check::{Check, Detail, Force};
use crate::matching::guard::Guard;
use crate::matching::proposal::{Naming, Proposal};
use crate::model::{New, Use};

pub(in crate::matching) const GUARD: Guard = Guard {
    id: "withheld-value",
    force: Force::Doubts,
    says: "the printed plan withholds a value that could tell them apart",
    check,
};

fn check(proposal: &Proposal<'_>) -> Check {
    let (model, old, new) = (proposal.model, proposal.old, proposal.new);
    if old.is_at(new) || !model.is_printed(old) && !model.is_printed(new) {
        return Check::Clear;
    }
    let arguments = model.withheld_arguments(old, new);
    if let Some(path) = arguments.iter().find(|path| proposal.kind().identifies(path)) {
        return Check::Objects(Detail::Attribute(path.clone()));
    }
    // The old code shows the expressions whose values are withheld, and who held them.
    if proposal.naming() == Naming::Named || model.successor_in_code(old) == Some(new) {
        return Check::Clear;
    }
    // A password is known by its users, and they are found by its value.
    let is_untraced = proposal.is_generated() && !proposal.witnesses().exist() && !needs_no_old_users(proposal);
    let secret = || model[old].change.sensitive.first().filter(|_| is_untraced);
    let hides_more = [old.0, new.0].iter().any(|own| model[*own].change.hides_unchanged());
    match arguments.first().or_else(secret) {
        Some(path) => Check::Objects(Detail::Attribute(path.clone())),
        None => Check::unless(!hides_more && !may_have_unlisted_siblings(proposal), || Detail::None),
    }
}

/// Whether the code settles what a printed plan cannot: whose the old value was.
///
/// Either its keepers agree and nothing uses it now, or it moves with its module, as all of its users have.
pub(super) fn needs_no_old_users(proposal: &Proposal<'_>) -> bool {
    let (model, new) = (proposal.model, proposal.new);
    let (from, to, users) = (model.address(proposal.old), model.address(new), model.new_users(new));
    let is_carried = || {
        let came_along = |user: &Use<New>| {
            let origin = proposal.state.old_self(user.other).map(|old| model.address(old));
            let now = model.address(user.other);
            origin.is_some_and(|was| was.resource == now.resource && was.module == from.module)
        };
        from.module != to.module
            && (&from.resource, &from.key) == (&to.resource, &to.key)
            && proposal.modules_correspond()
            && users.iter().all(came_along)
    };
    let is_unused = users.is_empty() && model.new_outputs(new).is_empty();
    model.is_printed(new)
        && model[new].block.is_some()
        && model.stacks[model[new].id.stack].plan.lists_every_object()
        && (is_unused && proposal.naming() == Naming::Anchored || is_carried())
}

/// Other guards look at the instances that stay, and only the log of the refresh names those.
fn may_have_unlisted_siblings(proposal: &Proposal<'_>) -> bool {
    let (model, from, to) =
        (proposal.model, proposal.model.address(proposal.old), proposal.model.address(proposal.new));
    let is_unlisted = [proposal.old.0, proposal.new.0]
        .iter()
        .any(|own| !model.stacks[model[*own].id.stack].plan.lists_every_object());
    let keeps_its_keys = from.given_keys().eq(to.given_keys());
    let changes_list = [from, to].iter().all(|own| own.keys().any(|key| !key.is_none())) && !keeps_its_keys;
    let changes_module = from.module != to.module && !from.module.is_root() && !proposal.modules_correspond();
    is_unlisted
        && (changes_list || changes_module)
        && proposal.comparison.supporting_parent().is_none()
        && !proposal.witnesses().exist()
}
