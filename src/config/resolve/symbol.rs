//! What an expression evaluates to before apply.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::{Part, Source};
use crate::address::{InstanceKey, ModuleInstance};
use crate::value::{AttributePath, Step, Text, Value};

#[derive(Clone)]
pub(in crate::config) enum Symbol {
    /// Null, a bool, a number or a string.
    Scalar(Value),
    List(Rc<[Symbol]>),
    /// Distinct strings, sorted.
    Set(Rc<[Symbol]>),
    Map(Rc<BTreeMap<Text, Symbol>>),
    /// A managed instance, by its position in the plan's changes.
    Instance(usize),
    /// The instances of a resource with `count` or `for_each`, kept folded so that indexing stays cheap.
    Family(Range<usize>),
    /// A data source, by its position in the plan's data sources.
    Data(usize),
    Module(ModuleInstance),
    /// An attribute that is known only after apply.
    Attribute(usize, AttributePath),
    /// Scalars, attributes and derived values, joined.
    Template(Rc<[Symbol]>),
    /// A value that is not worked out, made of some of these. With no sources, it does not depend on apply.
    Derived(Rc<[Source]>),
    /// Surely an error, which `try` and `can` catch.
    Invalid,
}

impl Symbol {
    /// A value that the engine knows and the plan does not show. It depends on nothing that is yet to be made.
    pub(super) fn unseen() -> Self {
        Self::Derived([].into())
    }

    pub(super) const NULL: Self = Self::Scalar(Value::Null);

    pub(super) fn opaque() -> Self {
        Self::Derived([Source::Opaque].into())
    }

    pub(super) fn text(text: &str) -> Self {
        Self::Scalar(Value::text(text))
    }

    pub(super) fn integer(number: impl Into<i128>) -> Self {
        Self::Scalar(Value::Number(number.into().to_string().into()))
    }

    pub(super) fn count(count: usize) -> Self {
        Self::integer(count as u64)
    }

    pub(super) fn flag(flag: bool) -> Self {
        Self::Scalar(Value::Bool(flag))
    }

    pub(in crate::config) fn list(items: impl IntoIterator<Item = Symbol>) -> Self {
        Self::List(items.into_iter().collect())
    }

    pub(in crate::config) fn map(entries: impl IntoIterator<Item = (Text, Symbol)>) -> Self {
        Self::Map(Rc::new(entries.into_iter().collect()))
    }

    /// Only sets of known strings have an order that can be reproduced.
    pub(super) fn set(items: &[Symbol]) -> Option<Self> {
        let string =
            |item: &Symbol| if let Self::Scalar(value @ Value::Text(_)) = item { Some(value.clone()) } else { None };
        let strings: std::collections::BTreeSet<Value> = items.iter().map(string).collect::<Option<_>>()?;
        Some(Self::Set(strings.into_iter().map(Self::Scalar).collect()))
    }

    pub(super) fn key(key: &InstanceKey) -> Self {
        match key {
            InstanceKey::None => Self::Invalid,
            InstanceKey::Index(index) => Self::integer(*index),
            InstanceKey::Text(text) => Self::Scalar(Value::Text(text.clone())),
        }
    }

    /// The instances of one block as its name gives them: one, a list or a map.
    pub(super) fn repeated(instances: Vec<(&InstanceKey, Symbol)>) -> Self {
        match instances.first() {
            Some((InstanceKey::None, only)) => only.clone(),
            Some((InstanceKey::Text(_), _)) => Self::map(
                instances.into_iter().filter_map(|(key, symbol)| Some((Self::key(key).as_text()?.into(), symbol))),
            ),
            Some((InstanceKey::Index(_), _)) | None => Self::list(instances.into_iter().map(|(_, symbol)| symbol)),
        }
    }

    pub(super) fn known(value: &Value) -> Self {
        Self::of_value(value, &mut Vec::new(), &mut |_| Self::opaque())
    }

    /// `unknown` gives the symbol for each unknown part, from the steps that lead to it.
    pub(super) fn of_value(value: &Value, steps: &mut Vec<Step>, unknown: &mut dyn FnMut(&[Step]) -> Symbol) -> Self {
        let mut child = |step: Step, value: &Value| {
            steps.push(step);
            let symbol = Self::of_value(value, steps, unknown);
            steps.pop();
            symbol
        };
        match value {
            Value::List(items) => {
                Self::list(items.iter().enumerate().map(|(index, item)| child(Step::Index(index), item)))
            }
            Value::Map(entries) => {
                Self::map(entries.iter().map(|(key, value)| (key.clone(), child(Step::Key(key.clone()), value))))
            }
            Value::Unknown => unknown(steps),
            _ => Self::Scalar(value.clone()),
        }
    }

