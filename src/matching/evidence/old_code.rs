//! `old-code`: by the code that made the object and the new code, its block has become the instance's.
//!
//! ```hcl
//! -resource "terraform_data" "seed" { provisioner "local-exec" { command = "make seed" } }
//! +resource "terraform_data" "load" { provisioner "local-exec" { command = "make seed" } }
//! ```

use crate::matching::round::{Candidate, Proposals, Round};
use crate::model::{Evidence, Old};

pub(in crate::matching) fn propose(round: &Round<'_>) -> Proposals {
    let state = round.state;
    let candidate = |old: &Old| {
        let new = state.model.successor_in_code(*old).filter(|new| round.pool.news.binary_search(new).is_ok())?;
        Some(Candidate::new(*old, new, Evidence::OldCode, state.compare(*old, new)))
    };
    round.pool.olds.iter().filter_map(candidate).collect()
}

#[cfg(test)]
pub(in crate::matching) mod tests {
    use serde_json::json;

    use crate::matching::scene::Scene;

    /// For each guard that the old code answers, a scene in which it objects to the pair beside it.
    pub(in crate::matching) fn doubted() -> [(&'static str, Scene, [&'static str; 2]); 4] {
        let renamed = |[from, to]: [&str; 2], values| Scene::default().rename(from, to, values);
        let (jobs, ids) = (["terraform_data.seed", "terraform_data.load"], ["random_uuid.install", "random_uuid.site"]);
        let passwords = ["random_password.billing", "random_password.search"];
        let roles = ["aws_iam_role.admin", "aws_iam_role.operator"];
        let job = "resource \"terraform_data\" \"load\" {\n triggers_replace = \"v2.1\"\n\
                   provisioner \"local-exec\" { command = \"make\" }\n}";
        let held = renamed(passwords, json!({ "length": 24 })).update(
            "acme_store.env",
            json!({ "data": "{\"billing\":\"${random_password.billing.result}\"}" }),
            json!({ "data": "${random_password.search.result}" }),
        );
        let unnamed = Scene::default()
            .delete(roles[0], json!({ "name": "legacy-admin", "name_prefix": null, "path": "/team/" }))
            .create(roles[1], json!({ "name": "?", "name_prefix": "?", "path": "/team/" }));
        [
            ("unseen-command", renamed(jobs, json!({ "triggers_replace": "v2.1" })).code(job), jobs),
            ("other-key", held, passwords),
            ("unproven-name", unnamed, roles),
            ("nothing-telling", renamed(ids, json!({})), ids),
        ]
    }

    #[test]
    fn the_old_code_settles_doubts_about_what_no_state_records() {
        for (guard, scene, [from, to]) in doubted() {
            assert!(scene.moves().is_empty() && scene.against(from, to).contains(&guard), "{guard}");
            assert_eq!(scene.successor(from, to).moves(), [format!("{from} → {to} [old-code]")]);
        }
    }

    #[test]
    fn it_does_not_outweigh_what_the_plan_shows() {
        let scene = Scene::default()
            .delete("aws_iam_role.a", json!({ "name": "ci" }))
            .create("aws_iam_role.b", json!({ "name": "deploy" }));
        assert_eq!(scene.successor("aws_iam_role.a", "aws_iam_role.b").moves(), [""; 0]);
    }
}
