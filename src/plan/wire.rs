//! The entries of the plan JSON as the engines write it. Values stay unparsed text until they are needed.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny, SeqAccess, Visitor};
use serde_json::value::RawValue;

/// A string that borrows from the input unless it has escapes.
#[derive(Deserialize)]
pub(super) struct Word<'a>(#[serde(borrow)] pub(super) Cow<'a, str>);

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
pub(super) struct ResourceChange<'a> {
    pub(super) address: Word<'a>,
    pub(super) previous_address: Option<Word<'a>>,
    pub(super) index: Option<&'a RawValue>,
    pub(super) provider_name: Option<Word<'a>>,
    pub(super) deposed: Option<IgnoredAny>,
    pub(super) action_reason: Option<Word<'a>>,
    pub(super) change: Detail<'a>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
pub(super) struct Detail<'a> {
    pub(super) actions: Verbs,
    pub(super) before: Option<&'a RawValue>,
    pub(super) after: Option<&'a RawValue>,
    pub(super) after_unknown: Option<&'a RawValue>,
    pub(super) before_sensitive: Option<&'a RawValue>,
    pub(super) after_sensitive: Option<&'a RawValue>,
    pub(super) before_identity: Option<&'a RawValue>,
    pub(super) replace_paths: Option<&'a RawValue>,
    pub(super) importing: Option<IgnoredAny>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Verb {
    NoOp,
    Create,
    Update,
    Delete,
    Forget,
    #[serde(other)]
    Other,
}

/// The first of a change's actions: one more than any known list has.
pub(super) struct Verbs(pub(super) [Option<Verb>; 3]);

impl<'de> Deserialize<'de> for Verbs {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self([None; 3]))
    }
}

impl<'de> Visitor<'de> for Verbs {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of actions")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut sequence: A) -> Result<Self, A::Error> {
        let mut places = self.0.iter_mut();
        while let Some(verb) = sequence.next_element()? {
            places.next().into_iter().for_each(|place| *place = Some(verb));
        }
        Ok(self)
    }
}

#[derive(Deserialize)]
pub(super) struct State<'a> {
    #[serde(borrow)]
    pub(super) values: Option<StateValues<'a>>,
}

#[derive(Deserialize)]
pub(super) struct StateValues<'a> {
    #[serde(borrow)]
    pub(super) root_module: Option<StateModule<'a>>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
pub(super) struct StateModule<'a> {
    pub(super) address: Option<Word<'a>>,
    pub(super) resources: Option<Batches<StateResource<'a>>>,
    pub(super) child_modules: Option<Vec<StateModule<'a>>>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
pub(super) struct StateResource<'a> {
    pub(super) address: Word<'a>,
    pub(super) index: Option<&'a RawValue>,
    pub(super) values: Option<&'a RawValue>,
    pub(super) sensitive_values: Option<&'a RawValue>,
    pub(super) depends_on: Option<&'a RawValue>,
    #[serde(default)]
    pub(super) tainted: bool,
    pub(super) deposed_key: Option<IgnoredAny>,
}

/// A list in parts. In one piece a long one would be copied as it grows, when most memory is in use.
pub(super) struct Batches<T>(pub(super) Vec<Vec<T>>);

pub(super) const BATCH: usize = 1024;

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Batches<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self(Vec::new()))
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Batches<T> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut sequence: A) -> Result<Self, A::Error> {
        let mut batch = Vec::new();
        while let Some(item) = sequence.next_element()? {
            if batch.len() == BATCH {
                self.0.push(std::mem::replace(&mut batch, Vec::with_capacity(BATCH)));
            }
            batch.push(item);
        }
        self.0.push(batch);
        Ok(self)
    }
}
