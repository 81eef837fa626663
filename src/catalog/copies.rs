//! A printed plan may hide a value, and show in clear what a provider has computed from it.
//!
//! The hidden value cannot be searched for, so whatever may be such a copy counts as a secret itself.

use rustc_hash::FxHashSet;

use super::{CONVENTIONS, facts};
use crate::address::ResourceType;
use crate::plan::{Action, Change, Plan};
use crate::value::{Text, Value};

pub(super) fn add_possible_copies(plan: &mut Plan) {
    let mut configured: FxHashSet<(&ResourceType, &Text)> = FxHashSet::default();
    for change in plan.changes.iter().filter(|change| change.action == Action::Create) {
        let given = change.after.entries().iter().filter(|(_, value)| !value.is_null() && !value.is_unknown());
        configured.extend(given.map(|(name, _)| (change.address.resource_type(), name)));
    }
    for change in plan.changes.iter().filter(|change| !change.sensitive.is_empty() || change.hides_unchanged()) {
        let resource_type = change.address.resource_type();
        let is_argument = |name: &Text| {
            configured.contains(&(resource_type, name))
                || facts::of(resource_type.as_str()).is_some_and(|facts| facts.arguments().any(|own| own == &**name))
        };
        let is_own = |name: &Text| CONVENTIONS.handles.contains(name) || is_argument(name) || is_edited(change, name);
        let (own, computed): (Vec<_>, Vec<_>) = change.before.entries().iter().partition(|(name, _)| is_own(name));
        let mut plain: FxHashSet<&Value> = FxHashSet::default();
        own.iter().for_each(|(_, value)| value.for_each_leaf(&mut |_, leaf| plain.extend([leaf])));
        for (_, value) in computed {
            value.for_each_leaf(&mut |_, leaf: &Value| {
                if !leaf.is_empty() && !plain.contains(leaf) {
                    plan.secrets.add(leaf);
                }
            });
        }
    }
}

/// What a provider computes changes to an unknown, so a new value that is shown comes from the code.
fn is_edited(change: &Change, name: &str) -> bool {
    let after = change.after.get(name);
    !after.is_null() && after.is_known() && after != change.before.get(name)
}
