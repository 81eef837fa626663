//! What `--verify` does beyond a plain rename.

use crate::lab::{Backend, Engine, Lab, Outcome, Project};

const CLEAN: &str = "0 to add, 0 to change, 0 to destroy";

fn applied(lab: &Lab, engine: Engine, code: &str) -> Project {
    let project = lab.project("app", engine, Backend::Local);
    project.write("main.tf", code);
    project.apply();
    project
}

#[test]
#[ignore = "needs terraform: run .ci/lab cargo test --test live -- --ignored"]
fn values_that_a_move_makes_known_reveal_further_moves() {
    // Only a hash of each parent's id tells the children apart, and nothing but the engine can compute it.
    let code = r#"
        resource "random_pet" "first" {
          prefix = "parent"
        }
        resource "random_string" "child" {
          for_each = toset(["left-a", "left-b"])
          length   = 8
          keepers  = { seed = sha256("${random_pet.first.id}${substr(each.key, -1, 1)}") }
        }
    "#;
    let lab = Lab::new();
    let project = applied(&lab, Engine::Terraform, code);
    project.write("main.tf", &code.replace("left-", "right-").replace("first", "root").replace("child", "leaf"));
    assert!(!project.tfmoved(&["blocks"]).exits(0).stdout.contains("leaf"));
    project.tfmoved(&["script", "--verify"]).exits(0).says("verified 3 moves (2 found by planning again)");
    project.tfmoved(&["blocks", "--write", "--verify"]).exits(0).says("verified 3 moves (2 found by planning again)");
    assert_eq!(project.pending(), Vec::<String>::new());
}

#[test]
#[ignore = "needs terraform: run .ci/lab cargo test --test live -- --ignored"]
fn a_shift_is_tried_as_state_moves_and_its_evicted_object_may_go() {
    let code = r#"
        locals {
          names = ["a", "b", "c"]
        }
        resource "local_file" "page" {
          count    = length(local.names)
          filename = "out/${local.names[count.index]}"
          content  = local.names[count.index]
        }
    "#;
    let lab = Lab::new();
    let project = applied(&lab, Engine::Terraform, code);
    project.write("main.tf", &code.replace("\"a\", ", ""));
    let untouched = lab.files();
    let outcome = project.tfmoved(&["--verify"]).exits(0);
    outcome.says("verified 2 moves as state moves; what remains is 0 to add, 0 to change, 1 to destroy");
    assert!(lab.files() == untouched);
}

#[test]
#[ignore = "needs tofu: run .ci/lab cargo test --test live -- --ignored"]
fn a_pair_that_is_replaced_anyway_is_reported() {
    let code = "resource \"local_file\" \"old\" {\nfilename = \"out/page\"\ncontent = \"old\"\n}\n";
    let lab = Lab::new();
    let project = applied(&lab, Engine::Tofu, code);
    project.write("main.tf", &code.replace("old", "new"));
    project.tfmoved(&["--verify"]).exits(0).says("replaced even after the move:\n  local_file.old → local_file.new");
}

#[test]
#[ignore = "needs the engines and the emulator: run .ci/lab cargo test --test live -- --ignored"]
fn moves_across_states_are_tried_without_touching_either() {
    let code = "resource \"random_password\" \"db\" {\nlength = 12\nkeepers = { use = \"db\" }\n}\n";
    let lab = Lab::new();
    let source = lab.project("source", Engine::Tofu, Backend::S3);
    source.write("main.tf", code);
    source.apply();
    source.write("main.tf", "resource \"random_pet\" \"other\" {}\n");
    let destination = lab.project("destination", Engine::Terragrunt, Backend::Local);
    destination.write("main.tf", code);
    destination.init();
    let untouched = (lab.files(), source.bucket_objects());
    let outcome = source.tfmoved(&["script", "--verify", ".", "../destination"]).exits(0);
    outcome.says("verified 1 move as state moves; what remains is 1 to add, 0 to change, 0 to destroy");
    assert!((lab.files(), source.bucket_objects()) == untouched);
}

