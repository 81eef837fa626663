//! Files that the first release wrote or read, from `testdata/released`. Its script is in the live tests.

use std::fs;

use serde_json::Value;

use crate::case::Case;
use crate::recorded::Recorded;

fn sample(name: &str) -> String {
    fs::read_to_string(format!("testdata/released/{name}")).unwrap()
}

#[test]
fn settings_of_version_1_are_read_whole() {
    let case = Case::new("one-delete-two-identical-creates");
    fs::write(case.folder.join(".tfmoved.toml"), sample("tfmoved.toml")).unwrap();
    let report: Value = serde_json::from_str(&case.run(&["check", "--format", "json"], &[0]).stdout).unwrap();
    assert_eq!(report["moves"][0]["to"], "random_password.writer");
    assert_eq!(report["check"]["accepted"][0]["address"], "random_password.shared");
}

/// Keys may be added, and prose may change.
fn is_kept(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| key == "explanation" || is_kept(old, new)))
        }
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_kept(old, new))
        }
        _ => old == new,
    }
}

#[test]
fn a_report_keeps_the_keys_and_values_of_format_1_0() {
    let old: Value = serde_json::from_str(&sample("report.json")).unwrap();
    let new = Recorded::named("count-item-removed-from-middle").run(&["check", "--format", "json"]).0;
    assert!(is_kept(&old, &serde_json::from_str(&new).unwrap()), "{new}");
    let schema = serde_json::from_str(include_str!("../../docs/report.schema.json")).unwrap();
    assert!(jsonschema::is_valid(&schema, &old));
}

#[test]
fn written_blocks_are_recognised_and_left_alone() {
    let case = Case::new("module-renamed");
    fs::write(case.folder.join("moved.tf"), sample("moved.tf")).unwrap();
    assert_eq!(case.run(&["blocks"], &[0]).stdout, "");
    case.run(&["blocks", "--write"], &[0]);
    assert_eq!(fs::read_to_string(case.folder.join("moved.tf")).unwrap(), sample("moved.tf"));
}
