//! `unrelated-users`: where nothing names an object, its users decide. They must be the same, or none on either side.
//!
//! ```hcl
//! -resource "random_password" "acme" { length = 24 }
//! -resource "postgresql_role" "acme" { name = "acme", password_wo = random_password.acme.result }
//! +resource "random_password" "globex" { length = 24 }
//! +resource "postgresql_role" "globex" { name = "globex", password_wo = random_password.globex.result }
//! ```

use super::{other_name, other_text, relabelled, unproven_name, withheld_value};
use crate::matching::check::{Bound, Check, Detail, Force, User};
use crate::matching::guard::Guard;
use crate::matching::proposal::{Naming, Proposal};
use crate::model::{Difference, New, Old, ReferenceCheck, Scope, Shape, Use};

pub(in crate::matching) const GUARD: Guard = Guard {
    id: "unrelated-users",
    force: Force::SpeaksAgainst,
    says: "nothing names it, and its users are not shown to be the same before and after",
    check,
};

/// How many pairs of unpaired users are compared, for one object and all that it is used through.
const MAX_COMPARED: usize = 4096;
/// How many nameless users in a row are followed.
const MAX_DEPTH: usize = 16;

fn check(proposal: &Proposal<'_>) -> Check {
    users_agree(proposal, &mut Search { comparisons: MAX_COMPARED, depth: MAX_DEPTH })
}

/// The work that is left.
struct Search {
    comparisons: usize,
    depth: usize,
}

/// The users of both sides, sorted by what became of them.
#[derive(Default)]
struct Tally {
    shares_a_resource: bool,
    /// One of those is paired or named. Any two security groups have a rule that lets everything out.
    shares_a_known_resource: bool,
    /// A user of the old object now uses one of a few, and the instance is among them.
    may_share_a_resource: bool,
    shares_an_output: bool,
    /// Users of the old object alone, and of the instance alone. Resources come before outputs.
    lost: Vec<User>,
    gained: Vec<User>,
    /// A user that may be the same, or its namesake on another server.
    in_unknown_scope: Option<Old>,
    /// The instance has a user for sure.
    is_used: bool,
}

fn users_agree(proposal: &Proposal<'_>, search: &mut Search) -> Check {
    let (model, old, new, is_generated) = (proposal.model, proposal.old, proposal.new, proposal.is_generated());
    let is_unused = model.old_users(old).is_empty()
        && model.old_outputs(old).is_empty()
        && model.new_users(new).is_empty()
        && model.new_outputs(new).is_empty();
    if is_unused && !model.may_have_unlisted_users(old) {
        return Check::Clear;
    }
    let naming = proposal.naming();
    let is_carried = proposal.modules_correspond() && model.address(old).resource == model.address(new).resource;
    let has_paired_user = || !proposal.witnesses().users.is_empty() && proposal.witnesses().are_paired();
    if naming == Naming::Named || !is_generated && (naming == Naming::Anchored || is_carried || has_paired_user()) {
        return Check::Clear;
    }
    let Some(tally) = Tally::new(proposal, search) else { return Check::Inconclusive(Bound::Users) };
    let is_resource = |users: &[User]| matches!(users.first(), Some(User::Node(_)));
    let is_clear = if tally.lost.is_empty() && model.successor_in_code(old) == Some(new) {
        // The old code has shown the users that the state does not.
        true
    } else if tally.shares_a_resource || tally.shares_an_output {
        // A list of all the passwords is the same user for the one that leaves and the one that joins.
        let is_exchanged = is_resource(&tally.lost) && is_resource(&tally.gained);
        !is_exchanged || !is_generated && tally.shares_a_known_resource
    } else if tally.may_share_a_resource {
        !is_generated || !is_resource(&tally.lost) && !is_resource(&tally.gained)
    } else if let Some(user) = tally.in_unknown_scope {
        return Check::Wait(user.0);
    } else if model.may_have_unlisted_users(old) && !withheld_value::needs_no_old_users(proposal) {
        return Check::Inconclusive(Bound::UnlistedUsers);
    } else if tally.lost.is_empty() && !tally.is_used {
        true
    } else {
        (tally.lost.is_empty() || tally.gained.is_empty()) && (naming == Naming::Anchored || is_carried)
    };
    Check::unless(is_clear, || Detail::Users {
        lost: tally.lost.first().cloned(),
        gained: tally.gained.first().cloned(),
    })
}

