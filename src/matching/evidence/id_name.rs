//! `id-name`: in a type without a rule, a configured name agrees that the old id shows to be the object's own.
//!
//! ```hcl
//! -resource "acme_role" "a" { role_name = "ci", ttl = 60 }  # id = "auth/role/ci"
//! +resource "acme_role" "b" { role_name = "ci", ttl = 90 }
//! ```

use std::collections::BTreeSet;

use super::join::{by_kind, joined, known_among};
use crate::matching::round::{Candidate, Proposals, Round};
use crate::model::{Comparison, Evidence, New, Old};
use crate::value::AttributePath;

pub(in crate::matching) fn propose(round: &Round<'_>) -> Proposals {
    let (state, model) = (round.state, round.state.model);
    let mut candidates = Vec::new();
    for pool in by_kind(state, round.pool) {
        let names: BTreeSet<Vec<AttributePath>> = pool.olds.iter().flat_map(|old| model.shown_names(*old)).collect();
        for paths in &names {
            let is_set = |new: New| paths.iter().any(|path| !model.new_value(new).at(path).is_null());
            let shape = |new: New| known_among(state, new, paths).filter(|_| is_set(new));
            let candidate = |old: Old, new: New, comparison: Comparison| {
                let holds = model.shown_names(old).contains(paths) && model.agree_on(paths, old, new, &comparison);
                holds.then(|| {
                    Candidate::new(old, new, Evidence::IdName(paths[..].into()), comparison).at_home_first(state)
                })
            };
            candidates.extend(joined(state, &pool, shape, candidate).candidates);
        }
    }
    candidates.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::matching::scene::Scene;

    #[test]
    fn a_name_that_ends_the_id_is_the_objects_own() {
        let scene = Scene::default()
            .delete("acme_role.a", json!({"id": "auth/role/ci", "role_name": "ci", "rules": "read"}))
            .create("acme_role.b", json!({"role_name": "ci", "rules": "write"}));
        assert_eq!(scene.moves(), ["acme_role.a → acme_role.b [id-name]"]);
    }

    #[test]
    fn an_id_that_ends_with_a_parents_name_anchors_nothing() {
        let scene = Scene::default()
            .delete("acme_role_grant.a", json!({"id": "auth/role/ci", "role_name": "ci", "grantee": "ann"}))
            .create("acme_role_grant.b", json!({"role_name": "ci", "grantee": "bob"}));
        assert!(scene.moves().is_empty());
    }
}
