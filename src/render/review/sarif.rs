//! SARIF 2.1.0, for code scanning and editors.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Insertion, Placed, Rule, Standing};
use crate::render::json::pretty;

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub(crate) fn log(findings: &[Placed], notes: &[String]) -> Result<String, serde_json::Error> {
    let notes = notes.iter().map(|note| json!({ "level": "warning", "message": message(note) }));
    pretty(&json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {
                "driver": { "name": "tfmoved", "semanticVersion": env!("CARGO_PKG_VERSION"), "rules": Rule::ALL.map(rule) },
            },
            "invocations": [{ "executionSuccessful": true, "toolExecutionNotifications": notes.collect::<Value>() }],
            "columnKind": "utf16CodeUnits",
            "results": findings.iter().map(result).collect::<Value>(),
        }],
    }))
}

fn rule(rule: Rule) -> Value {
    json!({
        "id": rule.id(),
        "shortDescription": { "text": rule.title() },
        "fullDescription": { "text": format!("{}.", rule.title()) },
        "help": { "text": rule.help() },
        "defaultConfiguration": { "level": if rule.always_fails() { "error" } else { "warning" } },
    })
}

fn result(placed: &Placed) -> Value {
    let finding = &placed.finding;
    let level = match finding.standing {
        Standing::Fails => "error",
        Standing::Passes => "warning",
        Standing::Accepted(_) => "note",
    };
    let location = json!({ "artifactLocation": artifact(&placed.path), "region": { "startLine": placed.line } });
    let mut result = json!({
        "ruleId": finding.rule.id(),
        "ruleIndex": Rule::ALL.iter().position(|own| *own == finding.rule),
        "level": level,
        "message": message(&finding.message.join("\n")),
        "locations": [{ "physicalLocation": location }],
        "partialFingerprints": { "tfmoved/v1": placed.fingerprint() },
    });
    if let Standing::Accepted(reason) = &finding.standing {
        let justification = reason.as_deref().unwrap_or("accepted in the settings");
        result["suppressions"] = json!([{ "kind": "external", "status": "accepted", "justification": justification }]);
    }
    if !placed.insertions.is_empty() {
        let changes: Value = placed.insertions.iter().map(change).collect();
        result["fixes"] = json!([{ "description": { "text": "Add the blocks" }, "artifactChanges": changes }]);
    }
    result
}

fn change(Insertion { path, line, column, text }: &Insertion) -> Value {
    let point = json!({ "startLine": line, "startColumn": column, "endLine": line, "endColumn": column });
    json!({
        "artifactLocation": artifact(path),
        "replacements": [{ "deletedRegion": point, "insertedContent": { "text": text } }],
    })
}

fn artifact(path: &str) -> Value {
    let uri = utf8_percent_encode(path, ESCAPED_IN_PATHS);
    match path.starts_with('/') {
        true => json!({ "uri": format!("file://{uri}") }),
        false => json!({ "uri": uri.to_string(), "uriBaseId": "%SRCROOT%" }),
    }
}

/// Even a plain message has placeholders such as `{0}`, and links such as `[text](target)`.
fn message(text: &str) -> Value {
    json!({ "text": text.replace('{', "{{").replace('}', "}}").replace("](", "]\\(") })
}
