//! Instance keys, and the one spelling that serves plans, moved blocks and `state mv`.

use std::fmt::{self, Write};

use arcstr::ArcStr;
use unicode_normalization::UnicodeNormalization;

use crate::text::is_printable;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum InstanceKey {
    None,
    Index(u64),
    Text(ArcStr),
}

/// The text before and after the number of a key such as `user-1`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Numbering<'k>([&'k str; 2]);

/// No key that an engine stores is spelled so, as it is not in normal form.
const OPEN_TEXT: &str = "\u{212b}";

impl InstanceKey {
    /// Stands for every index of a `count` that the code does not bound.
    pub(crate) const OPEN_INDEX: Self = Self::Index(u64::MAX);

    /// Stands for every key of a `for_each` that the code does not spell out.
    pub(crate) fn open_text() -> Self {
        Self::Text(OPEN_TEXT.into())
    }

    /// Only the addresses of code that was read without a plan have such keys.
    pub(crate) fn is_open(&self) -> bool {
        *self == Self::OPEN_INDEX || matches!(self, Self::Text(text) if text == OPEN_TEXT)
    }

    /// A `for_each` key, in the normal form in which the engines store it.
    pub(crate) fn text(key: &str) -> Self {
        if key.is_ascii() { Self::Text(key.into()) } else { Self::Text(key.nfc().collect::<String>().into()) }
    }

    pub(crate) fn is_none(&self) -> bool {
        *self == Self::None
    }

    /// A `for_each` key, taken apart at its last number.
    pub(crate) fn numbered(&self) -> Option<(Numbering<'_>, u64)> {
        let Self::Text(text) = self else { return None };
        let (head, after) = text.split_at(text.rfind(|own: char| own.is_ascii_digit())? + 1);
        let before = head.trim_end_matches(|own: char| own.is_ascii_digit());
        Some((Numbering([before, after]), head[before.len()..].parse().ok()?))
    }
}

impl fmt::Display for InstanceKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => Ok(()),
            Self::Index(index) => write!(f, "[{index}]"),
            Self::Text(text) => write!(f, "[{}]", HclString(text)),
        }
    }
}

/// Displays text as a quoted HCL string that holds no template.
pub(crate) struct HclString<'a>(pub(crate) &'a str);

impl fmt::Display for HclString<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.bytes().all(|byte| matches!(byte, b' '..=b'~') && !b"\"\\{".contains(&byte)) {
            return ["\"", self.0, "\""].into_iter().try_for_each(|part| f.write_str(part));
        }
        f.write_char('"')?;
        let mut characters = self.0.chars().peekable();
        while let Some(character) = characters.next() {
            match character {
                '"' => f.write_str("\\\"")?,
                '\\' => f.write_str("\\\\")?,
                '\n' => f.write_str("\\n")?,
                '\r' => f.write_str("\\r")?,
                '\t' => f.write_str("\\t")?,
                '$' | '%' if characters.peek() == Some(&'{') => write!(f, "{character}{character}")?,
                _ if is_printable(character) => f.write_char(character)?,
                '\0'..='\u{ffff}' => write!(f, "\\u{:04x}", u32::from(character))?,
                _ => write!(f, "\\U{:08x}", u32::from(character))?,
            }
        }
        f.write_char('"')
    }
}
