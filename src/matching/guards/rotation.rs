//! `rotation`: a key or password is often rotated by renaming it, and a move would cancel that without a trace.
//!
//! ```hcl
//! -resource "tls_private_key" "signing_2025" { algorithm = "ED25519" }
//! +resource "tls_private_key" "signing_2026" { algorithm = "ED25519" }
//! ```

use crate::catalog::CONVENTIONS;
use crate::matching::check::{Check, Detail, Force};
use crate::matching::guard::Guard;
use crate::matching::proposal::{Naming, Proposal};
use crate::model::{Difference, Shape};
use crate::words::{Words, next_generation};

pub(in crate::matching) const GUARD: Guard = Guard {
    id: "rotation",
    force: Force::Doubts,
    says: "the names differ only by a date, version or generation, as in a rotation",
    check,
};

fn check(proposal: &Proposal<'_>) -> Check {
    let (from, to) = (&proposal.model[proposal.old], &proposal.model[proposal.new]);
    // A name that twins may share, such as a tag, does not rule out a new release beside the old.
    let is_rewritten =
        |own: &Difference| own.shape == Shape::Changed && !proposal.model.is_amount(proposal.old, proposal.new, own);
    let may_be_a_release = || {
        !proposal.kind().is_logical()
            && !proposal.comparison.identity.is_same()
            && proposal.comparison.differences.iter().any(is_rewritten)
    };
    if !proposal.is_generated() && proposal.naming() > Naming::Nameless && !may_be_a_release() {
        return Check::Clear;
    }
    // Old engines show `c[0]` as `c` once `count` is gone.
    let stored = from.change.previous_address.as_deref().filter(|own| own.is_same_block(&from.change.address));
    if let Some(change) = next_generation(stored.unwrap_or(&from.change.address), &to.change.address) {
        let [gone, come] = change.spelled();
        return Check::Objects(Detail::Words { gone, come });
    }
    let mut labels = proposal
        .comparison
        .differences
        .iter()
        .filter(|own| own.shape == Shape::Changed && CONVENTIONS.is_cosmetic(&own.path));
    let dated = labels.find(|own| {
        proposal.is_generated()
            && Words::of_value(from.before.at(&own.path))
                .to(&Words::of_value(to.after.at(&own.path)))
                .is_next_generation()
    });
    Check::at(dated.map(|difference| &difference.path))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::GUARD;
    use crate::matching::scene::Scene;

    fn renamed(from: &str, to: &str) -> Scene {
        Scene::default().rename(from, to, json!({"algorithm": "ED25519"}))
    }

    #[test]
    fn a_key_whose_name_moves_on_a_generation_is_a_question() {
        for (from, to) in [
            ("tls_private_key.ci_2025", "tls_private_key.ci_2026"),
            ("tls_private_key.ci", "tls_private_key.ci_v2"),
            (r#"tls_private_key.ci["q4"]"#, r#"tls_private_key.ci["q1"]"#),
            ("module.ci_v1.tls_private_key.this", "module.ci_v2.tls_private_key.this"),
            ("tls_private_key.ci_2025", "module.ci_2026.tls_private_key.this"),
            ("tls_private_key.ci[0]", r#"tls_private_key.ci_v2["web"]"#),
            (r#"tls_private_key.ci["web"]"#, r#"module.keys["web"].tls_private_key.ci_v2"#),
            ("tls_private_key.ci", r#"tls_private_key.ci_v2["web"]"#),
        ] {
            renamed(from, to).is_stopped_by(GUARD);
        }
    }

    #[test]
    fn other_renames_are_not() {
        for (from, to) in [
            ("tls_private_key.ci", "tls_private_key.deploy"),
            ("tls_private_key.ci_1", "tls_private_key.ci[0]"),
            ("module.ci.tls_private_key.k", "module.ci.tls_private_key.this"),
            (r#"tls_private_key.a["web"]"#, r#"tls_private_key.b["web"]"#),
        ] {
            assert_eq!(renamed(from, to).moves().len(), 1, "{from}");
        }
    }
}
