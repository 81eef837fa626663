//! JSON that is safe to show on a terminal.

use serde::Serialize;

use crate::text::is_printable;

pub(super) fn pretty(document: &impl Serialize) -> Result<String, serde_json::Error> {
    Ok(with_controls_escaped(serde_json::to_string_pretty(document)?) + "\n")
}

/// JSON may hold C1 controls and direction marks as they are, but a terminal would obey them.
fn with_controls_escaped(json: String) -> String {
    let is_safe = |c: char| c == '\n' || is_printable(c);
    if json.is_ascii() && !json.contains('\x7f') {
        return json;
    }
    json.chars().fold(String::new(), |mut escaped, c| {
        match is_safe(c) {
            true => escaped.push(c),
            false => escaped.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}"))),
        }
        escaped
    })
}
