//! `version-chain`: two version bumps look like a list that lost its head and grew a tail.
//!
//! No one pair shows that, so the solver finds such chains once it is done, pins their nodes, and starts again.
//!
//! ```hcl
//! -resource "terraform_data" "a" { triggers_replace = "v1" }
//! -resource "terraform_data" "b" { triggers_replace = "v2" }
//! +resource "terraform_data" "a" { triggers_replace = "v2" }
//! +resource "terraform_data" "b" { triggers_replace = "v3" }
//! ```

use crate::matching::check::{Check, Detail, Force};
use crate::matching::guard::Guard;
use crate::matching::proposal::Proposal;
use crate::matching::state::State;
use crate::model::{Evidence, New, NodeId, Old, Standing, Status};
use crate::plan::Action;

pub(in crate::matching) const GUARD: Guard = Guard {
    id: "version-chain",
    force: Force::SpeaksAgainst,
    says: "the moves would destroy one object and create another, on equal settings alone",
    check,
};

fn check(proposal: &Proposal<'_>) -> Check {
    let is_pinned = [proposal.old.0, proposal.new.0].iter().any(|node| proposal.state.pinned.contains(node));
    Check::unless(!is_pinned, || Detail::None)
}

/// The nodes of chains that destroy one object and create another, on nothing but equal settings.
pub(in crate::matching) fn needless_evictions(state: &State<'_>) -> Vec<NodeId> {
    let (model, pairing) = (state.model, &state.pairing);
    let is_evicted =
        |node: &NodeId| model[*node].standing == Standing::Contested && pairing.old(Old(*node)) == Status::Open;
    let is_weak = |node: &NodeId| {
        matches!(pairing.evidence(New(*node)), Some(Evidence::Attributes | Evidence::Anchor(_) | Evidence::Settings))
    };
    let mut harmful = Vec::new();
    for start in model.ids().filter(is_evicted) {
        let chain: Vec<NodeId> =
            std::iter::successors(Some(start), |node| Some(pairing.new_side(New(*node)).partner()?.0)).collect();
        let saves_a_delete = chain.last().is_some_and(|end| model[*end].standing == Standing::Leaving);
        // A real list is given the benefit of the doubt, where the plan destroys the evicted object anyway.
        let is_list = !matches!(model[start].change.action, Action::Update | Action::NoOp)
            && chain.windows(2).all(|two| model.address(two[0]).differs_by_index(model.address(two[1])));
        if !saves_a_delete && !is_list && chain.iter().any(is_weak) {
            harmful.extend(chain);
        }
    }
    harmful
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::GUARD;
    use crate::matching::scene::Scene;

    fn bumped(first: &str, second: &str) -> Scene {
        let version = |version: &str| json!({"triggers_replace": version});
        Scene::default().replace(first, version("v1"), version("v2")).replace(second, version("v2"), version("v3"))
    }

    #[test]
    fn two_version_bumps_are_no_shift_unless_they_are_in_a_list() {
        bumped("terraform_data.a", "terraform_data.b").is_stopped_by(GUARD);
        assert_eq!(bumped("terraform_data.a[0]", "terraform_data.a[1]").moves().len(), 1);
    }
}
