//! GitLab's code quality report.

use serde_json::{Value, json};

use super::{Placed, Rule, Standing};
use crate::render::json::pretty;

pub(crate) fn code_quality(findings: &[Placed]) -> Result<String, serde_json::Error> {
    pretty(&findings.iter().map(issue).collect::<Value>())
}

fn issue(placed: &Placed) -> Value {
    let finding = &placed.finding;
    let severity = match (&finding.standing, finding.rule) {
        (Standing::Accepted(_), _) => "info",
        (Standing::Passes, _) => "minor",
        (Standing::Fails, Rule::Hazard | Rule::FaultyBlock) => "critical",
        (Standing::Fails, _) => "major",
    };
    let lines: Vec<&str> = finding.message.iter().map(|line| line.trim()).collect();
    json!({
        "description": format!("{}: {}", finding.rule.title(), lines.join("; ").replace(":; ", ": ")),
        "check_name": format!("tfmoved/{}", finding.rule.id()),
        "fingerprint": placed.fingerprint(),
        "severity": severity,
        "location": { "path": placed.path, "lines": { "begin": placed.line } },
    })
}
