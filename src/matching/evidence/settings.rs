//! `settings`: all agrees but labels and descriptions, as when a module is adopted that adds its own.
//!
//! ```hcl
//! -resource "aws_ebs_volume" "a" { size = 40 }
//! +resource "aws_ebs_volume" "b" { size = 40, tags = { Module = "storage" } }
//! ```

use super::join::{joined, known_attributes};
use crate::catalog::CONVENTIONS;
use crate::matching::round::{Candidate, Proposals, Round};
use crate::model::{Comparison, Evidence, New, Old};

pub(in crate::matching) fn propose(round: &Round<'_>) -> Proposals {
    let state = round.state;
    let shape = |new: New| {
        // A known identity would have been found if it were there.
        let (kind, values) = (state.model.kind_of(new), state.model.new_value(new));
        let is_identified = kind.has_identity() && kind.identity.iter().all(|path| values.at(path).is_known());
        let mut paths = (!is_identified).then(|| known_attributes(state, new))?;
        paths.retain(|path| !CONVENTIONS.is_cosmetic(path));
        Some(paths)
    };
    let candidate = |old: Old, new: New, comparison: Comparison| {
        let mut differences = comparison.differences.iter().peekable();
        let holds = differences.peek().is_some() && differences.all(|own| CONVENTIONS.is_cosmetic(&own.path));
        holds.then(|| Candidate::new(old, new, Evidence::Settings, comparison).by_agreements().at_home_first(state))
    };
    joined(state, &round.trace.unclaimed(round.pool), shape, candidate).candidates.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::matching::scene::Scene;

    #[test]
    fn labels_and_a_description_may_be_added() {
        let scene = Scene::default()
            .delete("acme_disk.a", json!({"size": 40, "description": null}))
            .create("acme_disk.b", json!({"size": 40, "description": "Data", "tags": {"Module": "storage"}}));
        assert_eq!(scene.moves(), ["acme_disk.a → acme_disk.b [settings]"]);
    }

    #[test]
    fn no_other_setting_may_change() {
        let scene = Scene::default()
            .delete("acme_disk.a", json!({"size": 40, "speed": 1}))
            .create("acme_disk.b", json!({"size": 40, "speed": 2, "tags": {"Module": "storage"}}));
        assert_eq!(scene.against("acme_disk.a", "acme_disk.b"), ["no-evidence"]);
    }
}
