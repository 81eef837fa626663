//! The one gate between values and the user.
//!
//! The engines' marks miss copies (`terraform_data.output`, a password inside a URL), so a value is
//! judged by its content as well as by its place.

mod mask;
mod names;
mod show;

use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rustc_hash::FxHashSet;

use super::{Step, Text, Value};
use crate::text::html_escaped;
use names::{is_commonplace, names_a_secret};
pub(crate) use show::Shown;

/// A shorter secret hides only the values that equal it, or it would hide nearly everything.
const SHORTEST_EMBEDDED: usize = 4;
/// An automaton takes tens of bytes for each byte that it looks for, so a key is looked for by this much of its middle.
const LONGEST_SOUGHT: usize = 96;
const HIDDEN: &str = "(sensitive)";

/// Every value that a plan marks as sensitive.
#[derive(Clone, Default)]
pub(crate) struct Secrets {
    whole: FxHashSet<Text>,
    /// Plain entries of a secret map, such as `username = "shop"`. They are hidden only under the same key.
    commonplace: FxHashSet<(Text, Text)>,
    /// Those that the code may take apart before a provider quotes them.
    divisible: FxHashSet<Text>,
    /// What finds the short secrets, and what finds the long ones.
    embedded: [OnceLock<Option<AhoCorasick>>; 2],
}

impl Secrets {
    pub(crate) fn add(&mut self, value: &Value) {
        self.embedded = Default::default();
        value.for_each_leaf(&mut |steps, leaf| {
            if let Value::Text(text) | Value::Number(text) = leaf
                && !text.is_empty()
            {
                self.insert(steps, text, value);
                // `jsondecode` hands out the members of a secret document, unmarked in computed copies.
                let document = text
                    .starts_with('{')
                    .then(|| super::Decoder::default().decode(text).ok())
                    .flatten()
                    .unwrap_or_default();
                document.for_each_leaf(&mut |steps, member| {
                    member
                        .as_str()
                        .into_iter()
                        .filter(|own| own.len() >= SHORTEST_EMBEDDED)
                        .for_each(|own| self.insert(steps, own, &document));
                });
            }
        });
    }

    fn insert(&mut self, steps: &[Step], text: &str, whole: &Value) {
        match steps.last() {
            Some(Step::Key(key)) if whole.entries().len() > 1 && is_commonplace(key, text) => {
                self.commonplace.insert((key.clone(), text.into()))
            }
            _ => self.whole.insert(text.into()),
        };
    }

    /// Whether the text is a secret itself, however short, rather than a plain word beside one.
    pub(crate) fn include(&self, text: &str) -> bool {
        self.whole.contains(text)
    }

    /// Adds the value, and what each of its texts says if it is base64.
    pub(crate) fn add_with_decoded(&mut self, value: &Value) {
        self.add(value);
        let decoded = value.entries().iter().filter_map(|(key, member)| {
            let text = String::from_utf8(STANDARD.decode(member.as_str()?).ok()?).ok()?;
            Some((key.clone(), Value::text(&text)))
        });
        self.add(&Value::map(decoded.collect()));
    }

    /// For variables, of which only the name can say that they are secret.
    pub(crate) fn add_if_named_like_one(&mut self, name: &str, text: &str) {
        if names_a_secret(name) {
            self.add(&Value::text(text));
        }
    }

    pub(crate) fn extend(&mut self, other: &Self) {
        self.embedded = Default::default();
        self.whole.extend(other.whole.iter().cloned());
        self.commonplace.extend(other.commonplace.iter().cloned());
        self.divisible.extend(other.divisible.iter().cloned());
    }

