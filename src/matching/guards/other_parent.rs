//! `other-parent`: nothing names the object, and it now hangs on another parent.
//!
//! A hash hides its parent, but the state still records it.
//!
//! ```hcl
//! -resource "terraform_data" "a" { triggers_replace = "weekly", input = bcrypt(random_pet.invoices.id) }
//! +resource "terraform_data" "b" { triggers_replace = "weekly", input = bcrypt(random_pet.thumbnails.id) }
//! ```

use crate::matching::check::{Bound, Check, Detail, Force};
use crate::matching::guard::Guard;
use crate::matching::proposal::{Naming, Proposal};
use crate::model::{New, Old, Shape, Status};

pub(in crate::matching) const GUARD: Guard = Guard {
    id: "other-parent",
    force: Force::SpeaksAgainst,
    says: "it refers to another object than the old one did",
    check,
};

/// More parents than this are not compared with each other.
const MAX_PARENTS: usize = 64;

fn check(proposal: &Proposal<'_>) -> Check {
    let (state, model) = (proposal.state, proposal.model);
    let (olds, news) = (model.old_parents(proposal.old), model.new_parents(proposal.new));
    let repointed = proposal.comparison.differences.iter().find(|difference| difference.shape == Shape::Repointed);
    if (olds.is_empty() || news.is_empty()) && repointed.is_none()
        || proposal.naming() == Naming::Named && !proposal.kind().is_logical()
        || proposal.witnesses().is_firm
    {
        return Check::Clear;
    }
    if let Some(difference) = repointed {
        return Check::at(Some(&difference.path).filter(|_| !proposal.modules_correspond()));
    }
    let could_be = |old: Old, new: New| match state.pairing.old(old) {
        Status::Paired(partner) => partner == new,
        _ => state.pairing.are_open(old, new) && model.is_plausible(old, new, &state.compare(old, new)),
    };
    // A value that shows one parent outweighs the records, which list all that a local holds.
    let is_shown = |old: Old| model[proposal.old].mentions.iter().any(|own| model[own.parent].kind == model[old].kind);
    for parent in olds.iter().filter(|parent| parent.is_sure && !is_shown(parent.other)).map(|parent| parent.other) {
        // A parent whose values are known leaves no link, and was compared by value.
        if state.new_self(parent).is_some_and(|own| model[own].after.is_known()) {
            continue;
        }
        if olds.len().max(news.len()) > MAX_PARENTS {
            return Check::Inconclusive(Bound::Parents);
        }
        let mut wanted =
            news.iter().map(|own| own.other).filter(|own| model[*own].kind == model[parent].kind).peekable();
        if wanted.peek().is_some() && !wanted.any(|own| could_be(parent, own)) {
            return Check::Objects(Detail::Node(parent.0));
        }
    }
    Check::Clear
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::GUARD;
    use crate::matching::scene::Scene;

    /// The old value is a hash that tfmoved cannot redo, so only the recorded dependency shows the parent.
    fn hanging_on(prefix: &str) -> Scene {
        Scene::default()
            .delete("random_pet.a", json!({"prefix": "invoices"}))
            .create("random_pet.b", json!({"prefix": prefix}))
            .delete("terraform_data.a", json!({"triggers_replace": "weekly", "input": "$2a$10$N9qo8uLO"}))
            .depends_on("random_pet.a")
            .create("terraform_data.b", json!({"triggers_replace": "weekly", "input": "${random_pet.b.id}"}))
    }

    #[test]
    fn a_shared_trigger_does_not_carry_an_object_to_another_parent() {
        assert!(hanging_on("thumbnails").against("terraform_data.a", "terraform_data.b").contains(&GUARD.id));
        assert_eq!(hanging_on("invoices").moves().len(), 2);
    }
}
