//! `attributes` and `parent`: every comparable attribute agrees, and every reference may lead where the old one did.
//!
//! ```hcl
//! -resource "aws_ebs_volume" "a" { size = 40, availability_zone = "us-east-1a" }
//! +resource "aws_ebs_volume" "b" { size = 40, availability_zone = "us-east-1a" }
//! ```

use super::join::{joined, known_attributes};
use crate::matching::round::{Candidate, Proposals, Round};
use crate::model::{Comparison, Evidence, New, Old};

pub(in crate::matching) fn propose(round: &Round<'_>) -> Proposals {
    let state = round.state;
    let candidate = |old: Old, new: New, comparison: Comparison| {
        let evidence = comparison.supporting_parent().map_or(Evidence::Attributes, Evidence::Parent);
        comparison.fits().then(|| Candidate::new(old, new, evidence, comparison).by_agreements().at_home_first(state))
    };
    joined(state, round.pool, |new| Some(known_attributes(state, new)), candidate)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::matching::scene::Scene;

    #[test]
    fn equal_attributes_pair_a_parent_and_then_its_child() {
        let scene = Scene::default()
            .rename("acme_network.a", "acme_network.b", json!({"range": "10.1.0.0/16"}))
            .delete("acme_gateway.a", json!({"network_id": "${acme_network.a.id}"}))
            .create("acme_gateway.b", json!({"network_id": "${acme_network.b.id}"}));
        assert_eq!(
            scene.moves(),
            ["acme_gateway.a → acme_gateway.b [parent]", "acme_network.a → acme_network.b [attributes]"]
        );
    }

    #[test]
    fn an_empty_document_equals_none() {
        let scene = Scene::default()
            .delete("acme_queue.a", json!({"size": 4, "policy": "{}"}))
            .create("acme_queue.b", json!({"size": 4, "policy": null}));
        assert_eq!(scene.moves(), ["acme_queue.a → acme_queue.b [attributes]"]);
    }

    #[test]
    fn equal_candidates_are_rivals() {
        let scene = Scene::default()
            .rename("acme_disk.a", "acme_disk.b", json!({"size": 40}))
            .create("acme_disk.c", json!({"size": 40}));
        assert_eq!(scene.against("acme_disk.a", "acme_disk.b"), ["rival"]);
    }
}
