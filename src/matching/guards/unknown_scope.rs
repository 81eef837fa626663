//! `unknown-scope`: the provider's configurations select different objects, and nothing shows the old object's.
//!
//! A folder or a saved plan says which configuration made each object. Plan JSON does not.
//!
//! ```hcl
//!  provider "vault" { address = "https://a.test" }
//!  provider "vault" { address = "https://b.test", alias = "standby" }
//! -resource "vault_policy" "a" { name = "ci" }
//! +resource "vault_policy" "b" { name = "ci", provider = vault.standby }
//! ```

use crate::matching::check::{Check, Detail, Force};
use crate::matching::guard::Guard;
use crate::matching::proposal::Proposal;
use crate::model::Scope;

pub(in crate::matching) const GUARD: Guard = Guard {
    id: "unknown-scope",
    force: Force::Doubts,
    says: "the provider's configurations differ, and the plan does not show which one made the object",
    check,
};

fn check(proposal: &Proposal<'_>) -> Check {
    match &proposal.comparison.scope {
        Scope::Unknown(name) => Check::Objects(Detail::Scope(name.clone())),
        Scope::Same | Scope::Other(_) => Check::Clear,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::GUARD;
    use crate::matching::scene::Scene;

    fn with_standby_at(address: &str, provider: &str) -> Scene {
        let (standby, policy) = (format!("{provider}.standby"), |name: &str| format!("{provider}_policy.{name}"));
        Scene::default()
            .provider(provider, json!({"address": "https://a.test"}))
            .provider(&standby, json!({"address": address}))
            .rename(&policy("a"), &policy("b"), json!({"name": "ci"}))
            .under(&standby)
    }

    #[test]
    fn two_servers_make_a_question_for_a_known_provider_or_any_other() {
        with_standby_at("https://b.test", "vault").is_stopped_by(GUARD);
        with_standby_at("https://b.test", "acme").is_stopped_by(GUARD);
    }

    #[test]
    fn two_configurations_of_one_server_do_not() {
        assert_eq!(with_standby_at("https://a.test", "vault").moves().len(), 1);
    }
}
