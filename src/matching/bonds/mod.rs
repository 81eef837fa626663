//! A given pair of two resources or modules whose keys differ. It says that the two belong together, and leaves open
//! which instance is which.
//!
//! The stages decide that as ever, without the doubts that the user's word answers. [`settle`] then adds what only
//! that word makes safe, and a [`Shortfall`] names what is left.

mod align;
mod settle;
mod shortfall;
#[cfg(test)]
mod tests;

use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::guards::{blue_green, nothing_telling, other_module, other_owner, rotation, unknown_scope, unseen_command};
use super::judge::Waiver;
use crate::address::InstanceKey;
use crate::model::{Model, New, Old, Pool};
use crate::settings::GivenPair;
use crate::value::AttributePath;
pub(super) use align::{Alignment, align};
pub(super) use settle::settle;
pub(crate) use shortfall::Shortfall;
pub(super) use shortfall::shortfalls;

/// One given pair, in one state.
pub(super) struct Bond {
    given: GivenPair,
    /// All that lies under its two ends.
    whole: Pool,
    /// The objects that a moved block in the code already takes from the one end to the other.
    arrived: Vec<Old>,
    parts: Vec<Part>,
}

/// The instances of one resource block on each side.
struct Part {
    pool: Pool,
    same_keys: Vec<SameKey>,
    /// The objects whose `for_each` key is on both sides.
    keeping_keys: Vec<Old>,
    /// No module's key is in question.
    is_in_one_module: bool,
    /// For each path that was asked about, whether each side has one value there.
    is_same_for_all: Mutex<FxHashMap<AttributePath, bool>>,
}

#[derive(Clone, Copy)]
struct SameKey {
    old: Old,
    new: New,
    /// The key is a place in a list that has changed its length, and so may be another item's now.
    may_have_shifted: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct PartId {
    bond: usize,
    part: usize,
}

#[derive(Default)]
pub(super) struct Bonds {
    all: Vec<Bond>,
    /// A resource that is split is in several.
    of_olds: FxHashMap<Old, Vec<PartId>>,
}

const ONE_RESOURCE: Waiver = Waiver {
    guards: &[unseen_command::GUARD, unknown_scope::GUARD],
    because: "these doubts are about the resource as a whole, for which the user vouches",
};

const ONE_NAME: Waiver = Waiver {
    guards: &[rotation::GUARD, blue_green::GUARD, other_owner::GUARD, nothing_telling::GUARD],
    because: "no key gives way to another, so the words that changed are those that the user has paired",
};

const ONE_MODULE: Waiver =
    Waiver { guards: &[other_module::GUARD], because: "each side has one module, which the user has named" };

impl Bonds {
    pub(super) fn add(&mut self, bond: Bond) {
        for (part, own) in bond.parts.iter().enumerate() {
            let id = PartId { bond: self.all.len(), part };
            own.pool.olds.iter().for_each(|old| self.of_olds.entry(*old).or_default().push(id));
        }
        self.all.push(bond);
    }

    pub(super) fn holds(&self, old: Old) -> bool {
        self.of_olds.contains_key(&old)
    }

    pub(super) fn joins(&self, old: Old, new: New) -> bool {
        self.part_of(old, new).is_some()
    }

    /// The guards that the user's word answers for this pair.
    pub(super) fn waivers(&self, model: &Model<'_>, old: Old, new: New) -> Vec<Waiver> {
        let Some(part) = self.part_of(old, new) else { return Vec::new() };
        let name = (!exchanges_a_key(model, old, new)).then_some(ONE_NAME);
        [ONE_RESOURCE].into_iter().chain(name).chain(part.is_in_one_module.then_some(ONE_MODULE)).collect()
    }

    /// Where the pair exchanges one `for_each` key for another, the siblings that keep theirs.
    pub(super) fn siblings_keeping_keys(&self, model: &Model<'_>, old: Old, new: New) -> &[Old] {
        self.part_of(old, new).filter(|_| exchanges_a_key(model, old, new)).map_or(&[], |part| &part.keeping_keys)
    }

    fn part_of(&self, old: Old, new: New) -> Option<&Part> {
        let mut parts = self.of_olds.get(&old)?.iter().map(|id| &self.all[id.bond].parts[id.part]);
        parts.find(|part| part.pool.news.binary_search(&new).is_ok())
    }
}

/// As from `["alice"]` to `["dave"]`.
fn exchanges_a_key(model: &Model<'_>, old: Old, new: New) -> bool {
    let [from, to] = [old.0, new.0].map(|node| model.address(node).keys().collect::<Vec<&InstanceKey>>());
    let mut keys = from.into_iter().rev().zip(to.into_iter().rev());
    keys.any(|keys| matches!(keys, (InstanceKey::Text(from), InstanceKey::Text(to)) if from != to))
}
