//! What is decided so far. Evidence and guards read it, and only the solver changes it.

use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::bonds::Bonds;
use super::list_owners::{List, ListOwners};
use super::owners::Owners;
use crate::model::{Comparison, Evidence, Model, New, NodeId, Nodes, Old, Pairing, Pool};
use crate::value::{AttributePath, Value};

pub(super) struct State<'m> {
    pub(super) model: &'m Model<'m>,
    /// The id of a guard that a test has switched off.
    pub(super) disabled_guard: Option<&'static str>,
    pub(super) bonds: &'m Bonds,
    pub(super) pairing: Pairing,
    /// Contested nodes whose object does not fit their own instance.
    pub(super) released: FxHashSet<NodeId>,
    /// Contested nodes whose moves, in an earlier attempt, added up to a needless destroy.
    pub(super) pinned: FxHashSet<NodeId>,
    pub(super) memo: Memo,
    /// Of the instances that were paired on a final comparison.
    pub(super) comparisons: Vec<(New, Box<Comparison>)>,
}

/// What each holds, and how deep it lies.
type TwoModules = ([Nodes; 2], [usize; 2]);

/// Answers that cost a pass over many nodes. They hold until the next full round.
#[derive(Default)]
pub(super) struct Memo {
    pub(super) differing_namesakes: Mutex<FxHashMap<TwoModules, Vec<Old>>>,
    /// By the old list and the new.
    pub(super) list_owners: Mutex<FxHashMap<[List; 2], Arc<ListOwners>>>,
    pub(super) owners: OnceLock<Owners>,
    /// Each label that some move changes, with its old and its new value.
    pub(super) label_changes: OnceLock<FxHashSet<(AttributePath, Value, Value)>>,
}

impl<'m> State<'m> {
    pub(super) fn new(
        model: &'m Model<'m>,
        disabled_guard: Option<&'static str>,
        bonds: &'m Bonds,
        pairing: Pairing,
    ) -> Self {
        let (released, pinned, comparisons) = Default::default();
        Self { model, disabled_guard, bonds, pairing, released, pinned, comparisons, memo: Memo::default() }
    }

    pub(super) fn compare(&self, old: Old, new: New) -> Comparison {
        self.model.compare(&self.pairing, old, new)
    }

    /// A contested node is held at its address until it is released, or one of its sides is taken.
    pub(super) fn is_held(&self, node: NodeId) -> bool {
        self.pairing.are_open(Old(node), New(node)) && !self.released.contains(&node)
    }

    /// Those that are open, and not held.
    pub(super) fn free(&self, pool: &Pool) -> Pool {
        let is_free_old = |old: &Old| self.pairing.old(*old).is_open() && !self.is_held(old.0);
        let is_free_new = |new: &New| self.pairing.new_side(*new).is_open() && !self.is_held(new.0);
        Pool {
            olds: pool.olds.iter().copied().filter(is_free_old).collect(),
            news: pool.news.iter().copied().filter(is_free_new).collect(),
        }
    }

    /// The object that the instance is, or stands in for at its address.
    pub(super) fn old_self(&self, new: New) -> Option<Old> {
        let partner = self.pairing.new_side(new).partner().filter(|_| !self.is_renewed(new));
        partner.or(self.is_trusted_in_place(new.0).then_some(Old(new.0)))
    }

    pub(super) fn new_self(&self, old: Old) -> Option<New> {
        let partner = self.pairing.old(old).partner().filter(|new| !self.is_renewed(*new));
        partner.or(self.is_trusted_in_place(old.0).then_some(New(old.0)))
    }

    /// A user that stays at its address is the same user, even if it is replaced on the way.
    pub(super) fn successor(&self, user: Old) -> Option<New> {
        self.new_self(user).or(self.is_held(user.0).then_some(New(user.0)))
    }

    pub(super) fn predecessor(&self, user: New) -> Option<Old> {
        self.old_self(user).or(self.is_held(user.0).then_some(Old(user.0)))
    }

    pub(super) fn is_renewed(&self, new: New) -> bool {
        self.pairing.evidence(new) == Some(&Evidence::Renewed)
    }

    /// A cascading replacement. An update that is held may be part of a shift, and so says nothing.
    fn is_trusted_in_place(&self, node: NodeId) -> bool {
        self.is_held(node) && self.model[node].change.action.creates()
    }

    /// Whether the address has only been wrapped, unwrapped or rekeyed. In a shared module, all are called `this`.
    pub(super) fn keeps_its_address_name(&self, old: Old, new: New) -> bool {
        let (from, to) = (self.model.address(old), self.model.address(new));
        let calls = from.module.steps().last().zip(to.module.steps().last());
        from.resource == to.resource
            && (calls.is_none_or(|(from, to)| from.name == to.name) || self.modules_correspond(old, new))
    }

    /// Whether other moves lead from the one's module to the other's, or it is one resource of one module.
    ///
    /// The root holds anything, so it corresponds to nothing.
    pub(super) fn modules_correspond(&self, old: Old, new: New) -> bool {
        let (from, to) = (self.model.address(old), self.model.address(new));
        let modules = (self.model[old].module, self.model[new].module);
        !from.module.is_root()
            && !to.module.is_root()
            && if modules.0 == modules.1 {
                from.resource == to.resource
            } else {
                self.pairing.connects(modules.0, modules.1)
            }
    }

    /// The innermost module instance around the node that is on both sides of the plan, and that nothing has left
    /// for another or entered from one. `None` stands for the root.
    pub(super) fn home(&self, node: NodeId) -> Option<Nodes> {
        self.model.lasting_module(node).filter(|inside| {
            let module = self.model[node].module;
            let mut linked = self.pairing.destinations(module).chain(self.pairing.origins(module));
            linked.all(|other| self.model.in_module(other).next().is_some_and(|member| inside.contains(member)))
        })
    }
}
