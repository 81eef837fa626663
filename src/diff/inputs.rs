//! What became of a module's variables: which have another name now, and which have a value that the folder gives.

use std::collections::{BTreeMap, BTreeSet};

use super::callers::CallerEdits;
use super::edited_files::EditedFiles;
use crate::address::InstanceKey;
use crate::catalog::ProviderRequirement;
use crate::config::symbolic::{Input, Term};
use crate::config::{ListEdit, Module, Presets};
use crate::value::{Text, Value};
use crate::words::Words;

/// What a pair rests on, beyond the code of the two. It makes the pair a question.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Premise {
    /// Callers give the second what they gave the first.
    Renamed([Input; 2]),
    /// No run overrides the value that the folder gives the variable.
    Preset(Input),
    /// The variable gives what it gave before, though a text in it was edited.
    Unaffected(Input),
    /// Each index still stands for its item, though the list in the variable was edited.
    SameItems(Input),
    /// The file of this name gives it what it gave before, though it was edited.
    UnaffectedByFile(Text),
    /// No caller's data overrides the default entry of this key, and so keeps an object under it.
    KeyNotGiven(InstanceKey),
    /// The provider is new enough to move an object between the two types, which no lock file shows.
    Provider(ProviderRequirement),
}

pub(super) struct Inputs {
    /// Each input that only the old code has, with one that only the new code has and that is called much like it.
    alike: Vec<Kinship>,
    /// Likewise, whatever they are called, where the variable files give the new one what they gave the old one.
    shown: Vec<[Input; 2]>,
    /// For the old side and the new.
    pub(super) presets: [BTreeMap<Text, Text>; 2],
    /// Each variable with an attribute whose text was edited.
    pub(super) edited: BTreeSet<(Text, Text)>,
    pub(super) list_edits: BTreeMap<Text, ListEdit>,
    /// The variables to which the caller gives another value now.
    pub(super) given_otherwise: BTreeSet<Text>,
    /// The new variables that may hold what callers gave to old ones, or that a caller or a unit gives a value.
    pub(super) may_be_set: BTreeSet<Text>,
    /// The new variables that the variable files set in every run.
    pub(super) always_set: BTreeSet<Text>,
    /// The attributes that a default, a variable file or a caller gives.
    given_attributes: BTreeSet<Text>,
    pub(super) files: EditedFiles,
    /// What each variable file gives the variables that only the new code has, where it gives any.
    pub(super) runs: Vec<BTreeMap<Text, Value>>,
}

#[derive(Clone)]
struct Kinship {
    old: Input,
    new: Input,
    loses_words: bool,
    gained: Vec<String>,
    kept: BTreeSet<String>,
}

/// The pair for whose sake two inputs are compared.
pub(super) struct Occasion {
    pub(super) type_words: Words,
    /// Its address gains a word, so a variable that gains or loses one may be for another object.
    pub(super) gains_a_word: bool,
}

