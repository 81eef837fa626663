//! The exit status of `check`.

use crate::case::Case;

#[test]
fn a_move_or_a_hazard_fails_the_check_but_never_the_report() {
    for (name, verdict) in
        [("route53-record-renamed", "1 unrecorded move"), ("s3-bucket-object-to-s3-object", "1 hazard")]
    {
        assert!(Case::new(name).run(&["check"], &[2]).stdout.contains(&format!("Check failed: {verdict}")));
        Case::new(name).run(&["report"], &[0]);
    }
    assert!(
        Case::new("creates-only")
            .run(&["check", "--fail-on", "undecided,destroy"], &[0])
            .stdout
            .contains("Check passed")
    );
}

#[test]
fn a_flag_chooses_what_else_fails() {
    let (undecided, replaced) = (Case::new("one-delete-two-identical-creates"), Case::new("replacement-cascade"));
    undecided.run(&["check"], &[0]);
    undecided.run(&["check", "--fail-on", "undecided"], &[2]);
    replaced.run(&["check", "--fail-on", "undecided"], &[0]);
    assert!(replaced.run(&["check", "--fail-on", "destroy"], &[2]).stdout.contains("5 destroyed objects"));
}

#[test]
fn a_finding_is_accepted_by_its_kind_and_address() {
    let case = Case::new("two-phase-rename-old-address-deleted");
    let accept = |findings: &[(&str, &str)]| {
        let tables = findings.iter().map(|(kind, address)| {
            format!("[[accept]]\nfinding = '{kind}'\naddress = '{address}'\nreason = 'retired'\n")
        });
        std::fs::write(case.folder.join(".tfmoved.toml"), format!("version = 1\n{}", tables.collect::<String>()))
            .unwrap();
    };
    accept(&[("hazard", "aws_route53_record.pay"), ("move", "aws_cloudwatch_metric_alarm.errors")]);
    case.run(&["check"], &[2]).says("the accepted finding for aws_cloudwatch_metric_alarm.errors matches nothing");
    accept(&[("hazard", "aws_route53_record.pay"), ("hazard", "aws_cloudwatch_metric_alarm.errors")]);
    assert!(case.run(&["check"], &[0]).stdout.contains("2 accepted in the settings"));
}

#[test]
fn every_acceptance_that_covers_a_finding_is_in_use() {
    let case = Case::new("module-renamed");
    let report: serde_json::Value = serde_json::from_str(&case.run(&["--format", "json"], &[0]).stdout).unwrap();
    let mut froms = report["moves"].as_array().unwrap().iter().map(|own| own["from"].as_str().unwrap());
    let inner = froms.find(|from| from.starts_with("module.site_1.")).unwrap();
    let tables = ["module.site_1", inner].map(|own| format!("[[accept]]\nfinding = 'move'\naddress = '{own}'\n"));
    std::fs::write(case.folder.join(".tfmoved.toml"), format!("version = 1\n{}", tables.concat())).unwrap();
    let run = case.run(&["check"], &[0, 2]);
    assert!(run.stdout.contains("3 accepted in the settings"), "{}", run.stdout);
    assert!(!run.stderr.contains("matches nothing"), "{}", run.stderr);
}

#[test]
fn a_usage_error_is_not_mistaken_for_a_finding() {
    Case::new("no-changes").run(&["check", "--no-such-flag"], &[1]).says("--no-such-flag");
}
