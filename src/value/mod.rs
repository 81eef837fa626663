//! Attribute trees with unknowns.
//!
//! A [`Value`] may hold a secret, so it has no `Display`, and its `Debug` hides the content. The only
//! way from a value to the user is [`Secrets::show`].

mod decode;
mod digests;
mod path;
mod secrets;

use std::fmt;

use crate::slice::Slice;
pub(crate) use decode::Decoder;
pub(crate) use digests::HASH_FUNCTIONS;
pub(crate) use path::{AttributePath, Step};
pub(crate) use secrets::{Secrets, Shown};

/// Shared, immutable text.
pub(crate) type Text = arcstr::ArcStr;

#[derive(Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Value {
    #[default]
    Null,
    /// Known only after apply.
    Unknown,
    Bool(bool),
    /// The digits as the engine wrote them, since numbers have arbitrary precision.
    Number(Text),
    Text(Text),
    /// A list, tuple or set: plans do not tell them apart.
    List(Slice<Value>),
    /// A map or object, sorted by key.
    Map(Slice<(Text, Value)>),
}

impl Value {
    /// Drops the trailing zeros that a person, or a tool that rewrote the file, may have added.
    pub(crate) fn number(digits: &str) -> Self {
        let is_plain_fraction = digits.contains('.') && !digits.contains(['e', 'E']);
        Self::Number(if is_plain_fraction { digits.trim_end_matches('0').trim_end_matches('.') } else { digits }.into())
    }

    pub(crate) fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    /// Of two entries with one key, the later wins.
    pub(crate) fn map(mut entries: Vec<(Text, Value)>) -> Self {
        if !entries.is_sorted_by(|a, b| a.0 < b.0) {
            entries.reverse();
            entries.sort_by(|a, b| a.0.cmp(&b.0));
            entries.dedup_by(|a, b| a.0 == b.0);
        }
        Self::Map(entries.into())
    }

    pub(crate) fn entries(&self) -> &[(Text, Value)] {
        if let Self::Map(entries) = self { entries } else { &[] }
    }

    pub(crate) fn items(&self) -> &[Value] {
        if let Self::List(items) = self { items } else { &[] }
    }

    pub(crate) fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// A string, number or bool as a template would spell it.
    pub(crate) fn scalar(&self) -> Option<&str> {
        match self {
            Self::Text(text) | Self::Number(text) => Some(text),
            Self::Bool(flag) => Some(if *flag { "true" } else { "false" }),
            _ => None,
        }
    }

    pub(crate) fn find(&self, key: &str) -> Option<&Value> {
        let entries = self.entries();
        // Testing for equality skips keys of another length without reading them.
        if entries.len() <= 64 {
            return entries.iter().find(|(own, _)| **own == *key).map(|(_, value)| value);
        }
        entries.binary_search_by(|(own, _)| (**own).cmp(key)).ok().map(|position| &entries[position].1)
    }

    /// Null where the key is absent, and unknown beneath an unknown.
    pub(crate) fn get(&self, key: &str) -> &Value {
        if self.is_unknown() { self } else { self.find(key).unwrap_or(&Self::Null) }
    }

    pub(crate) fn at(&self, path: &AttributePath) -> &Value {
        path.steps().iter().fold(self, |value, step| match (step, value) {
            (Step::Key(key), _) => value.get(key),
            (Step::Index(index), Self::List(items)) => items.get(*index).unwrap_or(&Self::Null),
            (Step::Index(index), _) => value.get(&index.to_string()),
        })
    }

    /// A copy with `replacement` at `steps`. A path that leads nowhere changes nothing.
    pub(crate) fn with(&self, steps: &[Step], replacement: Value) -> Value {
        let Some((step, rest)) = steps.split_first() else { return replacement };
        match (self, step) {
            (Self::List(items), Step::Index(index)) if *index < items.len() => {
                let mut items = items.to_vec();
                items[*index] = items[*index].with(rest, replacement);
                Self::List(items.into())
            }
            (Self::Map(entries), _) => {
                let key = step.as_key();
                let mut entries = entries.to_vec();
                match entries.binary_search_by(|(own, _)| own.cmp(&key)) {
                    Ok(position) => entries[position].1 = entries[position].1.with(rest, replacement),
                    Err(position) if rest.is_empty() => entries.insert(position, (key, replacement)),
                    Err(_) => {}
                }
                Self::Map(entries.into())
            }
            _ => self.clone(),
        }
    }

    pub(crate) fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub(crate) fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown)
    }

    /// Whether no part is unknown.
    pub(crate) fn is_known(&self) -> bool {
        match self {
            Self::Unknown => false,
            Self::List(items) => items.iter().all(Self::is_known),
            Self::Map(entries) => entries.iter().all(|(_, value)| value.is_known()),
            _ => true,
        }
    }

    /// Null, or one of the zero values that providers store in its place.
    pub(crate) fn is_empty(&self) -> bool {
        match self {
            Self::Null | Self::Bool(false) => true,
            Self::Unknown | Self::Bool(true) => false,
            Self::Number(digits) => &**digits == "0",
            Self::Text(text) => text.is_empty(),
            Self::List(items) => items.is_empty(),
            Self::Map(entries) => entries.is_empty(),
        }
    }

    /// Whether any part is a text that is not empty.
    pub(crate) fn holds_text(&self) -> bool {
        let mut found = false;
        self.for_each_leaf(&mut |_, leaf| found |= leaf.as_str().is_some_and(|text| !text.is_empty()));
        found
    }

    /// How many scalars it holds.
    pub(crate) fn scalar_count(&self) -> usize {
        match self {
            Self::Null | Self::Unknown => 0,
            Self::List(items) => items.iter().map(Self::scalar_count).sum(),
            Self::Map(entries) => entries.iter().map(|(_, value)| value.scalar_count()).sum(),
            _ => 1,
        }
    }

    /// Calls `visit` with each scalar and each unknown, and the steps that lead to it.
    pub(crate) fn for_each_leaf<'a>(&'a self, visit: &mut impl FnMut(&[Step], &'a Value)) {
        self.visit_leaves(&mut Vec::new(), visit);
    }

    fn visit_leaves<'a>(&'a self, steps: &mut Vec<Step>, visit: &mut impl FnMut(&[Step], &'a Value)) {
        let mut descend = |step: Step, child: &'a Value| {
            steps.push(step);
            child.visit_leaves(steps, visit);
            steps.pop();
        };
        match self {
            Self::Null => {}
            Self::List(items) => items.iter().enumerate().for_each(|(index, item)| descend(Step::Index(index), item)),
            Self::Map(entries) => entries.iter().for_each(|(key, value)| descend(Step::Key(key.clone()), value)),
            _ => visit(steps, self),
        }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Value(..)")
    }
}
