//! `user` and `output`: something that used the object, and is itself paired, now uses the instance.
//!
//! ```hcl
//!  resource "postgresql_role" "app" {
//! -  password = random_password.a.result
//! +  password = random_password.b.result
//!  }
//! ```

use crate::matching::round::{Candidate, Proposals, Round};
use crate::matching::state::State;
use crate::matching::witnesses::implied_parents;
use crate::model::{Evidence, New, Old, Standing};
use crate::parallel;

pub(in crate::matching) fn propose(round: &Round<'_>) -> Proposals {
    let (state, model) = (round.state, round.state.model);
    let all = || model.ids().map(New).filter_map(|new| Some((state.old_self(new)?, new))).collect::<Vec<_>>();
    let users = round.fresh.map_or_else(all, <[_]>::to_vec);
    let implied = |users: &[(Old, New)]| {
        let users = users.iter().filter(|(old, _)| has_open_parent(state, *old));
        let parents = users.flat_map(|user| implied_parents(state, *user).into_iter().map(|own| (own, *user)));
        let telling = parents.filter(|(pair, (old, new))| is_open(state, *pair, !old.is_at(*new)));
        telling.map(|(pair, (old, new))| (pair, old.is_at(new), Evidence::User(old))).collect::<Vec<_>>()
    };
    let mut pairs = parallel::chunks(&users, implied).concat();
    for old in round.pool.olds.iter().filter(|_| round.fresh.is_none()) {
        let shown = model.successors_in_outputs(*old).filter(|(new, _)| is_open(state, (*old, *new), false));
        pairs.extend(shown.map(|(new, path)| ((*old, new), true, Evidence::Output(path.steps()[..1].into()))));
    }
    // A user that moved is the better one to name.
    pairs.sort_by_key(|(pair, stays, _)| (*pair, *stays));
    pairs.dedup_by_key(|(pair, ..)| *pair);
    let candidate = |((old, new), _, evidence): &(_, bool, Evidence)| {
        Candidate::new(*old, *new, evidence.clone(), state.compare(*old, *new))
    };
    parallel::map(&pairs, candidate).into_iter().collect()
}

fn has_open_parent(state: &State<'_>, user: Old) -> bool {
    let mentioned = state.model[user].mentions.iter().map(|mention| mention.parent);
    let mut parents = mentioned.chain(state.model.old_parents(user).iter().map(|parent| parent.other));
    parents.any(|parent| state.pairing.old(parent).is_open())
}

/// Only a user that moved can take an object from its address: one that stays may have been pointed elsewhere.
fn is_open(state: &State<'_>, (old, new): (Old, New), user_moved: bool) -> bool {
    let is_contested = [old.0, new.0].iter().any(|node| state.model[*node].standing == Standing::Contested);
    !old.is_at(new) && state.pairing.are_open(old, new) && (user_moved || !is_contested)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::matching::scene::Scene;

    fn two_passwords() -> Scene {
        Scene::default().rename("random_password.a", "random_password.x", json!({"length": 24})).rename(
            "random_password.b",
            "random_password.y",
            json!({"length": 24}),
        )
    }

    #[test]
    fn a_user_that_stays_tells_equal_passwords_apart() {
        let scene = two_passwords()
            .update(
                "acme_login.one",
                json!({"password": "${random_password.a.result}"}),
                json!({"password": "${random_password.y.result}"}),
            )
            .update(
                "acme_login.two",
                json!({"password": "${random_password.b.result}"}),
                json!({"password": "${random_password.x.result}"}),
            );
        assert_eq!(
            scene.moves(),
            [
                "random_password.a → random_password.y [attributes]",
                "random_password.b → random_password.x [attributes]"
            ]
        );
    }

    #[test]
    fn a_user_pairs_an_object_whose_setting_changed() {
        let scene = Scene::default()
            .delete("acme_disk.a", json!({"size": 40}))
            .create("acme_disk.b", json!({"size": 80}))
            .update("acme_server.web", json!({"disk": "${acme_disk.a.id}"}), json!({"disk": "${acme_disk.b.id}"}));
        assert_eq!(scene.moves(), ["acme_disk.a → acme_disk.b [user]"]);
    }

    #[test]
    fn so_does_an_output() {
        let scene = Scene::default()
            .delete("acme_disk.a", json!({"size": 40}))
            .create("acme_disk.b", json!({"size": 80}))
            .output("disk", "${acme_disk.a.id}", "${acme_disk.b.id}");
        assert_eq!(scene.moves(), ["acme_disk.a → acme_disk.b [output]"]);
    }
}
