//! `other-environment`: two states that run the same code hold look-alikes, which are seldom one object.
//!
//! Between them only an identity in one known scope crosses. Where they share no more than a module, they may also
//! be the two sides of a split, so a parent or a neighbour that has crossed is enough.
//!
//! ```hcl
//! -module "app" { source = "../app", users = ["admin", "report"] } # dev
//! +module "app" { source = "../app", users = ["admin", "report"] } # prod
//! ```

use crate::matching::check::{Check, Detail, Force};
use crate::matching::guard::Guard;
use crate::matching::proposal::Proposal;
use crate::model::NodeId;

pub(in crate::matching) const GUARD: Guard = Guard {
    id: "other-environment",
    force: Force::SpeaksAgainst,
    says: "both states run this code, so they may be two environments",
    check,
};

fn check(proposal: &Proposal<'_>) -> Check {
    let Proposal { model, old, new, comparison, .. } = *proposal;
    let stacks = [model[old].id.stack, model[new].id.stack];
    if stacks[0] == stacks[1] {
        return Check::Clear;
    }
    let call = |node: NodeId| model.stacks[model[node].id.stack].configuration.call(&model.address(node).module);
    let is_sure = || comparison.identity.is_same() && model.are_in_one_known_scope(old, new);
    let is_clear = if model.copies.are_apart(stacks[0], stacks[1]) {
        is_sure()
    } else {
        !call(old.0).zip(call(new.0)).is_some_and(|(from, to)| from.has_same_code(to))
            || is_sure()
            || comparison.supporting_parent().is_some()
            || proposal.modules_correspond()
    };
    Check::unless(is_clear, || Detail::None)
}

#[cfg(test)]
pub(in crate::matching) mod tests {
    use serde_json::json;

    use super::GUARD;
    use crate::matching::scene::Scene;

    /// Each copy has an unrelated policy that stays.
    pub(in crate::matching) fn policy_changes_state(second_server: &str) -> Scene {
        let copy = |address: &str| {
            Scene::default()
                .provider("vault", json!({"address": address}))
                .keep("vault_policy.team[\"ops\"]", json!({"name": address}))
        };
        let (address, policy) = ("vault_policy.team[\"ci\"]", json!({"name": "ci"}));
        copy("https://a.test").delete(address, policy.clone()).beside(copy(second_server).create(address, policy))
    }

    #[test]
    fn an_identity_crosses_between_copies_only_on_one_known_server() {
        assert_eq!(policy_changes_state("https://a.test").moves().len(), 1);
        assert!(policy_changes_state("https://b.test").moves().is_empty());
        let copy = Scene::default().keep("vault_policy.team[0]", json!({"name": "ops"}));
        let (address, policy) = ("vault_policy.team[1]", json!({"name": "ci"}));
        assert!(copy.clone().delete(address, policy.clone()).beside(copy.create(address, policy)).moves().is_empty());
    }

    #[test]
    fn roots_that_share_only_a_module_are_asked_about() {
        let root = |names: [&str; 3]| {
            let keep = |scene: Scene, name: &str| scene.keep(&format!("random_pet.{name}"), json!({}));
            let admin = "module.app.random_password.user[\"admin\"]";
            names.into_iter().fold(Scene::default(), keep).keep(admin, json!({"length": 16}))
        };
        let (address, password) = ("module.app.random_password.user[\"report\"]", json!({"length": 16}));
        let dev = root(["a", "b", "c"]).delete(address, password.clone());
        dev.beside(root(["x", "y", "z"]).create(address, password)).is_stopped_by(GUARD);
    }
}
