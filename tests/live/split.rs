//! Objects that change state, and everything that can go wrong on the way.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Stdio;

use crate::lab::{Backend, Engine, Lab, Outcome, Project};
use crate::moving::{NOTHING, counted, objects, script, sh, thing};

/// Stands in for the engine. It logs each call, and lets a test act before or after one of them.
const WRAPPER: &str = r#"#!/bin/sh
echo "$2" >>"$CALLS"
if [ "$(wc -l <"$CALLS")" -eq "$AT" ]; then eval "$INSTEAD"; else "$ENGINE" "$@"; fi
"#;

#[derive(Clone, Copy, PartialEq)]
enum Means {
    Script,
    Migrate,
}

struct Split {
    means: Means,
    lab: Lab,
    projects: [Project; 2],
    script: PathBuf,
}

impl Split {
    fn new(engine: Engine, backend: Backend, before: [String; 2], after: [String; 2]) -> Self {
        let lab = Lab::new();
        let projects = ["one", "two"].map(|name| lab.project(name, engine, backend));
        for ((project, before), after) in projects.iter().zip(before).zip(after) {
            project.write("main.tf", &before);
            if before.is_empty() {
                project.init()
            } else {
                project.apply()
            }
            project.write("main.tf", &after);
        }
        let wrapper = lab.root().join(engine.name());
        fs::write(&wrapper, WRAPPER).unwrap();
        fs::set_permissions(&wrapper, fs::Permissions::from_mode(0o755)).unwrap();
        let script = script(&projects[0], "moves.sh", &[".", "../two", "--engine", engine.name()]);
        Self { means: Means::Script, lab, projects, script }
    }

    /// Each state gives an object to the other, and one of them hands on the address too.
    fn both_ways(engine: Engine, backend: Backend) -> Self {
        let before = [thing("a", "1") + &thing("stays", "2"), thing("a", "3") + &thing("stays", "4")];
        let after = [thing("a", "3") + &thing("stays", "2"), thing("b", "1") + &thing("stays", "4")];
        Self::new(engine, backend, before, after)
    }

    fn by(self, means: Means) -> Self {
        Self { means, ..self }
    }

    fn run(&self) -> Outcome {
        self.run_with(0, "").0
    }

    /// Makes the moves with `instead` in place of the engine's call number `at`. Returns the calls made.
    fn run_with(&self, at: usize, instead: &str) -> (Outcome, Vec<String>) {
        let (project, calls) = (&self.projects[0], self.lab.root().join("calls"));
        fs::write(&calls, "").unwrap();
        let engine = which::which(project.engine.name()).unwrap();
        let path = format!("{}:{}", self.lab.root().display(), std::env::var("PATH").unwrap());
        let mut command = match self.means {
            Means::Script => project.command("sh"),
            Means::Migrate => {
                project.tfmoved_command(&["migrate", "--yes", "--jobs=1", "--engine", project.engine.name()])
            }
        };
        command.args(if self.means == Means::Script {
            vec![self.script.to_str().unwrap()]
        } else {
            vec![".", "../two"]
        });
        command.env("PATH", path).env("ENGINE", engine).env("CALLS", &calls);
        let outcome = Outcome::of(command.env("AT", at.to_string()).env("INSTEAD", instead));
        (outcome, fs::read_to_string(calls).unwrap().lines().map(str::to_owned).collect())
    }

    fn states(&self) -> [BTreeMap<String, String>; 2] {
        self.projects.each_ref().map(objects)
    }

    fn save(&self) {
        self.projects.iter().for_each(|project| project.write("saved.json", &project.run(&["state", "pull"])));
    }

    fn restore(&self) {
        self.projects.iter().for_each(|project| drop(project.run(&["state", "push", "-force", "saved.json"])));
    }

    #[track_caller]
    fn still_holds(&self, original: &[BTreeMap<String, String>; 2]) {
        let now = self.states();
        for id in original.iter().flat_map(BTreeMap::keys) {
            assert!(now.iter().any(|state| state.contains_key(id)), "{id} is lost: {now:?}");
        }
    }

    #[track_caller]
    fn is_clean(&self) {
        self.projects.iter().for_each(|project| assert_eq!(project.pending(), NOTHING));
    }
}

fn a_monolith_splits_into_an_empty_state(engine: Engine, backend: Backend) {
    let before = [thing("stays", "s") + &thing("renamed", "r") + &counted("leaves", &["x", "y"]), String::new()];
    let after = [thing("stays", "s") + &thing("new", "r"), counted("arrives", &["x", "y"])];
    let split = Split::new(engine, backend, before, after);
    let (outcome, calls) = split.run_with(0, "");
    outcome.exits(0);
    assert_eq!(calls.iter().filter(|call| *call == "push").count(), 2);
    split.is_clean();
}

