//! `nothing-telling`: defaults agree between any two objects, and being the last delete and create of a type is no evidence.
//!
//! ```hcl
//! -resource "random_uuid" "install_id" {}
//! +resource "random_uuid" "webhook_id" {}
//! ```

use crate::matching::judge::{Check, Detail, Force, Guard};
use crate::matching::proposal::Proposal;

pub(in crate::matching) const GUARD: Guard =
    Guard { id: "nothing-telling", force: Force::Doubts, says: "only defaults agree", check };

fn check(proposal: &Proposal<'_>) -> Check {
    let comparison = proposal.comparison;
    let says_something =
        comparison.agreements > 0 || comparison.supporting_parent().is_some() || proposal.witnesses().exist();
    Check::unless(says_something, || Detail::None)
}
