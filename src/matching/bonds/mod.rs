//! A given pair of two resources or modules whose keys differ. It says that the two belong together, and leaves open
//! which instance is which.
//!
//! The stages decide that as ever, without the guards that `bond_waivers` lifts. `settle` then adds the pairs that
//! only the given pair makes safe, and `shortfall` names what is left.

mod align;
#[cfg(test)]
mod tests;

use std::sync::Mutex;

use rustc_hash::FxHashMap;

use crate::address::InstanceKey;
use crate::model::{Model, New, Old, Pool};
use crate::settings::GivenPair;
use crate::value::AttributePath;
pub(super) use align::{Alignment, align};

/// One given pair, in one state.
pub(super) struct Bond {
    pub(super) given: GivenPair,
    /// All that lies under its two ends.
    pub(super) whole: Pool,
    /// The objects that a moved block in the code already takes from the one end to the other.
    pub(super) arrived: Vec<Old>,
    pub(super) parts: Vec<Part>,
}

/// The instances of one resource block on each side.
pub(super) struct Part {
    pub(super) pool: Pool,
    pub(super) same_keys: Vec<SameKey>,
    /// The objects whose `for_each` key is on both sides.
    pub(super) keeping_keys: Vec<Old>,
    /// No module's key is in question.
    pub(super) is_in_one_module: bool,
    /// For each path that was asked about, whether each side has one value there.
    pub(super) is_same_for_all: Mutex<FxHashMap<AttributePath, bool>>,
}

#[derive(Clone, Copy)]
pub(super) struct SameKey {
    pub(super) old: Old,
    pub(super) new: New,
    /// The key is a place in a list that has changed its length, and so may be another item's now.
    pub(super) may_have_shifted: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct PartId {
    bond: usize,
    part: usize,
}

#[derive(Default)]
pub(super) struct Bonds {
    pub(super) all: Vec<Bond>,
    /// A resource that is split is in several.
    of_olds: FxHashMap<Old, Vec<PartId>>,
}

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

    /// Where the pair exchanges one `for_each` key for another, the siblings that keep theirs.
    pub(super) fn siblings_keeping_keys(&self, model: &Model<'_>, old: Old, new: New) -> &[Old] {
        self.part_of(old, new).filter(|_| exchanges_a_key(model, old, new)).map_or(&[], |part| &part.keeping_keys)
    }

    pub(super) fn part_of(&self, old: Old, new: New) -> Option<&Part> {
        let mut parts = self.of_olds.get(&old)?.iter().map(|id| &self.all[id.bond].parts[id.part]);
        parts.find(|part| part.pool.news.binary_search(&new).is_ok())
    }
}

/// As from `["alice"]` to `["dave"]`.
pub(super) fn exchanges_a_key(model: &Model<'_>, old: Old, new: New) -> bool {
    let [from, to] = [old.0, new.0].map(|node| model.address(node).keys().collect::<Vec<&InstanceKey>>());
    let mut keys = from.into_iter().rev().zip(to.into_iter().rev());
    keys.any(|keys| matches!(keys, (InstanceKey::Text(from), InstanceKey::Text(to)) if from != to))
}
