//! `--interactive` and colour, through a real pseudo-terminal.

use std::process::Command;

use rexpect::session::{PtySession, spawn_command};
use serde_json::{Value, json};

use crate::case::Case;
use crate::follow_up::{in_a_shell, last_command};

fn on_a_terminal(case: &Case, arguments: &[&str], no_color: &str) -> PtySession {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tfmoved"));
    command.current_dir(&case.folder).args(arguments).arg("plan.json").env("TERM", "xterm").env("NO_COLOR", no_color);
    command.env_remove("CLICOLOR").env_remove("CLICOLOR_FORCE");
    spawn_command(command, Some(60_000)).unwrap()
}

fn answer(terminal: &mut PtySession, question: &str, reply: &str) -> String {
    let shown = terminal.exp_string(question).unwrap();
    terminal.send_line(reply).unwrap();
    shown
}

#[test]
fn answers_propagate_and_are_saved_beside_what_the_file_holds() {
    let case = Case::new("interchangeable-set");
    let settings = case.folder.join(".tfmoved.toml");
    std::fs::write(&settings, "# Ours.\r\nversion = 1\r\n").unwrap();
    let mut terminal = on_a_terminal(&case, &["blocks", "--interactive"], "1");
    assert!(answer(&mut terminal, "Which is it? [1-3,", "9").contains("1) random_id.spare[\"oak\"]"));
    assert!(answer(&mut terminal, "Which is it? [1-3,", "1").contains("There is no candidate 9"));
    assert!(
        !answer(&mut terminal, "Which is it? [1-2,", "1")
            .rsplit("random_id.spare[1] will be destroyed")
            .next()
            .unwrap()
            .contains("oak")
    );
    // The third pair follows from the other two, so it is not asked about.
    answer(&mut terminal, "Save the answers", "y");
    assert_eq!(terminal.exp_eof().unwrap().matches("moved {").count(), 3);

    let saved = std::fs::read_to_string(&settings).unwrap();
    assert!(saved.starts_with("# Ours.\r\nversion = 1\r\n") && saved.matches("[[pair]]\r\n").count() == 2, "{saved}");
    assert!(case.run(&[], &[0]).stdout.starts_with("3 moves"));
}

#[test]
fn a_suggestion_shows_its_differences_side_by_side_and_can_be_refused() {
    let case = Case::new("instance-ami-under-ignore-changes");
    let mut terminal = on_a_terminal(&case, &["--interactive"], "1");
    let shown = answer(&mut terminal, "Which is it? [1,", "n");
    assert!(
        shown.lines().any(|line| line.split_whitespace().eq(["ami", "\"ami-12c6146b\"", "\"ami-1812061e\""])),
        "{shown}"
    );
    answer(&mut terminal, "Save the answers", "n");
    assert!(terminal.exp_eof().unwrap().contains("1 still destroyed"));
    assert!(!case.folder.join(".tfmoved.toml").exists());
}

#[test]
fn without_a_terminal_it_is_an_error() {
    Case::new("interchangeable-set").run(&["--interactive"], &[1]).says("--interactive needs a terminal");
}

#[test]
fn colour_is_for_terminals_that_want_it() {
    let case = Case::new("plain-rename");
    let is_coloured = |no_color: &str| on_a_terminal(&case, &[], no_color).exp_eof().unwrap().contains('\u{1b}');
    assert!(is_coloured(""));
    assert!(!is_coloured("1"));
    assert!(!case.run(&[], &[0]).stdout.contains('\u{1b}'));
}

#[test]
fn answers_that_cannot_be_saved_are_given_as_flags() {
    let case = Case::new("one-delete-two-identical-creates");
    let (settings, text) = (case.folder.join(".tfmoved.toml"), b"version = 1 # g\xe9r\xe9\n");
    std::fs::write(&settings, text).unwrap();
    let mut terminal = on_a_terminal(&case, &["--interactive"], "1");
    answer(&mut terminal, "Which is it? [1-2,", "2");
    answer(&mut terminal, "Save the answers", "y");
    assert!(terminal.exp_eof().unwrap().contains("--pair random_password.shared random_password.writer"));
    assert_eq!(std::fs::read(&settings).unwrap(), text);
}

const ASKS: &str = "? = help]: ";
const ASKS_TO_SAVE: &str = "[Y/n, b = back]: ";

fn saved(case: &Case) -> String {
    std::fs::read_to_string(case.folder.join(".tfmoved.toml")).unwrap_or_default()
}

