//! `unproven-name`: the old object has a name, the new name is unknown, and nothing in the code bears it out.
//!
//! ```hcl
//! -resource "aws_iam_role" "admin" { name = "legacy-admin" }
//! +resource "aws_iam_role" "thumbnailer" {}
//! ```

use crate::matching::check::{Check, Force};
use crate::matching::guard::Guard;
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::GUARD;
    use crate::matching::scene::Scene;

    fn unnamed(to: &str) -> Scene {
        Scene::default()
            .delete("aws_iam_role.admin", json!({"name": "legacy-admin", "name_prefix": null, "path": "/team/"}))
            .create(to, json!({"name": "?", "name_prefix": "?", "path": "/team/"}))
    }

    #[test]
    fn a_chosen_name_does_not_give_way_to_a_generated_one() {
        unnamed("aws_iam_role.thumbnailer").is_stopped_by(GUARD);
        assert_eq!(unnamed("module.iam.aws_iam_role.admin").moves().len(), 1);
    }
}
