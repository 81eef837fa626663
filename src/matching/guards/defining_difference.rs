//! `defining-difference`: a difference forces replacement, so a move would keep nothing.
//!
//! Where no complete rule says what does, any difference counts that looks like a place, a parent or a name.
//!
//! ```hcl
//! -resource "acme_db" "a" { name = "main", project = "staging" }
//! +resource "acme_db" "b" { name = "main", project = "prod" }
//! ```

use crate::matching::check::{Check, Force};
use crate::matching::guard::Guard;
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::GUARD;
    use crate::matching::scene::Scene;

    fn differing_in(attribute: &str) -> Scene {
        Scene::default()
            .delete("acme_db.a", json!({"name": "main", attribute: "small"}))
            .create("acme_db.b", json!({"name": "main", attribute: "large"}))
    }

    #[test]
    fn without_a_rule_a_place_makes_another_object_and_a_setting_does_not() {
        differing_in("project").is_stopped_by(GUARD);
        assert_eq!(differing_in("tier").moves().len(), 1);
    }

    #[test]
    fn a_password_of_another_length_would_be_replaced_anyway() {
        Scene::default()
            .delete("random_password.a", json!({"length": 16}))
            .create("random_password.b", json!({"length": 32}))
            .output("password", "${random_password.a.result}", "${random_password.b.result}")
            .is_stopped_by(GUARD);
    }
}
