//! Whether the forecast effect of a move is the only one possible, or just the likeliest.

use super::Context;
use super::forecast::{Effect, Forecast};
use crate::catalog::{CONVENTIONS, Replacement};
use crate::model::{Comparison, Difference, Link, New, Old, ReferenceCheck, Shape};
use crate::value::{AttributePath, Text, Value};

/// One pair, with what the forecast found of it.
pub(super) struct Outlook<'a> {
    pub(super) context: &'a Context<'a>,
    pub(super) forecast: &'a Forecast,
    pub(super) old: Old,
    pub(super) new: New,
    pub(super) comparison: &'a Comparison,
    pub(super) differences: &'a [Difference],
}

impl Outlook<'_> {
    /// The values that are not forecast to change, but may.
    pub(super) fn doubts(&self) -> Vec<AttributePath> {
        let (model, to) = (self.context.model, &self.context.model[self.new]);
        let is_open = |(link, check): &(&Link, ReferenceCheck)| {
            !self.is_proven(link, *check) || link.parents().any(|parent| self.may_give_another_value(link, parent))
        };
        let links = model.checked_links(self.new, self.comparison).filter(is_open).map(|(link, _)| link.path.clone());
        let values = to.after.entries().iter().filter(|(name, value)| self.is_unsettled(name, value));
        let mut doubts: Vec<AttributePath> =
            links.chain(values.map(|(name, _)| AttributePath::of_attribute(name))).collect();
        doubts.extend(self.comparison.tolerated_differences.iter().map(|own| own.path.clone()));
        doubts.extend(model.withheld_arguments(self.old, self.new));
        let sides = [&model[self.old], to].into_iter().filter_map(|node| node.change.withheld.as_ref());
        doubts.extend(sides.flat_map(|withheld| withheld.reformatted.iter().cloned()));
        doubts.retain(|path| !to.ignores(path) && !self.differences.iter().any(|known| known.path.overlaps(path)));
        doubts.sort();
        doubts.dedup();
        doubts
    }

    pub(super) fn is_certain(&self, effect: Effect, doubts: &[AttributePath]) -> bool {
        let mut sure = self.differences.iter().filter(|difference| self.is_sure(difference));
        let model = self.context.model;
        // A printed plan does not say whether an object that it destroys is tainted, nor what it hides in the others.
        let hides_values = model.is_printed(self.old) || model[self.new].change.hides_unchanged();
        match effect {
            Effect::Unchanged | Effect::Updated if hides_values => false,
            Effect::Unchanged => doubts.is_empty(),
            Effect::Updated => sure.next().is_some() && self.stays_in_place(doubts),
            Effect::Replaced => {
                self.context.model[self.old].change.tainted
                    || sure.any(|difference| self.replacement(&difference.path) == Replacement::Always)
            }
        }
    }

    /// Whether neither the changes nor the doubtful values can replace the object.
    pub(super) fn stays_in_place(&self, doubts: &[AttributePath]) -> bool {
        let mut paths = self.differences.iter().map(|difference| &difference.path).chain(doubts);
        paths.all(|path| self.replacement(path) == Replacement::Never && !self.shrinks(path))
    }

    fn replacement(&self, path: &AttributePath) -> Replacement {
        self.context.model.kind_of(self.new).replacement(path)
    }

    /// A list that is known to hold just the old parents counts, but not a text that merely mentions them.
    fn is_proven(&self, link: &Link, check: ReferenceCheck) -> bool {
        let held = self.context.model[self.old].before.at(&link.path);
        match check {
            ReferenceCheck::Proven(_) if link.is_exact() || held.scalar().is_some() => true,
            ReferenceCheck::Proven(_) | ReferenceCheck::Confirmed(_) => {
                !held.items().is_empty() && held.items().len() == link.possible_parents().count()
            }
            _ => false,
        }
    }

    /// An update keeps the parent's id, but may change whatever else it computes.
    fn may_give_another_value(&self, link: &Link, parent: New) -> bool {
        let model = self.context.model;
        let updated = self.context.object_of(parent).filter(|_| self.forecast.effect(parent) == Some(Effect::Updated));
        updated.is_some_and(|old| {
            let handles = || CONVENTIONS.handles.iter().filter_map(|name| model[old].before.get(name).as_str());
            let mut holds_a_handle = false;
            model[self.old].before.at(&link.path).for_each_leaf(&mut |_, leaf| {
                holds_a_handle |= leaf.as_str().is_some_and(|text| handles().any(|own| text.contains(own)));
            });
            !holds_a_handle || !old.is_at(parent) && self.may_be_replaced(old, parent)
        })
    }

    /// A parent that is updated may turn out replaced, which would change every reference to it.
    fn may_be_replaced(&self, old: Old, parent: New) -> bool {
        let comparison = &self.context.compare(old, parent);
        let differences = &self.forecast.differences(self.context, old, parent, comparison);
        !Outlook { old, new: parent, comparison, differences, ..*self }.stays_in_place(&[])
    }

    /// The facts hold no answer for a size that is written as text, such as `10Gi`, and few things can shrink in place.
    fn shrinks(&self, path: &AttributePath) -> bool {
        let size = |value: &Value| value.as_str()?.trim_end_matches(char::is_alphabetic).parse::<f64>().ok();
        let model = self.context.model;
        let sizes = size(model[self.old].before.at(path)).zip(size(model[self.new].after.at(path)));
        !CONVENTIONS.is_cosmetic(path) && sizes.is_some_and(|(before, after)| after < before)
    }

    /// Only the files show `ignore_changes`. An order may mean nothing, and an open reference may give the old value.
    fn is_sure(&self, difference: &Difference) -> bool {
        let (model, to) = (self.context.model, &self.context.model[self.new]);
        let is_repointed = |(link, check): (&Link, ReferenceCheck)| {
            link.path == difference.path && check >= ReferenceCheck::Contradicted
        };
        model.has_files(to)
            && match difference.shape {
                Shape::Reordered => false,
                Shape::Repointed => model.checked_links(self.new, self.comparison).any(is_repointed),
                Shape::Added | Shape::Removed | Shape::Changed => true,
            }
    }

    /// Whether a value that no reference explains is unknown, or agrees only once its spelling is set aside.
    fn is_unsettled(&self, name: &Text, after: &Value) -> bool {
        let (model, to) = (self.context.model, &self.context.model[self.new]);
        let before = model[self.old].before.get(name);
        if before == after {
            false
        } else if after.is_unknown() {
            !to.links.iter().any(|link| link.path == AttributePath::of_attribute(name))
                && to.block.and_then(|block| block.sets(to.own_name(name))) == Some(true)
        } else if before.is_empty() && after.is_empty() {
            // These providers store exactly what the code says, and null is not `{}`.
            model.kind_of(self.new).is_logical()
        } else {
            has_new_text(before, after)
        }
    }
}

/// Order, and what the provider filled in, are left to the comparison.
fn has_new_text(before: &Value, after: &Value) -> bool {
    let (mut held, mut is_new) = (Vec::new(), false);
    before.for_each_leaf(&mut |_, leaf| held.extend(leaf.scalar()));
    held.sort_unstable();
    after.for_each_leaf(&mut |_, leaf| {
        is_new |= !leaf.is_empty() && leaf.scalar().is_some_and(|text| held.binary_search(&text).is_err());
    });
    is_new
}
