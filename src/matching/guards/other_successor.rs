//! `other-successor`: by the old code and the new, the object's block has become another one, which wants an object.
//!
//! ```hcl
//! -resource "terraform_data" "first" { provisioner "local-exec" { command = "make seed" } }
//! +resource "terraform_data" "first_step" { provisioner "local-exec" { command = "make lint" } }
//! +resource "terraform_data" "second_step" { provisioner "local-exec" { command = "make seed" } }
//! ```

use crate::matching::check::{Check, Detail, Force};
use crate::matching::guard::Guard;
use crate::matching::proposal::Proposal;

pub(in crate::matching) const GUARD: Guard =
    Guard { id: "other-successor", force: Force::Doubts, says: "by the old code, it has become another", check };

fn check(proposal: &Proposal<'_>) -> Check {
    let (state, old) = (proposal.state, proposal.old);
    let other =
        state.model.successor_in_code(old).filter(|own| *own != proposal.new && state.pairing.new_side(*own).is_open());
    let other = other.filter(|own| state.model.is_plausible(old, *own, &state.compare(old, *own)));
    other.map_or(Check::Clear, |own| Check::Objects(Detail::Node(own.0)))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::GUARD;
    use crate::matching::scene::Scene;
    use crate::matching::stages::STAGES;

    const OLD: &str = "terraform_data.first";
    const NEW: [&str; 2] = ["terraform_data.first_step", "terraform_data.second_step"];

    /// The plan alone favours the first of the two.
    fn steps(second_trigger: &str) -> Scene {
        Scene::default()
            .rename(OLD, NEW[0], json!({ "triggers_replace": "schema-41", "input": "small" }))
            .create(NEW[1], json!({ "triggers_replace": second_trigger, "input": "large" }))
            .successor(OLD, NEW[1])
    }

    #[test]
    fn a_look_alike_does_not_take_the_object_of_the_blocks_successor() {
        let scene = steps("schema-41");
        assert_eq!(scene.moves(), [format!("{OLD} → {} [old-code]", NEW[1])]);
        assert_eq!(scene.moves_by(STAGES, Some(GUARD)), [format!("{OLD} → {} [attributes]", NEW[0])]);
    }

    #[test]
    fn a_successor_that_cannot_be_the_object_stops_nothing() {
        assert_eq!(steps("lint-7").moves(), [format!("{OLD} → {} [attributes]", NEW[0])]);
    }
}
