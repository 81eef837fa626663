//! `other-scope`: the same name in another region, account, server, database or cluster is another object.
//!
//! ```hcl
//! -resource "postgresql_schema" "a" { name = "reports", provider = postgresql.orders }
//! +resource "postgresql_schema" "b" { name = "reports", provider = postgresql.warehouse }
//! ```

use crate::matching::check::{Check, Detail, Force};
use crate::matching::guard::Guard;
use crate::matching::proposal::Proposal;
use crate::model::Scope;

pub(in crate::matching) const GUARD: Guard =
    Guard { id: "other-scope", force: Force::RulesOut, says: "they are in different scopes", check };

fn check(proposal: &Proposal<'_>) -> Check {
    match &proposal.comparison.scope {
        Scope::Other(name) => Check::Objects(Detail::Scope(name.clone())),
        Scope::Same | Scope::Unknown(_) => Check::Clear,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::GUARD;
    use crate::matching::scene::Scene;

    fn planned_in(region: &str) -> Scene {
        Scene::default()
            .provider("aws", json!({"region": region}))
            .delete("aws_sqs_queue.a", json!({"name": "jobs", "arn": "arn:aws:sqs:us-east-1:123456789012:jobs"}))
            .create("aws_sqs_queue.b", json!({"name": "jobs", "arn": "?"}))
    }

    #[test]
    fn the_same_name_in_another_region_is_another_object() {
        assert!(planned_in("eu-west-1").against("aws_sqs_queue.a", "aws_sqs_queue.b").contains(&GUARD.id));
        assert_eq!(planned_in("us-east-1").moves().len(), 1);
    }

    #[test]
    fn any_providers_setting_counts_that_the_object_stores() {
        let scene = |tenant: &str| {
            Scene::default()
                .provider("acme", json!({"tenant": tenant}))
                .delete("acme_team.a", json!({"name": "ops", "tenant": "north"}))
                .create("acme_team.b", json!({"name": "ops", "tenant": "?"}))
        };
        assert!(scene("south").against("acme_team.a", "acme_team.b").contains(&GUARD.id));
        assert_eq!(scene("north").moves().len(), 1);
    }
}
