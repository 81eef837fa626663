//! The plan as the engines print it, pasted or logged.

use std::process::Output;

use serde_json::Value;

use crate::recorded::{self, Pairs, Recorded, moves_of, tfmoved};

const CANARY: &str = "S3CR3T-CANARY";
/// Between them they have heredocs, documents, nested blocks, replacements, imports and awkward keys.
const VARIED: [&str; 4] = [
    "monolith-to-three-modules",
    "kubernetes-app-into-module",
    "vault-mount-list-shift",
    "count-item-removed-from-middle",
];

fn printed() -> impl Iterator<Item = Recorded> {
    recorded::all().into_iter().filter(|case| case.folder.join("plan.txt").exists())
}

fn text_of(case: &Recorded) -> String {
    std::fs::read_to_string(case.folder.join("plan.txt")).unwrap()
}

fn run(case: &Recorded, arguments: &[&str], text: impl Into<Vec<u8>>) -> Output {
    let mut command = tfmoved();
    command.current_dir(&case.folder).args(arguments).args(["-", "--dir", "after"]).write_stdin(text).output().unwrap()
}

fn all_output(output: &Output) -> String {
    String::from_utf8([&*output.stdout, &*output.stderr].concat()).unwrap()
}

fn without_refresh(text: &str) -> String {
    text.lines().filter(|line| !line.contains("Refreshing state...")).map(|line| format!("{line}\n")).collect()
}

#[test]
fn no_move_is_wrong_and_with_the_code_most_are_found() {
    let (mut required, mut found) = (0, [0; 2]);
    for case in printed() {
        let (text, code, answer) = (text_of(&case), case.folder.join("after"), case.answer("moves"));
        required += answer.len();
        for (text, found) in [text.clone(), without_refresh(&text)].iter().zip(&mut found) {
            let [with_code, alone] =
                [Some(&*code), None].map(|code| moves_of(&tfmoved::analyse(text.as_bytes(), code).unwrap()));
            assert_eq!(case.wrong_among(&(&with_code | &alone)), Pairs::new(), "wrong in {}", case.name);
            *found += with_code.intersection(&answer).count();
        }
    }
    assert!(required > 400 && found.iter().all(|found| found * 100 >= required * 80), "{found:?} of {required}");
}

fn each_line(text: &str, edit: impl Fn(usize, &str) -> String) -> String {
    text.lines().enumerate().map(|(number, line)| edit(number, line) + "\n").collect()
}

/// The marks go to the first column, even inside a heredoc.
fn as_atlantis_comments(text: &str) -> String {
    let diff = each_line(text, |_, line| {
        let rest = line.trim_start();
        match rest.split_at_checked(2) {
            Some((mark @ ("+ " | "- " | "~ "), tail)) => {
                format!("{}{}{tail}", mark.replace('~', "!"), &line[..line.len() - rest.len()])
            }
            _ => line.to_owned(),
        }
    });
    let totals = text.lines().find(|line| line.starts_with("Plan: ")).unwrap();
    format!("Ran Plan for dir: `.` workspace: `default`\n\n```diff\n{diff}```\n\n* To **apply** this plan:\n{totals}\n")
}

#[test]
fn a_pasted_or_logged_plan_reads_as_the_clean_one() {
    for case in VARIED.map(Recorded::named) {
        let text = text_of(&case);
        let stamped = |stamp: fn(usize) -> String| each_line(&text, |at, line| format!("{}{line}", stamp(at % 60)));
        let forms = [
            ("CRLF", text.replace('\n', "\r\n")),
            (
                "colours",
                each_line(&text, |_, line| format!("\u{1b}[0m{}", line.replace("+ ", "\u{1b}[32m+\u{1b}[0m "))),
            ),
            ("GitHub", stamped(|second| format!("2026-01-31T09:15:{second:02}.1234567Z "))),
            ("GitLab", stamped(|second| format!("2026-01-31T09:15:{second:02}.123456Z 01O "))),
            ("Jenkins", each_line(&stamped(|second| format!("09:15:{second:02}  ")), |_, line| line.trim_end().into())),
            ("Terragrunt", stamped(|at| format!("09:15:00.001 INFO   busy\n09:15:{at:02}.000 STDOUT [app] tofu: "))),
            ("a quotation", stamped(|_| "> ".to_owned())),
            ("Atlantis", as_atlantis_comments(&text)),
        ];
        let report = |bytes: Vec<u8>| all_output(&run(&case, &["-vvv"], bytes));
        let clean = report(text.clone().into());
        assert!(clean.contains(" → ") && clean.contains("is a printed plan, which withholds"), "{clean}");
        for (form, text) in forms {
            assert_eq!(report(text.into()), clean, "{} from {form}", case.name);
        }
        assert_eq!(report(text.encode_utf16().flat_map(u16::to_le_bytes).collect()), clean);
    }
}

