//! `attributes` and `parent`: every comparable attribute agrees, and every reference may lead where the old one did.
//!
//! ```hcl
//! -resource "aws_ebs_volume" "a" { size = 40, availability_zone = "us-east-1a" }
//! +resource "aws_ebs_volume" "b" { size = 40, availability_zone = "us-east-1a" }
//! ```

use super::{Candidate, Proposals, Round, joined, known_attributes};
use crate::model::{Comparison, Evidence, New, Old};

pub(in crate::matching) fn propose(round: &Round<'_>) -> Proposals {
    let state = round.state;
    let candidate = |old: Old, new: New, comparison: Comparison| {
        let evidence = comparison.supporting_parent().map_or(Evidence::Attributes, Evidence::Parent);
        comparison.fits().then(|| Candidate::new(old, new, evidence, comparison).by_agreements().at_home_first(state))
    };
    joined(state, round.pool, |new| Some(known_attributes(state, new)), candidate)
}
