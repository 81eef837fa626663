//! Splits names and values into words, to see which word of a name changed.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use crate::address::{InstanceAddress, InstanceKey};
use crate::catalog::CONVENTIONS;
use crate::value::Value;

/// In lower case.
#[derive(Default)]
pub(crate) struct Words(BTreeSet<String>);

/// The words that only the old side has, and those that only the new side has.
pub(crate) struct WordChange {
    pub(crate) gone: Vec<String>,
    pub(crate) come: Vec<String>,
    /// Some word is on both sides.
    pub(crate) has_stem: bool,
}

impl Words {
    pub(crate) fn add(&mut self, text: &str) {
        self.0.extend(split(text).map(str::to_lowercase));
    }

    /// Leaves out the long runs of a key or a hash, in which any short word turns up by chance.
    pub(crate) fn add_legible(&mut self, text: &str) {
        const LONGEST_WORD: usize = 24;
        let runs = text.split(|c: char| !c.is_alphanumeric() && !"+/".contains(c));
        runs.filter(|run| run.len() <= LONGEST_WORD).for_each(|run| self.add(run));
    }

    pub(crate) fn into_list(self) -> Vec<String> {
        self.0.into_iter().collect()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn has(&self, word: &str) -> bool {
        self.0.contains(word)
    }

    pub(crate) fn of_value(value: &Value) -> Self {
        let mut words = Self::default();
        value.for_each_leaf(&mut |_, leaf| words.add(leaf.scalar().unwrap_or_default()));
        words
    }

    pub(crate) fn of(text: &str) -> Self {
        let mut words = Self::default();
        words.add(text);
        words
    }

    /// Of its module calls and its name, but for those that say nothing, such as `this`.
    pub(crate) fn of_names(address: &InstanceAddress) -> Self {
        let mut words = Self::of(address.resource.name.as_str());
        address.module.steps().iter().for_each(|step| words.add(step.name.as_str()));
        words.0.retain(|word| !CONVENTIONS.fillers.contains(word));
        words
    }

    /// Of its names and its `for_each` keys.
    pub(crate) fn of_address(address: &InstanceAddress) -> Self {
        let mut words = Self::of_names(address);
        for key in address.keys() {
            if let InstanceKey::Text(key) = key {
                words.add(key);
            }
        }
        words
    }

    pub(crate) fn to(&self, new: &Self) -> WordChange {
        WordChange {
            gone: self.0.difference(&new.0).cloned().collect(),
            come: new.0.difference(&self.0).cloned().collect(),
            has_stem: !self.0.is_disjoint(&new.0),
        }
    }
}

impl WordChange {
    pub(crate) fn between(from: &InstanceAddress, to: &InstanceAddress) -> Self {
        Words::of_address(from).to(&Words::of_address(to))
    }

    /// Words were only added or only dropped, as from `web` to `shop-web`.
    pub(crate) fn is_extension(&self) -> bool {
        self.has_stem && (self.gone.is_empty() || self.come.is_empty())
    }

    /// All that changed is a date, a version or a generation, as from `ci_2025` to `ci_2026`.
    pub(crate) fn is_next_generation(&self) -> bool {
        let is_exchange = !self.gone.is_empty() && !self.come.is_empty();
        let counts = |word: &String| {
            is_generation(word)
                || is_exchange && CONVENTIONS.counterparts.contains(word)
                || is_placeholder(word) && (self.has_stem || word == "v")
        };
        let mut changed = self.gone.iter().chain(&self.come).peekable();
        changed.peek().is_some() && changed.all(counts) && !self.only_adds_a_product()
    }

    /// A name such as `s3` or `k8s` is letters and a digit too.
    fn only_adds_a_product(&self) -> bool {
        let words = || self.gone.iter().chain(&self.come);
        let is_digit = |word: &String| is_letter(word) && is_generation(word);
        self.is_extension()
            && words().any(is_digit)
            && words().any(|word| !is_generation(word) && !CONVENTIONS.version_letters.contains(word))
            && words().all(|word| is_letter(word))
    }

    /// Both sides for people, with a letter in front of its number again: `v2`.
    pub(crate) fn spelled(mut self) -> [String; 2] {
        [&mut self.gone, &mut self.come].map(|words| {
            words.sort_by_key(|word| (word.starts_with(char::is_numeric), std::cmp::Reverse(word.len())));
            let is_glued = matches!(words.as_slice(), [letter, _] if is_letter(letter) && !is_generation(letter));
            words.join(if is_glued { "" } else { " " })
        })
    }

