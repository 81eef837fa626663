//! Sources, and how an engine is run. A shell script stands in for the engine, to record what it is sent;
//! `tests/live` has the real ones.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};
use tempfile::TempDir;

const MOVE: &str = "from = aws_route53_record.gold_endpoint_80";

fn case(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/cases/route53-record-renamed").join(file)
}

/// The folder `app` with the case's code, the case's `plan.json`, and a `terraform` on PATH that gives that plan.
pub(crate) struct Bench(TempDir);

struct Run {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Bench {
    /// `on_plan` is shell code that runs before `plan` succeeds.
    pub(crate) fn new(on_plan: &str) -> Self {
        let bench = Self(tempfile::tempdir().unwrap());
        bench.add_folder("app");
        fs::create_dir(bench.path("tmp")).unwrap();
        fs::copy(case("plan.json"), bench.path("plan.json")).unwrap();
        let script = format!(
            r#"#!/bin/sh
            PATH=/usr/bin:/bin
            echo "$*" >>"$BENCH/calls"
            case $1 in
            plan)
              {on_plan}
              for last; do :; done
              : >"${{last#-out=}}" ;;
            show) cat "$BENCH/plan.json" ;;
            state) cat "$BENCH/state.json" ;;
            esac"#
        );
        // A child writes it: a handle of ours, inherited by another test's fork, would make it too busy to run.
        let write = Command::new("sh")
            .args(["-c", r#"printf %s "$1" >"$0""#])
            .arg(bench.path("terraform"))
            .arg(script)
            .status();
        assert!(write.unwrap().success());
        fs::set_permissions(bench.path("terraform"), fs::Permissions::from_mode(0o755)).unwrap();
        bench
    }

    pub(crate) fn add_folder(&self, name: &str) {
        fs::create_dir(self.path(name)).unwrap();
        fs::copy(case("after/main.tf"), self.path(name).join("main.tf")).unwrap();
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tfmoved"));
        command.args(arguments).current_dir(self.0.path()).stdin(Stdio::null()).env_clear();
        command.env("PATH", self.0.path()).env("BENCH", self.0.path()).env("TMPDIR", self.path("tmp"));
        command
    }

    fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments))
    }

    fn has_temporary_files(&self) -> bool {
        fs::read_dir(self.path("tmp")).unwrap().next().is_some()
    }
}

impl Run {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    fn finds_the_move(self) -> String {
        assert!(self.status == Some(0) && self.stdout.contains(MOVE), "{}{}", self.stdout, self.stderr);
        self.stderr
    }

    #[track_caller]
    fn fails_with(self, phrase: &str) -> String {
        assert!(self.status == Some(1) && self.stderr.contains(phrase), "{:?}: {}", self.status, self.stderr);
        assert_eq!(self.stdout, "");
        self.stderr
    }
}

#[test]
fn plan_json_finds_its_configuration_and_starts_no_engine() {
    let bench = Bench::new("");
    fs::copy(case("plan.json"), bench.path("app/plan.json")).unwrap();
    let piped = |arguments: &[&str], folder: &str| {
        let plan = fs::File::open(case("plan.json")).unwrap();
        Run::of(bench.command(arguments).current_dir(bench.path(folder)).stdin(plan)).finds_the_move()
    };
    let without_code = "no configuration";
    assert!(bench.run(&["blocks", "plan.json"]).finds_the_move().contains(without_code));
    assert!(!bench.run(&["blocks", "app/plan.json"]).finds_the_move().contains(without_code));
    assert!(!bench.run(&["blocks", "plan.json", "--dir", "app"]).finds_the_move().contains(without_code));
    assert!(piped(&["blocks", "-"], ".").contains(without_code));
    assert!(!piped(&["blocks", "-"], "app").contains(without_code));
    assert_eq!(bench.read("calls"), "");
}

#[test]
fn a_mistaken_source_is_named_before_any_engine_starts() {
    let bench = Bench::new("");
    bench.add_folder("other");
    fs::write(bench.path("cut.json"), &bench.read("plan.json")[..500]).unwrap();
    bench.run(&[]).fails_with(". holds no Terraform, OpenTofu or Terragrunt configuration");
    bench.run(&["app", "nowhere"]).fails_with("nowhere does not exist");
    bench.run(&["app", "cut.json"]).fails_with("cut.json is cut off");
    bench.run(&["-"]).fails_with("standard input is empty");
    bench.run(&["app", "./app/"]).fails_with("given twice");
    bench.run(&["app", "--dir", "app"]).fails_with("no source is one");
    bench.run(&["plan.json", "--dir", "nowhere"]).fails_with("--dir nowhere is not a folder");
    bench.run(&["plan.json", "--dir", "app", "--dir", "other"]).fails_with("2 --dir options for 1");
    bench.run(&["app", "--", "-out=mine"]).fails_with("`-out` cannot be passed");
    bench.run(&["app", "--engine", "tofu"]).fails_with("cannot find the program `tofu`");
    Run::of(bench.command(&["app"]).env("PATH", bench.path("tmp"))).fails_with("neither terraform nor tofu");
    Run::of(bench.command(&["app", "other"]).env("TF_DATA_DIR", bench.path("data"))).fails_with("TF_DATA_DIR");
    assert_eq!(bench.read("calls"), "");
}

