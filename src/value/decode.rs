//! JSON to values, without a `serde_json::Value` in between.

use std::borrow::Cow;
use std::fmt;

use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::{Text, Value};

/// How `serde_json` hands over a number of arbitrary precision: as a map with this one key.
const NUMBER_KEY: &str = "$serde_json::private::Number";

/// Decodes JSON, sharing one copy of each key among all the values that it makes.
#[derive(Default)]
pub(crate) struct Decoder {
    keys: FxHashSet<Text>,
}

impl Decoder {
    pub(crate) fn decode(&mut self, json: &str) -> Result<Value, serde_json::Error> {
        let mut deserializer = serde_json::Deserializer::from_str(json);
        let value = self.deserialize(&mut deserializer)?;
        deserializer.end()?;
        Ok(value)
    }

    fn intern(&mut self, key: &str) -> Text {
        self.keys.get(key).cloned().unwrap_or_else(|| {
            let key = Text::from(key);
            self.keys.insert(key.clone());
            key
        })
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Decoder::default().deserialize(deserializer)
    }
}

impl<'de> DeserializeSeed<'de> for &mut Decoder {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

#[derive(Deserialize)]
#[serde(transparent)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> Visitor<'de> for &mut Decoder {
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
        Ok(Value::Number(number.to_string().into()))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Number(number.to_string().into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value::text(text))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = sequence.next_element_seed(&mut *self)? {
            items.push(item);
        }
        Ok(Value::List(if items.is_empty() { Default::default() } else { items.into() }))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut entries = Vec::new();
        while let Some(Key(key)) = map.next_key()? {
            if key == NUMBER_KEY {
                return Ok(Value::number(&map.next_value::<String>()?));
            }
            entries.push((self.intern(&key), map.next_value_seed(&mut *self)?));
        }
        Ok(if entries.is_empty() { Value::Map(Default::default()) } else { Value::map(entries) })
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
}
