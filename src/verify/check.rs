//! Each moved object must arrive and fare as predicted, and no other may come to harm.

use std::fmt;

use rustc_hash::FxHashSet;

use super::comparison::{Comparison, Means, changes, set_of};
use super::difference::{changed_attributes, differ};
use crate::plan::{Action, Change, ReplaceReason, Role};
use crate::stack::{ChangeId, Pair, Stack, StackId};
use crate::value::Text;

/// A pair, with what the engine may do to it without refuting it.
pub(super) struct Claim<'a> {
    pub(super) pair: Pair,
    pub(super) may_be_replaced: bool,
    pub(super) may_change: Box<dyn Fn(&str) -> bool + 'a>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    Refuted(Pair, Refutation),
    /// An object that is in no pair, and that the original plan kept.
    BystanderLost(ChangeId),
}

/// It names attributes but never values, which may be secrets.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Refutation {
    #[error("the object did not arrive at its new address")]
    NotArrived,
    #[error("another object is at the new address")]
    OtherObject,
    #[error("the object is destroyed at its new address")]
    Destroyed,
    #[error("the object is still destroyed at its old address")]
    DestroyedAtSource,
    #[error("the engine replaces the object after the move{}", Because(.0))]
    Replaced(Vec<Text>),
    #[error("the engine changes more than predicted: {}", .0.join(", "))]
    Changed(Vec<Text>),
}

struct Because<'a>(&'a [Text]);

impl fmt::Display for Because<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() { Ok(()) } else { write!(f, ", because of {}", self.0.join(", ")) }
    }
}

#[derive(PartialEq, Eq)]
enum Fate {
    Kept,
    Replaced,
}

impl Comparison<'_> {
    /// The pairs that arrive but are then replaced, or else everything that went wrong.
    pub(super) fn check(&self, claims: &[Claim<'_>]) -> Result<Vec<Pair>, Vec<Fault>> {
        let (mut replaced, mut faults) = (Vec::new(), Vec::new());
        for claim in claims {
            match self.fate(claim) {
                Ok(Fate::Kept) => {}
                Ok(Fate::Replaced) => replaced.push(claim.pair),
                Err(refutation) => faults.push(Fault::Refuted(claim.pair, refutation)),
            }
        }
        // An object at a destination either moves on or is evicted.
        let involved = set_of(claims.iter().flat_map(|claim| [claim.pair.from, claim.pair.to]));
        let with_replacements: FxHashSet<StackId> = replaced.iter().map(|pair| pair.to.stack).collect();
        for (id, change) in changes(self.original.stacks) {
            let was_kept = change.is_stored() && !change.action.destroys();
            if was_kept && !involved.contains(&id) && self.is_lost(id, with_replacements.contains(&id.stack)) {
                faults.push(Fault::BystanderLost(id));
            }
        }
        if faults.is_empty() { Ok(replaced) } else { Err(faults) }
    }

    fn fate(&self, claim: &Claim<'_>) -> Result<Fate, Refutation> {
        let Pair { from, to } = claim.pair;
        let object = self.original.get(from);
        let arrived = self.trial.planned(to.stack, &self.original.get(to).address);
        let arrived = arrived.filter(|change| change.action != Action::Create).ok_or(Refutation::NotArrived)?;
        if arrived.role == Role::Imported {
            let left = self.trial.stored(from.stack, object.stored_address());
            if self.means == Means::Blocks && left.is_some_and(|left| left.action.destroys()) {
                return Err(Refutation::DestroyedAtSource);
            }
        } else if !self.is_same_object(from, to.stack, arrived) || has_other_id(object, arrived) {
            return Err(Refutation::OtherObject);
        }

        // An import loses the values that only the state knew, and setting them again is no change.
        let is_unforeseen =
            |name: &Text| !(claim.may_change)(name) && differ(object.before.get(name), arrived.after.get(name));
        let may_be_replaced =
            is_replaced_by_order(arrived) || (claim.may_be_replaced && !is_replaced_by_import(object, arrived));
        let (fate, changed): (Fate, Vec<Text>) = match arrived.action {
            Action::NoOp => return Ok(Fate::Kept),
            Action::Update => (Fate::Kept, changed_attributes(&arrived.before, &arrived.after).cloned().collect()),
            Action::Replace(..) | Action::ForgetAndCreate if may_be_replaced => {
                (Fate::Replaced, forcing_attributes(arrived))
            }
            Action::Replace(..) | Action::ForgetAndCreate => {
                return Err(Refutation::Replaced(forcing_attributes(arrived)));
            }
            Action::Delete => return Err(Refutation::Destroyed),
            _ => return Err(Refutation::NotArrived),
        };
        let unforeseen: Vec<Text> = changed.into_iter().filter(is_unforeseen).collect();
        if unforeseen.is_empty() { Ok(fate) } else { Err(Refutation::Changed(unforeseen)) }
    }

    fn is_lost(&self, id: ChangeId, may_cascade: bool) -> bool {
        let object = self.original.get(id);
        let found = match self.means {
            Means::Blocks => self.trial.stored(id.stack, object.stored_address()),
            Means::StateMoves => self.trial.planned(id.stack, &object.address).filter(|found| found.is_stored()),
        };
        found.is_none_or(|found| {
            let is_forgotten = found.action == Action::Forget && object.action != Action::Forget;
            let is_destroyed = found.action.destroys() && !(may_cascade && is_cascade(found));
            is_forgotten || is_destroyed || !self.is_same_object(id, id.stack, found)
        })
    }
}

/// As when a plan file is stale, or comes from another workspace.
fn has_other_id(object: &Change, arrived: &Change) -> bool {
    object.address.resource_type() == arrived.address.resource_type()
        && object.before.get("id") != arrived.before.get("id")
}

/// `-replace` and `replace_triggered_by` would replace the right object too.
fn is_replaced_by_order(change: &Change) -> bool {
    change.replace_paths.is_empty()
        && matches!(change.action, Action::Replace(_, ReplaceReason::Requested | ReplaceReason::Triggered))
}

/// Whether the object as it is stored has the wanted values, so that only the import's losses replace it.
fn is_replaced_by_import(object: &Change, arrived: &Change) -> bool {
    let was_as_wanted =
        |path| arrived.after.at(path).is_known() && !differ(object.before.at(path), arrived.after.at(path));
    arrived.role == Role::Imported && arrived.replace_paths.iter().all(was_as_wanted)
}

/// Whether it is replaced only because something that it depends on is.
fn is_cascade(change: &Change) -> bool {
    matches!(change.action, Action::Replace(_, ReplaceReason::Forced | ReplaceReason::Triggered))
        && change.replace_paths.iter().all(|path| !change.after.at(path).is_known())
}

fn forcing_attributes(change: &Change) -> Vec<Text> {
    let mut names: Vec<Text> = change.replace_paths.iter().map(|path| path.attribute().into()).collect();
    names.sort();
    names.dedup();
    names
}

impl Fault {
    /// One line, with the addresses of the original `stacks`.
    pub(crate) fn describe(&self, stacks: &[Stack]) -> String {
        match self {
            Self::Refuted(pair, refutation) => format!("{}: {refutation}", pair.name(stacks)),
            Self::BystanderLost(id) => format!("{} is kept without the moves, and lost with them", id.name(stacks)),
        }
    }
}
