//! `other-owner`: the words that changed in the address are those of a named object that leaves and one that joins.
//!
//! ```hcl
//! -resource "vault_token" "acme" { policies = ["metrics"] }
//! -resource "vault_kv_secret_v2" "acme" { name = "vendors/acme" }
//! +resource "vault_token" "globex" { policies = ["metrics"] }
//! +resource "vault_kv_secret_v2" "globex" { name = "vendors/globex" }
//! ```

use crate::matching::check::{Check, Detail, Force};
use crate::matching::guard::Guard;
use crate::matching::owners::Owners;
use crate::matching::proposal::{Naming, Proposal};
use crate::words::WordChange;

pub(in crate::matching) const GUARD: Guard = Guard {
    id: "other-owner",
    force: Force::Doubts,
    says: "the address changes as from a named object that leaves to one that joins",
    check,
};

fn check(proposal: &Proposal<'_>) -> Check {
    let model = proposal.model;
    let (naming, comparison) = (proposal.naming(), proposal.comparison);
    // An address range that nothing else has may well be reused by whoever comes next.
    let is_named = comparison.identity.is_same()
        || comparison.name.is_same()
        || model.shared_shown_name(proposal.old, proposal.new, comparison).is_some();
    if naming > Naming::Nameless
        && (is_named || proposal.kind().is_logical())
        && (naming == Naming::Named || !proposal.is_generated())
    {
        return Check::Clear;
    }
    let owners = proposal.state.memo.owners.get_or_init(|| Owners::new(model));
    if owners.leaving.is_empty() || owners.joining.is_empty() {
        return Check::Clear;
    }
    let address = WordChange::between(model.address(proposal.old), model.address(proposal.new));
    let gone = address.gone.into_iter().find(|word| owners.leaving.contains(word));
    let come = address.come.into_iter().find(|word| owners.joining.contains(word));
    gone.zip(come).map_or(Check::Clear, |(gone, come)| Check::Objects(Detail::Words { gone, come }))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::GUARD;
    use crate::matching::scene::Scene;

    fn beside_a_queue(name: &str) -> Scene {
        Scene::default()
            .rename("random_password.acme", "random_password.globex", json!({"length": 24}))
            .delete("aws_sqs_queue.acme_events", json!({"name": "acme-events"}))
            .create("aws_sqs_queue.globex_events", json!({"name": name}))
    }

    #[test]
    fn an_address_range_does_not_pass_to_the_next_project() {
        let range = json!({"cidr_block": "10.9.0.0/16"});
        let scene = beside_a_queue("globex-events").rename("aws_vpc.acme", "aws_vpc.globex", range);
        assert!(scene.against("aws_vpc.acme", "aws_vpc.globex").contains(&GUARD.id));
    }

    #[test]
    fn a_password_that_nothing_uses_does_not_pass_to_the_next_customer() {
        beside_a_queue("globex-events").is_stopped_by(GUARD);
        assert_eq!(beside_a_queue("acme-events").moves().len(), 2);
    }
}
