//! One spelling for values that mean the same, so that they can be compared and hashed as they are.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::{Kind, Model, New, NodeId, Old};
use crate::catalog::{CONVENTIONS, Rule, Spelling};
use crate::settings::Leniency;
use crate::slice::Slice;
use crate::value::{AttributePath, Decoder, Step, Text, Value};

impl Model<'_> {
    pub(crate) fn old_value(&self, old: Old) -> &Value {
        let node = &self[old];
        node.canonical_before.get_or_init(|| self.canonical(old.0, &with_name_prefix(&node.before)))
    }

    pub(crate) fn new_value(&self, new: New) -> &Value {
        let node = &self[new];
        node.canonical_after.get_or_init(|| self.canonical(new.0, &node.after))
    }

    pub(crate) fn canonical(&self, node: NodeId, object: &Value) -> Value {
        let kind = self.kind_of(node);
        let object = self.with_full_dns_name(node, &with_base64_decoded(kind, &with_ignore_rules(kind, object)));
        kind.canonical(&mut Vec::new(), &self.with_fallbacks(node, object))
    }
}

impl Kind<'_> {
    /// Drops empty members, so that null, `""`, `false`, `0`, `[]` and `{}` all read as absent.
    pub(crate) fn canonical(&self, steps: &mut Vec<Step>, value: &Value) -> Value {
        self.respelled(steps, value).into_owned()
    }

    /// Most values are canonical as they are, and even a shared copy of each costs much.
    fn respelled<'v>(&self, steps: &mut Vec<Step>, value: &'v Value) -> Cow<'v, Value> {
        let mut child = |step: Step, value: &'v Value| {
            steps.push(step);
            let value = self.respelled(steps, value);
            steps.pop();
            value
        };
        let changed = match value {
            Value::Number(digits) if !value.is_empty() => {
                Some(self.canonical_text(steps, digits).unwrap_or_else(|| Value::Text(digits.clone())))
            }
            Value::Text(text) => self.canonical_text(steps, text),
            Value::List(items) => {
                let mut own: Vec<Cow<'v, Value>> =
                    items.iter().enumerate().map(|(index, item)| child(Step::Index(index), item)).collect();
                if own.len() > 1 && self.is_set(steps) {
                    own.sort();
                    own.dedup_by(|a, b| a == b && a.is_known());
                }
                let is_same = own.iter().map(|item| &**item).eq(items.iter());
                (!is_same).then(|| Value::List(Slice::of(own.into_iter().map(Cow::into_owned))))
            }
            Value::Map(entries) => {
                let filled =
                    entries.iter().filter(|(key, value)| !value.is_empty() && !CONVENTIONS.not_compared.contains(key));
                let mut own: Vec<(&Text, Cow<'v, Value>)> = Vec::with_capacity(entries.len());
                own.extend(filled.map(|(key, value)| (key, child(Step::Key(key.clone()), value))));
                let every = &CONVENTIONS.every_port;
                let covers_all_ports =
                    own.iter().any(|(key, value)| key.ends_with(&*every.protocol) && value.as_str() == Some("-1"));
                own.retain(|(key, value)| !(value.is_empty() || covers_all_ports && every.ports.contains(key)));
                let is_same = own.len() == entries.len() && own.iter().all(|(_, own)| matches!(own, Cow::Borrowed(_)));
                let own = own.into_iter().map(|(key, value)| (key.clone(), value.into_owned()));
                (!is_same).then(|| Value::Map(Slice::of(own)))
            }
            _ => None,
        };
        changed.map_or(Cow::Borrowed(value), Cow::Owned)
    }

    /// The type's own spellings first, then those of its provider.
    pub(super) fn spellings(&self) -> impl Iterator<Item = (&AttributePath, &Spelling)> {
        let own = self.rule.into_iter().flat_map(|rule| &rule.spellings);
        own.chain(self.provider.into_iter().flat_map(|provider| &provider.spellings))
    }

    fn spelling(&self, steps: &[Step]) -> Option<Spelling> {
        let listed = self.spellings().find(|(path, _)| path.names(steps));
        let is_caseless = |key: &Text| {
            self.provider.is_some_and(|provider| provider.caseless_suffixes.iter().any(|suffix| key.ends_with(suffix)))
        };
        listed
            .map(|(_, spelling)| *spelling)
            .or(matches!(steps, [Step::Key(key)] if is_caseless(key)).then_some(Spelling::Caseless))
    }

    /// None if it is that already.
    fn canonical_text(&self, steps: &[Step], text: &Text) -> Option<Value> {
        if self.rule.is_some_and(|rule| rule.implied.iter().any(|(path, value)| value == text && path.names(steps))) {
            return Some(Value::Null);
        }
        let respelled = match self.spelling(steps) {
            None => return document(text, self.rule),
            Some(Spelling::Caseless) => text.to_lowercase(),
            Some(Spelling::Dns) => dns_name(text),
            Some(Spelling::Exact) => return None,
            Some(Spelling::Leaf) => leaf(text).to_owned(),
            Some(Spelling::Path) => text.trim_matches('/').to_owned(),
            Some(Spelling::Protocol) => protocol(text),
            // The slash stays, so that a group without a name is not an absent value.
            Some(Spelling::Unversioned) => format!("{}/", text.rsplit_once('/').map_or("", |(group, _)| group)),
        };
        (*respelled != **text).then(|| Value::Text(respelled.into()))
    }
}

