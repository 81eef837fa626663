//! Attributes that the code may leave out because another says the same, as a parent's id says its name.

use super::canonical::leaf;
use super::{Kind, Link, Model, NodeId, Old, Pairing, ReferenceCheck};
use crate::value::{AttributePath, Value};

impl Kind<'_> {
    /// The attribute that takes its value from this one when it is left out.
    pub(super) fn falling_back_on(&self, source: &AttributePath) -> Option<&AttributePath> {
        self.rule?.fallbacks.iter().find(|(_, own)| *own == source).map(|(path, _)| path)
    }
}

impl Model<'_> {
    pub(super) fn with_fallbacks(&self, node: NodeId, object: Value) -> Value {
        let fallbacks = self.kind_of(node).rule.into_iter().flat_map(|rule| &rule.fallbacks);
        fallbacks.fold(object, |object, (path, source)| {
            let is_omitted = || self[node].block.and_then(|block| block.sets(path.attribute())) == Some(false);
            let is_left_out = object.at(path).is_empty() || object.at(path).is_unknown() && is_omitted();
            match object.at(source) {
                Value::Text(text) if is_left_out => object.with(path.steps(), Value::text(leaf(text))),
                Value::Unknown if is_left_out => object.with(path.steps(), Value::Unknown),
                _ => object,
            }
        })
    }

    /// Checks a reference to a parent's id, where the old object holds only the parent's name.
    pub(super) fn check_by_fallback(&self, pairing: &Pairing, link: &Link, old: Old) -> Option<ReferenceCheck> {
        let path = self.kind_of(old).falling_back_on(&link.path)?;
        let name = self[old].before.at(path).as_str().filter(|name| !name.is_empty())?;
        let agrees = self.value_after_moves(pairing, link).is_some_and(|id| id.as_str().map(leaf) == Some(name));
        let parent = link.parents().find_map(|parent| pairing.new_side(parent).partner()).filter(|_| agrees);
        Some(parent.map_or(ReferenceCheck::Refuted, ReferenceCheck::Proven))
    }
}