    /// The part in which one generation gave way to another, if other words were only added or only dropped.
    pub(crate) fn generations(mut self) -> Option<Self> {
        let [gone, come] = [&mut self.gone, &mut self.come]
            .map(|all| all.extract_if(.., |word| is_generation(word)).collect::<Vec<String>>());
        (self.is_extension() && !gone.is_empty() && !come.is_empty()).then_some(Self { gone, come, ..self })
    }
}

/// A rotation may come with a refactoring, so the names are also looked at without the keys and the modules.
pub(crate) fn next_generation(from: &InstanceAddress, to: &InstanceAddress) -> Option<WordChange> {
    if !may_name_a_generation(from) && !may_name_a_generation(to) {
        return None;
    }
    let change = |words: fn(&InstanceAddress) -> Words| words(from).to(&words(to));
    // `a` to `b` is a plain rename, and a module or key that stays around it does not make it less so.
    if from.module == to.module && from.key == to.key && is_placeholder(from.resource.name.as_str()) {
        return Some(change(|own| Words::of(own.resource.name.as_str()))).filter(WordChange::is_next_generation);
    }
    let count =
        |is_counted: fn(&InstanceKey) -> bool| [from, to].map(|own| own.keys().filter(|key| is_counted(key)).count());
    // Where `db_1` becomes `db[0]`, or `db[0]` becomes `db["1"]`, the number comes or goes for that reason alone.
    let [indexes, keys] = [count(|key| matches!(key, InstanceKey::Index(_))), count(|key| !key.is_none())];
    let changes = [
        (indexes[0] == indexes[1]).then(|| change(Words::of_address)),
        (keys[0] == keys[1]).then(|| change(Words::of_names)),
        Some(change(|own| Words::of(own.resource.name.as_str()))).filter(|own| match keys[0].cmp(&keys[1]) {
            Ordering::Less => !own.come.is_empty(),
            Ordering::Equal => true,
            Ordering::Greater => !own.gone.is_empty(),
        }),
    ];
    let only = changes.into_iter().flatten().find(WordChange::is_next_generation);
    only.or_else(|| change(Words::of_address).generations())
}

/// `dbKey_v2` gives `db`, `Key`, `v` and `2`.
fn split(mut text: &str) -> impl Iterator<Item = &str> {
    let belong_together = |a: char, b: char| {
        a.is_numeric() && b.is_numeric()
            || a.is_alphabetic() && b.is_alphabetic() && !(a.is_lowercase() && b.is_uppercase())
    };
    std::iter::from_fn(move || {
        text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
        let mut neighbours = text.chars().zip(text.char_indices().skip(1));
        let end = neighbours.find(|(a, (_, b))| !belong_together(*a, *b)).map_or(text.len(), |(_, (end, _))| end);
        let word;
        (word, text) = text.split_at(end);
        (!word.is_empty()).then_some(word)
    })
}

/// Whether a word of the address could take part in a change of generation. It is quick, and few addresses have one.
fn may_name_a_generation(address: &InstanceAddress) -> bool {
    let names = address.module.steps().iter().map(|step| step.name.as_str()).chain([address.resource.name.as_str()]);
    let keys = address.keys().filter_map(|key| if let InstanceKey::Text(key) = key { Some(&**key) } else { None });
    let counts =
        |word: String| is_generation(&word) || is_placeholder(&word) || CONVENTIONS.counterparts.contains(&word);
    names.chain(keys).flat_map(split).map(str::to_lowercase).any(counts)
}

/// Marks a generation only beside another word.
pub(crate) fn is_placeholder(word: &str) -> bool {
    is_letter(word) || CONVENTIONS.stand_ins.contains(word)
}

fn is_letter(word: &str) -> bool {
    word.chars().count() == 1
}

fn is_generation(word: &str) -> bool {
    word.chars().all(char::is_numeric) || CONVENTIONS.generations.contains(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn change(old: &str, new: &str) -> WordChange {
        Words::of_value(&Value::text(old)).to(&Words::of_value(&Value::text(new)))
    }

    #[test]
    fn dates_versions_and_generations_are_told_from_other_words() {
        for (old, new) in [
            ("ci_2025", "ci_2026"),
            ("db", "dbV2"),
            ("key_a", "key_b"),
            ("blue", "green"),
            ("2025-q4", "2026-q1"),
            ("db_old", "db_new"),
            ("hook_primary", "hook_secondary"),
        ] {
            assert!(change(old, new).is_next_generation(), "{old}");
        }
        for (old, new) in [
            ("a", "b"),
            ("old", "new"),
            ("db", "database"),
            ("ci_2025", "deploy_2025"),
            ("same", "same"),
            ("hook", "hook_primary"),
            ("suffix", "s3_suffix"),
        ] {
            assert!(!change(old, new).is_next_generation(), "{old}");
        }
    }
}
