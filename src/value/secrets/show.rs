//! Spells a value for the user, without the secrets in it.

use std::fmt::{self, Write};

use super::names::{SETTING_WORDS, ends_with_any, names_a_secret};
use super::{HIDDEN, Secrets};
use crate::address::HclString;
use crate::value::{AttributePath, Step, Text, Value};

const LONGEST_SHOWN: usize = 80;

/// Text made from a value, with nothing sensitive or unprintable in it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize)]
pub(crate) struct Shown(String);

impl Shown {
    pub(crate) fn withheld() -> Self {
        Self("(withheld)".to_owned())
    }

    pub(crate) fn hidden() -> Self {
        Self(HIDDEN.to_owned())
    }
}

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Secrets {
    /// The part of `path` that may be shown: a map's keys can be secrets too.
    pub(crate) fn showable(&self, path: &AttributePath) -> AttributePath {
        let is_secret = |step: &Step| matches!(step, Step::Key(key) if self.appear_in(key));
        let steps = path.steps().iter().enumerate();
        steps.take_while(|(depth, step)| *depth == 0 || !is_secret(step)).map(|(_, step)| step.clone()).collect()
    }

    /// Spells the value found at `path`. The caller hides what the plan marks there.
    pub(crate) fn show(&self, path: &AttributePath, value: &Value) -> Shown {
        // The members of a block are the provider's own words, where the keys of a map may be anything.
        let is_setting =
            matches!(path.steps(), [.., Step::Index(_), Step::Key(key)] if ends_with_any(key, SETTING_WORDS));
        let is_copy = matches!(path.steps(), [.., Step::Key(_), Step::Key(key)] if self.is_copied(key, value));
        if is_copy || path.keys().any(names_a_secret) && !is_setting && value.holds_text() {
            return Shown::hidden();
        }
        let mut text = String::new();
        self.spell(value, &mut text);
        if let Some((cut, _)) = text.char_indices().nth(LONGEST_SHOWN) {
            text.replace_range(cut.., "…");
        }
        Shown(text)
    }

    fn spell(&self, value: &Value, out: &mut String) {
        match value {
            Value::Null => out.push_str("null"),
            Value::Unknown => out.push_str("(known after apply)"),
            Value::Text(text) | Value::Number(text) if self.appear_in(text) => out.push_str(HIDDEN),
            Value::Text(text) => drop(write!(out, "{}", HclString(text))),
            Value::Bool(_) | Value::Number(_) => out.push_str(value.scalar().unwrap_or_default()),
            Value::List(items) => {
                out.push('[');
                for (position, item) in items.iter().take(LONGEST_SHOWN).enumerate() {
                    out.push_str(if position == 0 { "" } else { ", " });
                    self.spell(item, out);
                }
                out.push(']');
            }
            Value::Map(entries) => {
                out.push('{');
                let filled = entries.iter().filter(|(_, value)| !value.is_empty());
                for (position, (key, value)) in filled.take(LONGEST_SHOWN).enumerate() {
                    out.push_str(if position == 0 { "" } else { ", " });
                    self.spell(&Value::Text(key.clone()), out);
                    out.push_str(" = ");
                    if names_a_secret(key) && value.holds_text() || self.is_copied(key, value) {
                        out.push_str(HIDDEN)
                    } else {
                        self.spell(value, out)
                    }
                }
                out.push('}');
            }
        }
    }

    fn is_copied(&self, key: &Text, value: &Value) -> bool {
        matches!(value, Value::Text(text) if self.commonplace.contains(&(key.clone(), text.clone())))
    }
}