    /// Whether the text is a secret or holds one, in the clear, escaped or in base64.
    pub(crate) fn appear_in(&self, text: &str) -> bool {
        if self.whole.is_empty() {
            return false;
        }
        // There can be far more secrets than text to search, so take the automaton that is quickest to build.
        let build = |are_long: bool| {
            let spellings = self.spellings(|secret| (secret.len() >= LONGEST_SOUGHT) == are_long);
            let excerpts: FxHashSet<Vec<u8>> = spellings.map(|own| excerpt(own.as_bytes()).to_vec()).collect();
            AhoCorasick::builder().kind(Some(AhoCorasickKind::NoncontiguousNFA)).build(excerpts).ok()
        };
        let finds = |are_long: bool, bytes: &[u8]| {
            let finder = self.embedded[usize::from(are_long)].get_or_init(|| build(are_long));
            finder.as_ref().is_none_or(|finder| finder.is_match(bytes))
        };
        let holds_one = |bytes: &[u8]| finds(false, bytes) || bytes.len() >= LONGEST_SOUGHT && finds(true, bytes);
        self.whole.contains(text)
            || holds_one(text.as_bytes())
            || STANDARD.decode(text).is_ok_and(|bytes| holds_one(&bytes))
    }

    fn spellings(&self, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = String> {
        let secrets = self.whole.iter().map(|secret| secret.trim()).filter(|secret| secret.len() >= SHORTEST_EMBEDDED);
        secrets.filter(move |secret| is_wanted(secret)).flat_map(|secret| {
            let json = serde_json::Value::from(secret).to_string();
            let json = &json[1..json.len() - 1];
            let base64 = STANDARD.encode(secret).trim_end_matches('=').to_owned();
            let mut spellings =
                vec![secret.to_owned(), json.to_owned(), html_escaped(json), url_encoded(secret), base64];
            spellings.dedup();
            spellings
        })
    }
}

fn excerpt(spelling: &[u8]) -> &[u8] {
    let start = spelling.len().saturating_sub(LONGEST_SOUGHT) / 2;
    &spelling[start..spelling.len().min(start + LONGEST_SOUGHT)]
}

/// As Terraform's `urlencode` spells it.
fn url_encoded(text: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~').remove(b' ');
    utf8_percent_encode(text, ESCAPED).to_string().replace(' ', "+")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::AttributePath;

    #[test]
    fn copies_of_a_secret_are_hidden_however_they_are_encoded() {
        let mut secrets = Secrets::default();
        secrets.add(&Value::text("p&ss \"word\""));
        let show = |text: &str| secrets.show(&AttributePath::dotted("input"), &Value::text(text)).to_string();
        assert_eq!(show("db://app:p&ss \"word\"@host"), HIDDEN);
        assert_eq!(show("db://app:p%26ss+%22word%22@host"), HIDDEN);
        assert_eq!(show(r#"{"p":"p\u0026ss \"word\""}"#), HIDDEN);
        assert_eq!(show(&STANDARD.encode("x=p&ss \"word\"")), HIDDEN);
        assert_eq!(show("db://host"), "\"db://host\"");
    }

    #[test]
    fn only_unreserved_characters_stay_in_a_url() {
        assert_eq!(url_encoded("aZ9-_.~ +*%/é"), "aZ9-_.~+%2B%2A%25%2F%C3%A9");
    }

    #[test]
    fn unmarked_values_are_hidden_by_their_name() {
        let show = |path: &str| Secrets::default().show(&AttributePath::dotted(path), &Value::text("x")).to_string();
        assert_eq!(show("master_password"), HIDDEN);
        for path in ["env.TOKEN_GITHUB", "passwords.database", "secrets.name", "clientSecret"] {
            assert_eq!(show(path), HIDDEN, "{path}");
        }
        for path in ["secret_id", "token_type", "token_policies", "secret.0.name", "tls.secretName", "env.TOKEN_TTL"] {
            assert_eq!(show(path), "\"x\"", "{path}");
        }
    }

    #[test]
    fn a_user_name_beside_a_password_is_hidden_only_in_copies_of_its_map() {
        let mut secrets = Secrets::default();
        secrets.add(&Value::text(r#"{"username":"shop","password":"swordfish"}"#));
        let is_hidden = ["shop", "apps/shop/db", "db://shop:swordfish@host"].map(|text| secrets.appear_in(text));
        assert_eq!(is_hidden, [false, false, true]);
        let show = |path: &str| secrets.show(&AttributePath::dotted(path), &Value::text("shop")).to_string();
        assert_eq!([show("output.username"), show("name")], [HIDDEN, "\"shop\""]);
    }
}
