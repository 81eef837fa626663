//! Scripts for one state.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::lab::{Backend, Engine, Lab, Outcome, Project};
use crate::moving::{NOTHING, counted, keyed, objects, script, sh, thing};

const AWKWARD: [&str; 4] = [r#""it's $(touch pwned) `touch pwned`""#, r#""a\"b\\""#, r#""<é>&\n\t $${x}""#, r#""""#];

/// Each awkward key holds the object that is `shift` places further on.
fn rotated(shift: usize) -> String {
    let pairs = AWKWARD.iter().zip(0..).map(|(key, place)| format!("{key} = \"r{}\"", (place + shift) % AWKWARD.len()));
    keyed("rotated", &pairs.collect::<Vec<_>>().join(", "))
}

fn passwords(first: &str, second: &str) -> String {
    let keepers = format!("{{ owner = [\"{first}\", \"{second}\"][count.index] }}");
    format!("resource \"random_password\" \"p\" {{\n  count = 2\n  length = 20\n  keepers = {keepers}\n}}\n")
}

fn refactored(lab: &Lab, engine: Engine, backend: Backend, before: &str, after: &str) -> Project {
    let project = lab.project("l'été 2", engine, backend);
    project.write("main.tf", before);
    project.apply();
    project.write("main.tf", after);
    project
}

fn shifts_run_once_and_can_be_undone(engine: Engine) {
    let lab = Lab::new();
    let before = [rotated(0), counted("list", &["a", "b", "c"]), counted("old", &["x", "y"])].concat();
    let after = [rotated(1), counted("list", &["b", "c"]), counted("new", &["x", "y"])].concat();
    let project = refactored(&lab, engine, Backend::Local, &before, &after);
    let original = objects(&project);
    project.write("plan.json", &project.plan_json());
    let source = ["plan.json", "--engine", engine.name()];
    let moves = script(&project, "moves.sh", &source);
    let undo = script(&project, "undo.sh", &[&source[..], &["--undo"]].concat());

    // From a folder that is neither the root module nor where tfmoved ran.
    Outcome::of(project.command("sh").arg(&moves).current_dir(lab.root())).exits(0).says("delete the backups");
    assert_eq!(project.pending(), ["delete terraform_data.tfmoved_evicted_list[0]"]);
    assert!(!project.folder.join("pwned").exists());
    let moved = objects(&project);
    sh(&project, &moves).exits(0).says("already moved");
    assert_eq!(objects(&project), moved);

    let folders: Vec<_> = fs::read_dir(lab.temporary()).unwrap().map(|entry| entry.unwrap().path()).collect();
    let [backups] = folders.as_slice() else { panic!("{folders:?}") };
    assert_eq!(fs::read_dir(backups).unwrap().count(), 1);
    for path in [backups.clone(), backups.join("1.tfstate")] {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }

    sh(&project, &undo).exits(0);
    assert_eq!(objects(&project), original);
    sh(&project, &script(&project, "plain.sh", &[&source[..], &["--plain"]].concat())).exits(0);
    assert_eq!(objects(&project), moved);
}

#[test]
#[ignore = "needs Terraform and shellcheck: run through .ci/lab"]
fn terraform_shifts_once_and_can_undo() {
    shifts_run_once_and_can_be_undone(Engine::Terraform);
}

#[test]
#[ignore = "needs OpenTofu and shellcheck: run through .ci/lab"]
fn opentofu_shifts_once_and_can_undo() {
    shifts_run_once_and_can_be_undone(Engine::Tofu);
}

#[test]
#[ignore = "needs OpenTofu, the random provider and shellcheck: run through .ci/lab"]
fn passwords_in_an_encrypted_state_swap_once_and_stay_secret() {
    let encryption = r#"
terraform {
  encryption {
    key_provider "pbkdf2" "key" {
      passphrase = "a passphrase for this test"
      iterations = 200000
    }
    method "aes_gcm" "method" { keys = key_provider.pbkdf2.key }
    state { method = method.aes_gcm.method }
  }
}
"#;
    let lab = Lab::new();
    let [before, after] = [passwords("ann", "bob"), passwords("bob", "ann")].map(|code| code + encryption);
    let project = refactored(&lab, Engine::Tofu, Backend::Local, &before, &after);
    let moves = script(&project, "moves.sh", &["--engine", "tofu"]);
    let shown = sh(&project, &moves).exits(0).stderr + &fs::read_to_string(&moves).unwrap();
    sh(&project, &moves).exits(0).says("already moved");
    assert_eq!(project.pending(), NOTHING);
    assert!(project.read("terraform.tfstate").contains("encrypted_data"));
    for id_and_password in objects(&project).keys() {
        let password: String = serde_json::from_str(id_and_password.split_once(' ').unwrap().1).unwrap();
        assert!(!shown.contains(&password));
    }
}

#[test]
#[ignore = "needs Terraform and shellcheck: run through .ci/lab"]
fn only_the_planned_state_is_touched() {
    let lab = Lab::new();
    let project = refactored(&lab, Engine::Terraform, Backend::Local, &thing("old", "x"), &thing("old", "x"));
    project.run(&["workspace", "new", "staging"]);
    project.run(&["apply", "-auto-approve"]);
    project.write("main.tf", &thing("new", "x"));
    project.write("plan.json", &project.plan_json());
    let (from_file, from_folder) = (script(&project, "file.sh", &["plan.json"]), script(&project, "folder.sh", &[]));

    project.run(&["workspace", "select", "default"]);
    let untouched = objects(&project);
    sh(&project, &from_file).exits(1).says("terraform_data.old is another object").says("changed no state");
    assert_eq!(fs::read_dir(lab.temporary()).unwrap().count(), 0);
    sh(&project, &from_folder).exits(0);
    assert_eq!(objects(&project), untouched);
    project.run(&["workspace", "select", "staging"]);
    assert_eq!(project.pending(), NOTHING);
}

#[test]
#[ignore = "needs Terraform and shellcheck: run through .ci/lab"]
fn a_pending_module_move_is_not_blocked() {
    let call = |label: &str| format!("module \"{label}\" {{\n  source = \"./child\"\n}}\n");
    let lab = Lab::new();
    let project = lab.project("root", Engine::Terraform, Backend::Local);
    project.write("child/main.tf", &(thing("stays", "s") + &thing("old", "x")));
    project.write("main.tf", &call("a"));
    project.apply();
    project.write("child/main.tf", &(thing("stays", "s") + &thing("new", "x")));
    project.write("main.tf", &(call("b") + "moved {\n  from = module.a\n  to = module.b\n}\n"));
    project.init();

    sh(&project, &script(&project, "moves.sh", &[])).exits(0);
    assert_eq!(project.pending(), NOTHING);
}

#[test]
#[ignore = "needs Terragrunt and shellcheck: run through .ci/lab"]
fn a_terragrunt_unit_takes_blocks_and_scripts() {
    let lab = Lab::new();
    let project = refactored(&lab, Engine::Terragrunt, Backend::Local, &thing("old", "x"), &thing("new", "x"));
    project.write("plan.json", &project.plan_json());
    for _ in 0..2 {
        project.tfmoved(&["blocks", "--write", "plan.json"]).exits(0);
        assert_eq!(project.read("moved.tf").matches("moved {").count(), 1);
    }
    fs::remove_file(project.folder.join("moved.tf")).unwrap();
    sh(&project, &script(&project, "moves.sh", &[])).exits(0);
    assert_eq!(project.pending(), NOTHING);
}

#[test]
#[ignore = "needs Terraform: run through .ci/lab"]
fn a_script_and_a_backup_of_the_first_release_still_work() {
    let read = |path: &str| fs::read_to_string(format!("testdata/{path}")).unwrap();
    let lab = Lab::new();
    let project = lab.project("shop", Engine::Terraform, Backend::Local);
    project.write("main.tf", &read("cases/count-item-removed-from-middle/after/main.tf"));
    project.write("backup.tfstate", &read("released/backup.tfstate"));
    project.write("moves.sh", &read("released/moves.sh"));
    project.init();
    project.run(&["state", "push", "backup.tfstate"]);
    let restored = project.tfmoved(&["script"]).exits(0);
    assert!(restored.stdout.contains("move 'random_id.queue[4]' 'random_id.queue[3]'"));

    sh(&project, &project.folder.join("moves.sh")).exits(0);
    assert_eq!(project.pending(), ["delete random_id.tfmoved_evicted_queue[1]"]);
}
