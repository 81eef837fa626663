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

#[cfg(test)]
pub(in crate::matching) mod tests {
    use serde_json::json;

    use crate::matching::scene::Scene;

    /// Objects that nothing but their addresses tells apart.
    pub(in crate::matching) fn folder_renamed(new_length: u32) -> Scene {
        let objects = |length: u32| {
            [
                ("random_password.db", json!({"length": length})),
                ("random_uuid.install", json!({})),
                ("random_uuid.webhook", json!({})),
            ]
        };
        let old = objects(24).into_iter().fold(Scene::default(), |scene, (own, values)| scene.delete(own, values));
        let new =
            objects(new_length).into_iter().fold(Scene::default(), |scene, (own, values)| scene.create(own, values));
        old.in_state_file().beside(new)
    }

    #[test]
    fn each_object_keeps_its_address_unless_it_differs() {
        let moves = folder_renamed(24).moves();
        assert_eq!(moves.len(), 3);
        assert_eq!(moves[0], "random_password.db → random_password.db [old-state]");
        assert_eq!(folder_renamed(32).moves(), moves[1..]);
    }
}
