//! `identity`: the attributes by which the provider knows an object agree. Anything else may differ.
//!
//! ```hcl
//! -resource "aws_iam_role" "a" { name = "ci", max_session_duration = 3600 }
//! +resource "aws_iam_role" "b" { name = "ci", max_session_duration = 7200 }
//! ```

use super::join::{joined_among, known_among};
use crate::matching::round::{Candidate, Proposals, Round};
use crate::model::{Among, Comparison, Evidence, New, Old};

pub(in crate::matching) fn propose(round: &Round<'_>) -> Proposals {
    propose_among(Among::OneEnvironment, round)
}

/// For what is left once each environment has been matched by itself.
pub(in crate::matching) fn propose_across(round: &Round<'_>) -> Proposals {
    match round.state.model.copies.exist() {
        true => propose_among(Among::AllEnvironments, round),
        false => Proposals::default(),
    }
}

fn propose_among(among: Among, round: &Round<'_>) -> Proposals {
    let state = round.state;
    let shape = |new: New| {
        let kind = state.model.kind_of(new);
        kind.has_identity().then(|| known_among(state, new, kind.identity)).flatten()
    };
    let candidate = |old: Old, new: New, comparison: Comparison| {
        let is_across = state.model[old].kind != state.model[new].kind;
        let is_same = comparison.identity.is_same() && is_across == (among == Among::AllEnvironments);
        let fits = comparison.fits();
        let mut candidate = is_same.then(|| Candidate::new(old, new, Evidence::Identity, comparison))?;
        // Equal identities are in scopes that the plan does not show, such as two environments.
        candidate.rank.agreements = usize::from(fits);
        Some(candidate.at_home_first(state))
    };
    Proposals { large_groups: Vec::new(), ..joined_among(among, state, round.pool, shape, candidate) }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::matching::scene::Scene;

    #[test]
    fn the_same_identity_is_one_object_whatever_else_differs() {
        let scene = Scene::default()
            .delete("aws_iam_role.a", json!({"name": "ci", "path": "/", "tags": {"Name": "old"}}))
            .create("aws_iam_role.b", json!({"name": "ci", "path": "/team/", "tags": {"Name": "other"}}));
        assert_eq!(scene.moves(), ["aws_iam_role.a → aws_iam_role.b [identity]"]);
    }

    #[test]
    fn two_of_one_identity_are_not_chosen_between() {
        let scene = Scene::default()
            .rename("aws_iam_role.a", "aws_iam_role.b", json!({"name": "ci"}))
            .create("aws_iam_role.c", json!({"name": "ci"}));
        assert_eq!(scene.against("aws_iam_role.a", "aws_iam_role.b"), ["rival"]);
    }
}
