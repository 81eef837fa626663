//! `tfmoved explain`.

use serde_json::{Value, json};

use crate::case::Case;
use crate::recorded::{self, Recorded, pairs};

fn explained(case: &Recorded, arguments: &[&str]) -> Value {
    serde_json::from_str(&case.run(&[&["explain", "--format", "json"], arguments].concat()).0).unwrap()
}

#[test]
fn a_move_is_explained_from_either_end_by_the_evidence_that_the_report_gives() {
    for case in recorded::all() {
        let report: Value = serde_json::from_str(&case.run(&["--format", "json"]).0).unwrap();
        let moves = report["moves"].as_array().unwrap();
        let is_only_created = |found: &&Value| moves.iter().all(|other| other["from"] != found["to"]);
        let Some(found) = moves.iter().rfind(is_only_created) else { continue };
        let [from, to] = ["from", "to"].map(|key| found[key].as_str().unwrap());
        let explanation = explained(&case, &[from]);
        let first = &explanation["candidates"][0];
        assert_eq!(
            (&explanation["address"], &explanation["decision"]),
            (&json!(from), &json!("moves")),
            "{}",
            case.name
        );
        assert_eq!((&first["address"], &first["for"][0]), (&json!(to), &found["evidence_id"]), "{}", case.name);
        assert_eq!(first["against"], json!([]), "{}", case.name);
        let reverse = explained(&case, &[to, "--to", from]);
        assert_eq!(reverse["candidates"][0]["address"], from, "{}", case.name);
    }
}

#[test]
fn every_candidate_that_is_not_chosen_has_something_against_it() {
    for case in recorded::all() {
        let report: Value = serde_json::from_str(&case.run(&["--format", "json"]).0).unwrap();
        for deleted in report["destroyed"].as_array().unwrap().iter().take(2) {
            let explanation = explained(&case, &[deleted["address"].as_str().unwrap()]);
            for candidate in explanation["candidates"].as_array().unwrap() {
                assert!(candidate["chosen"] == true || candidate["against"] != json!([]), "{}: {candidate}", case.name);
            }
        }
    }
}

#[test]
fn the_flag_that_it_offers_settles_the_question() {
    let case = Recorded::named("trap-aws-keys-rotated-by-renaming");
    let explanation = explained(&case, &["tls_private_key.signing_2025"]);
    let candidate = &explanation["candidates"][0];
    assert_eq!((&explanation["decision"], &candidate["against"]), (&json!("undecided"), &json!(["rotation"])));
    let flag = shlex::split(candidate["flag"].as_str().unwrap()).unwrap();
    let flag: Vec<_> = flag.iter().map(String::as_str).collect();
    let report: Value = serde_json::from_str(&case.run(&[&["--format", "json"], &flag[..]].concat()).0).unwrap();
    let pair = ("tls_private_key.signing_2025".to_owned(), "tls_private_key.signing_2026".to_owned());
    assert_eq!(pairs(&report["moves"], ["from", "to"]), [pair].into());
}

#[test]
fn an_object_that_waits_names_its_parent() {
    let case = Recorded::named("network-retired-beside-a-new-copy");
    let explanation = explained(&case, &["aws_subnet.retiring"]);
    assert_eq!(
        (&explanation["decision"], &explanation["waits_on"]["address"]),
        (&json!("waits"), &json!("aws_vpc.retiring"))
    );
    assert!(case.run(&["explain", "aws_subnet.retiring"]).0.contains("--pair aws_vpc.retiring aws_vpc.trial"));
}

#[test]
fn no_explanation_holds_a_secret() {
    for case in recorded::all().into_iter().filter(|case| String::from_utf8_lossy(&case.bytes()).contains("S3CR3T")) {
        for change in case.plan()["resource_changes"].as_array().unwrap() {
            for format in ["text", "json"] {
                let (stdout, stderr) = case.run(&["explain", change["address"].as_str().unwrap(), "--format", format]);
                assert!(!(stdout + &stderr).contains("S3CR3T"), "{} {}", case.name, change["address"]);
            }
        }
    }
}

#[test]
fn an_address_that_names_no_one_instance_is_an_error() {
    let case = Case::new("interchangeable-set");
    case.run(&["explain", "random_id.typo"], &[1]).says("the plan has nothing at random_id.typo");
    case.run(&["explain", "random_id.spare"], &[1]).says("covers 6 instances; name one");
    case.run(&["explain", "random_id.spare[0]", "--to", "random_id.spare[1]"], &[1])
        .says("name a deleted address and a created one");
}
