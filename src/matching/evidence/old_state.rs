//! `old-state`: a state file that the user gave holds it at this very address, and nothing differs.
//!
//! ```sh
//! git mv app shop && tfmoved app.tfstate shop
//! ```

use super::{Candidate, Proposals, Round};
use crate::model::{Evidence, New, Old};
use crate::stack::StackId;

pub(in crate::matching) fn propose(round: &Round<'_>) -> Proposals {
    let (state, model) = (round.state, round.state.model);
    let olds = round.pool.olds.iter().copied().filter(|old| model.stacks[model[*old].id.stack].state_file.is_some());
    let namesakes = olds.flat_map(|old| {
        StackId::all(model.stacks).filter_map(move |stack| Some((old, New(model.find(stack, model.address(old))?))))
    });
    let candidate = |(old, new): (Old, New)| {
        let comparison = state.pairing.are_open(old, new).then(|| state.compare(old, new))?;
        comparison.fits().then(|| Candidate::new(old, new, Evidence::OldState, comparison))
    };
    namesakes.filter_map(candidate).collect()
}
