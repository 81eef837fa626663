//! JSON to values, without a `serde_json::Value` in between.

use std::borrow::Cow;
use std::fmt;
use std::sync::{LazyLock, Mutex, PoisonError};

use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::{Text, Value};
use crate::slice::Slice;

/// How `serde_json` hands over a number of arbitrary precision: as a map with this one key.
const NUMBER_KEY: &str = "$serde_json::private::Number";

/// Decodes JSON, sharing one copy of each key among all the values that it makes.
#[derive(Default)]
pub(crate) struct Decoder {
    keys: FxHashSet<Text>,
    /// The members of the lists and maps that are open, innermost last.
    items: Vec<Value>,
    entries: Vec<(Text, Value)>,
}

impl Decoder {
    pub(crate) fn decode(&mut self, json: &str) -> Result<Value, serde_json::Error> {
        self.decode_like(json, &Value::Null)
    }

    /// Shares every part that `sibling` has in the same place. Objects of one type differ in few values.
    pub(crate) fn decode_like(&mut self, json: &str, sibling: &Value) -> Result<Value, serde_json::Error> {
        let mut deserializer = serde_json::Deserializer::from_str(json);
        let value = Place { decoder: self, sibling }.deserialize(&mut deserializer)?;
        deserializer.end()?;
        Ok(value)
    }

    fn intern(&mut self, key: &str) -> Text {
        self.keys.get(key).cloned().unwrap_or_else(|| {
            let key = lasting(key).unwrap_or_else(|| Text::from(key));
            self.keys.insert(key.clone());
            key
        })
    }
}

/// One copy for the whole process, which is never freed and so needs no count for the threads to contend over.
fn lasting(key: &str) -> Option<Text> {
    const MAX_KEYS: usize = 4096;
    const LONGEST: usize = 64;
    static KEYS: LazyLock<Mutex<FxHashSet<Text>>> = LazyLock::new(Mutex::default);
    let mut keys = KEYS.lock().unwrap_or_else(PoisonError::into_inner);
    if keys.len() < MAX_KEYS && key.len() <= LONGEST && !keys.contains(key) {
        let text = Text::from(key);
        text.leak();
        keys.insert(text);
    }
    keys.get(key).cloned()
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Place { decoder: &mut Decoder::default(), sibling: &Value::Null }.deserialize(deserializer)
    }
}

/// Where one value is read.
struct Place<'a> {
    decoder: &'a mut Decoder,
    sibling: &'a Value,
}

impl<'de> DeserializeSeed<'de> for Place<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

#[derive(Deserialize)]
#[serde(transparent)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> Visitor<'de> for Place<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(Value::Bool(flag))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(match self.sibling {
            Value::Number(digits) if digits.parse() == Ok(number) => self.sibling.clone(),
            _ => Value::Number(number.to_string().into()),
        })
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Number(number.to_string().into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(if self.sibling.as_str() == Some(text) { self.sibling.clone() } else { Value::text(text) })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Value, A::Error> {
        let Self { decoder, sibling } = self;
        let (start, mut siblings) = (decoder.items.len(), sibling.items().iter());
        while let Some(item) =
            sequence.next_element_seed(Place { decoder, sibling: siblings.next().unwrap_or(&Value::Null) })?
        {
            decoder.items.push(item);
        }
        let items = decoder.items.drain(start..);
        Ok(match sibling {
            Value::List(own) if **own == *items.as_slice() => sibling.clone(),
            _ => Value::List(Slice::of(items)),
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let Self { decoder, sibling } = self;
        let (start, mut siblings, mut has_its_keys) = (decoder.entries.len(), sibling.entries().iter(), true);
        while let Some(Key(key)) = map.next_key()? {
            let (key, sibling) = match siblings.next().filter(|(own, _)| **own == *key) {
                Some((key, value)) => (key.clone(), value),
                None if key == NUMBER_KEY => return Ok(Value::number(&map.next_value::<String>()?)),
                None => {
                    has_its_keys = false;
                    (decoder.intern(&key), &Value::Null)
                }
            };
            let value = map.next_value_seed(Place { decoder, sibling })?;
            decoder.entries.push((key, value));
        }
        let entries = decoder.entries.drain(start..);
        Ok(match sibling {
            Value::Map(own) if **own == *entries.as_slice() => sibling.clone(),
            _ if has_its_keys => Value::Map(Slice::of(entries)),
            _ => Value::map(entries.collect()),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_kept_as_written() {
        let value = Decoder::default().decode("[0.1, 2.50, -7, 1e400, 123456789012345678901234567890]").unwrap();
        let digits: Vec<_> = value.items().iter().filter_map(Value::scalar).collect();
        assert_eq!(digits, ["0.1", "2.5", "-7", "1e+400", "123456789012345678901234567890"]);
    }

    #[test]
    fn a_sibling_never_changes_what_is_read() {
        let texts = [
            r#"{"a":[1,{"b":"x"}],"c":{}}"#,
            r#"{"a":["1",{"b":"y"},2],"c":[]}"#,
            r#"{"c":null,"a":[1.0]}"#,
            r#"{"a":1,"a":2}"#,
            r#"{"a":[1]}"#,
            "{}",
            "[]",
        ];
        let mut decoder = Decoder::default();
        let values = texts.map(|text| decoder.decode(text).unwrap());
        for (text, value) in texts.iter().zip(&values) {
            assert!(values.iter().all(|sibling| decoder.decode_like(text, sibling).unwrap() == *value), "{text}");
        }
    }
}
