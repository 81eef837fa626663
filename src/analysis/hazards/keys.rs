//! The values on which the two sides of an overlap meet.

use rustc_hash::FxHashMap;

use crate::address::ResourceType;
use crate::analysis::Context;
use crate::catalog::{JoinSide, Overlap, Side};
use crate::model::{New, NodeId};
use crate::value::{AttributePath, Step, Value};

/// Bounds the product of a rule's lists, such as its address ranges.
const MAX_KEYS: usize = 1024;

/// One value for each join, null where the attributes are empty.
pub(super) type Key = Vec<Value>;

/// Nodes by their type.
pub(super) struct ByType<'m, T>(FxHashMap<&'m ResourceType, Vec<T>>);

impl<'m, T: Copy + Into<NodeId>> ByType<'m, T> {
    pub(super) fn new(context: &Context<'m>, nodes: impl IntoIterator<Item = T>) -> Self {
        let mut all: FxHashMap<&ResourceType, Vec<T>> = FxHashMap::default();
        let nodes: Vec<T> = nodes.into_iter().collect();
        for family in nodes.chunk_by(|a, b| context.model[*a].family == context.model[*b].family) {
            all.entry(context.model.address(family[0]).resource_type()).or_default().extend(family);
        }
        Self(all)
    }

    pub(super) fn of(&self, types: &[ResourceType]) -> Vec<T> {
        types.iter().filter_map(|name| self.0.get(name)).flatten().copied().collect()
    }

    pub(super) fn groups(&self) -> impl Iterator<Item = (&'m ResourceType, &[T])> {
        self.0.iter().map(|(name, nodes)| (*name, nodes.as_slice()))
    }
}

/// The instance's values as they are spelled, with the references that the moves make known filled in.
pub(super) fn spelled_after_moves(context: &Context<'_>, new: New) -> Value {
    let node = &context.model[new];
    let mut values = node.after.clone();
    // An unknown that refers to nothing is the provider's to fill, and so is as good as unset.
    for (name, _) in node.after.entries().iter().filter(|(name, value)| value.is_unknown() && !node.copies(name)) {
        values = values.with(&[Step::Key(name.clone())], Value::Null);
    }
    for link in node.links.iter().filter(|link| node.after.at(&link.path).is_unknown()) {
        if let Some(value) = context.model.value_after_moves(context.pairing, link) {
            values = values.with(link.path.steps(), value);
        }
    }
    values
}

/// `spelled_after_moves`, in canonical form.
pub(super) fn after_moves(context: &Context<'_>, new: New) -> Value {
    context.model.canonical(new.0, &spelled_after_moves(context, new))
}

/// Each combination of the side's values. Those with an unknown are left out, and then the list is not whole.
pub(super) fn keys(overlap: &Overlap, side: Side, object: &Value) -> (Vec<Key>, bool) {
    let (mut keys, mut is_whole): (Vec<Key>, bool) = (vec![Vec::new()], true);
    for (position, join) in overlap.joins(side).enumerate() {
        let mut values = leaves(object, join);
        if values.is_empty() && position > 0 {
            values.push(Value::Null);
        }
        is_whole &= values.iter().all(Value::is_known) && keys.len() * values.len() <= MAX_KEYS;
        values.retain(Value::is_known);
        let longer =
            keys.iter().flat_map(|key| values.iter().map(move |own| [key, std::slice::from_ref(own)].concat()));
        keys = longer.take(MAX_KEYS).collect();
    }
    (keys, is_whole)
}

pub(super) fn leaves(object: &Value, join: &JoinSide) -> Vec<Value> {
    let paths = match join {
        JoinSide::Attributes(paths) => paths,
        JoinSide::Text(template) => return vec![template.fill(object).unwrap_or(Value::Unknown)],
    };
    let mut leaves = Vec::new();
    for path in paths {
        let nested: AttributePath = path.steps().iter().skip(1).cloned().collect();
        object.get(path.attribute()).for_each_leaf(&mut |steps, leaf| {
            if nested.overlaps(&steps.into()) {
                leaves.push(leaf.clone());
            }
        });
    }
    leaves
}
