//! What may pair two parts, from the surest evidence to the weakest. None makes a pair: guards and rivals may stop it.

use std::collections::BTreeSet;

use super::compare::{Agreement, Likeness};
use super::guards::{self, Guard};
use super::inputs::Premise;
use super::proposal::Proposal;
use super::scope::Scope;
use super::sides::{call_of, has_open_key, lies_in, type_of};
use super::state::Status;
use super::users::User;
use crate::address::{Endpoint, InstanceKey};
use crate::config::symbolic::Expansion;
use crate::value::{AttributePath, Text};

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Evidence {
    Given,
    /// The block keeps its name, and gains or loses `count` or `for_each`.
    Address,
    Identity(Vec<AttributePath>),
    Attributes,
    Anchor(Vec<AttributePath>),
    User(Consumer),
    /// All that was paired in one module went to the other.
    Module,
    /// Other evidence, which holds if these do.
    Provided(Box<Evidence>, BTreeSet<Premise>),
}

/// Something of the new code that uses a part.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Consumer {
    Part(Endpoint),
    Output(Text),
    Provider(Text),
}

pub(super) struct Stage {
    pub(super) propose: fn(&Proposal<'_>) -> Option<Evidence>,
    /// Every other guard applies.
    pub(super) waives: &'static [Guard],
}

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
        ],
    },
    Stage { propose: outermost_call, waives: &[] },
    // The provider allows one object of that name, so the delete and the create would collide.
    Stage {
        propose: identity,
        waives: &[guards::OTHER_NAME, guards::RELABELLED, guards::BLUE_GREEN, guards::WAITING_PARENT],
    },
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
];

impl Evidence {
    /// Stable, and defined in the manual.
    pub(crate) fn id(&self) -> &'static str {
        match self {
            Self::Given => "given",
            Self::Address => "address",
            Self::Identity(_) => "identity",
            Self::Attributes => "attributes",
            Self::Anchor(_) => "anchor",
            Self::User(Consumer::Output(_)) => "output",
            Self::User(_) => "user",
            Self::Module => "module",
            Self::Provided(own, _) => own.id(),
        }
    }

    pub(super) fn provided(self, premises: BTreeSet<Premise>) -> Self {
        let needs_none = premises.is_empty() || matches!(self, Self::Given | Self::Address);
        if needs_none { self } else { Self::Provided(self.into(), premises) }
    }
}

impl Consumer {
    pub(super) fn of(user: &User, side: &Expansion<'_>) -> Self {
        match user {
            User::Part(id) => Self::Part(super::sides::without_open_keys(&side[*id].address)),
            User::Output(name) => Self::Output(name.clone()),
            User::Provider(name) => Self::Provider(name.clone()),
        }
    }
}

fn is_one_block(proposal: &Proposal<'_>) -> bool {
    proposal.place().with_last_key(InstanceKey::None) == proposal.to().address.with_last_key(InstanceKey::None)
}

/// `module.db` to `module.db[0]`, or back.
fn counted(proposal: &Proposal<'_>) -> Option<Evidence> {
    let is_first = |key: &InstanceKey| [InstanceKey::Index(0), InstanceKey::OPEN_INDEX].contains(key);
    let (from, to) = (proposal.place().last_key(), proposal.to().address.last_key());
    let changes_count = from.is_none() && is_first(to) || is_first(from) && to.is_none();
    (changes_count && is_one_block(proposal) && is_alone(proposal)).then_some(Evidence::Address)
}

/// Whether the block has no other instance on either side.
fn is_alone(proposal: &Proposal<'_>) -> bool {
    let (state, to) = (proposal.state, &proposal.to().address);
    let is_sibling = |other: &&Endpoint| other.with_last_key(InstanceKey::None) == to.with_last_key(InstanceKey::None);
    let news = state.sides.new_block(to).iter().map(|new| &state.sides.new[new.0].address);
    let olds = state.sides.olds().map(|old| &state.places[old.0]);
    news.filter(is_sibling).nth(1).is_none() && olds.filter(is_sibling).nth(1).is_none()
}

/// `db[0]` to `db["main"]`, where the block has no other instance on either side.
fn only_instance(proposal: &Proposal<'_>) -> Option<Evidence> {
    let (place, to) = (proposal.place(), &proposal.to().address);
    let changes_kind = std::mem::discriminant(place.last_key()) != std::mem::discriminant(to.last_key());
    // Open keys never pair, but this makes them a question.
    let is_open = has_open_key(place) || has_open_key(to);
    (changes_kind && is_one_block(proposal) && (is_open || is_alone(proposal) && !proposal.is_surely_another()))
        .then_some(Evidence::Address)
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
    let waits = state.sides.old.find(&caller).is_some_and(|id| state.old(super::sides::Old(id)).is_open());
    equal_call(proposal).filter(|_| !waits)
}

fn equal_call(proposal: &Proposal<'_>) -> Option<Evidence> {
    (call_of(proposal.to()).is_some() && proposal.has_same_code() && proposal.comparison.fits())
        .then_some(Evidence::Attributes)
}

fn attributes(proposal: &Proposal<'_>) -> Option<Evidence> {
    (type_of(proposal.to()).is_some() && proposal.comparison.fits()).then_some(Evidence::Attributes)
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
    let shared = (is_leaf(proposal) && proposal.is_plausible() && !may_be_renamed)
        .then(|| proposal.users().shared.as_ref())??;
    // A user that is known only by this parent proves no change of name.
    (proposal.users().is_firm || !proposal.exchanges_words())
        .then(|| Evidence::User(Consumer::of(shared, &proposal.state.sides.new)))
}

/// Something in the module is paired, all that is went to the other, and what is left could be the same too.
pub(super) fn module(proposal: &Proposal<'_>) -> Option<Evidence> {
    let (Endpoint::Module(from), Endpoint::Module(to)) = (proposal.place(), &proposal.to().address) else {
        return None;
    };
    let state = proposal.state;
    let mut is_connected = false;
    for pair in &state.pairs {
        match [lies_in(&state.places[pair.old.0], from), lies_in(&state.sides.new[pair.new.0].address, to)] {
            [true, true] => is_connected = true,
            [false, true] | [false, false] => {}
            [true, false] => return None,
        }
    }
    let namesakes = if is_connected { proposal.namesakes() } else { return None };
    let assumed = proposal.assumptions();
    let follows = |(old, new): &(_, _)| match state.old(*old) {
        Status::Paired(partner) => partner == *new,
        _ if type_of(&state.sides.old[old.0]).is_none() && !state.sides.old[old.0].is_unread() => true,
        _ => {
            let own = Proposal::assuming(state, *old, *new, &assumed);
            own.is_plausible() || own.comparison.scope == Scope::Same && own.has_same_code() && !own.is_surely_another()
        }
    };
    let delivers = namesakes.iter().any(|(old, new)| state.old(*old) == Status::Paired(*new));
    (delivers && namesakes.iter().all(follows)).then_some(Evidence::Module)
}
