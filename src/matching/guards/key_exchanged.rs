//! `key-exchanged`: one `for_each` key leaves and another joins, and all the instances look alike.
//!
//! ```hcl
//!  resource "aws_ebs_volume" "home" {
//! -  for_each = toset(["alice", "bob"])
//! +  for_each = toset(["bob", "dave"])
//!  }
//! ```

use crate::address::InstanceKey;
use crate::matching::check::{Bound, Check, Detail, Force};
use crate::matching::guard::Guard;
use crate::matching::proposal::{Naming, Proposal};
use crate::model::{New, Old, Status};

pub(in crate::matching) const GUARD: Guard = Guard {
    id: "key-exchanged",
    force: Force::Doubts,
    says: "one key leaves and another joins, and an instance that stays fits just as well",
    check,
};

/// How many instances that stay are compared.
const MAX_SIBLINGS: usize = 64;

fn check(proposal: &Proposal<'_>) -> Check {
    let (state, model) = (proposal.state, proposal.model);
    let (from, to) = (model.address(proposal.old), model.address(proposal.new));
    let is_other_key = |keys| matches!(keys, (InstanceKey::Text(old), InstanceKey::Text(new)) if old != new);
    let is_rekeyed =
        from.is_same_block(to) && from.keys().zip(to.keys()).any(|(old, new)| is_other_key((old.clone(), new.clone())));
    // One list shrinks while another grows, and no key says that the item went from the one to the other.
    let changes_list = || {
        let keeps_its_key = from.key == to.key && matches!(from.key, InstanceKey::Text(_));
        !from.is_same_block(to)
            && !keeps_its_key
            && [proposal.old.0, proposal.new.0]
                .iter()
                .all(|node| model.siblings_in_place(*node).iter().any(|own| own != node))
    };
    // Where the user has paired two resources, it is as if they were one.
    let keeping_keys = state.bonds.siblings_keeping_keys(model, proposal.old, proposal.new);
    if !is_rekeyed && keeping_keys.is_empty() && !changes_list()
        || proposal.modules_correspond() && from.key == to.key
        || proposal.naming() > Naming::Nameless
    {
        return Check::Clear;
    }
    // A user of this instance alone has followed it.
    let witnesses = proposal.witnesses();
    if witnesses.has_output || witnesses.users.iter().any(|(user, _)| model.used_only(*user, proposal.old)) {
        return Check::Clear;
    }
    let siblings = model.siblings_in_place(proposal.new);
    let stays =
        |sibling: &Old| state.pairing.old(*sibling) == Status::Paired(New(sibling.0)) || state.is_held(sibling.0);
    let staying = siblings.iter().take(MAX_SIBLINGS).copied().map(Old).filter(stays);
    let twin = staying.chain(keeping_keys.iter().take(MAX_SIBLINGS).copied()).find(|sibling| {
        let theirs = state.compare(*sibling, proposal.new);
        !theirs.is_ruled_out() && theirs.differences.len() <= proposal.comparison.differences.len()
    });
    match twin {
        Some(twin) => Check::Objects(Detail::Node(twin.0)),
        None if siblings.len().max(keeping_keys.len()) > MAX_SIBLINGS
            && proposal.comparison.supporting_parent().is_none() =>
        {
            Check::Inconclusive(Bound::Siblings)
        }
        None => Check::Clear,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::GUARD;
    use crate::matching::scene::Scene;

    fn exchanged() -> Scene {
        Scene::default().rename(r#"acme_disk.home["alice"]"#, r#"acme_disk.home["dave"]"#, json!({"size": 40}))
    }

    #[test]
    fn one_who_joins_does_not_get_the_disk_of_one_who_leaves() {
        exchanged().keep(r#"acme_disk.home["bob"]"#, json!({"size": 40})).is_stopped_by(GUARD);
    }

    #[test]
    fn an_object_that_differs_from_its_siblings_may_change_its_key() {
        assert_eq!(exchanged().keep(r#"acme_disk.home["bob"]"#, json!({"size": 80})).moves().len(), 1);
    }

    #[test]
    fn an_item_does_not_pass_from_a_list_that_shrinks_to_one_that_grows() {
        let scene = Scene::default().rename("acme_disk.a[1]", "acme_disk.b[1]", json!({"size": 40}));
        scene
            .keep("acme_disk.a[0]", json!({"size": 40}))
            .keep("acme_disk.b[0]", json!({"size": 40}))
            .is_stopped_by(GUARD);
    }
}
