//! `other-successor`: by the old code and the new, the object's block has become another one, which wants an object.
//!
//! ```hcl
//! -resource "terraform_data" "first" { provisioner "local-exec" { command = "make seed" } }
//! +resource "terraform_data" "first_step" { provisioner "local-exec" { command = "make lint" } }
//! +resource "terraform_data" "second_step" { provisioner "local-exec" { command = "make seed" } }
//! ```

use crate::matching::judge::{Check, Detail, Force, Guard};
use crate::matching::proposal::Proposal;

pub(in crate::matching) const GUARD: Guard =
    Guard { id: "other-successor", force: Force::Doubts, says: "by the old code, it has become another", check };

fn check(proposal: &Proposal<'_>) -> Check {
    let (state, old) = (proposal.state, proposal.old);
    let other =
        state.model.successor_in_code(old).filter(|own| *own != proposal.new && state.pairing.new_side(*own).is_open());
    let other = other.filter(|own| state.model.is_plausible(old, *own, &state.compare(old, *own)));
    other.map_or(Check::Clear, |own| Check::Objects(Detail::Node(own.0)))
}
