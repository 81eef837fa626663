//! `other-type`: the engines convert some types, but only one way.
//!
//! ```hcl
//! -resource "terraform_data" "a" { triggers_replace = { v = 1 } }
//! +resource "null_resource" "b" { triggers = { v = 1 } }
//! ```

use crate::matching::check::{Check, Detail, Force};
use crate::matching::guard::Guard;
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::GUARD;
    use crate::matching::scene::Scene;

    #[test]
    fn a_conversion_works_one_way() {
        let scene = Scene::default()
            .delete("null_resource.a", json!({"triggers": {"job": "seed"}}))
            .create("terraform_data.a", json!({"triggers_replace": {"job": "seed"}}))
            .delete("terraform_data.b", json!({"triggers_replace": {"job": "warm"}}))
            .create("null_resource.b", json!({"triggers": {"job": "warm"}}));
        scene.is_stopped_by(GUARD);
        assert_eq!(scene.moves(), ["null_resource.a → terraform_data.a [attributes]"]);
    }
}
