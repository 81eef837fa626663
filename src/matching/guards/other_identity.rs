//! `other-identity`: an attribute by which the provider knows the object differs, or refers to another parent.
//!
//! ```hcl
//! -resource "aws_iam_role" "a" { name = "ci" }
//! +resource "aws_iam_role" "b" { name = "deploy" }
//! ```

use crate::matching::check::{Check, Force};
use crate::matching::guard::Guard;
use crate::matching::proposal::Proposal;

pub(in crate::matching) const GUARD: Guard =
    Guard { id: "other-identity", force: Force::RulesOut, says: "the provider knows them as two objects", check };

fn check(proposal: &Proposal<'_>) -> Check {
    Check::at(proposal.comparison.identity.difference())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::GUARD;
    use crate::matching::scene::Scene;

    #[test]
    fn a_user_does_not_make_two_names_one_object() {
        let scene = Scene::default()
            .delete("aws_iam_role.a", json!({"name": "ci"}))
            .create("aws_iam_role.b", json!({"name": "deploy"}))
            .update(
                "acme_job.nightly",
                json!({"role": "${aws_iam_role.a.id}"}),
                json!({"role": "${aws_iam_role.b.id}"}),
            );
        assert_eq!(scene.against("aws_iam_role.a", "aws_iam_role.b")[0], GUARD.id);
        assert!(scene.moves().is_empty());
    }
}
