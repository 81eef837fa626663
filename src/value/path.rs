//! Paths into attribute trees.

use std::fmt;

use super::{Text, Value};
use crate::address::HclString;
use crate::slice::Slice;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Step {
    Key(Text),
    Index(usize),
}

impl Step {
    /// A text is a key, and a whole number is an index.
    pub(crate) fn of_value(value: &Value) -> Option<Self> {
        match value {
            Value::Text(key) => Some(Self::Key(key.clone())),
            Value::Number(index) => index.parse().ok().map(Self::Index),
            _ => None,
        }
    }

    pub(crate) fn as_key(&self) -> Text {
        match self {
            Self::Key(key) => key.clone(),
            Self::Index(index) => index.to_string().into(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Deserialize)]
#[serde(from = "String")]
pub(crate) struct AttributePath(Slice<Step>);

impl AttributePath {
    /// Reads the dotted form of rules, in which digits are list indexes: `metadata.0.name`.
    pub(crate) fn dotted(text: &str) -> Self {
        Self(text.split('.').map(|part| part.parse().map_or_else(|_| Step::Key(part.into()), Step::Index)).collect())
    }

    pub(crate) fn of_attribute(name: &Text) -> Self {
        Self([Step::Key(name.clone())].into())
    }

    pub(crate) fn steps(&self) -> &[Step] {
        &self.0
    }

    pub(crate) fn child(&self, step: Step) -> Self {
        self.0.iter().cloned().chain([step]).collect()
    }

    /// The top-level attribute, or nothing for the empty path.
    pub(crate) fn attribute(&self) -> &str {
        self.keys().next().unwrap_or_default()
    }

    /// The same, to be kept.
    pub(crate) fn attribute_name(&self) -> Text {
        keys(&self.0).next().cloned().unwrap_or_default()
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = &str> {
        keys(&self.0).map(Text::as_str)
    }

    /// Whether this path is `ancestor` or lies beneath it.
    pub(crate) fn starts_with(&self, ancestor: &Self) -> bool {
        self.0.starts_with(&ancestor.0)
    }

    /// Whether one path is or contains the other, whatever the list indexes.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        keys(&self.0).zip(keys(&other.0)).all(|(own, other)| own == other)
    }

    /// Whether `steps` name this very path, whatever the list indexes.
    pub(crate) fn names(&self, steps: &[Step]) -> bool {
        keys(&self.0).eq(keys(steps))
    }
}

fn keys(steps: &[Step]) -> impl Iterator<Item = &Text> {
    steps.iter().filter_map(|step| if let Step::Key(key) = step { Some(key) } else { None })
}

impl From<String> for AttributePath {
    fn from(text: String) -> Self {
        Self::dotted(&text)
    }
}

impl From<&[Step]> for AttributePath {
    fn from(steps: &[Step]) -> Self {
        Self(steps.into())
    }
}

impl FromIterator<Step> for AttributePath {
    fn from_iter<I: IntoIterator<Item = Step>>(steps: I) -> Self {
        Self(steps.into_iter().collect())
    }
}

/// The HCL spelling, as `ignore_changes` takes it.
impl fmt::Display for AttributePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_identifier = |key: &str| {
            key.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
                && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-')
        };
        for (position, step) in self.0.iter().enumerate() {
            match step {
                Step::Index(index) => write!(f, "[{index}]")?,
                Step::Key(key) if !is_identifier(key) => write!(f, "[{}]", HclString(key))?,
                Step::Key(key) if position == 0 => f.write_str(key)?,
                Step::Key(key) => write!(f, ".{key}")?,
            }
        }
        Ok(())
    }
}