impl Tally {
    /// `None` if there are too many to compare.
    fn new(proposal: &Proposal<'_>, search: &mut Search) -> Option<Self> {
        let (state, model, old, new) = (proposal.state, proposal.model, proposal.old, proposal.new);
        let (before, after) = (model.old_outputs(old), model.new_outputs(new));
        let mut tally = Self {
            is_used: !after.is_empty() || model.new_users(new).iter().any(|user| user.is_sure),
            ..Self::default()
        };
        let (mut olds, mut news) = (Vec::new(), Vec::new());
        for Use { other: user, is_sure } in model.old_users(old).iter().copied() {
            match state.successor(user).filter(|_| !proposal.may_carry_along(user.0)) {
                Some(successor) if model.surely_uses(successor, new) => {
                    (tally.shares_a_resource, tally.shares_a_known_resource) = (true, true)
                }
                Some(successor) if model.uses(successor, new) => tally.may_share_a_resource = true,
                Some(successor) if !is_sure || model.may_use(successor, new) => {}
                None if state.pairing.old(user).is_open() => olds.push(user),
                _ => tally.lost.push(User::Node(user.0)),
            }
        }
        let used_it = |user: Old| model.old_users(old).binary_search_by_key(&user, |own| own.other).is_ok();
        for user in model.new_users(new) {
            match state.predecessor(user.other).filter(|_| !proposal.may_carry_along(user.other.0)) {
                Some(predecessor) if used_it(predecessor) || !user.is_sure => {}
                None if state.pairing.new_side(user.other).is_open() => news.push(user.other),
                _ => tally.gained.push(User::Node(user.other.0)),
            }
        }
        search.comparisons = search.comparisons.checked_sub(olds.len() * news.len())?;
        search.depth = search.depth.checked_sub(1)?;
        let mut unmatched = news.clone();
        for user in olds {
            let mut is_matched = false;
            for other in news.iter().copied().filter(|other| model[*other].kind == model[user].kind) {
                let comparison = state.compare(user, other);
                if is_likely(proposal, proposal.other(user, other, &comparison), search)? {
                    is_matched = true;
                    unmatched.retain(|own| *own != other);
                    match comparison.scope {
                        Scope::Same => {
                            tally.shares_a_resource = true;
                            tally.shares_a_known_resource |=
                                proposal.other(user, other, &comparison).naming() > Naming::Nameless;
                        }
                        _ => tally.in_unknown_scope = Some(user),
                    }
                }
            }
            tally.lost.extend((!is_matched).then_some(User::Node(user.0)));
        }
        search.depth += 1;
        tally.gained.extend(unmatched.into_iter().map(|user| User::Node(user.0)));
        tally.shares_an_output = before.iter().any(|path| model.shows(path, new));
        tally.lost.extend(before.iter().filter(|path| !model.may_show(path, new)).cloned().map(User::Output));
        tally.gained.extend(after.iter().cloned().map(User::Output));
        Some(tally)
    }
}

/// Whether two unpaired users look like one that waits only for its parents. `None` if that is too much work.
fn is_likely(parent: &Proposal<'_>, user: Proposal<'_>, search: &mut Search) -> Option<bool> {
    let (old, new, comparison) = (user.old, user.new, user.comparison);
    if parent.child.is_some_and(|child| (child.old, child.new) == (old, new)) {
        return Some(true);
    }
    let is_setting = |own: &Difference| own.shape == Shape::Added || parent.model.is_amount(old, new, own);
    let is_edited = || {
        !comparison.is_ruled_out()
            && comparison.differences.iter().all(is_setting)
            && (user.has_own_values() || parent.has_own_values())
    };
    let is_plausible = parent.model.is_plausible(old, new, comparison);
    if !is_plausible && !is_edited() || is_called_otherwise(&user) || has_another_parent(&user, parent.old) {
        return Some(false);
    }
    let is_shown_by_code = parent.model.successor_in_code(old) == Some(new);
    if is_plausible && (user.naming() == Naming::Named || is_shown_by_code) || !parent.is_generated() {
        return Some(true);
    }
    // All that could tell them apart may be inside a value that cannot be read.
    if (!comparison.fits() || comparison.has(ReferenceCheck::Waiting)) && !is_edited() {
        return Some(false);
    }
    match users_agree(&user, search) {
        Check::Inconclusive(_) => None,
        check => Some(check == Check::Clear),
    }
}

