//! `--interactive` and colour, through a real pseudo-terminal.

use std::process::Command;

use rexpect::session::{PtySession, spawn_command};

use crate::case::Case;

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
    assert!(answer(&mut terminal, "Which is it? [1-3,", "9").contains("3) random_id.spare[\"oak\"]"));
    answer(&mut terminal, "Which is it? [1-3,", "3");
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
