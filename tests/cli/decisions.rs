//! Pins every recorded case's pairs and their evidence, so that a change to matching shows what else it moved.

use std::fmt::Write;

use serde_json::Value;

use crate::recorded::{self, Recorded, tfmoved};

fn decisions(case: &Recorded, arguments: &[&str]) -> String {
    let output = tfmoved().current_dir(&case.folder).args(["plan.json", "--format", "json"]).args(arguments).unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let mut lines = format!("{}\n", case.name);
    for found in report["moves"].as_array().unwrap() {
        let [from, to, evidence] = ["from", "to", "evidence_id"].map(|key| found[key].as_str().unwrap());
        writeln!(lines, "  {from} → {to}  [{evidence}]").unwrap();
    }
    lines
}

#[test]
fn with_the_code() {
    let all: String = recorded::all().iter().map(|case| decisions(case, &["--dir", "after"])).collect();
    insta::assert_snapshot!(all);
}

#[test]
fn from_the_plan_alone() {
    let all: String = recorded::all().iter().map(|case| decisions(case, &[])).collect();
    insta::assert_snapshot!(all);
}
