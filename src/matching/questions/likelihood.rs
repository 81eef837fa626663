//! Orders candidates that the evidence leaves level. These hints choose what is suggested, and never make a pair.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::address::InstanceKey;
use crate::matching::state::State;
use crate::model::{Model, New, NodeId, Old};
use crate::words::{WordChange, Words};

const MAX_USERS: usize = 8;
/// A shorter word turns up in any random id.
const MIN_WORD: usize = 3;

/// The greater is the likelier.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Likelihood {
    pub(super) hints: Hints,
    /// How alike the addresses are spelled, which is what a reader expects where nothing else speaks.
    spelling: u32,
}

/// The weightiest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Hints {
    is_successor_in_code: bool,
    /// Users of the object that may be users of the instance.
    shared_users: usize,
    differences: Reverse<usize>,
    keeps_a_key: bool,
    /// Words that only one address has, and that turn up around the other: `["billing"]`, and an output `billing_key`.
    echoes: usize,
    /// `[1]` and `["elm"]`, where the code has `toset(["oak", "elm"])`.
    is_listed_at_its_index: bool,
}

pub(super) struct Likelihoods<'s, F> {
    state: &'s State<'s>,
    /// Whether two users may be one object.
    may_be_one: F,
    around_olds: FxHashMap<Old, Words>,
    around_news: FxHashMap<New, Words>,
}

impl<'s, F: Fn(Old, New) -> bool> Likelihoods<'s, F> {
    pub(super) fn new(state: &'s State<'s>, may_be_one: F) -> Self {
        Self { state, may_be_one, around_olds: FxHashMap::default(), around_news: FxHashMap::default() }
    }

    pub(super) fn of(&mut self, old: Old, new: New, differences: usize) -> Likelihood {
        let model = self.state.model;
        let (from, to) = (model.address(old), model.address(new));
        let new_users = || model.new_dependants(new).iter().take(MAX_USERS);
        let old_users = model.old_dependants(old).iter().take(MAX_USERS);
        let hints = Hints {
            is_successor_in_code: model.successor_in_code(old) == Some(new),
            shared_users: old_users.filter(|user| new_users().any(|other| (self.may_be_one)(**user, *other))).count(),
            differences: Reverse(differences),
            keeps_a_key: from.shares_a_text_key(to),
            echoes: self.echoes(old, new),
            is_listed_at_its_index: is_listed_at_its_index(model, old, new),
        };
        let spelling = strsim::jaro_winkler(&from.to_string(), &to.to_string());
        Likelihood { hints, spelling: (spelling * f64::from(u32::MAX)) as u32 }
    }

    fn echoes(&mut self, old: Old, new: New) -> usize {
        let model = self.state.model;
        let change = WordChange::between(model.address(old), model.address(new));
        let before = self.around_olds.entry(old).or_insert_with(|| {
            let mut words = Words::of_value(model.old_value(old));
            add_users(model, &mut words, model.old_users(old).iter().map(|user| user.other.0));
            model.old_outputs(old).iter().flat_map(|path| path.keys()).for_each(|key| words.add(key));
            words
        });
        let after = self.around_news.entry(new).or_insert_with(|| {
            let mut words = Words::of_value(model.new_value(new));
            add_users(model, &mut words, model.new_users(new).iter().map(|user| user.other.0));
            model.new_outputs(new).iter().flat_map(|path| path.keys()).for_each(|key| words.add(key));
            words
        });
        let count = |list: &[String], around: &Words| {
            list.iter().filter(|word| word.len() >= MIN_WORD && around.has(word)).count()
        };
        count(&change.come, before) + count(&change.gone, after)
    }
}

fn add_users(model: &Model<'_>, words: &mut Words, users: impl Iterator<Item = NodeId>) {
    let of_users = users.take(MAX_USERS).flat_map(|user| Words::of_address(model.address(user)).into_list());
    of_users.for_each(|word| words.add(&word));
}

fn is_listed_at_its_index(model: &Model<'_>, old: Old, new: New) -> bool {
    let (from, to) = (model.address(old), model.address(new));
    let (InstanceKey::Index(index), InstanceKey::Text(key)) = (&from.key, &to.key) else { return false };
    let module = model.stacks[model[new].id.stack].configuration.module(&to.module);
    let place = module.zip(model[new].block).and_then(|(module, block)| module.place_of_key(&block.repetition, key));
    place.is_some_and(|place| place as u64 == *index)
}

/// The likeliest of some instances for one object. Among equals, the first.
pub(in crate::matching) fn likeliest(state: &State<'_>, old: Old, news: impl Iterator<Item = New>) -> Option<New> {
    const MAX_COMPARED: usize = 1_000;
    let mut likelihoods = Likelihoods::new(state, |_, _| false);
    news.take(MAX_COMPARED).min_by_key(|new| {
        let comparison = state.compare(old, *new);
        (comparison.is_ruled_out(), Reverse(likelihoods.of(old, *new, comparison.differences.len())))
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::matching::scene::Scene;
    use crate::matching::stages::STAGES;

    fn suggestion(scene: &Scene) -> String {
        scene.solved(STAGES, None, |model, matching| {
            let (old, new) = matching.leftovers.questions[0].suggestion;
            format!("{} → {}", model.address(old), model.address(new))
        })
    }

    #[test]
    fn a_word_of_the_new_address_in_the_old_values_breaks_a_tie() {
        let tie = |id: &str| {
            let scene = Scene::default().delete("acme_disk.data", json!({"id": id, "size": 40}));
            scene.create("acme_disk.billing", json!({"size": 40})).create("acme_disk.search", json!({"size": 40}))
        };
        assert_eq!(suggestion(&tie("disk-search-7")), "acme_disk.data → acme_disk.search");
        assert_eq!(suggestion(&tie("disk-billing-7")), "acme_disk.data → acme_disk.billing");
    }

    #[test]
    fn so_does_the_order_of_the_keys_in_the_code_in_a_set_of_any_size() {
        for count in [3, 70] {
            let keys: Vec<String> = (0..count).rev().map(|number| format!("k{number:02}")).collect();
            let code = format!("resource \"acme_disk\" \"a\" {{\n  for_each = toset({keys:?})\n  size = 40\n}}\n");
            let scene = keys.iter().enumerate().fold(Scene::default().code(&code), |scene, (index, key)| {
                scene.rename(&format!("acme_disk.a[{index}]"), &format!("acme_disk.a[{key:?}]"), json!({"size": 40}))
            });
            assert_eq!(suggestion(&scene), format!("acme_disk.a[0] → acme_disk.a[{:?}]", keys[0]));
        }
    }
}
