//! Takes the secrets out of another program's message.

use std::ops::Range;

use aho_corasick::AhoCorasick;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::names::names_a_secret;
use super::{HIDDEN, SHORTEST_EMBEDDED, Secrets};

/// A word of letters that is shorter is part of a secret only between separators, as it may be in one by chance.
const SHORTEST_LOOSE_WORD: usize = 8;
/// What ends a word in a message: as it stands between spaces, and within a path or a URL.
const SEPARATORS: [&str; 3] = ["\"", "\"'`:,;()[]{}<>", "\"'`:,;()[]{}<>/@=&?|"];

impl Secrets {
    /// Messages also lose each word that is a part of one of these, in any case, or of what it says if it is base64.
    pub(crate) fn with_parts(self) -> Self {
        Self { divisible: self.whole.clone(), ..self }
    }

    pub(crate) fn mask(&self, message: &str) -> String {
        let mut is_secret = vec![false; message.len()];
        self.mark_spellings(message, &mut is_secret);
        self.mark_parts(message, &mut is_secret);
        mark_quoted_assignments(message, &mut is_secret);
        let mut masked = String::new();
        for (offset, character) in message.char_indices() {
            if !is_secret[offset] {
                masked.push(character);
            } else if offset == 0 || !is_secret[offset - 1] {
                masked.push_str(HIDDEN);
            }
        }
        masked
    }

    /// White space is ignored, as messages get wrapped.
    fn mark_spellings(&self, message: &str, is_secret: &mut [bool]) {
        let is_ink = |byte: &u8| !byte.is_ascii_whitespace();
        let (offsets, ink): (Vec<usize>, Vec<u8>) =
            message.bytes().enumerate().filter(|(_, byte)| is_ink(byte)).unzip();
        for spelling in self.spellings(|_| true) {
            for piece in spelling.lines().chain([spelling.as_str()]) {
                let pattern: Vec<u8> = piece.bytes().filter(is_ink).collect();
                for start in
                    memchr::memmem::find_iter(&ink, &pattern).take_while(|_| pattern.len() >= SHORTEST_EMBEDDED)
                {
                    let span = offsets[start]..=offsets[start + pattern.len() - 1];
                    // Wrapping breaks a word only with a new line, so "template string" does not hold "test".
                    let found = &message.as_bytes()[span.clone()];
                    if found.len() == pattern.len() || pattern.len() < piece.len() || found.contains(&b'\n') {
                        is_secret[span].fill(true);
                    }
                }
            }
        }
    }

    fn mark_parts(&self, message: &str, is_secret: &mut [bool]) {
        let words = SEPARATORS.iter().flat_map(|own| message.split(|c: char| c.is_whitespace() || own.contains(c)));
        let words: Vec<&str> =
            words.map(|word| word.trim_end_matches('.')).filter(|word| word.len() >= SHORTEST_EMBEDDED).collect();
        let Ok(finder) = AhoCorasick::builder().ascii_case_insensitive(true).build(&words) else {
            return is_secret.fill(true);
        };
        let decoded: Vec<Vec<u8>> = self.divisible.iter().filter_map(|own| STANDARD.decode(own.trim()).ok()).collect();
        for secret in self.divisible.iter().map(|own| own.as_bytes()).chain(decoded.iter().map(Vec::as_slice)) {
            for found in finder.find_overlapping_iter(secret) {
                let word = words[found.pattern()];
                let mut neighbours = secret[..found.start()].last().into_iter().chain(secret.get(found.end()));
                if word.len() >= SHORTEST_LOOSE_WORD
                    || !word.bytes().all(|byte| byte.is_ascii_alphabetic())
                    || !neighbours.any(u8::is_ascii_alphanumeric)
                {
                    is_secret[span(message, word)].fill(true);
                }
            }
        }
    }
}

/// In a numbered line of source, the text that is given to a name such as `db_password`. The file may not parse.
fn mark_quoted_assignments(message: &str, is_secret: &mut [bool]) {
    for line in message.lines() {
        let Some((number, code)) = line.split_once(": ") else { continue };
        let is_source = number.rsplit(' ').next().is_some_and(|own| own.parse::<usize>().is_ok());
        for (at, _) in code.match_indices('=').filter(|_| is_source) {
            let name = code[..at].trim_end().rsplit([' ', '{', ',']).next().unwrap_or_default();
            let value =
                code[at + 1..].trim_start().strip_prefix('"').filter(|_| names_a_secret(name.trim_matches('"')));
            if let Some(value) = value {
                is_secret[span(message, value.rsplit_once('"').map_or(value, |(inside, _)| inside))].fill(true);
            }
        }
    }
}

/// Where a slice of the message lies in it.
fn span(message: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - message.as_ptr().addr();
    start..start + part.len()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::Value;

    #[test]
    fn messages_are_masked_though_wrapped_or_quoted_in_part() {
        let mut secrets = Secrets::default();
        secrets.add(&Value::text("correct horse"));
        secrets.add(&Value::text("first-line\nsecond-line"));
        assert_eq!(secrets.mask("é: correct\n  horse, near second-line."), "é: (sensitive), near (sensitive).");
        secrets.add(&Value::text("test"));
        assert_eq!(secrets.mask("template string, te\n  st"), "template string, (sensitive)");
    }

    #[test]
    fn parts_of_a_variable_are_masked_but_not_words_that_are_in_it_by_chance() {
        let mut secrets = Secrets::default();
        for secret in ["app:p@ss!wd", "profiled-Xy77", &STANDARD.encode("decoded-7")] {
            secrets.add(&Value::text(secret));
        }
        let message = "open p@ss!wd: no such file, nor /run/XY77. Not \"decoded-7\".";
        assert_eq!(secrets.mask(message), message);
        assert_eq!(
            secrets.with_parts().mask(message),
            "open (sensitive): no such file, nor /run/(sensitive). Not \"(sensitive)\"."
        );
    }

    #[test]
    fn a_quoted_line_loses_what_it_gives_to_a_secret_name() {
        let mask = |line: &str| Secrets::default().mask(line);
        assert_eq!(mask("  12:   db_password = \"hunter2"), "  12:   db_password = \"(sensitive)");
        assert_eq!(mask("  12:   password = var.db"), "  12:   password = var.db");
    }
}
