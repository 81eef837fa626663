//! Before Terraform 1.1, a resource that adds or drops `count` has `c` shown as `c[0]`, or the reverse, with no word of
//! where the state holds it.

use rustc_hash::FxHashSet;

use super::{Change, EngineVersion, Plan};
use crate::address::{InstanceAddress, InstanceKey, ResourceAddress};

const FIRST_WITH_PREVIOUS_ADDRESSES: EngineVersion = EngineVersion::new(1, 1);

impl Plan {
    /// Whether only the state can say where some of its objects are.
    pub(crate) fn may_hide_moves(&self) -> bool {
        self.version.is_some_and(|version| version < FIRST_WITH_PREVIOUS_ADDRESSES)
            && self.changes.iter().any(|change| other_spelling(change).is_some())
    }

    /// `holds` says whether the state has an object at an address.
    pub(crate) fn learn_hidden_moves(&mut self, holds: impl Fn(&InstanceAddress) -> bool) {
        for change in &mut self.changes {
            let stored = other_spelling(change).filter(|other| holds(other) && !holds(&change.address));
            change.previous_address = stored.map(Box::new).or(change.previous_address.take());
        }
    }

    /// Without the state: a keyless object beside `c[1]` is `c[0]`.
    pub(super) fn infer_hidden_moves(&mut self) {
        if !self.may_hide_moves() {
            return;
        }
        let stored = self.changes.iter().filter(|change| change.is_stored()).map(|change| &change.address);
        let (first, later): (Vec<_>, Vec<_>) = stored
            .filter(|own| matches!(own.key, InstanceKey::Index(_)))
            .partition(|own| own.key == InstanceKey::Index(0));
        let [first, later]: [FxHashSet<ResourceAddress>; 2] =
            [first, later].map(|all| all.iter().map(|own| own.family()).collect());
        let counted = &later - &first;
        self.learn_hidden_moves(|address| address.key == InstanceKey::Index(0) && counted.contains(&address.family()));
    }
}

fn other_spelling(change: &Change) -> Option<InstanceAddress> {
    let key = match change.address.key {
        InstanceKey::None if change.is_stored() => InstanceKey::Index(0),
        InstanceKey::Index(0) if change.is_stored() => InstanceKey::None,
        _ => return None,
    };
    Some(InstanceAddress { key, ..change.address.clone() })
}
