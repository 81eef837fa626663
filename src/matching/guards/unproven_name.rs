//! `unproven-name`: the old object has a name, the new name is unknown, and nothing in the code bears it out.
//!
//! ```hcl
//! -resource "aws_iam_role" "admin" { name = "legacy-admin" }
//! +resource "aws_iam_role" "thumbnailer" {}
//! ```

use crate::matching::judge::{Check, Force, Guard};
use crate::matching::proposal::{Naming, Proposal};

pub(in crate::matching) const GUARD: Guard = Guard {
    id: "unproven-name",
    force: Force::Doubts,
    says: "the old one has a name, and nothing shows that the new one will be the same",
    check,
};

fn check(proposal: &Proposal<'_>) -> Check {
    let is_borne_out = || {
        proposal.state.keeps_its_address_name(proposal.old, proposal.new)
            || proposal.naming() > Naming::Nameless
            || proposal.witnesses().is_firm
            || proposal.kind().is_logical() && proposal.has_own_values()
    };
    Check::at(proposal.model.unproven_name(proposal.old, proposal.new, proposal.comparison).filter(|_| !is_borne_out()))
}