#[test]
#[ignore = "needs terraform: run .ci/lab cargo test --test live -- --ignored"]
fn removed_and_import_blocks_are_tried_and_an_import_that_loses_values_fails() {
    let code = r#"
        resource "random_integer" "plain" {
          min = 1
          max = 1000
        }
        resource "random_integer" "with_keepers" {
          min     = 2000
          max     = 3000
          keepers = { only = "in the state" }
        }
    "#;
    let rule = "types = ['random_integer']\nidentity = ['min', 'max']\nimport_id = '{result},{min},{max}'";
    let lab = Lab::new();
    let source = applied(&lab, Engine::Terraform, code);
    source.write("main.tf", "# Moved out.\n");
    source.write(".tfmoved.toml", &format!("version = 1\n[[rule]]\n{rule}\n"));
    lab.project("destination", Engine::Terraform, Backend::Local).write("main.tf", code);

    let both = ["blocks", "--verify", ".", "../destination"];
    source.tfmoved(&both).exits(1).says("because of keepers").says("`tfmoved script --verify` moves the objects whole");
    let outcome = source.tfmoved(&[&both[..], &["--keep-apart", "random_integer.with_keepers"]].concat()).exits(2);
    assert!(outcome.stdout.contains("removed {") && outcome.stdout.contains("import {"), "{}", outcome.stdout);
    outcome.says("verified 1 move as blocks; what remains is 1 to add, 0 to change, 1 to destroy");
}

#[test]
#[ignore = "needs terraform: run .ci/lab cargo test --test live -- --ignored"]
fn absolute_paths_and_a_data_folder_elsewhere_survive_the_mirror() {
    let code = r#"
        resource "random_pet" "old" {
          keepers = { folder = abspath(path.module) }
        }
    "#;
    let lab = Lab::new();
    let project = applied(&lab, Engine::Terraform, code);
    project.write("main.tf", &code.replace("\"old\"", "\"new\""));
    let data_folder = lab.root().join("data");
    std::fs::rename(project.folder.join(".terraform"), &data_folder).unwrap();
    let untouched = lab.files();
    for command in ["blocks", "script"] {
        Outcome::of(project.tfmoved_command(&[command, "--verify"]).env("TF_DATA_DIR", &data_folder))
            .exits(0)
            .says(CLEAN);
    }
    assert!(lab.files() == untouched && !project.folder.join(".terraform").exists());
}

#[test]
#[ignore = "needs tofu: run .ci/lab cargo test --test live -- --ignored"]
fn an_encrypted_state_is_tried_with_the_passphrase_from_the_plan_arguments() {
    let code = r#"
        variable "passphrase" {}
        terraform {
          encryption {
            key_provider "pbkdf2" "main" {
              passphrase = var.passphrase
              iterations = 200000
            }
            method "aes_gcm" "main" {
              keys = key_provider.pbkdf2.main
            }
            state {
              method = method.aes_gcm.main
            }
            plan {
              method = method.aes_gcm.main
            }
          }
        }
        resource "random_pet" "old" {
          prefix = "web"
        }
    "#;
    let passphrase = "-var=passphrase=at-least-sixteen-characters";
    let lab = Lab::new();
    let project = lab.project("app", Engine::Tofu, Backend::Local);
    project.write("main.tf", code);
    project.run(&["init", passphrase]);
    project.run(&["apply", "-auto-approve", passphrase]);
    assert!(project.read("terraform.tfstate").contains("encrypted_data"));
    project.write("main.tf", &code.replace("\"old\"", "\"new\""));
    project.tfmoved(&["script", "--verify", "--", passphrase]).exits(0).says("verified 1 move").says(CLEAN);
}

#[test]
#[ignore = "needs terraform: run .ci/lab cargo test --test live -- --ignored"]
fn a_plan_file_is_verified_in_its_folder_and_fails_once_it_is_stale() {
    let code = "resource \"random_pet\" \"old\" {\nprefix = \"web\"\n}\n";
    let lab = Lab::new();
    let project = applied(&lab, Engine::Terraform, code);
    project.write("main.tf", &code.replace("old", "new"));
    lab.write("plan.json", &project.plan_json());
    project.tfmoved(&["../plan.json", "--verify"]).exits(1).says("Pass --dir");
    project.tfmoved(&["../plan.json", "--dir", ".", "--verify"]).exits(0).says("verified 1 move");

    project.apply();
    project.tfmoved(&["../plan.json", "--dir", ".", "--verify"]).exits(1).says("another object is at the new address");
}