/// Puts further instances of the last created resource into the plan.
fn add_creates(case: &Case, keys: &[String], edit: impl Fn(&mut Value)) {
    let path = case.folder.join("plan.json");
    let mut plan: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    let changes = plan["resource_changes"].as_array_mut().unwrap();
    let model = changes.iter().rfind(|own| own["change"]["actions"][0] == "create").unwrap().clone();
    for key in keys {
        let mut copy = model.clone();
        copy["address"] =
            format!("{}.{}[{key:?}]", model["type"].as_str().unwrap(), model["name"].as_str().unwrap()).into();
        copy["index"] = key.as_str().into();
        edit(&mut copy["change"]["after"]);
        changes.push(copy);
    }
    std::fs::write(path, plan.to_string()).unwrap();
}

#[test]
fn back_undoes_skips_and_answers_with_what_followed_and_the_count_stays_true() {
    let case = Case::new("interchangeable-set");
    let mut terminal = on_a_terminal(&case, &["--interactive"], "1");
    for (shown, reply) in [
        ("Question 1 of 3", "b"),
        ("This is the first question", "?"),
        ("undo the last answer or skip", "s"),
        ("Question 2 of 3", "b"),
        ("Question 1 of 3", r#"random_id.spare["ash"]"#),
        ("Question 2 of 3", r#"random_id.spare["elm"]"#),
    ] {
        let text = answer(&mut terminal, ASKS, reply);
        assert!(text.contains(shown), "{shown:?} is not in {text}");
    }
    assert!(answer(&mut terminal, ASKS_TO_SAVE, "b").contains("That settles 1 other question."));
    let again = answer(&mut terminal, ASKS, r#"'random_id.spare["oak"]'"#);
    assert!(again.contains("Question 2 of 3") && again.contains("elm") && again.contains("oak"), "{again}");
    answer(&mut terminal, ASKS_TO_SAVE, "");
    terminal.exp_eof().unwrap();
    let saved = saved(&case);
    assert!(saved.contains("ash") && saved.contains("oak") && !saved.contains("elm"), "{saved}");
}

#[test]
fn a_bad_address_gets_its_reason_and_loses_no_answer() {
    let case = Case::new("interchangeable-set");
    add_creates(&case, &["Yew".to_owned()], |after| after["byte_length"] = 9.into());
    let mut terminal = on_a_terminal(&case, &["blocks", "--interactive"], "1");
    assert!(!answer(&mut terminal, ASKS, r#"random_id.spare["ash"]"#).contains("Yew"));
    terminal.exp_string(ASKS).unwrap();
    for (typed, reason) in [
        (r#"random_id.spare["yew"]"#, r#"case-sensitive, and it has random_id.spare["Yew"]"#),
        (r#"random_id.spare["ash"]"#, "is in two pairs"),
        ("random_id.spare", "is not one instance"),
        ("random_id.typo", "no instance at random_id.typo"),
        ("prod:random_id.spare[0]", "is called prod"),
        ("random_id.spare[oak", "That cannot be"),
        ("maybe", "? lists them"),
    ] {
        terminal.send_line(typed).unwrap();
        let text = terminal.exp_string(ASKS).unwrap();
        assert!(text.contains(reason) && !text.contains("Question"), "{typed}: {text}");
    }
    terminal.send_line(r#"random_id.spare["Yew"]"#).unwrap();
    assert!(answer(&mut terminal, ASKS, "q").contains("Question 3 of 3"));
    answer(&mut terminal, ASKS_TO_SAVE, "y");
    assert_eq!(terminal.exp_eof().unwrap().matches("moved {").count(), 2);
    assert!(saved(&case).contains("ash") && saved(&case).contains("Yew"));
}

#[test]
fn a_candidate_beyond_the_nearest_is_listed_after_it() {
    let case = Case::new("instance-ami-under-ignore-changes");
    add_creates(&case, &["larger".to_owned()], |after| after["instance_type"] = "m5.4xlarge".into());
    let report: Value = serde_json::from_str(&case.run(&["--format", "json"], &[0]).stdout).unwrap();
    assert_eq!(report["undecided"][0]["to"].as_array().unwrap().len(), 1);
    let shown = answer(&mut on_a_terminal(&case, &["--interactive"], "1"), "Which is it? [1-2,", "q");
    assert!(shown.lines().any(|line| line.contains("2) ") && line.contains("larger")), "{shown}");
}

#[test]
fn a_long_list_is_paged_and_searched_under_lasting_numbers() {
    let case = Case::new("interchangeable-set");
    add_creates(&case, &(0..30).map(|number| format!("tree{number:02}")).collect::<Vec<_>>(), |_| {});
    let mut terminal = on_a_terminal(&case, &["--interactive"], "1");
    assert!(answer(&mut terminal, "Which is it? [1-33,", "m").contains("and 25 more candidates"));
    let second = answer(&mut terminal, "Which is it? [1-33,", "/TREE29");
    assert!(second.contains("  9) ") && !second.contains("  1) "), "{second}");
    let found = terminal.exp_string("Which is it? [1-33,").unwrap();
    let lines: Vec<&str> = found.lines().filter(|line| line.contains(") random_id")).collect();
    assert_eq!(lines.len(), 1, "{found}");
    terminal.send_line(lines[0].trim().split(')').next().unwrap()).unwrap();
    answer(&mut terminal, "Which is it? [1-32,", "q");
    answer(&mut terminal, ASKS_TO_SAVE, "y");
    terminal.exp_eof().unwrap();
    assert!(saved(&case).contains("tree29"));
}

#[test]
fn the_end_of_input_ends_the_questions_and_saves_nothing() {
    for replies in [&["1"][..], &["1", "q"]] {
        let case = Case::new("interchangeable-set");
        let mut terminal = on_a_terminal(&case, &["--interactive"], "1");
        replies.iter().for_each(|reply| drop(answer(&mut terminal, ASKS, reply)));
        terminal.exp_string("]: ").unwrap();
        terminal.send_control('d').unwrap();
        let rest = terminal.exp_eof().unwrap();
        assert!(rest.contains("for this run only; as flags they are: --pair 'random_id.spare[0]'"), "{rest}");
        assert!(!rest.contains("Which is it") && saved(&case).is_empty());
    }
}

#[test]
fn the_next_step_keeps_just_the_answers_that_were_not_saved() {
    for (saves, flags) in [("y", 0), ("n", 3)] {
        let case = Case::new("interchangeable-set");
        let mut terminal = on_a_terminal(&case, &["--interactive", "--format", "markdown"], "1");
        for reply in ["n", r#"random_id.spare["oak"]"#, r#"random_id.spare["elm"]"#] {
            answer(&mut terminal, ASKS, reply);
        }
        answer(&mut terminal, ASKS_TO_SAVE, saves);
        let command = last_command(&terminal.exp_eof().unwrap());
        assert_eq!(command.matches("--pair").count() + command.matches("--keep-apart").count(), flags, "{command}");
        let run = in_a_shell(&command, &case.folder).output().unwrap();
        assert!(run.status.success() && !String::from_utf8_lossy(&run.stderr).contains("undecided"), "{run:?}");
        assert_eq!(std::fs::read_to_string(case.folder.join("moved.tf")).unwrap().matches("moved {").count(), 2);
    }
}

#[test]
fn an_answer_about_an_old_state_file_is_saved_where_it_is_read_again() {
    let case = Case::new("one-delete-two-identical-creates");
    let mut plan: Value = serde_json::from_slice(&std::fs::read(case.folder.join("plan.json")).unwrap()).unwrap();
    plan.as_object_mut().unwrap().remove("prior_state");
    let changes = plan["resource_changes"].as_array_mut().unwrap();
    let deleted = changes.remove(changes.iter().position(|own| own["name"] == "shared").unwrap());
    let resource = json!({
        "mode": "managed", "type": "random_password", "name": "shared",
        "provider": "provider[\"registry.terraform.io/hashicorp/random\"]",
        "instances": [{ "schema_version": 3, "attributes": deleted["change"]["before"] }],
    });
    let state =
        json!({ "version": 4, "terraform_version": "1.15.5", "serial": 1, "lineage": "a", "resources": [resource] });
    std::fs::write(case.folder.join("plan.json"), plan.to_string()).unwrap();
    std::fs::write(case.folder.join("old.tfstate"), state.to_string()).unwrap();

    let mut terminal = on_a_terminal(&case, &["--interactive", "old.tfstate"], "1");
    answer(&mut terminal, ASKS, "random_password.writer");
    answer(&mut terminal, ASKS_TO_SAVE, "y");
    terminal.exp_eof().unwrap();
    let report: Value = serde_json::from_str(&case.run(&["--format", "json", "old.tfstate"], &[0]).stdout).unwrap();
    assert_eq!(report["moves"][0]["to"], "random_password.writer");
}
