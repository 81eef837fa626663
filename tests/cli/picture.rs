//! The README's picture: a run of the binary on a pseudo-terminal, drawn as SVG.
//!
//! `TRYCMD=overwrite cargo test --test cli picture` draws it again.

use std::process::Command;

use rexpect::session::spawn_command;

use crate::case::Case;

const PICTURE: &str = "docs/report.svg";
const CASE: &str = "route53-ttl-and-target-change";
const SOURCE: &str = "plan.json";

fn terminal_output() -> String {
    let case = Case::new(CASE);
    let mut command = Command::new(env!("CARGO_BIN_EXE_tfmoved"));
    // With `CI` set, the report does not end in a prompt.
    command.current_dir(&case.folder).arg(SOURCE).env_clear().env("TERM", "xterm").env("CI", "true");
    let output = spawn_command(command, Some(60_000)).unwrap().exp_eof().unwrap();
    // rexpect makes a character of each byte.
    let bytes = output.chars().map(|byte| u8::try_from(byte).unwrap()).collect();
    String::from_utf8(bytes).unwrap().replace("\r\n", "\n")
}

#[test]
fn the_picture_shows_what_the_binary_prints() {
    let output = terminal_output();
    assert!(output.contains('\u{1b}'), "the run has no colour:\n{output}");
    let terminal = anstyle_svg::Term::new().palette(anstyle_svg::WIN10_CONSOLE);
    let drawn = terminal.render_svg(&format!("$ tfmoved {SOURCE}\n{output}"));
    if std::env::var_os("TRYCMD").is_some_and(|mode| mode == "overwrite") {
        std::fs::write(PICTURE, &drawn).unwrap();
    }
    assert!(
        std::fs::read_to_string(PICTURE).is_ok_and(|stored| stored == drawn),
        "{PICTURE} is stale. Run `TRYCMD=overwrite cargo test --test cli picture` to draw this:\n{output}"
    );
}
