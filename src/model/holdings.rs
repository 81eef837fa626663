//! Where a user held a generated value: under which key, and beside which words.
//!
//! One Secret may hold the passwords of many. It is the same user only as long as the password keeps its place.

use super::mentions::Mention;
use super::{Model, New, Old};
use crate::value::{AttributePath, Step, Text, Value};

/// A larger map is a list of unrelated things.
const LARGEST_RECORD: usize = 16;

pub(crate) struct Holding {
    /// `None` for an output, whose name starts the path.
    pub(crate) user: Option<Old>,
    pub(crate) path: AttributePath,
    /// The key of a map, or of a JSON or YAML document, under which it stood.
    pub(crate) key: Option<Text>,
    /// The text on its line, and the other members of its map, as `username` is beside `password`.
    pub(crate) beside: Vec<Text>,
    /// What it is assigned to on its line, as in `REDIS_PASSWORD=`.
    pub(crate) label: Option<Text>,
    is_whole_value: bool,
}

/// What the code shows of a value that will be known only after apply.
pub(crate) struct Outline<'m> {
    pub(super) value: &'m Value,
    pub(super) texts: Vec<&'m str>,
    /// The keys of its maps and documents are among the texts.
    pub(super) lists_keys: bool,
}

impl Holding {
    /// It stood under a key or in a text, and not in a bare list of values.
    pub(crate) fn is_labelled(&self) -> bool {
        self.key.is_some() || !self.beside.is_empty()
    }

    /// It stood as it is in a list of such values.
    pub(crate) fn is_bare(&self) -> bool {
        self.is_whole_value && !self.is_labelled()
    }

    pub(crate) fn shares_a_document_with(&self, other: &Self) -> bool {
        self.is_labelled() && self.user == other.user && self.path.attribute() == other.path.attribute()
    }

    /// `value` is the attribute or output in which the mention was found.
    pub(super) fn new(user: Option<Old>, value: &Value, mention: &Mention) -> Self {
        let (in_map, members) = match mention.path.steps() {
            [_, steps @ .., Step::Key(key)] => {
                let members = value.at(&steps.into()).entries();
                (Some(key), if members.len() <= LARGEST_RECORD { members } else { &[] })
            }
            _ => (None, &[][..]),
        };
        let others = members.iter().filter(|(name, _)| Some(name) != in_map).filter_map(|(_, own)| own.as_str());
        let in_document = mention.line.as_ref().and_then(|line| quoted_key(&line[0]));
        Self {
            user,
            is_whole_value: mention.is_whole_value(),
            path: mention.path.clone(),
            key: in_document.map(Text::from).or(in_map.cloned()),
            label: mention.line.as_ref().and_then(|line| label(&line[0])).map(Text::from),
            beside: mention.line.iter().flat_map(|line| line.iter().cloned()).chain(others.map(Text::from)).collect(),
        }
    }
}

fn label(before: &str) -> Option<&str> {
    let assigned = before.trim_end_matches([' ', '"', '\'']);
    let run = assigned.rsplit([' ', ',', '{', ';', '&']).find(|run| run.contains(char::is_alphabetic))?;
    (run.contains('=') || assigned.ends_with(['=', ':'])).then_some(run)
}

/// `alice`, for text that ends with `"alice": "`.
fn quoted_key(before: &str) -> Option<&str> {
    let rest = before.strip_suffix('"')?.trim_end().strip_suffix("\":")?;
    Some(rest.rsplit_once('"')?.1)
}

impl Outline<'_> {
    /// Whether the plan shows that the path is still there, key by key.
    pub(crate) fn has_path(&self, path: &AttributePath) -> bool {
        match path.steps() {
            [_, steps @ .., Step::Key(key)] => self.value.at(&steps.into()).find(key).is_some(),
            _ => true,
        }
    }

    /// Whether it shows the keys at the place of the holding, and the holding's is not among them.
    pub(crate) fn lacks_key(&self, holding: &Holding) -> bool {
        let Some(key) = holding.key.as_deref() else { return false };
        let is_in_document = holding.path.keys().last() != Some(key);
        let is_shown = self.lists_keys && crate::config::survives_encoding(key)
            || !is_in_document && !self.value.at(&holding.path.steps()[1..].into()).is_unknown();
        is_shown && (is_in_document || !self.has_path(&holding.path)) && !self.any_text(|own| own == key)
    }

    /// Tries each known key and piece of text.
    pub(crate) fn any_text(&self, holds: impl Fn(&str) -> bool) -> bool {
        let mut found = self.texts.iter().any(|text| holds(text));
        self.value.for_each_leaf(&mut |steps, leaf| {
            let in_key = || steps.iter().any(|step| matches!(step, Step::Key(key) if holds(key)));
            found = found || in_key() || leaf.as_str().is_some_and(&holds);
        });
        found
    }
}

impl Model<'_> {
    /// `None` if nothing unknown that the code refers to is there any more.
    pub(crate) fn outline_in_user(&self, user: New, attribute: &str) -> Option<Outline<'_>> {
        let links = || self[user].links.iter().filter(|link| link.path.attribute() == attribute);
        links().next().map(|_| Outline {
            value: self[user].after.get(attribute),
            texts: links().flat_map(|link| link.known_text()).collect(),
            lists_keys: links().any(|link| !link.quoted.is_empty()),
        })
    }
}
