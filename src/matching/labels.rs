//! How the labels and descriptions of a pair changed, and what else ties the two together.

use super::proposal::Proposal;
use crate::catalog::CONVENTIONS;
use crate::model::{Difference, Rarity, Shape};
use crate::value::AttributePath;
use crate::words::Words;

/// Text this long, such as a policy or a script, is not equal by chance.
const SHORTEST_DISTINCTIVE: usize = 40;

impl Proposal<'_> {
    pub(super) fn differs_only_in_labels(&self) -> bool {
        self.comparison.differences.iter().all(|difference| CONVENTIONS.is_cosmetic(&difference.path))
    }

    /// Whether the value only gained or lost words, other than a number or a generation.
    pub(super) fn is_reworded(&self, path: &AttributePath) -> bool {
        let [before, after] =
            [&self.model[self.old].before, &self.model[self.new].after].map(|own| Words::of_value(own.at(path)));
        let change = before.to(&after);
        change.is_extension() && !change.is_next_generation()
    }

    /// Whether a move that is already made changes the label in the very same way.
    pub(super) fn is_changed_everywhere(&self, difference: &Difference) -> bool {
        let (model, state) = (self.model, self.state);
        let change = |old, new, path: &AttributePath| {
            (path.clone(), model.old_value(old).at(path).clone(), model.new_value(new).at(path).clone())
        };
        let known = state.memo.label_changes.get_or_init(|| {
            let moved = state.pairing.pairs().filter(|(old, new)| !old.is_at(*new));
            let changes = moved.flat_map(|(old, new)| {
                let differences = state.compare(old, new).differences.into_iter();
                let labels =
                    differences.filter(|own| own.shape == Shape::Changed && CONVENTIONS.is_cosmetic(&own.path));
                labels.map(move |own| change(old, new, &own.path))
            });
            changes.collect()
        });
        known.contains(&change(self.old, self.new, &difference.path))
    }

    /// Whether the two are tied by their place: by corresponding modules, or as the only child of a parent that moved.
    pub(super) fn is_placed(&self) -> bool {
        self.modules_correspond() || self.is_only_child()
    }

    /// Whether anything but ordinary settings ties the two together.
    pub(super) fn has_support(&self) -> bool {
        self.comparison.name.is_same()
            || self.anchors().next().is_some()
            || self.is_placed()
            || self.witnesses().exist()
            || self.shares_distinctive_text()
    }

    fn shares_distinctive_text(&self) -> bool {
        let (model, before) = (self.model, &self.model[self.old].before);
        model.new_value(self.new).entries().iter().any(|(name, value)| {
            let path = AttributePath::of_attribute(name);
            before.get(name).as_str().is_some_and(|text| text.len() >= SHORTEST_DISTINCTIVE)
                && model.old_value(self.old).get(name) == value
                && !CONVENTIONS.is_cosmetic(&path)
                && !CONVENTIONS.holds_a_handle(name)
                && model.is_configured(self.new, name)
                && model.rarity(self.old, &[path]) != Rarity::Shared
        })
    }
}
