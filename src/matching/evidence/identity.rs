//! `identity`: the attributes by which the provider knows an object agree. Anything else may differ.
//!
//! ```hcl
//! -resource "aws_iam_role" "a" { name = "ci", max_session_duration = 3600 }
//! +resource "aws_iam_role" "b" { name = "ci", max_session_duration = 7200 }
//! ```

use super::{Candidate, Proposals, Round, joined, known_among};
use crate::model::{Comparison, Evidence, New, Old};

pub(in crate::matching) fn propose(round: &Round<'_>) -> Proposals {
    let state = round.state;
    let shape = |new: New| {
        let kind = state.model.kind_of(new);
        kind.has_identity().then(|| known_among(state, new, kind.identity)).flatten()
    };
    let candidate = |old: Old, new: New, comparison: Comparison| {
        let (is_same, fits) = (comparison.identity.is_same(), comparison.fits());
        let mut candidate = is_same.then(|| Candidate::new(old, new, Evidence::Identity, comparison))?;
        // Equal identities are in scopes that the plan does not show, such as two environments.
        candidate.rank.agreements = usize::from(fits);
        Some(candidate.at_home_first(state))
    };
    joined(state, round.pool, shape, candidate).candidates.into_iter().collect()
}
