//! A pair of two resources or modules whose keys differ.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::case::Case;
use crate::recorded::{self, pairs, tfmoved};

#[test]
fn a_flag_that_pairs_nothing_says_what_is_missing_and_its_example_helps() {
    let (case, whole) = (Case::new("interchangeable-set"), ["--pair", "random_id.spare", "random_id.spare"]);
    let error = case.run(&whole, &[1]).says("settles 0 of 3 objects. Nothing shows which of").stderr;
    let example = shlex::split(error.split("in the form ").nth(1).unwrap().split(". ").next().unwrap()).unwrap();
    let arguments: Vec<&str> = ["blocks"].into_iter().chain(whole).chain(example.iter().map(String::as_str)).collect();
    assert_eq!(case.run(&arguments, &[0]).says("settles 1 of 3 objects").stdout.matches("moved {").count(), 1);
}

#[test]
fn in_a_file_it_is_a_warning() {
    let case = Case::new("interchangeable-set");
    let settings = "version = 1\n[[pair]]\nfrom = 'random_id.spare'\nto = 'random_id.spare'\n";
    std::fs::write(case.folder.join(".tfmoved.toml"), settings).unwrap();
    assert_eq!(case.run(&["blocks"], &[0]).says("settles 0 of 3 objects").says("[[pair]] table").stdout, "");
}

/// The resource of an instance, and the outermost module call around it.
fn wholes(address: &str) -> [Option<String>; 2] {
    let resource = if address.ends_with(']') { &address[..address.rfind('[').unwrap()] } else { address };
    let call = address.strip_prefix("module.").map(|rest| format!("module.{}", rest.split(['.', '[']).next().unwrap()));
    [Some(resource.to_owned()), call]
}

#[test]
fn pairing_the_wholes_of_a_recorded_rekeying_makes_no_wrong_move_and_loses_none() {
    let mut tried = 0;
    for case in recorded::all() {
        let keys = |address: &str| -> Vec<String> {
            address.split('[').skip(1).map(|rest| rest.split(']').next().unwrap().to_owned()).collect()
        };
        let answer = case.answer("moves");
        let rekeyed = answer.iter().filter(|(from, to)| keys(from) != keys(to) && !case.name.starts_with("awkward"));
        let ends = rekeyed.flat_map(|(from, to)| wholes(from).into_iter().zip(wholes(to)));
        let ends: BTreeSet<(String, String)> = ends.filter_map(|(from, to)| from.zip(to)).collect();
        // A resource paired with itself, with the keys that it had, is the user's word that nothing has moved.
        for (from, to) in ends
            .iter()
            .filter(|(from, to)| from != to || answer.iter().any(|own| own.1.contains('"') != own.0.contains('"')))
            .take(3)
        {
            let moves = |more: &[&str]| {
                let arguments = ["plan.json", "--dir", "after", "--format", "json"];
                let run = tfmoved().current_dir(&case.folder).args(arguments).args(more).output().unwrap();
                assert!(run.status.success(), "{} {more:?}: {}", case.name, String::from_utf8_lossy(&run.stderr));
                pairs(&serde_json::from_slice::<Value>(&run.stdout).unwrap()["moves"], ["from", "to"])
            };
            let (unaided, found) = (moves(&[]), moves(&["--pair", from, to]));
            assert_eq!(case.wrong_among(&found), BTreeSet::new(), "{}: {from} {to}", case.name);
            assert!(found.is_superset(&unaided), "{}: {from} {to}", case.name);
            tried += 1;
        }
    }
    assert!(tried > 20, "{tried}");
}

#[test]
fn a_pair_of_two_lists_gives_no_password_to_another_team() {
    for name in ["list-renamed-and-grown-at-its-head", "list-renamed-and-head-exchanged-for-a-tail"] {
        Case::new(name).run(&["--pair", "random_password.login", "random_password.team"], &[1]).says("settles 0 of 3");
    }
}

#[test]
fn a_pair_of_two_lists_of_one_length_is_held_against_the_document_that_holds_them() {
    let pair = ["blocks", "--pair", "random_password.robot", "random_password.login"];
    Case::new("list-renamed-and-sorted-in-one-document").run(&pair, &[1]).says("settles 0 of 3");
    let kept = Case::new("list-renamed-in-one-document").run(&pair, &[0]);
    assert_eq!((kept.stdout.matches("moved {").count(), kept.stderr.contains("warning")), (1, false));
}

#[test]
fn so_it_is_where_the_document_holds_digests_or_cannot_be_worked_out() {
    let pair = ["blocks", "--pair", "random_password.robot", "random_password.login"];
    for name in
        ["list-reordered-under-digests", "list-reordered-in-a-variable-file", "list-item-exchanged-in-a-data-file"]
    {
        Case::new(name).run(&pair, &[1]).says("settles 0 of 3");
    }
    assert!(!Case::new("list-renamed-in-a-yaml-document").run(&pair, &[0]).stderr.contains("warning"));
}

#[test]
fn keys_that_number_a_list_are_trusted_no_more_than_indexes() {
    let pair = ["blocks", "--pair", "random_password.db", "random_password.login"];
    for name in ["numbered-keys-reordered", "numbered-keys-lose-the-first"] {
        Case::new(name).run(&pair, &[1]).says("settles 0 of 3");
        assert!(Case::new(name).run(&[], &[0]).stdout.contains("in the form: --pair OLD NEW\n"), "{name}");
    }
}

#[test]
fn without_the_code_a_pair_of_two_lists_in_one_document_warns() {
    let case = recorded::all().into_iter().find(|own| own.name == "list-reordered-under-digests").unwrap();
    let pair = ["blocks", "plan.json", "--pair", "random_password.robot", "random_password.login"];
    let run = tfmoved().current_dir(&case.folder).args(pair).assert().success();
    assert!(String::from_utf8_lossy(&run.get_output().stderr).contains("keeps each index, but the plan does not show"));
}

#[test]
fn an_index_does_not_hold_for_the_one_item_whose_user_is_another() {
    let pair = ["blocks", "--pair", "random_password.old", "random_password.login"];
    let run = Case::new("list-renamed-with-one-item-exchanged").run(&pair, &[0]).says("settles 2 of 3");
    assert!(run.stdout.contains("random_password.old[2]") && !run.stdout.contains("random_password.old[1]"));
}

#[test]
fn after_a_reordering_the_offered_pairs_follow_the_names_that_the_users_had() {
    let report = Case::new("list-reordered-under-numbered-files").run(&["-v"], &[0]).stdout;
    let offered: Vec<&str> = report.lines().filter_map(|line| line.split("--pair ").nth(1)).collect();
    let right =
        [0, 1, 2].map(|own| format!("'random_password.robot[{own}]' 'random_password.login[{}]'", (own + 1) % 3));
    assert_eq!(offered, right);
}
