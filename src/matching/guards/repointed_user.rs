//! `repointed-user`: what used the object now uses another, or what uses the instance used another.
//!
//! A name outweighs users, which can be pointed elsewhere on purpose.
//!
//! ```hcl
//! -resource "random_password" "a" { length = 24 }
//! +resource "random_password" "b" { length = 24 }
//! +resource "random_password" "c" { length = 32 }
//!  resource "local_file" "env" {
//! -  content = random_password.a.result
//! +  content = random_password.c.result
//!  }
//! ```

use crate::matching::check::{Bound, Check, Detail, Force};
use crate::matching::guard::Guard;
use crate::matching::proposal::{Naming, Proposal};

pub(in crate::matching) const GUARD: Guard =
    Guard { id: "repointed-user", force: Force::SpeaksAgainst, says: "a user has another object in its place", check };

fn check(proposal: &Proposal<'_>) -> Check {
    let is_unused =
        proposal.model.old_users(proposal.old).is_empty() && proposal.model.new_users(proposal.new).is_empty();
    if is_unused || proposal.naming() == Naming::Named {
        return Check::Clear;
    }
    let witnesses = proposal.witnesses();
    match witnesses.against() {
        Some((_, user)) => Check::Objects(Detail::Node(user.0)),
        None if witnesses.is_partial && !witnesses.exist() => Check::Inconclusive(Bound::Users),
        None => Check::Clear,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::GUARD;
    use crate::matching::scene::Scene;

    fn now_using(disk: &str) -> Scene {
        Scene::default()
            .delete("acme_disk.a", json!({"size": 40, "zone": "east"}))
            .create("acme_disk.b", json!({"size": 40, "zone": "east"}))
            .create("acme_disk.c", json!({"size": 40, "zone": "west"}))
            .update("acme_server.web", json!({"disk": "${acme_disk.a.id}"}), json!({"disk": format!("${{{disk}.id}}")}))
    }

    #[test]
    fn an_object_does_not_go_to_a_look_alike_of_what_its_user_takes() {
        assert!(now_using("acme_disk.c").against("acme_disk.a", "acme_disk.b").contains(&GUARD.id));
        assert!(now_using("acme_disk.c").moves().is_empty());
        assert_eq!(now_using("acme_disk.b").moves().len(), 1);
    }
}