#[test]
#[ignore = "needs the engines and shellcheck: run through .ci/lab"]
fn a_local_state_splits_in_two() {
    a_monolith_splits_into_an_empty_state(Engine::Terraform, Backend::Local);
    a_monolith_splits_into_an_empty_state(Engine::Tofu, Backend::Local);
}

#[test]
#[ignore = "needs the engines, shellcheck and the emulator: run through .ci/lab"]
fn a_state_in_s3_splits_in_two() {
    a_monolith_splits_into_an_empty_state(Engine::Terraform, Backend::S3);
    a_monolith_splits_into_an_empty_state(Engine::Tofu, Backend::S3);
}

#[test]
#[ignore = "needs Terraform, shellcheck and the emulator: run through .ci/lab"]
fn a_first_write_to_an_empty_destination_is_not_overwritten() {
    let (before, after) = ([thing("a", "x"), String::new()], [thing("new", "y"), thing("b", "x")]);
    let split = Split::new(Engine::Terraform, Backend::S3, before, after);
    let original = split.states();
    let (outcome, calls) = split.run_with(5, r#""$ENGINE" apply -auto-approve && "$ENGINE" "$@""#);
    outcome.exits(1).says("the push failed");
    assert_eq!(calls, ["pull", "pull", "mv", "mv", "push"]);
    let [source, destination] = split.states();
    assert_eq!(source, original[0]);
    assert!(destination.len() == 1 && destination.keys().ne(source.keys()), "{destination:?}");
}

#[test]
#[ignore = "needs Terraform and shellcheck: run through .ci/lab"]
fn an_object_goes_only_to_the_planned_state() {
    let before = [thing("a", "x"), thing("stays", "s")];
    let split = Split::new(
        Engine::Terraform,
        Backend::Local,
        before,
        ["locals {}\n".into(), thing("a", "x") + &thing("stays", "s")],
    );
    let [one, two] = &split.projects;
    let state = two.folder.join("terraform.tfstate");
    fs::rename(&state, state.with_extension("away")).unwrap();
    sh(one, &split.script).exits(1).says("not the state that was planned");
    fs::rename(state.with_extension("away"), &state).unwrap();
    sh(one, &split.script).exits(0);

    // From there, `.` and `../two` are the same folder.
    sh(two, &split.script).exits(1).says("two of the folders");
    split.is_clean();
}

/// Fails every call, fails after every push that went through, and writes just before every push.
fn no_mishap_loses_an_object(engine: Engine, backend: Backend, means: Means) {
    let split = Split::both_ways(engine, backend).by(means);
    let original = split.states();
    split.save();
    let (outcome, calls) = split.run_with(0, "");
    outcome.exits(0);
    split.is_clean();
    let wanted = split.states();
    split.restore();

    let pushes: Vec<usize> = (1..).zip(&calls).filter(|(_, call)| *call == "push").map(|(at, _)| at).collect();
    assert_eq!(pushes.len(), 3);
    for at in 1..pushes[0] {
        let outcome = split.run_with(at, "exit 1").0;
        match means {
            Means::Script => drop(outcome.exits(1).says("changed no state")),
            // Only a warning depends on the list of workspaces.
            Means::Migrate if calls[at - 1] == "list" => split.restore(),
            Means::Migrate => drop(outcome.exits(1)),
        }
    }
    assert_eq!(split.states(), original);

    let intrusion = r#""$ENGINE" taint terraform_data.stays && echo "$PWD" >"$CALLS.intruder" && "$ENGINE" "$@""#;
    let failures = (pushes[0]..=calls.len()).filter(|at| !pushes.contains(at)).map(|at| (at, "exit 1"));
    let at_pushes = pushes.iter().flat_map(|&at| [(at, "exit 1"), (at, r#""$ENGINE" "$@"; exit 1"#), (at, intrusion)]);
    for (at, instead) in failures.chain(at_pushes) {
        split.run_with(at, instead).0.exits(1).says("again: it does only what is left").says(".tfstate");
        split.still_holds(&original);
        split.run().exits(0);
        assert_eq!(split.states(), wanted, "{instead} at call {at}");
        if instead == intrusion {
            let folder = fs::read_to_string(split.lab.root().join("calls.intruder")).unwrap();
            let project = split.projects.iter().find(|project| project.folder.as_os_str() == folder.trim()).unwrap();
            assert!(project.run(&["state", "pull"]).contains("tainted"), "the write before call {at} is lost");
        }
        split.restore();
    }
}

#[test]
#[ignore = "needs OpenTofu and shellcheck: run through .ci/lab"]
fn no_mishap_loses_an_object_from_local_states() {
    no_mishap_loses_an_object(Engine::Tofu, Backend::Local, Means::Script);
}

#[test]
#[ignore = "needs Terraform, shellcheck and the emulator: run through .ci/lab"]
fn no_mishap_loses_an_object_from_states_in_s3() {
    no_mishap_loses_an_object(Engine::Terraform, Backend::S3, Means::Script);
}

#[test]
#[ignore = "needs the engines and servers: run through .ci/lab"]
fn no_mishap_in_a_migration_loses_an_object_from_local_states() {
    no_mishap_loses_an_object(Engine::Terraform, Backend::Local, Means::Migrate);
}

#[test]
#[ignore = "needs the engines and servers: run through .ci/lab"]
fn no_mishap_in_a_migration_loses_an_object_from_states_in_s3() {
    no_mishap_loses_an_object(Engine::Tofu, Backend::S3, Means::Migrate);
}

#[test]
#[ignore = "needs the engines and servers: run through .ci/lab"]
fn a_migration_does_not_overwrite_a_first_write_to_an_empty_destination() {
    let [rehearsal, split] = [(); 2].map(|()| {
        let (before, after) = ([thing("a", "x"), String::new()], [thing("new", "y"), thing("b", "x")]);
        Split::new(Engine::Terraform, Backend::S3, before, after).by(Means::Migrate)
    });
    let original = split.states();
    let first_push = rehearsal.run_with(0, "").1.iter().position(|call| call == "push").unwrap() + 1;
    split.run_with(first_push, r#""$ENGINE" apply -auto-approve && "$ENGINE" "$@""#).0.exits(1).says("did not succeed");
    let [source, destination] = split.states();
    assert_eq!(source, original[0]);
    assert!(destination.len() == 1 && destination.keys().ne(source.keys()), "{destination:?}");
}

#[test]
#[ignore = "needs the engines, shellcheck and the emulator: run through .ci/lab"]
fn a_locked_state_is_left_alone() {
    for (engine, backend) in [(Engine::Terraform, Backend::Local), (Engine::Tofu, Backend::S3)] {
        let split = Split::both_ways(engine, backend);
        let (original, locked) = (split.states(), &split.projects[0]);
        // An apply holds the lock while it waits for an answer.
        let mut apply = locked.command(engine.name());
        apply.args(["apply", "-no-color", "-input=true"]).env_remove("TF_INPUT");
        let mut apply = apply.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(apply.stdout.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().contains("Only 'yes' will be accepted")));

        let outcome = sh(locked, &split.script);
        let migration =
            locked.tfmoved(&["migrate", "--yes", ".", "../two", "--engine", engine.name(), "--", "-lock=false"]);
        drop(apply.stdin.take());
        apply.wait().unwrap();
        outcome.exits(1).says("lock");
        migration.exits(1).says("lock");
        assert_eq!(objects(locked), original[0]);
        split.still_holds(&original);
        sh(locked, &split.script).exits(0);
        split.is_clean();
    }
}

#[test]
#[ignore = "needs Terraform, the AWS provider and the emulator: run through .ci/lab"]
fn removed_and_import_blocks_split_a_state() {
    let groups = |label: &str, names: &str| {
        let resource = format!("resource \"aws_cloudwatch_log_group\" \"{label}\"");
        format!("{resource} {{\n  for_each = toset({names})\n  name = \"split-${{each.key}}\"\n}}\n")
    };
    let lab = Lab::new();
    let [one, two] = [("one", Backend::S3), ("two", Backend::Local)]
        .map(|(name, backend)| lab.project(name, Engine::Terraform, backend));
    one.write("main.tf", &(groups("some", r#"["a", "b"]"#) + &groups("all", r#"["c"]"#)));
    one.apply();
    one.write("main.tf", &groups("some", r#"["a"]"#));
    two.write("main.tf", &groups("arrived", r#"["b", "c"]"#));
    two.init();

    one.tfmoved(&["blocks", "--write", ".", "../two"]).exits(0).says("2 removed blocks").says("2 import blocks");
    for (project, summary) in
        [(&two, "2 imported, 0 added, 0 changed, 0 destroyed"), (&one, "0 added, 0 changed, 0 destroyed")]
    {
        project.run(&["fmt", "-check", "moved.tf"]);
        let applied = project.run(&["apply", "-auto-approve", "-no-color"]);
        assert!(applied.contains(summary), "{applied}");
    }
    assert_eq!([&one, &two].map(|project| objects(project).len()), [1, 2]);
    assert_eq!(two.pending(), NOTHING);
}
