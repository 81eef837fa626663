//! `other-type`: the engines convert some types, but only one way.
//!
//! ```hcl
//! -resource "terraform_data" "a" { triggers_replace = { v = 1 } }
//! +resource "null_resource" "b" { triggers = { v = 1 } }
//! ```

use crate::matching::judge::{Check, Detail, Force, Guard};
use crate::matching::proposal::Proposal;

pub(in crate::matching) const GUARD: Guard = Guard {
    id: "other-type",
    force: Force::RulesOut,
    says: "the engine cannot move an object between these types",
    check,
};

fn check(proposal: &Proposal<'_>) -> Check {
    Check::unless(!proposal.model.types_clash(proposal.old, proposal.new), || Detail::None)
}
