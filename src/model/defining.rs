//! Which attributes make an object what it is, as opposed to its settings.

use super::mentions::is_part_of;
use super::{Comparison, Difference, Model, New, Old, Shape};
use crate::catalog::CONVENTIONS;
use crate::value::{AttributePath, Value};

impl Model<'_> {
    /// A difference that forces replacement, or that looks as if it could where no rule says what does.
    pub(crate) fn defining_difference<'c>(
        &self,
        old: Old,
        new: New,
        comparison: &'c Comparison,
    ) -> Option<&'c Difference> {
        let kind = self.kind_of(new);
        comparison.differences.iter().find(|difference| {
            kind.forces_replacement(&difference.path)
                || kind.identifies(&difference.path)
                || !kind.is_fully_described() && self.looks_defining(difference, old, new, comparison)
        })
    }

    /// Whether it makes another object if the reference at this path leads to another parent.
    pub(crate) fn is_defined_by_parent(&self, old: Old, new: New, path: &AttributePath) -> bool {
        let kind = self.kind_of(new);
        kind.identifies(path)
            || kind.forces_replacement(path)
            || !kind.is_fully_described() && (self.is_in_id(old, path) || is_place(path) || is_designation(path))
    }

    /// They may be one object with some settings or labels changed.
    pub(crate) fn is_plausible(&self, old: Old, new: New, comparison: &Comparison) -> bool {
        let keeps_its_name = comparison.name.difference().is_none_or(|path| CONVENTIONS.is_label(path));
        !comparison.is_ruled_out()
            && (comparison.identity.is_same()
                || keeps_its_name && self.defining_difference(old, new, comparison).is_none())
    }

    /// Whether the difference cannot be one of name: a label, a number, a switch, or a list that keeps some item.
    pub(crate) fn is_amount(&self, old: Old, new: New, Difference { path, shape }: &Difference) -> bool {
        let (before, after) = (self[old].before.at(path), self[new].after.at(path));
        let is_number = |value: &Value| {
            matches!(value, Value::Bool(_))
                || value.is_empty()
                || value.scalar().is_some_and(|own| own.parse::<f64>().is_ok())
        };
        let is_a_name = is_place(path) || is_designation(path) || self.kind_of(new).names(path);
        *shape != Shape::Repointed
            && (CONVENTIONS.is_cosmetic(path)
                || is_number(before) && is_number(after) && !is_a_name
                || before.items().iter().any(|item| after.items().contains(item)) && !is_a_name)
    }

    fn looks_defining(&self, difference: &Difference, old: Old, new: New, comparison: &Comparison) -> bool {
        let path = &difference.path;
        let is_text = [&self[old].before, &self[new].after].iter().any(|side| side.at(path).as_str().is_some());
        // `token_type` is a mere setting once the id shows what the object is called.
        let designates = || {
            is_designation(path)
                && difference.shape != Shape::Added
                && (CONVENTIONS.designations.contains(path.attribute())
                    || path.attribute().ends_with("name")
                    || self.shared_shown_name(old, new, comparison).is_none())
        };
        let is_parent = || is_place(path) || self.is_handle_of_another(old, self[old].before.at(path));
        !CONVENTIONS.is_cosmetic(path) && (self.is_in_id(old, path) || is_text && (is_parent() || designates()))
    }

    fn is_in_id(&self, old: Old, path: &AttributePath) -> bool {
        let node = &self[old];
        let mut ids = CONVENTIONS.handles.iter().filter_map(|key| node.before.get(key).as_str());
        node.change.identity.find(path.attribute()).is_some()
            || matches!(node.before.at(path), Value::Text(value) | Value::Number(value) if ids.any(|id| is_part_of(value, id)))
    }
}

pub(crate) fn is_place(path: &AttributePath) -> bool {
    path.keys().last().is_some_and(|key| CONVENTIONS.places.end(key))
}

pub(crate) fn is_designation(path: &AttributePath) -> bool {
    path.keys().last().is_some_and(|key| CONVENTIONS.designations.end(key))
}