fn is_called_otherwise(proposal: &Proposal<'_>) -> bool {
    let guards = [other_name::GUARD, relabelled::GUARD, other_text::GUARD, unproven_name::GUARD, withheld_value::GUARD];
    guards.iter().any(|guard| (guard.check)(proposal) != Check::Clear)
}

/// A nameless user, such as an attachment, is only as alike as the object at its other end.
fn has_another_parent(user: &Proposal<'_>, judged: Old) -> bool {
    let (state, model) = (user.state, user.model);
    let is_other = |old: Old, new: New| is_called_otherwise(&user.other(old, new, &state.compare(old, new)));
    let mut parents = model[user.new].links.iter().flat_map(|link| model.open_parents(&state.pairing, link, user.old));
    user.naming() < Naming::Named
        && parents.any(|(old, news)| {
            old != judged && news.is_some_and(|news| news.into_iter().all(|new| !old.is_at(new) && is_other(old, new)))
        })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::GUARD;
    use crate::matching::scene::Scene;

    fn passwords() -> Scene {
        Scene::default().rename("random_password.a", "random_password.b", json!({"length": 24}))
    }

    fn with_files(count: usize, new_name: &str) -> Scene {
        (0..count).fold(passwords(), |scene, index| {
            let file = |name: &str, password: &str| {
                let content = format!("${{random_password.{password}.result}}");
                json!({"filename": format!("{name}-{index}"), "content": content})
            };
            let scene = scene.delete(&format!("local_file.a[{index}]"), file("billing", "a"));
            scene.create(&format!("local_file.b[{index}]"), file(new_name, "b"))
        })
    }

    #[test]
    fn a_user_that_held_a_map_is_not_one_that_holds_a_string() {
        let before = json!({"input": {"name": "billing", "password": "${random_password.a.result}"}});
        let after = json!({"input": "db://app:${random_password.b.result}@host"});
        assert_eq!(passwords().delete("terraform_data.a", before).create("terraform_data.b", after).moves(), [""; 0]);
    }

    #[test]
    fn a_password_goes_only_where_its_users_go_however_many_they_are() {
        for count in [1, 17, 70] {
            assert!(with_files(count, "search").moves().is_empty(), "{count}");
            assert_eq!(with_files(count, "billing").moves().len(), count + 1);
        }
        with_files(1, "search").is_stopped_by(GUARD);
    }

    #[test]
    fn a_write_only_use_counts() {
        passwords()
            .delete("acme_role.a", json!({"name": "acme", "password_wo": null}))
            .depends_on("random_password.a")
            .create("acme_role.b", json!({"name": "globex"}))
            .is_stopped_by(GUARD);
    }

    #[test]
    fn a_setting_that_is_added_further_down_does_not_part_a_key_from_its_request() {
        let request =
            |key: &str| json!({"private_key_pem": format!("${{tls_private_key.{key}.id}}"), "dns_names": ["a.test"]});
        let signed = |request: &str, hours: u32| json!({"cert_request_pem": format!("${{tls_cert_request.{request}.id}}"), "early_renewal_hours": hours});
        let scene = Scene::default()
            .rename("tls_private_key.a", "tls_private_key.b", json!({"algorithm": "ED25519"}))
            .delete("tls_cert_request.a", request("a"))
            .create("tls_cert_request.b", request("b"))
            .delete("tls_locally_signed_cert.a", signed("a", 0))
            .create("tls_locally_signed_cert.b", signed("b", 720));
        assert!(scene.moves().iter().any(|found| found.starts_with("tls_private_key.a")), "{:?}", scene.moves());
    }

    #[test]
    fn an_output_counts() {
        let scene = passwords().output("billing", "${random_password.a.result}", "none");
        scene.output("search", "none", "${random_password.b.result}").is_stopped_by(GUARD);
    }

    #[test]
    fn one_that_nothing_uses_on_either_side_moves() {
        assert_eq!(passwords().moves().len(), 1);
    }
}
