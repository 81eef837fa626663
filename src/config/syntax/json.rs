//! The JSON form of HCL, in which only the engine's schema tells a block from an object.

use super::{Block, Body, SyntaxError, native};
use crate::config::expr::Expr;
use crate::value::{Decoder, Text, Value};

pub(super) fn parse(text: &str) -> Result<Body, SyntaxError> {
    let document = Decoder::default()
        .decode(text)
        .map_err(|error| SyntaxError::Invalid { line: error.line(), column: error.column() })?;
    Ok(body("", &document))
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

fn body(kind: &str, object: &Value) -> Body {
    let mut body = Body::default();
    for (name, value) in object.entries().iter().filter(|(name, _)| &**name != "//") {
        if let Some(labels) = label_count(kind, name) {
            add_blocks(name, &[], labels, value, &mut body.blocks);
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

fn add_blocks(kind: &Text, labels: &[Text], label_count: usize, value: &Value, blocks: &mut Vec<Block>) {
    match value {
        Value::List(items) => items.iter().for_each(|item| add_blocks(kind, labels, label_count, item, blocks)),
        Value::Map(_) if labels.len() == label_count => {
            blocks.push(Block { kind: kind.clone(), labels: labels.to_vec(), body: body(kind, value), span: None })
        }
        _ => {
            for (label, inner) in value.entries() {
                add_blocks(kind, &[labels, std::slice::from_ref(label)].concat(), label_count, inner, blocks);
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
