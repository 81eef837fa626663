//! The user's word, by flag and by file.

use serde_json::Value;

use crate::case::Case;
use crate::recorded::{Pairs, pairs};

fn moves(case: &Case, arguments: &[&str]) -> Pairs {
    let report: Value =
        serde_json::from_str(&case.run(&[&["--format", "json"], arguments].concat(), &[0]).stdout).unwrap();
    pairs(&report["moves"], ["from", "to"])
}

fn write_settings(case: &Case, text: &str) {
    std::fs::write(case.folder.join(".tfmoved.toml"), text).unwrap();
}

fn edit_plan(case: &Case, from: &str, to: &str) {
    let plan = std::fs::read_to_string(case.folder.join("plan.json")).unwrap();
    assert!(plan.contains(from));
    std::fs::write(case.folder.join("plan.json"), plan.replace(from, to)).unwrap();
}

#[test]
fn a_given_pair_propagates() {
    let case = Case::new("bucket-real-name-changed");
    assert_eq!(moves(&case, &["--pair", "aws_s3_bucket.reports", "aws_s3_bucket.reports_v2"]).len(), 2);
}

#[test]
fn two_modules_pair_what_they_have_in_common() {
    let found = moves(&Case::new("module-renamed"), &["--pair", "module.site_1", "module.web_1"]);
    assert_eq!(found.iter().filter(|(from, to)| from.replace("site_1", "web_1") == *to).count(), 3);
}

#[test]
fn a_pair_that_cannot_hold_is_an_error() {
    let case = Case::new("one-delete-two-identical-creates");
    case.run(&["--pair", "random_password.typo", "random_password.reader"], &[1])
        .says("cannot pair random_password.typo");
    let twice = [
        "--pair",
        "random_password.shared",
        "random_password.reader",
        "--pair",
        "random_password.shared",
        "random_password.writer",
    ];
    case.run(&twice, &[1]).says("random_password.shared is in two pairs");
    Case::new("similar-names-unrelated-objects")
        .run(&["--pair", "a.b[key]", "a.c"], &[1])
        .says("quote the whole address");
}

#[test]
fn what_is_kept_apart_does_not_move_and_its_race_is_a_hazard() {
    let case = Case::new("route53-record-renamed");
    let report = case.run(&["--keep-apart", "aws_route53_record.gold_endpoint_80"], &[0]).stdout;
    assert!(report.starts_with("No moves found, but 1 hazard"), "{report}");
    case.run(&["--keep-apart", "module.absent"], &[0]).notes("keep-apart module.absent matches nothing");
}

#[test]
fn each_kind_of_ignore_rule_overlooks_its_difference_and_no_other() {
    let rules = [
        "everything:random_id:keepers.domain",
        "whitespace:random_id:keepers.domain",
        "prefix:random_id:keepers.domain:b/",
    ];
    for (old_value, overlooked_by) in [("stage. shop.test", rules[1]), ("b/stage.shop.test", rules[2])] {
        let case = Case::new("for-each-keys-renamed");
        let mut plan: Value = serde_json::from_slice(&std::fs::read(case.folder.join("plan.json")).unwrap()).unwrap();
        plan["prior_state"].take();
        let changes = plan["resource_changes"].as_array_mut().unwrap();
        changes.retain(|entry| entry["index"] == "stage" || entry["index"] == "preview");
        changes.iter_mut().find(|entry| entry["index"] == "stage").unwrap()["change"]["before"]["keepers"]["domain"] =
            old_value.into();
        std::fs::write(case.folder.join("plan.json"), plan.to_string()).unwrap();
        assert_eq!(moves(&case, &[]).len(), 0);
        for rule in rules {
            assert_eq!(
                moves(&case, &["--ignore", rule]).len(),
                usize::from(rule == overlooked_by || rule == rules[0]),
                "{rule}"
            );
        }
    }
}

#[test]
fn a_malformed_rule_is_an_error_and_an_idle_one_a_warning() {
    let case = Case::new("plain-rename");
    for rule in ["everything:local_file", "prefix:local_file:content", "anything:a:b", "whitespace:a:b:c"] {
        case.run(&["--ignore", rule], &[1]).says("is not an ignore rule");
    }
    case.run(&["--ignore", "everything:local_file:contnet"], &[0]).notes("matches no attribute");
}

#[test]
fn the_file_gives_pairs_and_rules_for_private_providers() {
    let case = Case::new("route53-ttl-and-target-change");
    edit_plan(&case, "aws_route53_record", "acme_dns_entry");
    edit_plan(&case, "before_identity", "unknown_key");
    assert!(!case.run(&[], &[0]).stdout.contains("same identity"));
    write_settings(
        &case,
        "\u{feff}version = 1\r\n[[rule]]\r\ntypes = ['acme_dns_entry']\r\nidentity = ['zone_id', 'name']\r\n",
    );
    assert_eq!(moves(&case, &[]).len(), 2);
    assert!(case.run(&[], &[0]).stdout.contains("same identity: zone_id, name"));

    let case = Case::new("one-delete-two-identical-creates");
    write_settings(
        &case,
        "version = 1\n[[pair]]\nfrom = 'random_password.shared'\nto = 'random_password.writer'\n[[pair]]\nfrom = 'a.old'\nto = 'a.new'\n",
    );
    assert_eq!(moves(&case, &[]), [("random_password.shared".into(), "random_password.writer".into())].into());
    case.run(&[], &[0]).notes("the pair a.old → a.new matches nothing");
}

#[test]
fn a_faulty_file_is_refused_with_its_line() {
    let case = Case::new("plain-rename");
    for (text, message) in [
        ("ignore = []", "has no version"),
        ("version = 2", "has version 2"),
        ("version = 1\n\nkeep_appart = []", "line 3: unknown field `keep_appart`"),
        ("version = 1\nignore = ['x']", "line 2: `x` is not an ignore rule"),
        ("version = 1\n[[rule]]\nidentity = ['name']", "rule 1 is malformed: it needs `types`"),
    ] {
        write_settings(&case, text);
        case.run(&[], &[1]).says(message);
    }
}

#[test]
fn a_comment_in_another_encoding_changes_nothing() {
    let case = Case::new("one-delete-two-identical-creates");
    let text = b"# G\xe9r\xe9 par nous\nversion = 1\n[[pair]]\nfrom = 'random_password.shared'\nto = 'random_password.writer'\n";
    std::fs::write(case.folder.join(".tfmoved.toml"), text).unwrap();
    assert_eq!(moves(&case, &[]).len(), 1);
}

#[test]
fn a_partial_rule_lifts_no_caution() {
    let case = Case::new("trap-vault-same-names-other-mount");
    let plan: Value = serde_json::from_slice(&std::fs::read(case.folder.join("plan.json")).unwrap()).unwrap();
    let types: std::collections::BTreeSet<_> =
        plan["resource_changes"].as_array().unwrap().iter().map(|change| change["type"].as_str().unwrap()).collect();
    let without = moves(&case, &[]);
    write_settings(
        &case,
        &format!("version = 1\n[[rule]]\ntypes = {:?}\nsets = ['token_policies']\n", Vec::from_iter(types)),
    );
    assert_eq!(moves(&case, &[]), without);
}
