//! The order and length of the report, its verdict and its next step.

use crate::case::Case;
use crate::recorded::{self, Recorded};
use crate::repository::Repository;

fn titles(report: &str) -> Vec<&str> {
    report.split("\n\n").skip(1).map(|part| part.lines().next().unwrap()).collect()
}

#[test]
fn adopting_three_modules_fits_a_page_and_says_each_shared_change_once() {
    let (report, _) = Recorded::named("three-modules-adopted").run(&["check"]);
    assert!(report.lines().count() <= 60, "{report}");
    assert_eq!(titles(&report)[..2], ["9 still destroyed", "40 moves"]);
    assert_eq!(report.matches("tags.ManagedBy").count(), 1);
    insta::assert_snapshot!("three-modules-adopted", report);
}

#[test]
fn what_is_folded_is_all_there_with_v() {
    let case = Recorded::named("three-modules-adopted");
    let (report, _) = case.run(&["-v"]);
    assert!(case.answer("moves").iter().all(|(from, to)| report.contains(&format!("  {from} → {to}\n"))));
}

#[test]
fn every_report_puts_danger_first_repeats_no_note_and_leads_to_its_questions() {
    let order = ["hazard", "faulty moved", "possible hazard", "undecided", "still destroyed", "still replaced", "move"];
    for case in recorded::all() {
        let (report, log) = case.run(&[]);
        assert!(report.starts_with("Found ") || report.starts_with("No moves found"), "{}", case.name);
        let rank = |title: &&str| order.iter().position(|kind| title.split_once(' ').unwrap().1.starts_with(kind));
        let ranks: Vec<usize> = titles(&report).iter().filter_map(rank).collect();
        assert!(ranks.is_sorted(), "{}", case.name);
        for note in report.lines().filter_map(|line| line.strip_prefix("Note: ")) {
            assert_eq!((report.clone() + &log).matches(note).count(), 1, "{}", case.name);
        }
        let has_questions = titles(&report).iter().any(|title| title.contains(" undecided, and "));
        if let Some(step) = report.lines().find_map(|line| line.strip_prefix("Next: ")) {
            assert_eq!(step.contains(" --interactive "), has_questions, "{}", case.name);
        }
    }
}

#[test]
fn a_check_that_passes_says_what_is_undecided() {
    let case = Case::new("network-retired-beside-a-new-copy");
    for format in ["--format=text", "--format=markdown", "--format=github"] {
        assert!(case.run(&["check", format], &[0]).stdout.contains("Check passed, but leaves 3 undecided objects"));
    }
    assert!(case.run(&["check", "--fail-on=undecided"], &[2]).stdout.contains("Check failed: 3 undecided objects\n"));
    assert!(Case::new("no-changes").run(&["check"], &[0]).stdout.contains("Check passed\n"));

    let password = |name: &str| format!("resource \"random_password\" \"{name}\" {{\n  length = 20\n}}\n");
    let repository = Repository::edited(&password("shared"), &(password("reader") + &password("writer")));
    let report = repository.run("check --base main --no-plan", 0).stdout;
    assert!(report.contains("Check passed, but leaves 1 undecided object"), "{report}");
}

#[test]
fn a_piped_plan_leaves_no_way_to_ask_and_must_be_piped_again() {
    let next_step = |name: &str| {
        let output = recorded::tfmoved().arg("-").write_stdin(Recorded::named(name).bytes()).output().unwrap();
        String::from_utf8(output.stdout).unwrap().lines().find(|line| line.starts_with("Next: ")).map(str::to_owned)
    };
    assert_eq!(next_step("plain-rename").unwrap(), "Next: tfmoved blocks -  # with the same plan piped in");
    assert_eq!(next_step("one-delete-two-identical-creates"), None);
}

#[test]
fn many_renames_from_the_code_alone_fit_a_page() {
    let queues = |prefix: &str| -> String {
        (0..70).map(|n| format!("resource \"aws_sqs_queue\" \"{prefix}{n}\" {{\n  name = \"q{n}\"\n}}\n")).collect()
    };
    let repository = Repository::edited(&queues("old"), &queues("new"));
    let report = repository.run("check --base main --no-plan", 2).stdout;
    let rows = report.matches(" → ").count();
    assert!(report.lines().count() <= 60 && report.contains(&format!("… and {} more", 70 - rows)), "{report}");
}

#[test]
#[cfg(unix)]
fn every_command_names_the_engine_once() {
    let bench = crate::sources::Bench::new("");
    for words in
        ["report", "check", "report --format=json", "report --format=markdown", "blocks", "blocks -v", "script -v"]
    {
        let output = bench.command(&words.split(' ').chain(["app"]).collect::<Vec<_>>()).output().unwrap();
        let all = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(all.matches("with Terraform 1.15.5").count(), 1, "{words}: {all}");
    }
}