#[test]
fn a_folder_is_planned_with_the_given_arguments_into_a_private_folder() {
    let bench = Bench::new(r#"ls -ld "$TMPDIR"/* >"$BENCH/listing""#);
    let arguments = ["blocks", "app", "--engine", "./terraform", "--", "-var", "a=b c"];
    assert!(bench.run(&arguments).finds_the_move().contains("app: planned with Terraform 1.15.5"));
    let calls = bench.read("calls");
    assert!(calls.starts_with("plan -var a=b c -input=false") && !calls.contains("init"), "{calls}");
    assert!(bench.read("listing").starts_with("drwx------"));
    assert!(!bench.has_temporary_files());
}

#[test]
fn a_failure_is_shown_in_the_engines_words_without_known_secrets() {
    let bench = Bench::new(r#"echo "value in the plan"; echo "Error: $2 and $TF_VAR_api_token refused" >&2; exit 1"#);
    let mut command = bench.command(&["app", "--", "-var=db=hunter2"]);
    let message = Run::of(command.env("TF_VAR_api_token", "S3CR3T-CANARY")).fails_with("app: `terraform plan` failed");
    assert!(message.ends_with("\nError: -var=(sensitive) and (sensitive) refused\n"), "{message}");
    assert!(!message.contains("value in the plan") && !bench.has_temporary_files());
}

#[test]
fn folders_are_planned_side_by_side_within_the_bound() {
    // Each plan waits until two have started, so one at a time would give up.
    let bench = Bench::new(
        r#"mkdir running; ls -d ../*/running | wc -l >>"$BENCH/counts"
        for _ in $(seq 1200); do [ "$(wc -l <"$BENCH/counts")" -ge 2 ] && break; sleep 0.05; done
        sleep 0.1; rmdir running"#,
    );
    ["b", "c", "d"].into_iter().for_each(|name| bench.add_folder(name));
    assert_eq!(bench.run(&["app", "b", "c", "d", "--jobs", "2"]).status, Some(0));
    let counts: Vec<usize> = bench.read("counts").split_whitespace().map(|count| count.parse().unwrap()).collect();
    assert_eq!((counts.len(), counts.iter().max()), (4, Some(&2)));
}

#[test]
fn hosted_backends_are_explained_before_the_run_starts() {
    for (settings, notice) in
        [("cloud {}", "creates a real run"), ("backend \"remote\" {}", "only with local execution")]
    {
        let bench = Bench::new(r#"cp "$BENCH/stderr" "$BENCH/said-before""#);
        fs::write(bench.path("app/backend.tf"), format!("terraform {{\n{settings}\n}}\n")).unwrap();
        Run::of(bench.command(&["blocks", "app"]).stderr(fs::File::create(bench.path("stderr")).unwrap()))
            .finds_the_move();
        assert!(bench.read("said-before").contains(notice), "{}", bench.read("stderr"));
    }
}

#[test]
fn a_trial_that_is_not_cut_off_from_the_real_state_pushes_nothing() {
    // The stand-in ignores -chdir and TF_DATA_DIR, as a careless wrapper might.
    let bench = Bench::new("");
    fs::copy(case("state.json"), bench.path("state.json")).unwrap();
    fs::write(bench.path("app/backend.tf"), "terraform {\n  backend \"pg\" {}\n}\n").unwrap();
    bench.run(&["script", "app", "--verify"]).fails_with("did not switch to its private copy");
    assert!(!bench.read("calls").contains("push") && !bench.has_temporary_files());
}

#[test]
fn the_engine_gets_one_signal_however_many_tfmoved_gets() {
    let bench = Bench::new(
        r#"trap 'echo interrupt >>"$BENCH/signals"' INT; echo ready >>"$BENCH/signals"
        for _ in $(seq 1200); do [ -e "$BENCH/release" ] && break; sleep 0.05; done
        echo unlocked >>"$BENCH/signals"; exit 1"#,
    );
    let mut tfmoved = bench.command(&["app"]).process_group(0).stderr(Stdio::piped()).spawn().unwrap();
    let mut messages = BufReader::new(tfmoved.stderr.take().unwrap()).lines().map(Result::unwrap);
    let await_in_log = |word: &str| {
        let appears = (0..1200).any(|_| {
            std::thread::sleep(Duration::from_millis(50));
            bench.read("signals").contains(word)
        });
        assert!(appears, "the engine never logged {word}");
    };
    // To the whole group, as a terminal sends it.
    let press_ctrl_c = || kill_process_group(Pid::from_child(&tfmoved), Signal::INT).unwrap();

    await_in_log("ready");
    press_ctrl_c();
    assert!(messages.any(|line| line.starts_with("Stopping")));
    await_in_log("interrupt");
    press_ctrl_c();
    assert!(messages.any(|line| line.starts_with("Still waiting")));
    fs::write(bench.path("release"), "").unwrap();
    assert_eq!(tfmoved.wait().unwrap().code(), Some(1));
    assert_eq!(bench.read("signals"), "ready\ninterrupt\nunlocked\n");
    assert!(!bench.has_temporary_files());
}

#[test]
fn on_a_terminal_progress_shows_and_a_prompt_is_an_error_not_a_hang() {
    let bench = Bench::new("read -r answer </dev/tty");
    let mut command = bench.command(&["app"]);
    command.env("TERM", "xterm").stdin(Stdio::inherit());
    let mut terminal = rexpect::session::spawn_command(command, Some(60_000)).unwrap();
    terminal.exp_string("app: planning").unwrap();
    terminal.exp_string("stopped to ask something on the terminal").unwrap();
}

#[test]
fn a_folder_named_like_a_later_command_is_still_a_source() {
    let bench = Bench::new("");
    bench.run(&["explain"]).fails_with("<ADDRESS>");
    bench.add_folder("explain");
    assert!(bench.run(&["explain"]).stdout.contains("1 move"));
    assert!(bench.run(&["explain", "aws_route53_record.gold_endpoint_80", "app"]).stdout.contains("moves to"));
}
