//! Each change of `testdata/diffs` gets its answer from the code alone.

use std::path::Path;

use serde_json::Value;

use crate::recorded::{self, Pairs, pairs, tfmoved};

fn run(folder: &Path, arguments: &[&str]) -> String {
    let mut command = tfmoved();
    command.current_dir(folder).args(arguments).args(["after", "--base", "./before", "--no-plan"]);
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{}: {stderr}", folder.display());
    stdout
}

fn texts(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().map(|own| own.as_str().unwrap())
}

#[test]
fn the_moves_are_those_of_the_answer_and_what_disappears_is_named() {
    for folder in std::fs::read_dir("testdata/diffs").unwrap().map(|entry| entry.unwrap().path()) {
        let name = folder.display();
        let answer: Value = serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
        let listed =
            |key: &str| serde_json::from_value::<Option<Pairs>>(answer[key].clone()).unwrap().unwrap_or_default();
        let json = run(&folder, &["report", "--format", "json"]);
        let report: Value = serde_json::from_str(&json).unwrap();
        assert_eq!(&pairs(&report["moves"], ["from", "to"]) - &listed("allowed"), listed("moves"), "{name}");
        for address in texts(&answer["disappearing"]) {
            let mut destroyed = report["destroyed"].as_array().unwrap().iter();
            assert!(destroyed.any(|own| own["address"].as_str().unwrap().starts_with(address)), "{name}: {address}");
        }
        for address in texts(&answer["undecided"]) {
            let mut questions = report["undecided"].as_array().unwrap().iter();
            assert!(questions.any(|own| own["from"][0]["address"] == address), "{name}: {address}");
        }
        for words in texts(&answer["explained"]) {
            assert!(json.contains(words), "{name}: {words}");
        }
        for secret in texts(&answer["secrets"]) {
            assert!(!json.contains(secret) && !run(&folder, &["report", "-v"]).contains(secret), "{name}");
        }
    }
}

#[test]
fn the_code_of_a_recorded_case_gives_no_block_between_two_objects() {
    let mut judged = 0;
    for case in recorded::all().into_iter().filter(|case| case.folder.join("before/main.tf").exists()) {
        let report: Value = serde_json::from_str(&run(&case.folder, &["report", "--format", "json"])).unwrap();
        let plan = case.plan();
        let is = |address: &str, action: &str| {
            let mut changes = plan["resource_changes"].as_array().into_iter().flatten();
            changes.any(|own| own["address"] == address && own["change"]["actions"] == serde_json::json!([action]))
        };
        // The answers name instances, so only a block from one that is deleted to one that is created can be judged.
        let mut blocks = pairs(&report["moves"], ["from", "to"]);
        blocks.retain(|(from, to)| is(from, "delete") && is(to, "create"));
        assert_eq!(case.wrong_among(&blocks), Pairs::new(), "{}", case.name);
        judged += blocks.len();
    }
    assert!(judged > 400, "{judged}");
}