impl Inputs {
    pub(super) fn new(
        [old, new]: [&Module; 2],
        presets: &[Presets; 2],
        files: EditedFiles,
        callers: &CallerEdits,
    ) -> Self {
        let (before, after) = (Input::all_of(old), Input::all_of(new));
        let mut come: BTreeMap<&str, Vec<&Input>> = BTreeMap::new();
        after.difference(&before).for_each(|own| come.entry(last_word(own)).or_default().push(own));
        let pairs = before
            .difference(&after)
            .flat_map(|old| come.get(last_word(old)).into_iter().flatten().map(move |new| (old, *new)));
        let keeps_its_value = |(old, new): &(&Input, &Input)| {
            presets[0].default_of(old).zip(presets[1].default_of(new)).is_none_or(|(a, b)| a == b)
        };
        let all: Vec<Kinship> = pairs.filter(keeps_its_value).filter_map(|(old, new)| Kinship::of(old, new)).collect();
        let alike: Vec<Kinship> =
            all.iter().filter(|own| !all.iter().any(|other| other.outdoes(own))).cloned().collect();
        let mut values = presets.each_ref().map(Presets::settled);
        // One that stays open for its likeness may still be new, and then it has its default.
        for own in &alike {
            if let ([name], Some(default)) = (own.new.names(), presets[1].default_of(&own.new)) {
                values[1].entry(name.clone()).or_insert_with(|| default.into());
            }
        }
        let heirs = alike.iter().filter(|own| !own.loses_words || own.gained.is_empty());
        let is_given = |name: &&Text| callers.added.contains(*name) || files.mention(name);
        let given = new.variables_beyond(old).filter(is_given);
        let may_be_set = heirs.filter_map(|own| own.new.names().first()).chain(given).cloned().collect();
        let exchanges = before.difference(&after).flat_map(|old| after.difference(&before).map(move |new| [old, new]));
        let shown = exchanges.filter(|own| presets[1].carries_over(&presets[0], *own));
        Self {
            alike,
            shown: shown.map(|own| own.map(Input::clone)).collect(),
            presets: values,
            edited: presets[1].edited_attributes(&presets[0]),
            list_edits: presets[1].list_edits(&presets[0], &callers.lists),
            given_otherwise: callers.values.clone(),
            may_be_set,
            always_set: new
                .variables_beyond(old)
                .filter(|name| presets[1].always_gives(&Input::of_variable(name)))
                .cloned()
                .collect(),
            given_attributes: &presets[1].given_attributes() | &callers.attributes,
            files,
            runs: presets[1].runs_beyond(&presets[0]),
        }
    }

    pub(super) fn give_attribute(&self, name: &Text) -> bool {
        self.given_attributes.contains(name) || self.files.mention(name)
    }

    pub(super) fn say_nothing(&self) -> bool {
        self.alike.is_empty() && self.shown.is_empty() && self.presets.iter().all(BTreeMap::is_empty)
    }

    /// Whether the variable files show that the new one holds what the old one did.
    pub(super) fn is_shown(&self, old: &Input, new: &Input) -> bool {
        self.shown.iter().any(|own| own.each_ref() == [old, new])
    }

    /// Whether the folder gives the two terms different values.
    pub(super) fn tell_apart(&self, old: &Term, new: &Term) -> bool {
        let filled = |term: &Term, side: usize| term.with_variables(&mut |name| self.presets[side].get(name).cloned());
        let (before, after) = (filled(old, 0), filled(new, 1));
        before.as_text().zip(after.as_text()).is_some_and(|(a, b)| a != b)
    }

    /// Whether each is the other's only match, or its only one with the very same words.
    pub(super) fn is_renamed(&self, old: &Input, new: &Input, occasion: impl FnOnce() -> Occasion) -> bool {
        let Some(own) = self.alike.iter().find(|own| own.old == *old && own.new == *new) else { return false };
        let occasion = occasion();
        let mut matches = self.alike.iter().filter(|other| {
            (other.old == *old || other.new == *new) && other.fits(&occasion) && (other.is_exact() || !own.is_exact())
        });
        own.fits(&occasion) && (own.is_exact() || !occasion.gains_a_word) && matches.nth(1).is_none()
    }
}

impl Kinship {
    fn of(old: &Input, new: &Input) -> Option<Self> {
        let [before, after] = [old, new].map(|own| Words::of(&own.names().join(".")));
        let change = before.to(&after);
        (!change.is_next_generation()).then(|| Self {
            old: old.clone(),
            new: new.clone(),
            loses_words: !change.gone.is_empty(),
            gained: change.come,
            kept: before.into_list().into_iter().filter(|word| after.has(word)).collect(),
        })
    }

    /// It keeps every word of the old one that the other does, and more than as many again.
    fn outdoes(&self, other: &Self) -> bool {
        self.old == other.old && self.kept.len() > 2 * other.kept.len() && self.kept.is_superset(&other.kept)
    }

    /// As from `db_name` to `db.name`.
    fn is_exact(&self) -> bool {
        !self.loses_words && self.gained.is_empty()
    }

    /// No word takes the place of another. One of the resource's type does not say which object is meant.
    fn fits(&self, occasion: &Occasion) -> bool {
        !self.loses_words || self.gained.iter().all(|word| occasion.type_words.has(word))
    }
}

fn last_word(input: &Input) -> &str {
    input.names().last().and_then(|name| name.rsplit(['_', '-']).next()).unwrap_or_default()
}
