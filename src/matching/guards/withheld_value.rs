//! `withheld-value`: a printed plan hides sensitive and unchanged values, and two hidden values are not equal ones.
//!
//! ```hcl
//! -resource "terraform_data" "billing" { input = { port = 5432, password = var.billing_password } }
//! +resource "terraform_data" "search" { input = { port = 5432, password = var.search_password } }
//! ```

use crate::matching::judge::{Check, Detail, Force, Guard};
use crate::matching::proposal::{Naming, Proposal};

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
    if proposal.naming() == Naming::Named {
        return Check::Clear;
    }
    // A password is known by its users, and they are found by its value.
    let is_untraced = proposal.is_generated() && !proposal.witnesses().exist();
    let secret = || model[old].change.sensitive.first().filter(|_| is_untraced);
    match arguments.first().or_else(secret) {
        Some(path) => Check::Objects(Detail::Attribute(path.clone())),
        None => Check::unless(![old.0, new.0].iter().any(|own| model[*own].change.hides_unchanged()), || Detail::None),
    }
}
