//! Once a parent has moved, its id is known, and its children can be matched by value.

use super::comparison::{Comparison, set_of};
use crate::stack::{ChangeId, Pair};

impl Comparison<'_> {
    /// Pairs found in the trial plans, as pairs of the original ones. None touches a pair that was tried.
    pub(super) fn revealed(&self, in_trial: &[Pair], tried: &[Pair]) -> Vec<Pair> {
        let moved = set_of(tried.iter().map(|pair| pair.from));
        let filled = set_of(tried.iter().map(|pair| pair.to));
        let in_original = in_trial.iter().filter_map(|pair| {
            let to = *self.original.planned_at.get(&(pair.to.stack, &self.trial.get(pair.to).address))?;
            Some(Pair { from: self.origin(pair.from)?, to })
        });
        in_original
            .filter(|pair| pair.from != pair.to && self.original.get(pair.to).is_desired())
            .filter(|pair| !moved.contains(&pair.from) && !filled.contains(&pair.to))
            .collect()
    }

    /// The original object behind one of the trial: where it was stored, or else the only one like it.
    fn origin(&self, id: ChangeId) -> Option<ChangeId> {
        let found = self.trial.get(id);
        let unmoved = self.original.stored_at.get(&(id.stack, found.stored_address())).copied();
        unmoved.filter(|original| self.is_same_object(*original, id.stack, found)).or(match self.twins(found) {
            [only] => Some(*only),
            _ => None,
        })
    }
}
