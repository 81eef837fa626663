//! `other-key`: a user that stays held the password under a key, or beside a name, that it may no longer have.
//!
//! ```hcl
//!  resource "kubernetes_secret_v1" "env" {
//! -  data = { REDIS_PASSWORD = random_password.redis.result }
//! +  data = { RABBITMQ_PASSWORD = random_password.rabbitmq.result }
//!  }
//! ```

mod items;
mod names;

use crate::matching::check::{Check, Detail, Force, User};
use crate::matching::guard::Guard;
use crate::matching::proposal::{Naming, Proposal};
use crate::model::{Holding, Outline};
use crate::words::{WordChange, Words};
use items::{is_for_another_item, is_only_left_over};
use names::{has_lost, is_called_otherwise, is_renamed_along, joins_its_user, lacks_label};

pub(in crate::matching) const GUARD: Guard = Guard {
    id: "other-key",
    force: Force::Doubts,
    says: "it was held under a key or name that is not shown to stay",
    check,
};

fn check(proposal: &Proposal<'_>) -> Check {
    let (state, model, old, new) = (proposal.state, proposal.model, proposal.old, proposal.new);
    if model.holdings(old).is_empty() || proposal.naming() == Naming::Named {
        return Check::Clear;
    }
    let address = WordChange::between(model.address(old), model.address(new));
    // A word that only goes, as when a module is unwrapped, does not name another object.
    let gone = if address.come.is_empty() { &[][..] } else { &address.gone };
    let is_lost = |holding: &&Holding| match holding.user {
        Some(user) => {
            let successor = state.successor(user);
            successor.filter(|own| model.uses(*own, new) || model.may_use(*own, new)).is_some_and(|successor| {
                let gone = if joins_its_user(proposal, &address, (user, successor)) { &[][..] } else { gone };
                let outline = model.outline_in_user(successor, holding.path.attribute());
                let is_relabelled = |outline: &Outline<'_>| {
                    let user = Words::of_address(model.address(successor));
                    !gone.is_empty()
                        && !address.come.iter().any(|word| user.has(word))
                        && lacks_label(holding, outline, &address.come)
                };
                !gone.is_empty() && user.is_at(successor) && is_called_otherwise(proposal, user)
                    || outline.is_some_and(|outline| {
                        has_lost(holding, &outline, gone)
                            || is_relabelled(&outline)
                            || is_for_another_item(proposal, holding, (user, successor), &outline)
                    })
            })
        }
        None => match model.outline_in_output(model[old].id.stack, holding.path.attribute()) {
            Some(outline) => has_lost(holding, &outline, gone),
            None => is_renamed_along(proposal, holding, gone, &address.come),
        },
    };
    model.holdings(old).iter().find(|own| is_lost(own) || is_only_left_over(proposal, own)).map_or(
        Check::Clear,
        |holding| {
            let user = holding.user.map_or_else(|| User::Output(holding.path.clone()), |user| User::Node(user.0));
            Check::Objects(Detail::Users { lost: Some(user), gained: None })
        },
    )
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::GUARD;
    use crate::matching::scene::Scene;

    fn held(from: &str, to: &str, before: Value, after: Value) -> Scene {
        let [from, to] = [from, to].map(|name| format!("random_password.{name}"));
        Scene::default().rename(&from, &to, json!({"length": 24})).update("acme_store.env", before, after)
    }

    #[test]
    fn another_key_in_a_map_is_another_use() {
        let before = json!({"data": {"REDIS": "${random_password.cache.result}"}});
        let after = |key: &str| json!({"data": {key: "${random_password.broker.result}"}});
        held("cache", "broker", before.clone(), after("RABBITMQ")).is_stopped_by(GUARD);
        assert_eq!(held("cache", "broker", before, after("REDIS")).moves().len(), 1);
    }

    #[test]
    fn the_old_name_beside_the_value_must_be_shown_to_stay() {
        let before = json!({"data": "{\"billing\":\"${random_password.billing.result}\"}"});
        let scene = held("billing", "search", before, json!({"data": "${random_password.search.result}"}));
        scene.is_stopped_by(GUARD);
        let code = |key: &str| {
            format!(
                "resource \"random_password\" \"search\" {{ length = 24 }}\n\
                 resource \"acme_store\" \"env\" {{ data = jsonencode({{ {key} = random_password.search.result }}) }}"
            )
        };
        assert_eq!(scene.clone().code(&code("billing")).moves().len(), 1);
        assert_eq!(scene.code(&code("mail")).moves().len(), 0);
    }

    #[test]
    fn a_label_that_is_not_shown_to_stay_must_fit_the_new_name() {
        let scene = |to: &str| {
            let before = json!({"content": "REDIS_PASSWORD=${random_password.cache.result}"});
            held("cache", to, before, json!({"content": format!("${{random_password.{to}.result}}")}))
        };
        scene("signing").is_stopped_by(GUARD);
        assert_eq!(scene("redis").moves().len(), 1);
    }

    #[test]
    fn a_user_that_changes_its_name_may_be_for_someone_else() {
        let user =
            |name: &str, label: &str| json!({"name": name, "password": format!("${{random_password.{label}.result}}")});
        held("importer", "connector", user("stitch", "importer"), user("fivetran", "connector")).is_stopped_by(GUARD);
    }

    #[test]
    fn an_output_that_is_renamed_along_outweighs_a_file_that_stays() {
        let file = |name: &str| json!({"content": format!("${{random_password.{name}.result}}")});
        held("billing", "search", file("billing"), file("search"))
            .output("billing_key", "${random_password.billing.result}", "")
            .output("search_key", "", "${random_password.search.result}")
            .is_stopped_by(GUARD);
    }
}
