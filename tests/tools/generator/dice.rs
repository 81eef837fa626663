//! The one source of choices, names and identities.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Seed;
use super::model::Identity;
use super::names::{NOUNS, TOPICS};

pub struct Dice {
    /// Unlike `StdRng`, it gives the same stream on every platform and in every release.
    rng: ChaCha8Rng,
    names: BTreeSet<String>,
    identities: u32,
}

impl Dice {
    pub fn new(seed: Seed) -> Self {
        Self { rng: ChaCha8Rng::seed_from_u64(seed.0), names: BTreeSet::new(), identities: 0 }
    }

    pub fn percent(&mut self, chance: u32) -> bool {
        self.rng.random_ratio(chance, 100)
    }

    pub fn between(&mut self, range: RangeInclusive<usize>) -> usize {
        self.rng.random_range(range)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *choices.choose(&mut self.rng).expect("there is a choice")
    }

    pub fn weighted<T: Copy>(&mut self, choices: &[(u32, T)]) -> T {
        choices.choose_weighted(&mut self.rng, |(weight, _)| *weight).expect("there is a choice").1
    }

    pub fn shuffled<T: Copy>(&mut self, choices: &[T]) -> Vec<T> {
        let mut shuffled = choices.to_vec();
        shuffled.shuffle(&mut self.rng);
        shuffled
    }

    pub fn identity(&mut self) -> Identity {
        self.identities += 1;
        Identity(self.identities)
    }

    /// A name that the project does not have yet, such as `billing` or `search_worker`.
    pub fn name(&mut self) -> String {
        self.unused(|dice| match (dice.pick(TOPICS), dice.pick(NOUNS), dice.between(1..=4)) {
            (topic, _, 1) => topic.to_owned(),
            (_, noun, 2) => noun.to_owned(),
            (topic, noun, _) => format!("{topic}_{noun}"),
        })
    }

    /// A new name that resembles this one: `billing_worker` for `billing`.
    pub fn name_like(&mut self, name: &str) -> String {
        self.unused(|dice| format!("{name}_{}", dice.pick(NOUNS)))
    }

    fn unused(&mut self, propose: impl Fn(&mut Self) -> String) -> String {
        loop {
            let name = propose(self);
            if self.names.insert(name.clone()) {
                return name;
            }
        }
    }
}
