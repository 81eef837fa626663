//! Compares two terms that are written differently, in the light of what became of the variables.

use std::collections::BTreeMap;

use super::compare::{Comparer, Likeness};
use super::inputs::{Occasion, Premise};
use super::sides::{as_instance, type_of, without_open_keys};
use crate::config::symbolic::{Form, Input, Term};
use crate::value::Text;
use crate::words::Words;

impl Comparer<'_> {
    /// How alike they are, if some premises make them agree. Those are noted.
    pub(super) fn on_premises(&mut self, old: &Term, new: &Term) -> Option<Likeness> {
        if self.state.sides.inputs.say_nothing() || !old.is_sure() || !new.is_sure() {
            return None;
        }
        let key = (old.address(), new.address());
        if !self.tried.contains_key(&key) {
            let found =
                self.as_renamed(old, new).or_else(|| self.at_presets(old, new)).or_else(|| self.piecewise(old, new));
            self.tried.insert(key, (found, [old.clone(), new.clone()]));
        }
        self.tried[&key].0
    }

    fn as_renamed(&mut self, old: &Term, new: &Term) -> Option<Likeness> {
        let (from, to) = (Input::of(old)?, Input::of(new)?);
        let inputs = &self.state.sides.inputs;
        let (is_shown, is_renamed) = (inputs.is_shown(&from, &to), inputs.is_renamed(&from, &to, || self.occasion()));
        (is_shown || is_renamed).then(|| {
            self.premises.extend((!is_shown || !is_renamed).then_some(Premise::Renamed([from, to])));
            Likeness::Same
        })
    }

    fn occasion(&self) -> Occasion {
        let (from, to) = (&self.state.sides.old[self.old.0], &self.state.sides.new[self.new.0]);
        let [before, after] = [from, to].map(|own| Words::of_address(&as_instance(&without_open_keys(&own.address))));
        let type_words = type_of(to).map(|own| Words::of(own.as_str())).unwrap_or_default();
        Occasion { gains_a_word: before.to(&after).come.iter().any(|word| !type_words.has(word)), type_words }
    }

    /// A variable that both have stays open.
    fn at_presets(&mut self, old: &Term, new: &Term) -> Option<Likeness> {
        let mut used = Vec::new();
        let mut filled = |term: &Term, other: &Term, presets: &BTreeMap<Text, Text>| {
            term.with_variables(&mut |name| {
                let value = presets.get(name).filter(|_| other.variables().all(|own| own != &**name))?;
                used.push(Premise::Preset(Input::of_variable(name)));
                Some(value.clone())
            })
        };
        let [before, after] = &self.state.sides.inputs.presets;
        let (old, new) = (filled(old, new, before), filled(new, old, after));
        (old.shape() == new.shape() && !old.has_parts()).then(|| {
            self.premises.extend(used);
            Likeness::Same
        })
    }

    fn piecewise(&mut self, old: &Term, new: &Term) -> Option<Likeness> {
        let is_built_alike = match (old.form(), new.form()) {
            (Form::Map(a), Form::Map(b)) => a.keys().eq(b.keys()),
            (Form::Compound(a, these), Form::Compound(b, those)) => a == b && these.len() == those.len(),
            _ => false,
        };
        let mut pieces = is_built_alike.then(|| old.form().children().zip(new.form().children()))?;
        pieces.try_fold(Likeness::Same, |so_far, (old, new)| {
            Some(so_far.max(self.terms(old, new))).filter(|own| *own < Likeness::Rewritten)
        })
    }
}
