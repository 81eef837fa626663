//! `old-code`: by the code that made the object and the new code, its block has become the instance's.
//!
//! ```hcl
//! -resource "terraform_data" "seed" { provisioner "local-exec" { command = "make seed" } }
//! +resource "terraform_data" "load" { provisioner "local-exec" { command = "make seed" } }
//! ```

use super::{Candidate, Proposals, Round};
use crate::model::{Evidence, Old};

pub(in crate::matching) fn propose(round: &Round<'_>) -> Proposals {
    let state = round.state;
    let candidate = |old: &Old| {
        let new = state.model.successor_in_code(*old).filter(|new| round.pool.news.binary_search(new).is_ok())?;
        Some(Candidate::new(*old, new, Evidence::OldCode, state.compare(*old, new)))
    };
    round.pool.olds.iter().filter_map(candidate).collect()
}
