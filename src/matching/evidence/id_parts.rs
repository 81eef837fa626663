//! `id-parts`: in a type without a rule, the values agree of which the old id is made, and only amounts differ.
//!
//! Other text could be a name that the id leaves out. A number, a switch or a list that keeps some item is a setting.
//!
//! ```hcl
//! -resource "acme_store_config" "a" { store = "search", max_versions = 5 }  # id = "search/config"
//! +resource "acme_store_config" "b" { store = "search", max_versions = 10 }
//! ```

use std::collections::BTreeSet;

use super::{Candidate, Proposals, Round, by_kind, joined, known_among};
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
                holds.then(|| Candidate::new(old, new, Evidence::IdParts(paths.clone()), comparison))
            };
            candidates.extend(joined(state, &pool, |new| known_among(state, new, paths), candidate).candidates);
        }
    }
    candidates.into_iter().map(|candidate| candidate.at_home_first(state)).collect()
}
