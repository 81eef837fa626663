//! `relabelled`: labels and descriptions may be all that tells two copies of one thing apart.
//!
//! They may change where the pair is proved in another way. Labels that are only added, or only dropped, say nothing.
//!
//! ```hcl
//! -resource "aws_vpc" "a" { cidr_block = "10.0.0.0/16", tags = { Environment = "staging" } }
//! +resource "aws_vpc" "b" { cidr_block = "10.0.0.0/16", tags = { Environment = "sandbox" } }
//! ```

use crate::catalog::CONVENTIONS;
use crate::matching::check::{Check, Force};
use crate::matching::guard::Guard;
use crate::matching::proposal::Proposal;
use crate::model::{Difference, Shape};

pub(in crate::matching) const GUARD: Guard =
    Guard { id: "relabelled", force: Force::SpeaksAgainst, says: "a label or description says something else", check };

fn check(proposal: &Proposal<'_>) -> Check {
    let cosmetic = || proposal.comparison.differences.iter().filter(|own| CONVENTIONS.is_cosmetic(&own.path));
    let has_labels = |shape: Shape| cosmetic().any(|own| own.shape == shape && CONVENTIONS.is_label(&own.path));
    let is_proved = || {
        let witnesses = proposal.witnesses();
        proposal.comparison.name.is_same()
            || witnesses.is_firm
            || proposal.is_placed()
            || witnesses.are_paired() && proposal.anchors().next().is_some() && !proposal.is_generated()
    };
    let may_change = |difference: &&Difference| {
        let (path, is_name) = (&difference.path, CONVENTIONS.names.contains(&difference.path));
        let is_label = CONVENTIONS.is_label(path);
        match difference.shape {
            // That is for `other-name`.
            Shape::Changed if is_name => true,
            Shape::Changed if proposal.is_changed_everywhere(difference) => true,
            Shape::Changed if proposal.is_reworded(path) || !is_label && !proposal.is_generated() => {
                proposal.has_support()
            }
            Shape::Changed => is_proved(),
            _ if is_name || is_label && has_labels(Shape::Added) && has_labels(Shape::Removed) => {
                proposal.has_support()
            }
            _ => true,
        }
    };
    Check::at(cosmetic().find(|difference| !may_change(difference)).map(|difference| &difference.path))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::GUARD;
    use crate::matching::scene::Scene;

    fn relabelled(from: &str, to: &str) -> Scene {
        Scene::default()
            .delete(from, json!({"cidr_block": "10.0.0.0/16", "tags": {"Environment": "staging"}}))
            .create(to, json!({"cidr_block": "10.0.0.0/16", "tags": {"Environment": "sandbox"}}))
    }

    #[test]
    fn a_label_with_another_value_may_mean_another_copy() {
        relabelled("aws_vpc.a", "aws_vpc.b").is_stopped_by(GUARD);
    }

    #[test]
    fn it_may_change_in_a_module_that_has_become_the_other() {
        let scene = relabelled("module.a.aws_vpc.this", "module.b.aws_vpc.this").rename(
            "module.a.aws_iam_role.this",
            "module.b.aws_iam_role.this",
            json!({"name": "ci"}),
        );
        assert_eq!(scene.moves().len(), 2);
    }
}
