//! `nothing-telling`: defaults agree between any two objects, and being the last delete and create of a type is no evidence.
//!
//! ```hcl
//! -resource "random_uuid" "install_id" {}
//! +resource "random_uuid" "webhook_id" {}
//! ```

use crate::matching::check::{Check, Detail, Force};
use crate::matching::guard::Guard;
use crate::matching::proposal::Proposal;

pub(in crate::matching) const GUARD: Guard =
    Guard { id: "nothing-telling", force: Force::Doubts, says: "only defaults agree", check };

fn check(proposal: &Proposal<'_>) -> Check {
    let comparison = proposal.comparison;
    let says_something =
        comparison.agreements > 0 || comparison.supporting_parent().is_some() || proposal.witnesses().exist();
    Check::unless(says_something, || Detail::None)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::GUARD;
    use crate::matching::scene::Scene;

    #[test]
    fn the_last_two_of_a_type_are_no_pair_until_something_ties_them() {
        let scene = Scene::default().rename("random_uuid.install_id", "random_uuid.webhook_id", json!({}));
        scene.is_stopped_by(GUARD);
        assert_eq!(
            scene.output("id", "${random_uuid.install_id.result}", "${random_uuid.webhook_id.result}").moves().len(),
            1
        );
    }
}
