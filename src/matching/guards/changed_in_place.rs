//! `changed-in-place`: a resource that changes while another arrives with its old settings is not thereby renamed.
//!
//! ```hcl
//!  resource "tls_private_key" "ca" {
//! -  rsa_bits = 2048
//! +  rsa_bits = 4096
//!  }
//! +resource "tls_private_key" "client" { rsa_bits = 2048 }
//! ```

use crate::matching::check::{Check, Detail, Force};
use crate::matching::guard::Guard;
use crate::matching::proposal::Proposal;
use crate::model::Nodes;
use crate::plan::Action;

pub(in crate::matching) const GUARD: Guard = Guard {
    id: "changed-in-place",
    force: Force::Doubts,
    says: "its address is still in the code, and may just have other settings now",
    check,
};

fn check(proposal: &Proposal<'_>) -> Check {
    let (model, old, new, contested) = (proposal.model, proposal.old, proposal.new, proposal.contested());
    let is_proved = || {
        proposal.comparison.supporting_parent().is_some()
            || proposal.comparison.name.is_same()
            || proposal.anchors().next().is_some()
            || proposal.witnesses().has_moved
    };
    let is_other_resource = model.address(old).resource != model.address(new).resource;
    let takes_settings =
        is_other_resource && (contested[0] != contested[1] || contested[0] && proposal.kind().is_logical());
    // A shifted list shifts every item between the two ends.
    let is_update_in_list = model[old].change.action == Action::Update
        && model.is_index(&model.address(old).key)
        && model[old].family == model[new].family;
    let leaps = is_update_in_list
        && Nodes::between(old.0, new.0).next().is_some_and(|next| model[next].change.action == Action::NoOp);
    Check::unless(!takes_settings && !leaps || is_proved(), || Detail::None)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::GUARD;
    use crate::matching::scene::Scene;

    #[test]
    fn a_key_that_is_strengthened_does_not_become_the_new_one() {
        let scene = Scene::default()
            .replace("tls_private_key.ca", json!({"rsa_bits": 2048}), json!({"rsa_bits": 4096}))
            .create("tls_private_key.client", json!({"rsa_bits": 2048}));
        assert!(scene.against("tls_private_key.ca", "tls_private_key.client").contains(&GUARD.id));
        assert!(scene.moves().is_empty());
    }

    #[test]
    fn a_name_does_take_an_object_from_its_address() {
        let scene = Scene::default()
            .replace("aws_iam_role.a", json!({"name": "ci"}), json!({"name": "deploy"}))
            .create("aws_iam_role.b", json!({"name": "ci"}));
        assert_eq!(scene.moves(), ["aws_iam_role.a → aws_iam_role.b [identity]"]);
    }
}
