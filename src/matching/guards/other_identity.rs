//! `other-identity`: an attribute by which the provider knows the object differs, or refers to another parent.
//!
//! ```hcl
//! -resource "aws_iam_role" "a" { name = "ci" }
//! +resource "aws_iam_role" "b" { name = "deploy" }
//! ```

use crate::matching::judge::{Check, Force, Guard};
use crate::matching::proposal::Proposal;

pub(in crate::matching) const GUARD: Guard =
    Guard { id: "other-identity", force: Force::RulesOut, says: "the provider knows them as two objects", check };

fn check(proposal: &Proposal<'_>) -> Check {
    Check::at(proposal.comparison.identity.difference())
}
