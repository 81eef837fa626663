//! The blocks of one attempt, each with what it is there to move.

use rustc_hash::FxHashSet;

use super::site::Site;
use super::statement::{Reach, Statement};
use crate::address::{Endpoint, ModuleInstance, ResourceAddress};
use crate::moves::inventory::ObjectId;

/// What a block is there to move.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Purpose {
    Modules(ModuleInstance, Reach),
    Family(ResourceAddress),
    Object(ObjectId),
    /// It spells out an implied move that another block turns off.
    Implied,
}

impl Purpose {
    /// Lower for a block that moves more.
    pub(super) fn fineness(&self) -> usize {
        match self {
            Self::Modules(module, reach) => module.steps().len() * 2 + usize::from(*reach == Reach::Instance),
            Self::Family(_) => usize::MAX - 1,
            Self::Object(_) | Self::Implied => usize::MAX,
        }
    }
}

#[derive(Clone)]
pub(super) struct Limits {
    pub(super) instances_only: bool,
    /// What failed in earlier drafts. An object that is listed takes a detour.
    pub(super) banned: FxHashSet<Purpose>,
}

#[derive(Default)]
pub(super) struct Draft {
    pub(super) statements: Vec<Statement>,
    pub(super) purposes: Vec<Purpose>,
    pub(super) doubted_modules: usize,
}

impl Draft {
    pub(super) fn add(&mut self, site: &Site<'_>, purpose: Purpose, from: Endpoint, to: Endpoint) {
        let to = site.aim(&from, to);
        self.statements.push(Statement::in_root(from, to));
        self.purposes.push(purpose);
    }
}
