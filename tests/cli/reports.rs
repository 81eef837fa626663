//! What the three report formats say, and what they never say.

use serde_json::{Value, json};

use crate::recorded::{self, Recorded, tfmoved};

#[test]
fn each_kind_of_finding_reads_as_reviewed() {
    let hazards = recorded::all().into_iter().filter(|case| !case.answer("hazards").is_empty());
    let others = [
        "count-item-removed-from-middle",
        "deposed-object-beside-rename",
        "destroy-plan",
        "forced-by-newer-default",
        "load-balancer-cascade",
        "module-renamed",
        "one-delete-two-identical-creates",
        "refresh-only-plan",
        "replace-flag-and-new-ami",
        "route53-ttl-and-target-change",
        "same-name-regions-argument",
        "secret-copied-into-longer-string",
        "tainted-triggered-and-requested",
        "target-shows-some-pairs",
        "thirteen-identical-instances-renamed",
        "tofu-exclude-partial",
        "tofu-target-partial",
    ];
    for case in hazards.chain(others.map(Recorded::named)) {
        insta::assert_snapshot!(case.name.clone(), case.run(&[]).0);
    }
}

#[test]
fn deferred_changes_and_unknown_actions_are_noted() {
    let mut plan = Recorded::named("plain-rename").plan();
    plan["deferred_changes"] = json!([{ "reason": "provider_config_unknown" }]);
    plan["resource_changes"][0]["change"]["actions"] = json!(["transmute"]);
    let output = tfmoved().arg("-").write_stdin(plan.to_string()).assert().success();
    let report = String::from_utf8_lossy(&output.get_output().stdout);
    assert!(
        report.contains("defers some changes") && report.contains("actions that this tfmoved does not know"),
        "{report}"
    );
}

pub(crate) fn validator() -> jsonschema::Validator {
    let schema: Value = serde_json::from_str(include_str!("../../docs/report.schema.json")).unwrap();
    // The schema lets later releases add keys. Here, a key that it does not describe is a fault.
    let closed: Value = serde_json::from_str(
        &schema.to_string().replace("\"required\":", "\"additionalProperties\":false,\"required\":"),
    )
    .unwrap();
    jsonschema::validator_for(&closed).unwrap()
}

#[test]
fn every_json_report_fits_the_schema() {
    let validator = validator();
    for case in recorded::all() {
        let mut report: Value = serde_json::from_str(&case.run(&["check", "--format", "json"]).0).unwrap();
        assert_eq!(
            validator.validate(&report).map_err(|error| format!("{error} at {}", error.instance_path())),
            Ok(()),
            "{}",
            case.name
        );
        report["moves"] = json!([{ "from": "a.b" }]);
        assert!(!validator.is_valid(&report));
    }
}

#[test]
fn no_output_holds_a_secret() {
    let with_secrets: Vec<_> = recorded::all()
        .into_iter()
        .filter(|case| String::from_utf8_lossy(&case.bytes()).contains("S3CR3T-CANARY"))
        .collect();
    assert!(with_secrets.len() >= 4);
    for case in with_secrets {
        let apart = case.answer("moves").first().map_or("a.b".to_owned(), |(from, _)| from.clone());
        for command in
            [&["check", "--format=text"][..], &["--format=json"], &["--format=markdown"], &["blocks"], &["script"]]
        {
            for more in [&["-vvv"][..], &["--keep-apart", &apart]] {
                let (stdout, stderr) = case.run(&[command, more].concat());
                assert!(!(stdout + &stderr).contains("S3CR3T"), "{} {command:?} {more:?}", case.name);
            }
        }
    }
}

#[test]
fn keys_and_values_cannot_steer_a_terminal() {
    for format in ["text", "json", "markdown"] {
        let (report, _) = Recorded::named("markup-in-keys-and-values").run(&["-vvv", "--format", format]);
        assert!(report.contains("```"));
        assert!(
            !report.contains(|c: char| c != '\n' && c.is_control() || ('\u{202a}'..='\u{202e}').contains(&c)),
            "{format}"
        );
    }
}

/// The lines that a Markdown renderer would not treat as code.
fn outside_fences(markdown: &str) -> Vec<&str> {
    let mut open = 0;
    let lines = markdown.lines().filter(|line| {
        let run = line.trim_start().chars().take_while(|c| *c == '`').count();
        let was_open = open > 0;
        open = if was_open {
            if run >= open { 0 } else { open }
        } else if run >= 3 {
            run
        } else {
            0
        };
        !was_open && open == 0
    });
    let lines = lines.collect();
    assert_eq!(open, 0, "a fence is left open");
    lines
}

#[test]
fn keys_and_values_cannot_break_out_of_markdown() {
    let (report, _) = Recorded::named("markup-in-keys-and-values").run(&["check", "--format", "markdown"]);
    let markup = outside_fences(&report).join("\n");
    assert!(!markup.contains("terraform_data") && !markup.contains('`'), "{markup}");
    assert_eq!(markup.matches("<details>").count(), markup.matches("</details>").count());
    insta::assert_snapshot!("markdown", report);
}

#[test]
fn markdown_is_cut_to_the_size_of_a_comment() {
    let mut plan = Recorded::named("route53-record-renamed").plan();
    let pair = plan["resource_changes"].as_array().unwrap()[..2].to_vec();
    let copy = |(number, mut entry): (usize, Value)| {
        entry["address"] = format!("{}_{number}", entry["address"].as_str().unwrap()).into();
        serde_json::from_str::<Value>(&entry.to_string().replace("gold.shop", &format!("h{number}.shop"))).unwrap()
    };
    plan["resource_changes"] =
        (0..1500).flat_map(|number| pair.iter().map(move |entry| (number, entry.clone()))).map(copy).collect();
    let output = tfmoved().args(["-", "-v", "--format", "markdown"]).write_stdin(plan.to_string()).assert().success();
    let report = String::from_utf8_lossy(&output.get_output().stdout);
    assert!((50_000..=65_536).contains(&report.len()), "{}", report.len());
    assert!(report.starts_with("### tfmoved: 1500 moves"));
    assert!(outside_fences(&report).iter().any(|line| line.contains("Cut to fit")));
}
