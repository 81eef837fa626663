//! Text as people save it, and text that is safe to show.

use std::borrow::Cow;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use encoding_rs::UTF_8;
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

/// UTF-8, or what a byte order mark says. Invalid bytes become U+FFFD.
pub(crate) fn decode(bytes: Vec<u8>) -> String {
    UTF_8.decode(&bytes).0.into_owned()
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

/// JSON as Go writes it, with five more characters escaped so that it is safe in HTML.
pub(crate) fn html_escaped(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        match character {
            '<' | '>' | '&' | '\u{2028}' | '\u{2029}' => drop(write!(escaped, "\\u{:04x}", u32::from(character))),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// `1 move`, `2 moves`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `a, b and c`.
pub(crate) fn joined(names: &[String]) -> String {
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

/// `a, b and c`, or `a, b, c and 5 more`.
pub(crate) fn abridged(names: impl ExactSizeIterator<Item = String>) -> String {
    const MAX_NAMES: usize = 4;
    let count = names.len();
    let shown = if count > MAX_NAMES { MAX_NAMES - 1 } else { count };
    let more = (count > shown).then(|| format!("{} more", count - shown));
    joined(&names.take(shown).chain(more).collect::<Vec<String>>())
}

/// One shell word. Single quotes only, which every shell and tfmigrate read alike, and within which nothing expands.
pub(crate) fn shell_word(text: &str) -> Cow<'_, str> {
    if !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "._-/".contains(c)) {
        return Cow::Borrowed(text);
    }
    Cow::Owned(format!("'{}'", text.replace('\'', r"'\''")))
}

/// The short way to a path, from a folder that is given as it is, without links.
pub(crate) fn relative_to(path: &Path, here: &Path) -> PathBuf {
    const MOST_STEPS_UP: usize = 3;
    let mut above = here.ancestors().take(MOST_STEPS_UP + 1).take_while(|own| own.parent().is_some()).enumerate();
    let way = above.find_map(|(steps, top)| Some(Path::new(&"../".repeat(steps)).join(path.strip_prefix(top).ok()?)));
    let way: PathBuf = way.as_deref().unwrap_or(path).components().collect();
    if way.as_os_str().is_empty() { ".".into() } else { way }
}
