//! What `blocks`, `script` and `migrate` say beside their results.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::case::Case;
use crate::recorded;
use crate::repository::{Repository, call, queue};

/// The number in front of the noun.
fn count(text: &str, noun: &str) -> usize {
    let numbers = text
        .match_indices(noun)
        .filter_map(|(start, _)| text[..start].split_whitespace().last()?.parse::<usize>().ok());
    numbers.sum()
}

#[test]
fn counts_are_those_of_the_blocks_and_the_report_and_nothing_is_said_twice() {
    for case in recorded::all() {
        let (blocks, said) = case.run(&["blocks"]);
        let summaries: String =
            said.lines().filter(|line| line.starts_with("note: ") && line.contains(" for ")).collect();
        for kind in ["moved", "removed", "import"] {
            let written = blocks.lines().filter(|line| *line == format!("{kind} {{")).count();
            assert_eq!(count(&summaries, &format!(" {kind} block")), written, "{}: {said}", case.name);
        }
        if said.contains("undecided object") {
            let report: Value = serde_json::from_str(&case.run(&["--format", "json"]).0).unwrap();
            let destroyed = report["destroyed"].as_array().unwrap();
            let undecided = destroyed.iter().filter(|own| own["reason"] == "undecided").count();
            assert_eq!(count(&said, " undecided object"), undecided, "{}", case.name);
        }
        let labelled = said.lines().filter(|line| line.starts_with("note: ") || line.starts_with("warning: "));
        assert_eq!(labelled.clone().collect::<BTreeSet<_>>().len(), labelled.count(), "{}", case.name);
    }
}

#[test]
fn a_notice_is_printed_once_with_or_without_the_report() {
    let case = Case::new("target-shows-some-pairs");
    for arguments in
        [&["blocks"][..], &["blocks", "-v"], &["script"], &["script", "-v"], &["migrate"], &["migrate", "-v"]]
    {
        let run = case.run(arguments, &[0, 1]);
        assert_eq!((run.stdout + &run.stderr).matches("is a partial plan").count(), 1, "{arguments:?}");
    }
}

#[test]
fn a_file_that_had_blocks_is_not_said_to_have_only_the_new_ones() {
    Case::new("route53-record-renamed").run(&["blocks", "--write"], &[0]).says("moved.tf now has 1 moved block\n");
    let case = Case::new("route53-record-renamed");
    std::fs::write(case.folder.join("moved.tf"), "moved {\n  from = a_b.c\n  to   = a_b.d\n}\n").unwrap();
    case.run(&["blocks", "--write"], &[0]).says("moved.tf now also has 1 moved block\n");
}

#[test]
fn without_a_plan_a_module_called_twice_counts_its_block_once() {
    let root = |a, b| call("a", "./inner") + &call("b", "./inner") + &queue(a, "audit") + &queue(b, "mail");
    let repository = Repository::new(&[("main.tf", &root("log", "post")), ("inner/main.tf", &queue("old", "jobs"))]);
    repository.write("main.tf", &root("audit", "mail"));
    repository.write("inner/main.tf", &queue("new", "jobs"));
    repository.diff("blocks", 0).says("2 moved blocks for .\n").says("1 moved block for inner\n");
}
