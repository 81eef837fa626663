//! `unseen-command`: a resource that is there to run a command is known by that command, and no state records it.
//!
//! After a move, the new command would never run.
//!
//! ```hcl
//! -resource "terraform_data" "seed_database" { triggers_replace = random_id.release.hex }  # with a provisioner
//! +resource "terraform_data" "warm_cache" { triggers_replace = random_id.release.hex }  # with another
//! ```

use crate::catalog::CONVENTIONS;
use crate::matching::check::{Check, Detail, Force};
use crate::matching::guard::Guard;
use crate::matching::proposal::Proposal;
use crate::words::{WordChange, Words};

pub(in crate::matching) const GUARD: Guard = Guard {
    id: "unseen-command",
    force: Force::Doubts,
    says: "it runs a provisioner, and nothing shows that the old one ran the same",
    check,
};

fn check(proposal: &Proposal<'_>) -> Check {
    let (model, old, new) = (proposal.model, proposal.old, proposal.new);
    let block = model[new].block;
    // Unlike plan JSON, a printed plan does not show provisioners.
    let may_be_a_job = model.is_printed(new) && !proposal.kind().has_identity() && !proposal.is_generated();
    if !proposal.kind().is_logical() || !block.map_or(may_be_a_job, |block| block.has_provisioner()) {
        return Check::Clear;
    }
    let address = WordChange::between(model.address(old), model.address(new));
    // Two jobs may well share a version or a cluster as their trigger, but hardly a script, its checksum or its subject.
    let has_own_trigger = || {
        let (values, mut is_of_a_script) = (model.new_value(new), false);
        values.for_each_leaf(&mut |_, leaf| is_of_a_script |= leaf.as_str().is_some_and(is_script_or_checksum));
        let words = Words::of_value(values);
        block.is_some_and(|block| block.is_self_contained())
            && proposal.has_own_values()
            && (is_of_a_script
                || [&address.gone, &address.come].iter().all(|side| side.iter().any(|word| words.has(word))))
    };
    let is_borne_out = address.gone.is_empty()
        || address.come.is_empty()
        || proposal.modules_correspond() && model.address(old).resource == model.address(new).resource
        || proposal.witnesses().exist()
        || has_own_trigger();
    Check::unless(is_borne_out, || Detail::None)
}

fn is_script_or_checksum(text: &str) -> bool {
    const SHORTEST_CHECKSUM: usize = 32;
    let extension = text.rsplit_once('.').map(|(_, extension)| extension);
    extension.is_some_and(|own| CONVENTIONS.script_extensions.contains(own))
        || text.len() >= SHORTEST_CHECKSUM && text.chars().all(|c| c.is_ascii_alphanumeric() || "+/=".contains(c))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::GUARD;
    use crate::matching::scene::Scene;

    fn job(from: &str, to: &str, trigger: &str) -> Scene {
        let code = format!(
            "resource \"terraform_data\" \"{to}\" {{\n triggers_replace = \"{trigger}\"\n\
             provisioner \"local-exec\" {{ command = \"make\" }}\n}}"
        );
        let [from, to] = [from, to].map(|name| format!("terraform_data.{name}"));
        Scene::default().rename(&from, &to, json!({"triggers_replace": trigger})).code(&code)
    }

    #[test]
    fn a_shared_version_does_not_make_two_jobs_one() {
        job("seed_database", "warm_cache", "v2.1").is_stopped_by(GUARD);
        job("install_fluentd", "create_backup_bucket", "prod-eu").is_stopped_by(GUARD);
        assert_eq!(job("seed", "seed_database", "v2.1").moves().len(), 1);
        assert_eq!(job("seed", "load", "scripts/seed.sql").moves().len(), 1);
    }
}
