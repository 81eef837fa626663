//! Text as people save it, and text that is safe to show.

use std::borrow::Cow;
use std::fmt::Write;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

/// Decodes UTF-8 or UTF-16, with or without a byte order mark. Other bytes are taken as Windows-1252.
pub(crate) fn decode(mut bytes: Vec<u8>) -> String {
    let (encoding, mark_length) = Encoding::for_bom(&bytes).unwrap_or(match bytes.as_slice() {
        [1..=127, 0, _, 0, ..] => (UTF_16LE, 0),
        [0, 1..=127, 0, _, ..] => (UTF_16BE, 0),
        _ => (UTF_8, 0),
    });
    bytes.drain(..mark_length);
    if encoding != UTF_8 {
        return encoding.decode_without_bom_handling(&bytes).0.into_owned();
    }
    String::from_utf8(bytes).unwrap_or_else(|error| {
        // One stray byte in a log line must not garble the valid text around it.
        let mut text = String::with_capacity(error.as_bytes().len());
        for chunk in error.as_bytes().utf8_chunks() {
            text.push_str(chunk.valid());
            text.push_str(&WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0);
        }
        text
    })
}

/// The engines' notion of a printing character: no controls, no format characters, no odd spaces.
pub(crate) fn is_printable(character: char) -> bool {
    if character.is_ascii() {
        return !character.is_ascii_control();
    }
    !matches!(character.general_category_group(), GeneralCategoryGroup::Other | GeneralCategoryGroup::Separator)
}

/// Escapes whatever could end a line or steer a terminal.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    if text.chars().all(is_printable) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::new();
    for character in text.chars() {
        if is_printable(character) {
            escaped.push(character);
        } else {
            let _ = write!(escaped, "{}", character.escape_default());
        }
    }
    Cow::Owned(escaped)
}

/// `1 move`, `2 moves`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// One shell word. Single quotes only, which every shell and tfmigrate read alike, and within which nothing expands.
pub(crate) fn shell_word(text: &str) -> Cow<'_, str> {
    if !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "._-/".contains(c)) {
        return Cow::Borrowed(text);
    }
    Cow::Owned(format!("'{}'", text.replace('\'', r"'\''")))
}
