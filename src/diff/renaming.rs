//! The words that a pair's address and name lose and gain.

use super::compare::{Comparison, Likeness, at};
use super::names::can_be_equal;
use super::proposal::Proposal;
use super::sides::{as_instance, type_of, without_open_keys};
use crate::address::InstanceAddress;
use crate::config::symbolic::Term;
use crate::words::{WordChange, Words};

impl Proposal<'_> {
    /// For the words of their names.
    pub(super) fn addresses(&self) -> [InstanceAddress; 2] {
        [self.place(), &self.to().address].map(|own| as_instance(&without_open_keys(own)))
    }

    pub(super) fn renaming(&self) -> WordChange {
        let [from, to] = self.addresses();
        Words::of_address(&from).to(&Words::of_address(&to))
    }

    /// A word that the address loses, and that the old term has but the new one has not, as a word of the new name comes.
    pub(super) fn echo_in(&self, terms: &[Term; 2]) -> Option<[String; 2]> {
        let address = self.renaming();
        if address.gone.is_empty() || address.come.is_empty() {
            return None;
        }
        let [before, after] = terms.each_ref().map(words_in);
        let values = before.to(&after);
        let gone = address.gone.iter().find(|word| values.gone.contains(word))?;
        Some([gone.clone(), address.come.iter().find(|word| values.come.contains(word))?.clone()])
    }

    /// Its name is put together otherwise, from much the same words, as from `"logs-prod"` to `"logs-${var.env}"`.
    pub(super) fn may_keep_its_name(&self) -> bool {
        let Comparison { identity, name, .. } = &self.comparison;
        let Some((path, Likeness::Rewritten)) = identity.difference().or(name.difference()) else { return false };
        let [Some(old), Some(new)] = self.bodies().map(|body| at(&body, path)) else { return false };
        let (before, after) = (words_in(&old), words_in(&new));
        let change = before.to(&after);
        let kept = before.into_list().len() - change.gone.len();
        kept >= change.gone.len().min(change.come.len()).max(1)
            && can_be_equal(&old, &new)
            && !self.state.sides.inputs.tell_apart(&old, &new)
            && self.echo_in(&[old, new]).is_none()
    }

    /// A resource that changes only its module, or how its name is spelled.
    pub(super) fn keeps_its_name(&self) -> bool {
        let ([from, to], renaming) = (self.addresses(), self.renaming());
        self.kind().is_some() && (from.resource == to.resource || renaming.gone.is_empty() && renaming.come.is_empty())
    }

    /// Its address loses no word, and gains only those of its type, as from `uploads` to `module.uploads_kms.main`.
    pub(super) fn keeps_its_words(&self) -> bool {
        let renaming = self.renaming();
        renaming.gone.is_empty() && self.are_of_its_type(&renaming.come)
    }

    pub(super) fn are_of_its_type(&self, words: &[String]) -> bool {
        let of_type = type_of(self.to()).map(|own| Words::of(own.as_str())).unwrap_or_default();
        words.iter().all(|word| of_type.has(word))
    }

    /// Its address loses a word and gains another.
    pub(super) fn exchanges_words(&self) -> bool {
        let renaming = self.renaming();
        !renaming.gone.is_empty() && !renaming.come.is_empty()
    }
}

fn words_in(term: &Term) -> Words {
    let mut words = Words::default();
    term.texts().for_each(|text| words.add(text));
    words
}
