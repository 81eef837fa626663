//! The forms in which one object's value turns up in another's.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use crate::value::HASH_FUNCTIONS;

/// As in base64 of a JSON document that holds base64.
const MAX_LAYERS: usize = 3;
const SHORTEST_BASE64: usize = 11;
/// What `jsonencode` and `yamlencode` escape. The backslash comes last, as it starts the others.
const ESCAPES: [(&str, &str); 6] =
    [("\\u003c", "<"), ("\\u003e", ">"), ("\\u0026", "&"), ("\\\"", "\""), ("\\n", "\n"), ("\\\\", "\\")];

/// What the text says once JSON escapes, URL encoding and base64 are undone, apart from the text itself.
pub(crate) fn readings(text: &str) -> Vec<String> {
    let mut readings = decoded(text);
    let mut done = 0;
    for _ in 1..MAX_LAYERS {
        let deeper: Vec<String> = readings[done..].iter().flat_map(|reading| decoded(reading)).collect();
        done = readings.len();
        readings.extend(deeper);
    }
    readings
}

fn decoded(text: &str) -> Vec<String> {
    let unescaped = || ESCAPES.iter().fold(text.to_owned(), |text, (escape, plain)| text.replace(escape, plain));
    let unquoted = || percent_decode_str(&text.replace('+', " ")).decode_utf8_lossy().into_owned();
    let whole = [text.contains('\\').then(unescaped), text.contains('%').then(unquoted)];
    let runs = base64_runs(text).filter(|run| run.len() >= SHORTEST_BASE64);
    let parts = runs.filter_map(|run| String::from_utf8(STANDARD_NO_PAD.decode(run).ok()?).ok());
    whole.into_iter().flatten().filter(|reading| reading != text).chain(parts).collect()
}

fn base64_runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '+' && c != '/')
}

/// The parts of the text that have the length of a digest, in hexadecimal or base64.
pub(super) fn possible_digests(text: &str) -> impl Iterator<Item = &str> {
    let hexadecimal =
        text.split(|c: char| !c.is_ascii_hexdigit()).filter(|run| matches!(run.len(), 32 | 40 | 64 | 128));
    hexadecimal.chain(base64_runs(text).filter(|run| matches!(run.len(), 43 | 86)))
}

/// What the engines' hash functions make of the text, without padding.
pub(super) fn digests(text: &str) -> [String; 6] {
    HASH_FUNCTIONS.map(|(_, hash)| hash(text).trim_end_matches('=').to_owned())
}

#[cfg(test)]
mod tests {
    use base64::engine::general_purpose::STANDARD;

    use super::*;

    #[test]
    fn a_value_is_found_under_each_encoding_and_under_several() {
        let in_json = r#"{"password":"p\u003cw\u0026d-12345"}"#;
        let nested = format!(r#"{{"auth":"{}"}}"#, STANDARD.encode("ci:p<w&d-12345"));
        for text in [in_json, "db://app:p%3Cw%26d-12345@host", &STANDARD.encode(in_json), &STANDARD.encode(nested)] {
            assert!(readings(text).iter().any(|reading| reading.contains("p<w&d-12345")), "{text}");
        }
        assert_eq!(readings("plain text"), Vec::<String>::new());
    }

    #[test]
    fn digests_are_those_of_the_engines_functions() {
        // From the engines' manuals: md5, sha1 and base64sha256 of "hello world".
        let text = "5eb63bbbe01eeed093cb22bb8f5acdc3 sha1:2aae6c35c94fcfb415dbe95f408b9ce91ee846ed \
                    uU0nuZNNPgilLlLX2n2r+sSE7+N6U4DukIj3rOLvzek=";
        let known = digests("hello world");
        assert_eq!(possible_digests(text).filter(|run| known.iter().any(|digest| digest == run)).count(), 3);
    }
}
