//! The sparse mirrors of a value, such as `after_unknown`, in which `true` marks a part.

use crate::slice::Slice;
use crate::value::{AttributePath, Value};

const MARK: Value = Value::Bool(true);

pub(super) fn marked_paths(mirror: &Value) -> Vec<AttributePath> {
    let mut paths = Vec::new();
    mirror.for_each_leaf(&mut |steps, leaf| {
        if *leaf == MARK {
            paths.push(steps.into());
        }
    });
    paths
}

fn has_mark(mirror: &Value) -> bool {
    *mirror == MARK || mirror.items().iter().any(has_mark) || mirror.entries().iter().any(|(_, own)| has_mark(own))
}

/// Puts the unknowns where `after` has a null or a gap for them.
pub(super) fn with_unknowns(value: &Value, mirror: &Value) -> Value {
    match (value, mirror) {
        (_, Value::Bool(true)) => Value::Unknown,
        _ if !has_mark(mirror) => value.clone(),
        (Value::List(items), Value::List(marks)) => Value::List(Slice::of(
            items.iter().enumerate().map(|(index, item)| with_unknowns(item, marks.get(index).unwrap_or(&Value::Null))),
        )),
        (Value::Map(entries), Value::Map(marks)) => {
            let mut merged = Vec::with_capacity(entries.len() + marks.len());
            let mut entries = entries.iter().peekable();
            for (key, mark) in marks.iter() {
                merged.extend(std::iter::from_fn(|| entries.next_if(|(own, _)| own < key)).cloned());
                match entries.next_if(|(own, _)| own == key) {
                    Some((_, member)) => merged.push((key.clone(), with_unknowns(member, mark))),
                    None => merged.extend((*mark == MARK).then(|| (key.clone(), Value::Unknown))),
                }
            }
            merged.extend(entries.cloned());
            Value::Map(merged.into())
        }
        _ => value.clone(),
    }
}
