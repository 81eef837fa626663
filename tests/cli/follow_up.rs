//! The commands that tfmoved prints, run by a shell as they are printed.

use std::fs;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use crate::case::Case;
use crate::sources::Bench;

/// The last command in a report or a message.
pub(crate) fn last_command(text: &str) -> String {
    let start = text.rfind("tfmoved ").unwrap_or_else(|| panic!("no command in {text}"));
    text[start..].lines().next().unwrap().trim().trim_end_matches('`').to_owned()
}

pub(crate) fn in_a_shell(command: &str, folder: &Path) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.arg("-c").arg(format!("tfmoved() {{ \"$0\" \"$@\"; }}; {command}")).arg(env!("CARGO_BIN_EXE_tfmoved"));
    shell.current_dir(folder).stdin(Stdio::null()).env_clear();
    shell
}

fn on_the_bench(command: &str, bench: &Bench) -> Command {
    let mut shell = in_a_shell(command, &bench.path(""));
    shell.env("PATH", bench.path("")).env("BENCH", bench.path("")).env("TMPDIR", bench.path("tmp"));
    shell
}

fn text(output: &Output) -> String {
    [&output.stderr, &output.stdout].map(|bytes| String::from_utf8_lossy(bytes)).concat()
}

#[test]
fn the_workspace_and_the_plan_arguments_are_kept_and_a_variable_is_asked_for() {
    let bench = Bench::new(r#"[ "$TF_WORKSPACE" = prod ] || exit 1"#);
    fs::create_dir_all(bench.path("app/terraform.tfstate.d/prod")).unwrap();
    let arguments =
        ["app", "--", "-var-file=my prod.tfvars", "-var", "db-key=hunter2", "--var=b=hunter3", "-lock=false"];
    let report = text(&bench.command(&arguments).env("TF_WORKSPACE", "prod").output().unwrap());
    let command = last_command(&report);
    assert!(!report.contains("hunter") && command.contains("left out as it may be secret"), "{report}");

    fs::remove_file(bench.path("calls")).unwrap();
    let unset = on_the_bench(&command, &bench).output().unwrap();
    assert!(!unset.status.success() && text(&unset).contains("TF_VAR_db_key") && bench.read("calls").is_empty());

    let run = on_the_bench(&command, &bench).env("TF_VAR_db_key", "a b").env("TF_VAR_b", "c").output().unwrap();
    assert!(run.status.success() && bench.read("app/moved.tf").contains("moved {"), "{}", text(&run));
    assert!(bench.read("calls").contains("-var-file=my prod.tfvars -var db-key=a b -var b=c -lock=false"));
}

#[test]
fn the_hint_for_a_provider_that_is_gone_keeps_the_arguments() {
    let bench = Bench::new(r#"echo 'Provider configuration not present: module.old.provider["x"]' >&2; exit 1"#);
    fs::create_dir_all(bench.path("app/terraform.tfstate.d/prod")).unwrap();
    fs::write(bench.path("state.json"), "").unwrap();
    for command in ["report", "prune"] {
        let run = bench.command(&[command, "app", "--all-workspaces", "--", "-var-file=a.tfvars"]).output().unwrap();
        assert_eq!(
            last_command(&text(&run)),
            "tfmoved blocks --write --pair module.old module.NEW_NAME app --all-workspaces -- -var-file=a.tfvars"
        );
    }
}

#[test]
fn a_flag_that_the_settings_file_holds_too_is_left_out() {
    let case = Case::new("one-delete-two-identical-creates");
    let flags =
        ["--pair", "random_password.shared", "random_password.writer", "--keep-apart", "random_password.reader"];
    let next = || last_command(&case.run(&flags, &[0]).stdout);
    assert!(next().ends_with(&flags.join(" ")), "{}", next());
    let settings = "version = 1\nkeep_apart = ['random_password.reader']\n\
                    [[pair]]\nfrom = 'random_password.shared'\nto = 'random_password.writer'\n";
    fs::write(case.folder.join(".tfmoved.toml"), settings).unwrap();
    assert_eq!(next(), "tfmoved blocks --write plan.json");
    assert!(in_a_shell(&next(), &case.folder).output().unwrap().status.success());
    assert!(fs::read_to_string(case.folder.join("moved.tf")).unwrap().contains("random_password.writer"));
}

#[test]
fn a_warning_names_a_command_that_reports_on_the_same_plan() {
    let case = Case::new("interchangeable-set");
    let command = last_command(&case.run(&["script"], &[0]).says("the plan has 3 undecided objects").stderr);
    assert!(text(&in_a_shell(&command, &case.folder).output().unwrap()).contains("3 undecided"));
}

#[test]
fn the_current_folder_is_named_in_a_pair_and_not_as_a_dot() {
    let (bench, case) = (Bench::new(""), Case::new("one-delete-two-identical-creates"));
    fs::copy(case.folder.join("plan.json"), bench.path("plan.json")).unwrap();
    fs::copy(case.folder.join("main.tf"), bench.path("app/main.tf")).unwrap();
    let other = case.folder.join("plan.json").display().to_string();
    for state in [".", "app"] {
        let from = format!("{state}:random_password.shared");
        let arguments = [
            ".",
            &other,
            "--pair",
            &from,
            "random_password.writer",
            "--keep-apart",
            &format!("{other}:random_password.shared"),
        ];
        let command = last_command(&text(&bench.command(&arguments).current_dir(bench.path("app")).output().unwrap()));
        assert!(command.contains("--pair 'app:random_password.shared' random_password.writer"), "{command}");
        let run =
            on_the_bench(&command.replace(" --write", ""), &bench).current_dir(bench.path("app")).output().unwrap();
        assert!(text(&run).contains("random_password.writer\n}"), "{}", text(&run));
    }
}

#[test]
fn the_next_step_of_a_plan_without_its_code_runs_as_printed() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(
        crate::case::Case::new("module-gains-for-each").folder.join("plan.json"),
        folder.path().join("plan.json"),
    )
    .unwrap();
    let run = |words: &[&str]| {
        let run = crate::recorded::tfmoved().current_dir(folder.path()).args(words).assert().success();
        String::from_utf8(run.get_output().stdout.clone()).unwrap()
    };
    let report = run(&["plan.json"]);
    let next: Vec<&str> = report.split("Next: tfmoved ").nth(1).unwrap().split_whitespace().collect();
    assert!(run(&next).contains("moved {"));
}
