//! The reasons to refuse a pair, one in each file. Each applies to every stage that does not waive it.

pub(super) mod blue_green;
pub(super) mod changed_in_place;
pub(super) mod defining_difference;
pub(super) mod key_exchanged;
pub(super) mod nothing_telling;
pub(super) mod other_environment;
pub(super) mod other_identity;
pub(super) mod other_item;
pub(super) mod other_key;
pub(super) mod other_module;
pub(super) mod other_name;
pub(super) mod other_owner;
pub(super) mod other_parent;
pub(super) mod other_scope;
pub(super) mod other_successor;
pub(super) mod other_text;
pub(super) mod other_type;
pub(super) mod relabelled;
pub(super) mod repointed_user;
pub(super) mod rotation;
pub(super) mod unknown_scope;
pub(super) mod unproven_name;
pub(super) mod unrelated_users;
pub(super) mod unseen_command;
pub(super) mod version_chain;
pub(super) mod waiting_parent;
pub(super) mod withheld_value;

use super::check::{Check, Force};
use super::guard::Guard;

/// The first that objects gives the report its wording, so the plainest come first.
pub(super) const GUARDS: &[Guard] = &[
    other_type::GUARD,
    other_scope::GUARD,
    other_identity::GUARD,
    defining_difference::GUARD,
    unknown_scope::GUARD,
    other_environment::GUARD,
    blue_green::GUARD,
    rotation::GUARD,
    other_name::GUARD,
    relabelled::GUARD,
    other_parent::GUARD,
    other_text::GUARD,
    other_item::GUARD,
    repointed_user::GUARD,
    withheld_value::GUARD,
    unrelated_users::GUARD,
    other_module::GUARD,
    other_successor::GUARD,
    key_exchanged::GUARD,
    other_key::GUARD,
    other_owner::GUARD,
    unseen_command::GUARD,
    changed_in_place::GUARD,
    version_chain::GUARD,
    unproven_name::GUARD,
    waiting_parent::GUARD,
    nothing_telling::GUARD,
];

// What the solver and the user hold against a pair. No one pair shows these, so they have no check of their own.
pub(super) const RIVAL: Guard = of_the_solver("rival", "another pair is as good");
pub(super) const TAKEN: Guard = of_the_solver("taken", "one of the two is paired otherwise");
pub(super) const KEPT_APART: Guard = of_the_solver("kept-apart", "you keep one of the two apart");
pub(super) const NO_EVIDENCE: Guard = of_the_solver("no-evidence", "nothing shows that they are one object");

const fn of_the_solver(id: &'static str, says: &'static str) -> Guard {
    Guard { id, force: Force::Doubts, says, check: |_| Check::Clear }
}
