//! `id-parts`: in a type without a rule, the values agree of which the old id is made, and only amounts differ.
//!
//! Other text could be a name that the id leaves out. A number, a switch or a list that keeps some item is a setting.
//!
//! ```hcl
//! -resource "acme_store_config" "a" { store = "search", max_versions = 5 }  # id = "search/config"
//! +resource "acme_store_config" "b" { store = "search", max_versions = 10 }
//! ```

use std::collections::BTreeSet;

use super::join::{by_kind, joined, known_among};
use crate::matching::round::{Candidate, Proposals, Round};
use crate::model::{Comparison, Evidence, New, Old};
use crate::value::AttributePath;

pub(in crate::matching) fn propose(round: &Round<'_>) -> Proposals {
    let (state, model) = (round.state, round.state.model);
    let mut candidates = Vec::new();
    for pool in by_kind(state, &round.trace.unclaimed(round.pool)) {
        let shapes: BTreeSet<Vec<AttributePath>> = pool.olds.iter().filter_map(|old| model.id_parts(*old)).collect();
        for paths in &shapes {
            let candidate = |old: Old, new: New, comparison: Comparison| {
                let holds = model.id_parts(old).as_ref() == Some(paths)
                    && model.agree_on(paths, old, new, &comparison)
                    && comparison.differences.iter().all(|difference| model.is_amount(old, new, difference));
                holds.then(|| Candidate::new(old, new, Evidence::IdParts(paths[..].into()), comparison))
            };
            candidates.extend(joined(state, &pool, |new| known_among(state, new, paths), candidate).candidates);
        }
    }
    candidates.into_iter().map(|candidate| candidate.at_home_first(state)).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::matching::scene::Scene;

    fn edited(id: &str, before: serde_json::Value, after: serde_json::Value) -> Vec<String> {
        let scene =
            Scene::default().delete("acme_store_config.a", json!({"id": id, "store": "search", "setting": before}));
        scene.create("acme_store_config.b", json!({"store": "search", "setting": after})).moves()
    }

    #[test]
    fn an_amount_may_change_where_the_id_is_made_of_what_agrees() {
        for (before, after) in
            [(json!(5), json!(10)), (json!(false), json!(true)), (json!(["read"]), json!(["list", "read"]))]
        {
            assert_eq!(
                edited("search/config", before, after),
                ["acme_store_config.a → acme_store_config.b [id-parts]"]
            );
        }
    }

    #[test]
    fn other_text_may_be_a_name_that_the_id_leaves_out() {
        assert!(edited("search/config", json!("ann"), json!("bob")).is_empty());
        assert!(edited("search/config", json!(["ann"]), json!(["bob"])).is_empty());
    }

    #[test]
    fn an_id_with_a_generated_part_or_that_ends_with_the_parent_shows_nothing() {
        assert!(edited("search/7f3a91", json!(80), json!(443)).is_empty());
        assert!(edited("stores/search", json!(80), json!(443)).is_empty());
    }
}
