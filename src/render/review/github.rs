//! GitHub's workflow commands, which become annotations.
//!
//! Users' text stands only inside a command, on one line: on a line of its own the runner would look for commands in it.

use super::{Placed, Standing};
use crate::text::printable;

/// GitHub cuts a longer message.
const MAX_MESSAGE: usize = 4000;

pub(crate) fn annotations(findings: &[Placed], notes: &[String], conclusion: Option<String>) -> String {
    let notes = notes.iter().map(|note| format!("::warning title=tfmoved::{}\n", data(note)));
    findings.iter().map(annotation).chain(notes).chain(conclusion.map(|line| line + "\n")).collect()
}

fn annotation(Placed { finding, path, line, .. }: &Placed) -> String {
    let level = match finding.standing {
        Standing::Fails => "error",
        Standing::Passes => "warning",
        Standing::Accepted(_) => "notice",
    };
    let mut message = finding.message.join("\n");
    for fix in &finding.fixes {
        // Half a block would not paste.
        if message.len() + fix.hcl.len() < MAX_MESSAGE {
            message = format!("{message}\n\n{}", fix.hcl.trim_end());
        }
    }
    let (file, title) = (property(&printable(path)), property(&format!("tfmoved: {}", finding.rule.title())));
    format!("::{level} file={file},line={line},title={title}::{}\n", data(&message))
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
