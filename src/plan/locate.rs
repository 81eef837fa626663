//! Finds the plan among log lines, or says what the text is instead.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::PlanError;
use super::document::{Document, Format};

/// The first JSON object that is a plan. Each byte is scanned a bounded number of times.
pub(super) fn plan_in(text: &str) -> Result<Document<'_>, PlanError> {
    let mut found: Option<(Document<'_>, &str)> = None;
    let mut best_error: Option<PlanError> = None;
    let mut position = 0;
    while let Some(start) = next_object(text, position) {
        let rest = &text[start..];
        let (outcome, length) = object_at(rest);
        position = start + length;
        match (outcome, &found) {
            (Ok(document), None) => found = Some((document, &rest[..length])),
            (Ok(_), Some((_, first))) if *first != &rest[..length] => return Err(PlanError::SeveralPlans),
            (Ok(_) | Err(PlanError::NotAPlan), _) => {}
            (Err(error @ (PlanError::CutOff | PlanError::Malformed { .. } | PlanError::TooDeep)), None) => {
                return Err(error);
            }
            (Err(error), _) => best_error = best_error.or(Some(error)),
        }
    }
    found.map(|(document, _)| document).ok_or_else(|| best_error.unwrap_or_else(|| describe_prose(text)))
}

/// The next `{` that could open an object, outside the lines in which GitHub Actions repeats stdout.
fn next_object(text: &str, mut from: usize) -> Option<usize> {
    let bytes = text.as_bytes();
    loop {
        let brace = from + memchr::memchr(b'{', bytes.get(from..)?)?;
        let is_echo =
            memchr::memrchr(b'\n', &bytes[from..brace]).is_some_and(|end| bytes[from + end + 1..].starts_with(b"::"));
        if is_echo {
            from = brace + memchr::memchr(b'\n', &bytes[brace..])?;
        } else if matches!(bytes[brace + 1..].trim_ascii_start().first(), Some(b'"') | None) {
            return Some(brace);
        } else {
            from = brace + 1;
        }
    }
}

/// Reads the object that `text` starts with, and says how many bytes are dealt with.
fn object_at(text: &str) -> (Result<Document<'_>, PlanError>, usize) {
    let failure = match first::<Document<'_>>(text) {
        Ok((document, length)) if document.is_plan() => return (document.check_format().map(|()| document), length),
        Ok(_) => None,
        Err(error) => Some(error),
    };
    match first::<BTreeMap<String, IgnoredAny>>(text) {
        Ok((keys, length)) => (Err(describe_object(text, &keys, failure)), length),
        Err(error) => {
            let length = if error.is_eof() { text.len() } else { offset_of(&error, text) };
            let head = &text.as_bytes()[..length];
            let starts_a_plan = ["\"format_version\"", "\"planned_values\"", "\"resource_changes\"", "\"applyable\""]
                .iter()
                .any(|key| memchr::memmem::find(head, key.as_bytes()).is_some());
            (Err(if starts_a_plan || error.is_eof() { error.into() } else { PlanError::NotAPlan }), length)
        }
    }
}

fn first<'a, T: Deserialize<'a>>(text: &'a str) -> Result<(T, usize), serde_json::Error> {
    let mut stream = serde_json::Deserializer::from_str(text).into_iter();
    let value = stream.next().unwrap_or_else(|| serde_json::from_str(text))?;
    Ok((value, stream.byte_offset()))
}

fn offset_of(error: &serde_json::Error, text: &str) -> usize {
    let earlier_lines = error.line().saturating_sub(1);
    let line_start = memchr::memchr_iter(b'\n', text.as_bytes()).take(earlier_lines).last().map_or(0, |end| end + 1);
    (line_start + error.column().saturating_sub(1)).clamp(1, text.len())
}

fn describe_object(text: &str, keys: &BTreeMap<String, IgnoredAny>, failure: Option<serde_json::Error>) -> PlanError {
    let has = |key: &str| keys.contains_key(key);
    if let Ok((format, _)) = first::<Format>(text)
        && let Err(newer) = format.check()
    {
        newer
    } else if let Some(failure) = failure.filter(|_| has("planned_values") || has("resource_changes")) {
        failure.into()
    } else if has("encrypted_data") {
        PlanError::Encrypted
    } else if has("serial") && has("version") {
        PlanError::StateFile
    } else if has("format_version") && (has("values") || keys.keys().all(|key| key.ends_with("_version"))) {
        PlanError::ShownState
    } else if has("@level") {
        PlanError::EventStream
    } else if has("remote_plan_format") {
        PlanError::RemoteBookmark
    } else {
        PlanError::NotAPlan
    }
}

fn describe_prose(text: &str) -> PlanError {
    if text.trim().is_empty() { PlanError::Empty } else { PlanError::NotAPlan }
}
