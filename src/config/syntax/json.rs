//! The JSON form of HCL, in which only the engine's schema tells a block from an object.

use super::json_place::Place;
use super::{Block, Body, SyntaxError, native};
use crate::config::expr::Expr;
use crate::value::{Decoder, Text, Value};

pub(super) fn parse(text: &str) -> Result<Body, SyntaxError> {
    let document = Decoder::default()
        .decode(text)
        .map_err(|error| SyntaxError::Invalid { line: error.line(), column: error.column() })?;
    Ok(body("", &document, Place::whole(text)))
}

/// How many labels a block of this kind takes, if the name opens a block inside `parent`.
fn label_count(parent: &str, name: &str) -> Option<usize> {
    match (parent, name) {
        ("", "resource" | "data") => Some(2),
        ("", "module" | "output" | "variable" | "provider") | ("resource" | "data" | "content", "dynamic") => Some(1),
        ("", "locals" | "moved" | "removed" | "import") | ("resource", "lifecycle") | ("dynamic", "content") => Some(0),
        ("", "terraform") | ("terraform", "cloud" | "encryption") => Some(0),
        ("terraform", "backend") => Some(1),
        _ => None,
    }
}

/// Whether the attribute's strings are expressions rather than templates.
fn is_bare(parent: &str, name: &str) -> bool {
    matches!(
        (parent, name),
        ("moved" | "removed" | "import", "from" | "to")
            | ("lifecycle", "ignore_changes")
            | ("variable", "type")
            | ("dynamic", "iterator")
    )
}

fn body(kind: &str, object: &Value, place: Place<'_>) -> Body {
    let (mut body, places) = (Body::default(), place.members());
    for (name, value) in object.entries().iter().filter(|(name, _)| &**name != "//") {
        if let Some(labels) = label_count(kind, name) {
            let place = places.get(&**name).copied().unwrap_or_default();
            add_blocks(name, &[], labels, value, place, &mut body.blocks);
        } else if is_bare(kind, name) {
            body.attributes.insert(
                name.clone(),
                expression(value, |text| native::parse_expression(text).unwrap_or_else(|| Expr::text(text))),
            );
        } else {
            body.attributes.insert(name.clone(), expression(value, template));
        }
    }
    body
}

fn add_blocks(
    kind: &Text,
    labels: &[Text],
    label_count: usize,
    value: &Value,
    place: Place<'_>,
    blocks: &mut Vec<Block>,
) {
    match value {
        Value::List(items) => {
            let mut places = place.items().into_iter();
            for item in items.iter() {
                let mut own = places.next().unwrap_or_default();
                // A block that has all its labels is named before the list.
                if label_count > 0 && labels.len() == label_count {
                    own.start = place.start;
                }
                add_blocks(kind, labels, label_count, item, own, blocks);
            }
        }
        Value::Map(_) if labels.len() == label_count => {
            let body = body(kind, value, Place::default());
            blocks.push(Block { kind: kind.clone(), labels: labels.to_vec(), body, start: place.start, span: None })
        }
        _ => {
            let places = place.members();
            for (label, inner) in value.entries() {
                let (labels, own) = ([labels, std::slice::from_ref(label)].concat(), places.get(&**label));
                add_blocks(kind, &labels, label_count, inner, own.copied().unwrap_or_default(), blocks);
            }
        }
    }
}

fn template(text: &str) -> Expr {
    if text.contains("${") || text.contains("%{") { native::parse_template(text) } else { Expr::text(text) }
}

fn expression(value: &Value, string: fn(&str) -> Expr) -> Expr {
    match value {
        Value::Text(text) => string(text),
        Value::List(items) => Expr::List(items.iter().map(|item| expression(item, string)).collect()),
        Value::Map(entries) => {
            Expr::Object(entries.iter().map(|(key, value)| (template(key), expression(value, string))).collect())
        }
        _ => Expr::Literal(value.clone()),
    }
}
