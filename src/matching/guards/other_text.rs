//! `other-text`: nothing names the object, and a document that is unknown as a whole has known parts that are new.
//!
//! ```hcl
//! -resource "terraform_data" "a" { input = jsonencode({ user = "acme", password = random_password.a.result }) }
//! +resource "terraform_data" "b" { input = jsonencode({ user = "globex", password = random_password.b.result }) }
//! ```

use crate::matching::check::{Check, Force};
use crate::matching::guard::Guard;
use crate::matching::proposal::{Naming, Proposal};
use crate::model::{Form, Link, readings};

pub(in crate::matching) const GUARD: Guard = Guard {
    id: "other-text",
    force: Force::SpeaksAgainst,
    says: "its new value spells out text that the old one lacks",
    check,
};

fn check(proposal: &Proposal<'_>) -> Check {
    let from = &proposal.model[proposal.old];
    let is_new = |link: &&Link| {
        let mut mentions = from.mentions.iter().filter(|mention| mention.path.overlaps(&link.path));
        // Only a value in which a parent can be read is known to hold the document, rather than its hash.
        let held = from
            .before
            .at(&link.path)
            .as_str()
            .filter(|_| !link.quoted.is_empty() && mentions.any(|own| own.form == Form::Part));
        held.is_some_and(|held| {
            let readings = readings(held);
            let is_held = |text: &str| held.contains(text) || readings.iter().any(|reading| reading.contains(text));
            !link.quoted.iter().all(|text| is_held(text))
        })
    };
    let link = proposal.model[proposal.new].links.iter().find(is_new);
    Check::at(link.filter(|_| proposal.naming() < Naming::Named).map(|link| &link.path))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::GUARD;
    use crate::matching::scene::Scene;

    fn now_for(user: &str) -> Scene {
        Scene::default()
            .rename("random_password.a", "random_password.b", json!({"length": 24}))
            .delete(
                "acme_secret.a",
                json!({"ttl": 60, "data": r#"{"password":"${random_password.a.result}","user":"acme"}"#}),
            )
            .create("acme_secret.b", json!({"ttl": 60, "data": "${random_password.b.result}"}))
            .code(&format!(
                r#"
                resource "random_password" "b" {{ length = 24 }}
                resource "acme_secret" "b" {{
                  ttl  = 60
                  data = jsonencode({{ user = "{user}", password = random_password.b.result }})
                }}"#
            ))
    }

    #[test]
    fn the_known_part_of_a_document_must_be_in_the_old_one() {
        assert!(now_for("globex").against("acme_secret.a", "acme_secret.b").contains(&GUARD.id));
        assert!(now_for("globex").moves().is_empty());
        assert_eq!(now_for("acme").moves().len(), 2);
    }
}