#[test]
fn a_plan_that_is_cut_off_or_has_lost_a_resource_is_an_error() {
    let text = text_of(&Recorded::named("count-item-removed-from-middle"));
    let error = |text: &str| tfmoved::analyse(text.as_bytes(), None).err().map(|error| error.to_string());
    let (start, end) = (text.find("  # ").unwrap(), text.rfind(" to destroy.").unwrap());
    for cut in (start..end + " to destroy".len()).step_by(7) {
        assert!(error(&text[..cut]).is_some_and(|message| message.contains("cut off")), "cut at {cut}");
    }
    let second = start + text[start..].find("\n\n  # ").unwrap();
    assert!(error(&[&text[..start], &text[second..]].concat()).unwrap().contains("its `Plan:` line says"));
    assert!(error(&text[start + 20..]).unwrap().contains("cut off"));
    assert!(error(&text.repeat(2)).unwrap().contains("several printed plans"));
    let failed = text
        .replace("will perform the following actions", "planned the following actions, but then encountered a problem");
    assert!(error(&failed).unwrap().contains("a plan that failed"));
    assert_eq!(error("No changes. Your infrastructure matches the configuration.\n"), None);
}

#[test]
fn what_must_check_the_state_refuses_it_and_is_not_suggested() {
    let case = Recorded::named("vault-mount-list-shift");
    for arguments in
        [&["script"][..], &["script", "--plain"], &["migrate", "--yes"], &["prune"], &["blocks", "--verify"]]
    {
        let output = run(&case, arguments, text_of(&case));
        assert!(output.status.code() == Some(1) && output.stdout.is_empty(), "{arguments:?}");
        assert!(all_output(&output).contains("Pass the root module's folder or the plan JSON"), "{arguments:?}");
    }
    let report = all_output(&run(&case, &["report"], text_of(&case)));
    assert!(report.contains("Next: run tfmoved on the folder") && !report.contains("tfmoved script"), "{report}");
}

#[test]
fn no_block_moves_what_the_text_may_not_show() {
    let case = Recorded::named("module-renamed");
    let blocks = String::from_utf8(run(&case, &["blocks"], without_refresh(&text_of(&case))).stdout).unwrap();
    let origins: Vec<&str> = blocks.lines().filter_map(|line| line.trim().strip_prefix("from = ")).collect();
    let expected = case.answer("moves");
    assert!(!origins.is_empty() && origins.iter().all(|own| expected.iter().any(|(from, _)| from == own)), "{blocks}");
}

#[test]
fn hidden_values_are_not_equal_and_the_report_counts_the_cost() {
    let case = Recorded::named("sensitive-values-decide");
    let output = run(&case, &["--format", "json"], text_of(&case));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    // The file is known by its name, and the two logins only by their passwords.
    assert_eq!(report["moves"].as_array().unwrap().len(), 1);
    assert_eq!((&report["moves"][0]["certain"], &report["sources"][0]["printed"]), (&false.into(), &true.into()));
    let text = all_output(&output);
    assert!(text.contains("\"withheld-value\"") && text.contains("2 undecided objects depend on them"), "{text}");
}

#[test]
fn an_exchanged_key_is_a_question_whether_or_not_the_siblings_are_named() {
    let refresh = ["alice", "bob"].map(|key| format!("time_sleep.home[\"{key}\"]: Refreshing state... [id={key}]\n"));
    let plan = r#"Terraform will perform the following actions:

  # time_sleep.home["alice"] will be destroyed
  # (because key ["alice"] is not in for_each map)
  - resource "time_sleep" "home" {
      - create_duration = "30s" -> null
    }

  # time_sleep.home["dave"] will be created
  + resource "time_sleep" "home" {
      + create_duration = "30s"
    }

Plan: 1 to add, 0 to change, 1 to destroy.
"#;
    let code = tempfile::tempdir().unwrap();
    let block = "resource \"time_sleep\" \"home\" {\n for_each = var.people\n create_duration = \"30s\"\n}\n";
    std::fs::write(code.path().join("main.tf"), block).unwrap();
    let moves = |log: &str| tfmoved::analyse(format!("{log}{plan}").as_bytes(), Some(code.path())).unwrap().moves.len();
    assert_eq!([moves(&refresh.concat()), moves(""), moves(&refresh[0])], [0, 0, 1]);
}

#[test]
fn a_computed_copy_of_a_hidden_value_is_never_shown() {
    let case = Recorded::named("sensitive-nested-value-differs");
    // As it was recorded, and with the copy handed on to an argument that differs.
    let recorded = text_of(&case);
    let handed_on = recorded.replacen("\"orders.db.shop.test\"", &format!("\"app:{CANARY}-old@orders\""), 1);
    for text in [recorded, handed_on] {
        assert!(text.contains(CANARY));
        for arguments in [
            &["-vvv"][..],
            &["-vvv", "--format", "json"],
            &["-vvv", "--format", "markdown"],
            &["blocks", "-vvv"],
            &["explain", "terraform_data.db_1", "-vvv"],
            &["-vvv", "--pair", "terraform_data.db_1", "terraform_data.stock"],
        ] {
            let output = all_output(&run(&case, arguments, text.clone()));
            assert!(output.contains("terraform_data.db_") && !output.contains(CANARY), "{arguments:?}: {output}");
        }
    }
}

#[test]
fn the_old_code_settles_what_the_text_withholds_and_loses_nothing() {
    let mut settled = 0;
    for case in printed().filter(|case| case.folder.join("before").is_dir()) {
        let found = |more: &[&str]| {
            let output = run(&case, &[&["--format", "json"], more].concat(), text_of(&case));
            let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
            recorded::pairs(&report["moves"], ["from", "to"])
        };
        let (without, with) = (found(&[]), found(&["--base", "before"]));
        assert!(case.wrong_among(&with).is_empty() && with.is_superset(&without), "{}", case.name);
        settled += with.len() - without.len();
    }
    assert!(settled >= 10, "{settled}");
}
