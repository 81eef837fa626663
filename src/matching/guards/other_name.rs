//! `other-name`: both have a name, and not the same one.
//!
//! A name that is only a label, as a `Name` tag is, may change where the pair is proved in another way.
//!
//! ```hcl
//! -resource "aws_instance" "a" { tags = { Name = "bastion" } }
//! +resource "aws_instance" "b" { tags = { Name = "builder" } }
//! ```

use crate::catalog::CONVENTIONS;
use crate::matching::check::{Check, Force};
use crate::matching::guard::Guard;
use crate::matching::proposal::Proposal;

pub(in crate::matching) const GUARD: Guard =
    Guard { id: "other-name", force: Force::SpeaksAgainst, says: "they have different names", check };

fn check(proposal: &Proposal<'_>) -> Check {
    let may_change = |path| {
        let (holds_no_data, witnesses) = (proposal.kind().holds_no_data(), proposal.witnesses());
        if proposal.contested().contains(&true) || !holds_no_data && !CONVENTIONS.is_label(path) {
            false
        } else if holds_no_data {
            let is_by_parent =
                |paths: &[_]| paths.iter().all(|path| proposal.model.new_value(proposal.new).at(path).is_unknown());
            witnesses.is_firm
                || proposal.is_placed()
                || proposal.anchors().any(is_by_parent)
                || proposal.is_reworded(path) && proposal.has_support()
        } else {
            let has_anchor = proposal.anchors().next().is_some();
            proposal.differs_only_in_labels()
                && (witnesses.has_moved
                    || has_anchor && (witnesses.are_paired() || proposal.modules_correspond())
                    || proposal.is_reworded(path) && (has_anchor || witnesses.exist() || proposal.is_placed()))
        }
    };
    Check::at(proposal.comparison.name.difference().filter(|path| !may_change(path)))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::GUARD;
    use crate::matching::scene::Scene;

    fn retagged(name: &str) -> Scene {
        Scene::default()
            .delete("aws_instance.a", json!({"ami": "ami-1", "tags": {"Name": "bastion"}}))
            .create("aws_instance.b", json!({"ami": "ami-1", "tags": {"Name": name}}))
            .output("host", "${aws_instance.a.id}", "${aws_instance.b.id}")
    }

    #[test]
    fn a_user_carries_an_object_to_a_longer_name_but_not_to_another() {
        retagged("builder").is_stopped_by(GUARD);
        assert_eq!(retagged("shop-bastion").moves().len(), 1);
    }
}