    pub(super) fn as_text(&self) -> Option<&str> {
        if let Self::Scalar(value) = self { value.scalar() } else { None }
    }

    pub(super) fn as_integer(&self) -> Option<i64> {
        self.as_text()?.parse().ok()
    }

    pub(super) fn as_flag(&self) -> Option<bool> {
        self.as_text()?.parse().ok()
    }

    pub(super) fn as_items(&self) -> Option<&[Symbol]> {
        if let Self::List(items) | Self::Set(items) = self { Some(items) } else { None }
    }

    /// An empty list passes too, since a resource without instances does not show how it repeats.
    pub(super) fn as_entries(&self) -> Option<Rc<BTreeMap<Text, Symbol>>> {
        match self {
            Self::Map(entries) => Some(entries.clone()),
            Self::List(items) if items.is_empty() => Some(Rc::default()),
            _ => None,
        }
    }

    pub(super) fn is_null(&self) -> bool {
        matches!(self, Self::Scalar(Value::Null))
    }

    pub(super) fn is_invalid(&self) -> bool {
        matches!(self, Self::Invalid)
    }

    pub(super) fn is_derived(&self) -> bool {
        matches!(self, Self::Derived(_))
    }

    /// Equality as it will be after apply. A computed attribute is taken to be neither null nor empty.
    pub(super) fn equals(&self, other: &Self) -> Option<bool> {
        match (self, other) {
            (Self::Scalar(a), Self::Scalar(b)) if a == b => Some(true),
            // A type constraint that is not modelled may turn "1" into 1.
            (Self::Scalar(a), Self::Scalar(b)) => (a.scalar() != b.scalar()).then_some(false),
            (Self::Derived(_) | Self::Invalid, _) | (_, Self::Derived(_) | Self::Invalid) => None,
            (Self::Scalar(blank), _) | (_, Self::Scalar(blank)) if blank.scalar().is_none_or(str::is_empty) => {
                Some(false)
            }
            _ => None,
        }
    }

    pub(super) fn parts(&self) -> Option<Vec<Part>> {
        let part = |symbol: &Symbol| match symbol {
            Self::Attribute(position, path) => Some(Part::Attribute(*position, path.clone())),
            Self::Derived(_) if matches!(self, Self::Template(_)) => Some(Part::Gap),
            _ => symbol.as_text().map(|text| Part::Text(text.into())),
        };
        match self {
            Self::Template(parts) => parts.iter().map(part).collect(),
            _ => Some(vec![part(self)?]),
        }
    }

    /// The first few keys and strings in it that every encoding leaves as they are.
    pub(super) fn quoted(&self) -> Vec<Text> {
        const MAX_VISITED: usize = 256;
        let (mut quoted, mut pending) = (Vec::new(), vec![self]);
        for _ in 0..MAX_VISITED {
            match pending.pop() {
                Some(Self::Scalar(Value::Text(text))) => quoted.push(text.clone()),
                Some(Self::List(items) | Self::Set(items) | Self::Template(items)) => {
                    pending.extend(items.iter().take(MAX_VISITED))
                }
                Some(Self::Map(entries)) => {
                    quoted.extend(entries.keys().take(MAX_VISITED).cloned());
                    pending.extend(entries.values().take(MAX_VISITED));
                }
                Some(_) => {}
                None => break,
            }
        }
        quoted.retain(|text| survives_encoding(text));
        quoted
    }

    /// Joins strings, keeping the attributes among them apart.
    pub(super) fn joined(pieces: &[Symbol]) -> Option<Self> {
        const MAX_PARTS: usize = 256;
        const MAX_BYTES: usize = 1 << 20;
        let mut parts = Vec::new();
        for piece in pieces {
            match piece {
                Self::Template(inner) => parts.extend(inner.iter().cloned()),
                Self::Attribute(..) | Self::Derived(_) => parts.push(piece.clone()),
                _ => parts.push(Self::text(piece.as_text()?)),
            }
        }
        if parts.iter().filter_map(Self::as_text).map(str::len).sum::<usize>() > MAX_BYTES {
            return None;
        }
        match parts.iter().map(Self::as_text).collect::<Option<String>>() {
            Some(text) => Some(Self::text(&text)),
            // With nothing literal, it could still be empty.
            None if parts.iter().all(|part| part.is_derived() || part.as_text() == Some("")) => None,
            None => (parts.len() <= MAX_PARTS).then(|| Self::Template(parts.into())),
        }
    }
}

/// Whether every encoding of a document leaves the text as it is.
pub(crate) fn survives_encoding(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_alphanumeric() || "_-./:@".contains(c))
}
