//! Differences that are certain before apply.

use crate::value::{Text, Value};

/// The top-level attributes in which the two objects are known to differ.
pub(super) fn changed_attributes<'a>(before: &'a Value, after: &'a Value) -> impl Iterator<Item = &'a Text> {
    names(before, after).filter(|name| differ(before.get(name), after.get(name)))
}

/// Unknown agrees with anything, and null with the zero values that providers store in its place.
pub(super) fn differ(before: &Value, after: &Value) -> bool {
    match (before, after) {
        (_, Value::Unknown) => false,
        (Value::Map(_), Value::Map(_)) => changed_attributes(before, after).next().is_some(),
        (Value::List(old), Value::List(new)) if after.is_known() => {
            old.len() != new.len() || old.iter().zip(new.iter()).any(|(old, new)| differ(old, new))
        }
        // This may be a set, whose order shifts while some element is unknown.
        (Value::List(old), Value::List(new)) => new.iter().any(|new| old.iter().all(|old| differ(old, new))),
        (Value::Null, other) | (other, Value::Null) => !other.is_empty(),
        _ => before != after,
    }
}

fn names<'a>(before: &'a Value, after: &'a Value) -> impl Iterator<Item = &'a Text> {
    let dropped = before.entries().iter().filter(|(name, _)| after.find(name).is_none());
    after.entries().iter().chain(dropped).map(|(name, _)| name)
}
