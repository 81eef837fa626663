//! Two arguments that are written differently, and that the code shows to have one value.

use super::compare::{Comparer, Likeness};
use crate::config::symbolic::{Circumstances, Term};
use crate::value::AttributePath;

impl Comparer<'_> {
    /// How alike they are, if they agree.
    pub(super) fn as_rewritten(&mut self, old: &Term, new: &Term) -> Option<Likeness> {
        let as_inlined = have_one_outcome(old, new).then_some(Likeness::Same);
        as_inlined.or_else(|| self.as_links(old, new)).or_else(|| self.where_the_old_exists(old, new))
    }

    /// `coalesce(var.custom_name, "logs")` is `"logs"` for every caller, if the variable is new and null by default.
    pub(super) fn at_new_defaults(&mut self, path: &AttributePath, old: &Term, new: &Term) -> Option<Likeness> {
        let outcomes = self.state.sides.in_each_run(new)?;
        let likeness = outcomes.iter().map(|own| self.terms(old, own)).max()?;
        self.narrowed.extend(outcomes);
        (likeness < Likeness::Rewritten).then(|| {
            self.overridable.insert(path.clone());
            likeness
        })
    }

    fn as_links(&mut self, old: &Term, new: &Term) -> Option<Likeness> {
        let [old, new] = match [old, new].map(Term::whole_link) {
            [None, None] => return None,
            [before, after] => [before.unwrap_or(old), after.unwrap_or(new)],
        };
        Some(self.terms(old, new)).filter(|own| *own < Likeness::Rewritten)
    }

    /// Under `count = var.tier == "gold" ? 1 : 0`, the name `"db-gold"` is `"db-${var.tier}"`.
    fn where_the_old_exists(&mut self, old: &Term, new: &Term) -> Option<Likeness> {
        let sides = self.state.sides;
        let circumstances = self.circumstances.get_or_insert_with(|| {
            Circumstances::of([&sides.old.gates(self.old.0), &sides.new.gates(self.new.0)]).unwrap_or_default()
        });
        let (old, new) = (circumstances.narrow(old)?, circumstances.narrow(new)?);
        let likeness = self.terms(&old, &new);
        self.narrowed.extend([old, new]);
        (likeness < Likeness::Rewritten).then_some(likeness)
    }
}

fn have_one_outcome(old: &Term, new: &Term) -> bool {
    let [old, new] = [old, new].map(|own| own.only_outcome().unwrap_or_else(|| own.clone()));
    old.shape() == new.shape() && old.is_sure() && !old.has_parts()
}