pub(crate) fn dns_name(name: &str) -> String {
    let name = name.trim_end_matches('.').to_lowercase();
    if name.contains('\\') { name.replace("\\052", "*") } else { name }
}

pub(super) fn leaf(path: &str) -> &str {
    path.trim_end_matches('/').rsplit(['/', ':']).next().unwrap_or_default()
}

fn protocol(text: &str) -> String {
    let text = text.to_lowercase();
    let named = match text.as_str() {
        "all" | "*" => "-1",
        "1" => "icmp",
        "6" => "tcp",
        "17" => "udp",
        "58" => "icmpv6",
        _ => return text,
    };
    named.to_owned()
}

/// A JSON document by its meaning. The wrapping list makes it differ as a whole, never by its parts.
fn document(text: &str, rule: Option<&Rule>) -> Option<Value> {
    text.trim_start().starts_with(['{', '[']).then_some(())?;
    let parsed = Decoder::default().decode(text).ok()?;
    let meaning =
        if parsed.find(&CONVENTIONS.policy_key).is_some() { policy(&parsed) } else { without_blanks(&parsed, rule) };
    // Providers store `{}` for a document that the code leaves out.
    Some(if meaning.is_empty() { Value::Null } else { Value::List([Value::Null, meaning].into()) })
}

fn without_blanks(value: &Value, rule: Option<&Rule>) -> Value {
    match value {
        Value::List(items) => Value::List(items.iter().map(|item| without_blanks(item, rule)).collect()),
        Value::Map(entries) => {
            let is_blank = |value: &Value| value.is_empty() && value.scalar().is_none();
            let is_default = |key: &Text, value: &Value| {
                rule.and_then(|rule| rule.document_defaults.get(key)).is_some_and(|own| value.scalar() == Some(own))
            };
            Value::Map(
                entries
                    .iter()
                    .filter(|(key, value)| !is_blank(value) && !is_default(key, value))
                    .map(|(key, value)| (key.clone(), without_blanks(value, rule)))
                    .collect(),
            )
        }
        _ => value.clone(),
    }
}

/// In an IAM policy every list is a set, a lone item is its list, and all scalars are strings.
fn policy(value: &Value) -> Value {
    match value {
        Value::List(items) => {
            let mut items: Vec<Value> = items.iter().map(policy).collect();
            items.sort();
            items.dedup();
            if items.len() == 1 { items.remove(0) } else { Value::List(items.into()) }
        }
        Value::Map(entries) => {
            let members = entries.iter().map(|(key, value)| (key.clone(), policy(value)));
            Value::Map(members.filter(|(_, value)| !value.is_empty()).collect())
        }
        _ => value.scalar().map_or(Value::Null, Value::text),
    }
}

fn with_ignore_rules(kind: &Kind<'_>, object: &Value) -> Value {
    kind.ignore.iter().fold(object.clone(), |object, rule| {
        let Some(path) = rule.path_in(&object) else { return object };
        let replacement = match (&rule.leniency, object.at(&path).as_str()) {
            (Leniency::Everything, _) => Value::Unknown,
            (Leniency::Whitespace, Some(text)) => Value::text(&text.split_whitespace().collect::<String>()),
            (Leniency::Prefix(prefix), Some(text)) => Value::text(text.strip_prefix(prefix).unwrap_or(text)),
            (_, None) => return object,
        };
        object.with(path.steps(), replacement)
    })
}

fn with_base64_decoded(kind: &Kind<'_>, object: &Value) -> Value {
    kind.rule.into_iter().flat_map(|rule| &rule.base64).fold(object.clone(), |object, (encoded, plain)| {
        let decoded = object.get(encoded).as_str().and_then(|text| String::from_utf8(STANDARD.decode(text).ok()?).ok());
        match decoded.filter(|text| !text.is_empty()) {
            Some(text) => object
                .with(&[Step::Key(plain.clone())], Value::text(&text))
                .with(&[Step::Key(encoded.clone())], Value::Null),
            None => object,
        }
    })
}

/// Older providers did not store the prefix of a name that they generated.
fn with_name_prefix(object: &Value) -> Value {
    let generated = &CONVENTIONS.generated_name;
    let prefix = object.find(generated.prefix.attribute()).filter(|prefix| prefix.is_empty()).and_then(|_| {
        let name = object.get(&generated.attribute).as_str()?;
        let (prefix, suffix) = name.split_at_checked(name.len().checked_sub(generated.suffix_length)?)?;
        let is_generated =
            suffix.starts_with(&*generated.suffix_start) && suffix.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_generated.then(|| Value::text(prefix))
    });
    prefix.map_or_else(|| object.clone(), |prefix| object.with(generated.prefix.steps(), prefix))
}
