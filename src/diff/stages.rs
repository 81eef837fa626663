//! What may pair two parts, from the surest evidence to the weakest. None makes a pair: guards and rivals may stop it.

use super::compare::{Agreement, Likeness};
use super::contents;
use super::evidence::{Consumer, Evidence};
use super::guards::{self, Guard};
use super::proposal::Proposal;
use super::sides::{Old, call_of, has_open_key, type_of};
use crate::address::{Endpoint, InstanceKey};

pub(super) struct Stage {
    pub(super) propose: fn(&Proposal<'_>) -> Option<Evidence>,
    /// Every other guard applies.
    pub(super) waives: &'static [Guard],
}

/// The provider allows one object of that name, so the delete and the create would collide.
pub(super) const IDENTITY: Stage = Stage {
    propose: identity,
    waives: &[guards::OTHER_NAME, guards::RELABELLED, guards::BLUE_GREEN, guards::WAITING_PARENT],
};

pub(super) const STAGES: &[Stage] = &[
    // The engines make this very move by themselves for a resource, whatever else has changed.
    Stage { propose: counted, waives: guards::GUARDS },
    // Its name is what ties the two, so neither the name's words nor a rewritten argument raise a doubt.
    Stage {
        propose: only_instance,
        waives: &[
            guards::NOTHING_TELLING,
            guards::ROTATION,
            guards::KEY_EXCHANGED,
            guards::OTHER_IDENTITY,
            guards::DEFINING_DIFFERENCE,
            guards::OTHER_NAME,
            guards::UNPROVEN_PREMISE,
        ],
    },
    Stage { propose: outermost_call, waives: &[] },
    IDENTITY,
    Stage { propose: attributes, waives: &[] },
    Stage { propose: anchor, waives: &[] },
    Stage { propose: user, waives: &[] },
    // A module's arguments may change in any way, since its contents are compared.
    Stage {
        propose: module,
        waives: &[
            guards::DEFINING_DIFFERENCE,
            guards::OTHER_NAME,
            guards::RELABELLED,
            guards::WAITING_PARENT,
            guards::NOTHING_TELLING,
            guards::UNKNOWN_SCOPE,
            guards::OTHER_SCOPE,
        ],
    },
    Stage { propose: equal_call, waives: &[] },
    Stage { propose: unlabelled, waives: &[] },
];

/// `module.db` to `module.db[0]`, or back.
fn counted(proposal: &Proposal<'_>) -> Option<Evidence> {
    let is_first = |key: &InstanceKey| [InstanceKey::Index(0), InstanceKey::OPEN_INDEX].contains(key);
    let (from, to) = (proposal.place().last_key(), proposal.to().address.last_key());
    let changes_count = from.is_none() && is_first(to) || is_first(from) && to.is_none();
    (changes_count && proposal.is_only_instance() && !proposal.may_be_any_item()).then_some(Evidence::Address)
}

/// `db[0]` to `db["main"]`, where the block has no other instance on either side.
fn only_instance(proposal: &Proposal<'_>) -> Option<Evidence> {
    let (place, to) = (proposal.place(), &proposal.to().address);
    let changes_kind = std::mem::discriminant(place.last_key()) != std::mem::discriminant(to.last_key());
    // Open keys never pair, but this makes them a question.
    let is_open = has_open_key(place) || has_open_key(to);
    let is_it = is_open && proposal.is_one_block() || proposal.is_only_instance() && !proposal.is_surely_another();
    (changes_kind && is_it).then_some(Evidence::Address)
}

fn identity(proposal: &Proposal<'_>) -> Option<Evidence> {
    if let Agreement::Same(paths) = &proposal.comparison.identity {
        Some(Evidence::Identity(paths.clone()))
    } else {
        None
    }
}

/// A module that is renamed takes the calls in it along, so those wait.
fn outermost_call(proposal: &Proposal<'_>) -> Option<Evidence> {
    let (state, caller) = (proposal.state, Endpoint::Module(proposal.from().address.container()));
    let waits = state.sides.old.find(&caller).is_some_and(|id| state.old(Old(id)).is_open());
    equal_call(proposal).filter(|_| !waits)
}

fn equal_call(proposal: &Proposal<'_>) -> Option<Evidence> {
    (call_of(proposal.to()).is_some() && proposal.has_same_code() && proposal.comparison.fits())
        .then_some(Evidence::Attributes)
}

fn attributes(proposal: &Proposal<'_>) -> Option<Evidence> {
    (type_of(proposal.to()).is_some() && proposal.comparison.fits()).then_some(Evidence::Attributes)
}

/// The commit that renames a block often gives it a description too. If the old name says whose it is, that must stay.
fn unlabelled(proposal: &Proposal<'_>) -> Option<Evidence> {
    (is_leaf(proposal) && proposal.comparison.fits_unlabelled() && proposal.are_of_its_type(&proposal.renaming().gone))
        .then_some(Evidence::Attributes)
}

/// Of a module that is read, the contents say more.
fn is_leaf(proposal: &Proposal<'_>) -> bool {
    type_of(proposal.to()).is_some()
        || (proposal.from().is_unread() || proposal.to().is_unread()) && proposal.has_same_code()
}

fn anchor(proposal: &Proposal<'_>) -> Option<Evidence> {
    proposal.anchor().filter(|_| is_leaf(proposal)).map(Evidence::Anchor)
}

fn user(proposal: &Proposal<'_>) -> Option<Evidence> {
    // Any argument of a module that is not read may go into the names of its objects.
    let may_be_renamed = call_of(proposal.to()).is_some()
        && proposal.comparison.changes().any(|own| own.likeness == Likeness::Different);
    // Weighted records all have one name, so a user of that does not choose among them.
    let is_told_apart = proposal.comparison.waived.is_none();
    let shared = (is_leaf(proposal) && proposal.is_plausible() && !may_be_renamed && is_told_apart)
        .then(|| proposal.users().shared.as_ref())??;
    // A user that is known only by this parent proves no change of name.
    (proposal.users().is_firm || !proposal.exchanges_words())
        .then(|| Evidence::User(Consumer::of(shared, &proposal.state.sides.new)))
}

fn module(proposal: &Proposal<'_>) -> Option<Evidence> {
    contents::go_along(proposal).then_some(Evidence::Module)
}
