//! Takes off what a terminal, a CI system or a wrapper has added to the engine's lines.

use super::PrintedError;
use super::summary::{Summary, find_opening};

/// A wrapper's own messages, which may come between any two lines of the plan.
const LOG_LEVELS: [&str; 6] = ["STDERR", "ERROR", "WARN", "INFO", "DEBUG", "TRACE"];

#[derive(Clone, Copy)]
pub(super) struct Line<'t> {
    /// In the file, from 1.
    pub(super) number: usize,
    pub(super) text: &'t str,
}

pub(super) fn without_colours(text: &str) -> String {
    // The stripper drops control characters too, so each line goes through it alone.
    let plain = |line: &str| match line.contains('\u{1b}') {
        true => anstream::adapter::strip_str(line).to_string(),
        false => line.to_owned(),
    };
    text.lines().map(|line| plain(line) + "\n").collect()
}

/// The engine's lines, or `None` if the text has no sign of a plan.
///
/// Whatever stands before the plan's opening sentence stands before every line, with other digits. That covers
/// timestamps and prefixes of any make.
pub(super) fn engine_lines(text: &str) -> Result<Option<Vec<Line<'_>>>, PrintedError> {
    let opening = |line| str::get(line, ..find_opening(line)?);
    let summary = |line| str::get(line, ..Summary::find(line)?);
    let Some(prefix) = text.lines().find_map(opening).or_else(|| text.lines().find_map(summary)) else {
        return Ok(None);
    };
    let (mut lines, mut openings) = (Vec::new(), 0);
    for (number, whole) in (1..).zip(text.lines()) {
        let whole = whole.trim_end_matches('\r');
        let own =
            strip_like(whole, prefix).or_else(|| strip_like(whole, prefix.trim_end()).filter(|rest| rest.is_empty()));
        let text = own.unwrap_or(whole);
        // Indented, it is a line of some value.
        openings += usize::from(find_opening(text).is_some() && !(own.is_some() && text.starts_with(' ')));
        if own.is_some() || !whole.split([' ', '[', ']']).take(6).any(|word| LOG_LEVELS.contains(&word)) {
            lines.push(Line { number, text });
        }
    }
    if openings > 1 { Err(PrintedError::Several) } else { Ok(Some(lines)) }
}

/// Any run of digits stands for any other.
fn strip_like<'t>(mut line: &'t str, mut prefix: &str) -> Option<&'t str> {
    let is_digit = |c: char| c.is_ascii_digit();
    while let Some(first) = prefix.chars().next() {
        if is_digit(first) {
            line = line.strip_prefix(is_digit)?.trim_start_matches(is_digit);
            prefix = prefix.trim_start_matches(is_digit);
        } else {
            line = line.strip_prefix(first)?;
            prefix = &prefix[first.len_utf8()..];
        }
    }
    Some(line)
}
