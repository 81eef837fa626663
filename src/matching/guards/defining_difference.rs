//! `defining-difference`: a difference forces replacement, so a move would keep nothing.
//!
//! Where no complete rule says what does, any difference counts that looks like a place, a parent or a name.
//!
//! ```hcl
//! -resource "acme_db" "a" { name = "main", project = "staging" }
//! +resource "acme_db" "b" { name = "main", project = "prod" }
//! ```

use crate::matching::judge::{Check, Force, Guard};
use crate::matching::proposal::Proposal;

pub(in crate::matching) const GUARD: Guard = Guard {
    id: "defining-difference",
    force: Force::SpeaksAgainst,
    says: "they differ in what makes another object",
    check,
};

fn check(proposal: &Proposal<'_>) -> Check {
    let difference = proposal.model.defining_difference(proposal.old, proposal.new, proposal.comparison);
    Check::at(difference.map(|difference| &difference.path))
}
