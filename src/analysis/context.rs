//! The model with its decided pairs, which all the parts of the analysis read.

use std::sync::OnceLock;

use super::value_change::{ValueChange, value_change};
use crate::model::{Comparison, Model, New, NodeId, Old, Pairing, Shape};
use crate::plan::Role;
use crate::stack::{ChangeId, Pair};
use crate::value::{AttributePath, Secrets, Shown, Value};

pub(super) struct Context<'a> {
    pub(super) model: &'a Model<'a>,
    pub(super) pairing: &'a Pairing,
    pub(super) secrets: &'a Secrets,
    /// One instance of each resource that asks to be created before it is destroyed.
    pub(super) creating_first: OnceLock<Vec<NodeId>>,
}

impl<'a> Context<'a> {
    pub(super) fn new(model: &'a Model<'a>, pairing: &'a Pairing, secrets: &'a Secrets) -> Self {
        Self { model, pairing, secrets, creating_first: OnceLock::new() }
    }

    pub(super) fn id(&self, node: impl Into<NodeId>) -> ChangeId {
        self.model[node].id
    }

    pub(super) fn pair(&self, old: Old, new: New) -> Pair {
        Pair { from: self.id(old), to: self.id(new) }
    }

    pub(super) fn compare(&self, old: Old, new: New) -> Comparison {
        self.model.compare(self.pairing, old, new)
    }

    pub(super) fn change_at(&self, old: Old, new: New, path: &AttributePath, shape: Shape) -> ValueChange {
        let (from, to) = (&self.model[old], &self.model[new]);
        let after = if shape == Shape::Repointed { &Value::Unknown } else { to.after.at(path) };
        // After a conversion the two sides know the attribute by different names, and either may mark it.
        let is_marked =
            from.change.sensitive_mark(&from.own_path(path)).is_some() && from.own_path(path) != to.own_path(path);
        let mut change = value_change(
            self.model.stacks,
            self.secrets,
            self.pair(old, new),
            &to.own_path(path),
            [from.before.at(path), after],
        );
        if is_marked {
            change =
                ValueChange { path: change.path.steps()[..1].into(), before: Shown::hidden(), after: Shown::hidden() };
        }
        change
    }

    /// The object that an instance has after the moves. None if no move can cross the two types.
    pub(super) fn object_of(&self, new: New) -> Option<Old> {
        self.pairing.new_side(new).partner().filter(|old| self.model.can_move(*old, new))
    }

    /// The instance that has the object after the moves.
    pub(super) fn instance_of(&self, old: Old) -> Option<New> {
        let is_current = self.model[old].change.role != Role::Deposed;
        self.pairing.old(old).partner().filter(|new| is_current && self.model.can_move(old, *new))
    }
}
