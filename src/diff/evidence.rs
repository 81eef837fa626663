//! Why two parts are one object.

use super::sides::without_open_keys;
use super::uses::User;
use crate::address::Endpoint;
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
}

/// Something of the new code that uses a part.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Consumer {
    Part(Endpoint),
    Output(Text),
    Provider(Text),
}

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
        }
    }
}

impl Consumer {
    pub(super) fn of(user: &User, side: &Expansion<'_>) -> Self {
        match user {
            User::Part(id) => Self::Part(without_open_keys(&side[*id].address)),
            User::Output(name) => Self::Output(name.clone()),
            User::Provider(name) => Self::Provider(name.clone()),
        }
    }
}
