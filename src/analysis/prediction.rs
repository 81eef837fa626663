//! What one move will change in its object, and how sure that is.

use super::certainty::Outlook;
use super::forecast::{Effect, Forecast};
use super::{Context, ValueChange};
use crate::model::{Comparison, Evidence, New, Old, ReferenceCheck, Shape};
use crate::value::{AttributePath, Text, Value};

/// What the plan will still do to an object once it has moved.
pub(crate) struct Prediction {
    pub(crate) effect: Effect,
    /// No other effect is possible.
    pub(crate) is_certain: bool,
    /// Nothing that changes, or may, replaces the object.
    pub(crate) stays_in_place: bool,
    pub(crate) changes: Vec<ValueChange>,
    /// Values that are unknown until apply, or that differ in a spelling which the provider may ignore.
    pub(crate) may_change: Vec<AttributePath>,
    /// Top-level attributes that are not known to stay as they are.
    unsure: Vec<Text>,
    pub(super) tolerates_replacement: bool,
}

impl Prediction {
    pub(super) fn new(context: &Context<'_>, forecast: &Forecast, old: Old, new: New, comparison: &Comparison) -> Self {
        let (from, to, kind) = (&context.model[old], &context.model[new], context.model.kind_of(new));
        let differences = forecast.differences(context, old, new, comparison);
        let mut changes: Vec<ValueChange> = differences
            .iter()
            .map(|difference| context.change_at(old, new, &difference.path, difference.shape))
            .collect();
        changes.dedup_by(|a, b| a.path == b.path);
        let is_proven = |name: &Text| {
            let mut links = to
                .links
                .iter()
                .zip(&comparison.references)
                .filter(|(link, _)| link.path.attribute() == &**name)
                .peekable();
            links.peek().is_some()
                && links.all(|(link, check)| {
                    link.is_exact() && link.path.steps().len() == 1 && matches!(check, ReferenceCheck::Proven(_))
                })
        };
        let unsure: Vec<&(Text, Value)> = to
            .after
            .entries()
            .iter()
            .filter(|(name, value)| from.before.get(name) != value && !is_proven(name))
            .collect();
        let path = AttributePath::of_attribute;
        // Matching sees through spellings that a provider may not.
        let is_respelled = |(name, value): &&(Text, Value)| {
            value.is_known()
                && !(value.is_empty() && from.before.get(name).is_empty())
                && kind.forces_replacement(&path(name))
        };
        let effect = forecast.effect(new).unwrap_or(Effect::Unchanged);
        let is_given = context.pairing.evidence(new) == Some(&Evidence::Given);
        let is_explained = effect == Effect::Replaced
            || !kind.is_fully_described() && !changes.is_empty()
            || unsure.iter().any(is_respelled);
        let outlook = Outlook { context, forecast, old, new, comparison, differences: &differences };
        let doubts = outlook.doubts();
        let mut may_change: Vec<AttributePath> =
            doubts.iter().map(|path| context.change_at(old, new, path, Shape::Repointed).path).collect();
        may_change.dedup();
        Self {
            effect,
            is_certain: outlook.is_certain(effect, &doubts),
            stays_in_place: effect != Effect::Replaced && outlook.stays_in_place(&doubts),
            may_change,
            tolerates_replacement: from.change.tainted
                || comparison.identity.is_same() && kind.is_fully_described()
                || is_explained && !is_given,
            unsure: unsure
                .iter()
                .map(|(name, _)| if to.own_name(name) == &**name { name.clone() } else { to.own_name(name).into() })
                .collect(),
            changes,
        }
    }

    /// Whether a change to this top-level attribute is predicted, or cannot be ruled out before apply.
    pub(crate) fn allows_change_to(&self, attribute: &str) -> bool {
        self.unsure.iter().any(|name| &**name == attribute)
            || self.changes.iter().any(|change| change.path.attribute() == attribute)
    }
}
