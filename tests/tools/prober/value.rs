//! Values as the plugin protocol carries them: MessagePack, with an extension for the unknown.

use rmpv::Value;
use serde_json::Value as Json;

use super::member::{Member, Nest, Shape};
use super::schema::{Nesting, Type};
use super::wire::Packed;

pub fn unknown() -> Value {
    Value::Ext(0, vec![0])
}

pub fn pack(value: &Value) -> Option<Packed> {
    let mut bytes = Vec::new();
    rmpv::encode::write_value(&mut bytes, value).ok()?;
    Some(Packed { bytes })
}

pub fn unpack(packed: Option<&Packed>) -> Value {
    packed.and_then(|packed| rmpv::decode::read_value(&mut &*packed.bytes).ok()).unwrap_or(Value::Nil)
}

pub fn object(members: &[Member], mut value_of: impl FnMut(&Member) -> Value) -> Value {
    Value::Map(members.iter().map(|member| (member.name.as_str().into(), value_of(member))).collect())
}

pub fn collection(nesting: Nesting, items: Vec<Value>) -> Value {
    match nesting {
        Nesting::Single => items.into_iter().next().unwrap_or(Value::Nil),
        Nesting::List | Nesting::Set => Value::Array(items),
        Nesting::Map => Value::Map((0..).map(|index| format!("key{index}").into()).zip(items).collect()),
    }
}

pub fn items(nesting: Nesting, value: &Value) -> Vec<&Value> {
    match (nesting, value) {
        (Nesting::Single, Value::Map(_)) => vec![value],
        (_, Value::Map(entries)) => entries.iter().map(|(_, item)| item).collect(),
        (_, Value::Array(items)) => items.iter().collect(),
        _ => Vec::new(),
    }
}

/// What the engine sends for a member that the code omits.
pub fn omitted(member: &Member) -> Value {
    match member.nest() {
        Some(Nest { is_block: true, nesting, .. }) => collection(*nesting, Vec::new()),
        _ => Value::Nil,
    }
}

pub fn zero(member: &Member) -> Value {
    match &member.shape {
        Shape::Leaf(Type::String) => "".into(),
        Shape::Leaf(Type::Number) => 0.into(),
        Shape::Leaf(Type::Bool) => false.into(),
        Shape::Leaf(Type::Collection(nesting, _)) | Shape::Nest(Nest { nesting, .. }) => {
            collection(*nesting, Vec::new())
        }
        Shape::Leaf(Type::Object(_) | Type::Dynamic) => Value::Nil,
    }
}

pub fn is_zero(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.is_empty(),
        Value::Map(entries) => entries.is_empty(),
        _ => {
            value.is_nil() || value.as_str() == Some("") || value.as_i64() == Some(0) || value.as_bool() == Some(false)
        }
    }
}

/// The values at a dotted path, in every item of the blocks on the way.
pub fn at<'a>(members: &[Member], object: &'a Value, path: &str) -> Vec<&'a Value> {
    let (name, rest) = path.split_once('.').unwrap_or((path, ""));
    let value = &object[name];
    match members.iter().find(|member| member.name == name).and_then(Member::nest) {
        Some(nest) if !rest.is_empty() && !value.is_ext() => {
            items(nest.nesting, value).into_iter().flat_map(|item| at(&nest.members, item, rest)).collect()
        }
        _ => vec![value],
    }
}

/// A provider's settings, in which a JSON object stands for one item of a block.
pub fn from_json(members: &[Member], settings: &Json) -> Value {
    object(members, |member| match (&settings[&member.name], member.nest()) {
        (inner @ Json::Object(_), Some(nest)) => collection(nest.nesting, vec![from_json(&nest.members, inner)]),
        (Json::String(text), _) => text.as_str().into(),
        (Json::Bool(flag), _) => (*flag).into(),
        (other, _) => other.as_i64().map_or_else(|| omitted(member), Value::from),
    })
}
