//! What the report says of objects that it could not pair.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::recorded::{self, Recorded, moves_of};

fn report(case: &Recorded, arguments: &[&str]) -> Value {
    serde_json::from_str(&case.run(&[&["--format", "json"], arguments].concat()).0).unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

#[test]
fn all_suggestions_can_be_taken_together_and_the_weightiest_comes_first() {
    let mut asked = 0;
    for case in recorded::all() {
        let first = report(&case, &[]);
        let offered = list(&first["destroyed"]).iter().filter(|deleted| deleted["nearest"]["suggested"] == true);
        let offered: Vec<_> = offered.map(|deleted| deleted["nearest"]["address"].as_str()).collect();
        assert_eq!(BTreeSet::from_iter(&offered).len(), offered.len(), "{}", case.name);

        let questions = list(&first["undecided"]);
        assert!(questions.iter().rev().is_sorted_by_key(|question| list(&question["waiting"]).len()), "{}", case.name);
        let ends = |question| {
            ["from", "to"]
                .map(|end| Value::as_str(&Value::get(question, "suggestion").unwrap()[end]["address"]).unwrap())
        };
        let flags: Vec<_> = questions.iter().map(ends).flat_map(|[from, to]| ["--pair", from, to]).collect();
        if !flags.is_empty() {
            let moves = list(&report(&case, &flags)["moves"]).len();
            assert!(moves >= list(&first["moves"]).len() + questions.len(), "{}", case.name);
        }
        asked += questions.len();
    }
    assert!(asked > 10);
}

#[test]
fn children_wait_on_their_parent_and_follow_its_answer() {
    let case = Recorded::named("network-retired-beside-a-new-copy");
    let waiting = report(&case, &[]);
    let subnet = list(&waiting["destroyed"]).iter().find(|own| own["address"] == "aws_subnet.retiring").unwrap();
    assert_eq!((&subnet["reason"], &subnet["waits_on"]["address"]), (&json!("undecided"), &json!("aws_vpc.retiring")));
    assert!(!case.run(&["-v"]).0.contains("nothing that the plan creates"));
    assert_eq!(list(&report(&case, &["--pair", "aws_vpc.retiring", "aws_vpc.trial"])["moves"]).len(), 3);
    assert_eq!(report(&case, &["--keep-apart", "aws_vpc.retiring"])["moves"], json!([]));
}

#[test]
fn rotations_and_second_colours_are_asked_about() {
    for (name, guard) in [("trap-aws-keys-rotated-by-renaming", "rotation"), ("trap-aws-blue-green", "blue-green")] {
        assert_eq!(report(&Recorded::named(name), &[])["undecided"][0]["guard"], guard);
    }
}

/// OpenTofu plans the rename of an object under `lifecycle { destroy = false }` that way.
#[test]
fn a_forget_that_no_removed_block_asks_for_is_a_rename() {
    let case = Recorded::named("route53-record-renamed");
    let mut plan = case.plan();
    for change in plan["resource_changes"].as_array_mut().unwrap() {
        if change["change"]["actions"] == json!(["delete"]) {
            change["change"]["actions"] = json!(["forget"]);
            change["action_reason"] = "forgot_because_lifecycle_destroy_in_state".into();
        }
    }
    assert_eq!(moves_of(&tfmoved::analyse(plan.to_string().as_bytes(), None).unwrap()), case.answer("moves"));
}
