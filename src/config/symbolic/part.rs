//! The instances of resources and module calls that an expansion is made of.

use super::conditions::Sieve;
use super::term::Term;
use crate::address::{Endpoint, InstanceKey, Name, Resource, ResourceType};
use crate::config::expr::Arguments;
use crate::config::{Location, ModuleCall, Repetition, ResourceBlock};

/// One instance of a resource or of a module call. With an [open key](InstanceKey::is_open), it stands for many.
#[derive(Clone)]
pub(crate) struct Part<'c> {
    pub(crate) address: Endpoint,
    pub(crate) declaration: Declaration<'c>,
    /// For a resource, one name for all the types that manage its kind of object.
    pub(crate) kind: Option<&'c ResourceType>,
    pub(super) instance: Option<Repeated>,
}

#[derive(Clone, Copy)]
pub(crate) enum Declaration<'c> {
    Resource(&'c Resource, &'c ResourceBlock),
    Call(&'c Name, &'c ModuleCall),
}

#[derive(Clone)]
pub(super) struct Repeated {
    pub(super) key: InstanceKey,
    pub(super) key_term: Term,
    pub(super) value: Term,
    /// For an open key, where the keys come from.
    pub(super) sources: Option<Term>,
    /// For an open key of a `for_each`.
    pub(super) sieve: Option<Sieve>,
    /// For a spelled key, that the caller's data would override it.
    pub(super) is_default: bool,
}

impl Repeated {
    pub(super) fn spelled(key: &str, value: Term) -> Self {
        Self {
            key: InstanceKey::text(key),
            key_term: Term::text(key),
            value,
            sources: None,
            sieve: None,
            is_default: false,
        }
    }
}

impl Part<'_> {
    pub(crate) fn stands_for_many(&self) -> bool {
        self.address.last_key().is_open()
    }

    pub(crate) fn sieve(&self) -> Option<&Sieve> {
        self.instance.as_ref()?.sieve.as_ref()
    }

    pub(crate) fn has_default_key(&self) -> bool {
        self.instance.as_ref().is_some_and(|own| own.is_default)
    }

    /// A module whose files are not at hand.
    pub(crate) fn is_unread(&self) -> bool {
        matches!(self.declaration, Declaration::Call(_, call) if call.module.folder.is_none())
    }
}

impl<'c> Declaration<'c> {
    pub(super) fn repetition(self) -> &'c Repetition {
        match self {
            Self::Resource(_, block) => &block.repetition,
            Self::Call(_, call) => &call.repetition,
        }
    }

    pub(super) fn arguments(self) -> &'c Arguments {
        match self {
            Self::Resource(_, block) => &block.arguments,
            Self::Call(_, call) => &call.arguments,
        }
    }

    pub(crate) fn location(self) -> Option<&'c Location> {
        match self {
            Self::Resource(_, block) => block.location.as_ref(),
            Self::Call(_, call) => call.location.as_ref(),
        }
    }
}
