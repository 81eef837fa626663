//! A script or a migration changes the state that was planned, and no other.

use std::fs;

use crate::lab::{Backend, Engine, Lab, Outcome, Project};
use crate::moving::{NOTHING, objects, script, sh, thing};

/// Nothing in it tells one state's from another's.
fn password(label: &str) -> String {
    format!("resource \"random_password\" \"{label}\" {{\n  length = 12\n}}\n")
}

fn applied(lab: &Lab, folder: &str, code: &str) -> Project {
    let project = lab.project(folder, Engine::Terraform, Backend::Local);
    project.write("main.tf", code);
    project.apply();
    project
}

#[test]
#[ignore = "needs the engines and servers: run through .ci/lab"]
fn the_data_folder_is_carried() {
    let lab = Lab::new();
    let project = lab.project("app", Engine::Terraform, Backend::Local);
    project.write("backend.tf", "terraform {\n  backend \"local\" {}\n}\n");
    project.write("main.tf", &password("old"));
    for (data, state) in [(".terraform", "dev"), (".prod", "prod")] {
        for words in [&["init", &format!("-backend-config=path={state}.tfstate")], &["apply", "-auto-approve"]] {
            Outcome::of(project.command("terraform").args(words).env("TF_DATA_DIR", data)).exits(0);
        }
    }
    project.write("main.tf", &password("new"));
    let written = Outcome::of(project.tfmoved_command(&["script"]).env("TF_DATA_DIR", ".prod")).exits(0);
    lab.write("moves.sh", &written.stdout);
    sh(&project, &lab.root().join("moves.sh")).exits(0);
    assert!(project.read("dev.tfstate").contains("\"old\"") && project.read("prod.tfstate").contains("\"new\""));
}

#[test]
#[ignore = "needs the engines and servers: run through .ci/lab"]
fn the_file_that_state_names_is_the_one_changed() {
    let lab = Lab::new();
    let project = applied(&lab, "app", &password("old"));
    project.run(&["apply", "-auto-approve", "-state=prod.tfstate"]);
    let untouched = project.read("terraform.tfstate");
    project.write("main.tf", &password("new"));
    sh(&project, &script(&project, "moves.sh", &["--verify", "--", "-state=prod.tfstate"])).exits(0);
    assert!(project.read("prod.tfstate").contains("\"new\""));
    project.write("main.tf", &password("db"));
    project.tfmoved(&["migrate", "--yes", "--", "-state=prod.tfstate"]).exits(0);
    assert!(project.read("prod.tfstate").contains("\"db\""));
    assert_eq!(project.read("terraform.tfstate"), untouched);
}

#[test]
#[ignore = "needs the engines and servers: run through .ci/lab"]
fn a_receiver_that_was_empty_must_still_be() {
    let lab = Lab::new();
    let giver = applied(&lab, "giver", &(thing("x", "db") + &thing("y", "2")));
    let receiver = lab.project("receiver", Engine::Terraform, Backend::Local);
    receiver.write("main.tf", &thing("p", "prod"));
    receiver.init();
    receiver.new_workspace("prod").apply();
    giver.write("main.tf", &thing("y", "2"));
    receiver.write("main.tf", &(thing("db", "db") + &thing("p", "dev")));
    for project in [&giver, &receiver] {
        project.write("plan.json", &project.plan_json());
    }
    let moves = script(&giver, "moves.sh", &["plan.json", "../receiver/plan.json"]);
    receiver.run(&["workspace", "select", "prod"]);
    let untouched = [&giver, &receiver].map(objects);
    sh(&giver, &moves).exits(1).says("not the state that was planned");
    giver.tfmoved(&["migrate", "--yes", "plan.json", "../receiver/plan.json"]).exits(1);
    assert_eq!([&giver, &receiver].map(objects), untouched);
}

#[test]
#[ignore = "needs the engines and servers: run through .ci/lab"]
fn what_stays_tells_a_state_from_its_siblings() {
    let lab = Lab::new();
    let code = |label: &str| {
        format!("resource \"local_file\" \"{label}\" {{\nfilename = \"f\"\ncontent = \"c\"\n}}\n")
            + &thing("stays", "s")
    };
    let project = applied(&lab, "app", &code("old"));
    project.new_workspace("prod").apply();
    project.write("main.tf", &code("new"));
    project.write("plan.json", &project.plan_json());
    let moves = script(&project, "moves.sh", &["plan.json"]);
    project.run(&["workspace", "select", "prod"]);
    let untouched = objects(&project);
    sh(&project, &moves).exits(1).says("not the state that was planned");
    project.tfmoved(&["migrate", "--yes", "plan.json"]).exits(1).says("not the state that was planned");
    assert_eq!(objects(&project), untouched);
}

#[test]
#[ignore = "needs the engines and servers: run through .ci/lab"]
fn a_folder_is_entered_as_tfmoved_entered_it() {
    let lab = Lab::new();
    let [planned, other] = ["real/stage", "stage"].map(|folder| applied(&lab, folder, &password("old")));
    let link = lab.root().join("here");
    fs::create_dir(lab.root().join("real/here")).unwrap();
    std::os::unix::fs::symlink("real/here", &link).unwrap();
    planned.write("main.tf", &password("new"));
    let written = Outcome::of(planned.tfmoved_command(&["script", "../stage"]).current_dir(&link)).exits(0);
    lab.write("moves.sh", &written.stdout);
    Outcome::of(planned.command("sh").arg(lab.root().join("moves.sh")).current_dir(&link).env("PWD", &link)).exits(0);
    assert_eq!([planned.pending(), other.pending()], [NOTHING; 2]);
}

#[test]
#[ignore = "needs the engines and servers: run through .ci/lab"]
fn a_saved_plan_names_its_workspace_to_tfmigrate() {
    let lab = Lab::new();
    let project = applied(&lab, "app", &thing("old", "x"));
    let staging = project.new_workspace("staging");
    staging.apply();
    project.write("main.tf", &thing("new", "x"));
    staging.run(&["plan", "-out=saved"]);
    let migration = project.tfmoved(&["script", "--tfmigrate", "saved"]).exits(0).stdout;
    assert!(migration.contains("workspace = \"staging\""), "{migration}");
}
