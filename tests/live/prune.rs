//! What `prune` must keep.

use serde_json::Value;

use crate::lab::{Backend, Engine, Lab, Project};
use crate::moving::{NOTHING, counted, moved, thing};

fn statuses(project: &Project, arguments: &[&str]) -> Vec<String> {
    let listing = project.tfmoved(&[&["prune", "--format", "json"], arguments].concat()).exits(0).stdout;
    let listing: Value = serde_json::from_str(&listing).unwrap();
    listing["blocks"].as_array().unwrap().iter().map(|block| block["status"].as_str().unwrap().to_owned()).collect()
}

#[test]
#[ignore = "needs the engines: run .ci/lab cargo test --test live -- --ignored"]
fn of_a_chain_only_the_links_that_are_behind_the_state_go() {
    let lab = Lab::new();
    let project = lab.project("app", Engine::Terraform, Backend::Local);
    project.write("main.tf", &thing("b", "1"));
    project.apply();
    project.write("main.tf", &[thing("d", "1"), moved("a", "b"), moved("b", "c"), moved("c", "d")].join("\n"));
    assert_eq!(statuses(&project, &["--", "-refresh-only"])[0], "not_judged");
    assert_eq!(statuses(&project, &["--write"]), ["spent", "pending", "pending"]);
    assert_eq!(project.read("main.tf"), [thing("d", "1"), moved("b", "c"), moved("c", "d")].join("\n"));
    assert_eq!(project.pending(), NOTHING);
}

#[test]
#[ignore = "needs the engines: run .ci/lab cargo test --test live -- --ignored"]
fn a_block_that_holds_back_an_implied_move_stays() {
    let lab = Lab::new();
    let project = lab.project("app", Engine::Terraform, Backend::Local);
    project.write("main.tf", &thing("a", "1"));
    project.apply();
    project.write("main.tf", &(counted("a", &["2"]) + &moved("gone", "a[1]")));
    let pending = project.pending();
    assert_eq!(pending, ["create terraform_data.a[0]", "delete terraform_data.a"]);
    assert_eq!(statuses(&project, &["--write"]), ["pending"]);
    assert_eq!(project.pending(), pending);
}

#[test]
#[ignore = "needs the engines: run .ci/lab cargo test --test live -- --ignored"]
fn removed_and_import_blocks_are_spent_once_applied() {
    for engine in [Engine::Terraform, Engine::Tofu] {
        let lab = Lab::new();
        let project = lab.project("app", engine, Backend::Local);
        project.write("main.tf", &thing("old", "1"));
        project.apply();
        project.write("main.tf", "resource \"terraform_data\" \"new\" {\n  for_each = toset([\"a\", \"b\"])\n}\n");
        let removed = "removed {\n  from = terraform_data.old\n  lifecycle {\n    destroy = false\n  }\n}\n";
        let import =
            "import {\n  for_each = toset([\"a\", \"b\"])\n  to = terraform_data.new[each.key]\n  id = each.key\n}\n";
        project.write("once.tf", &[removed, import].join("\n"));
        assert_eq!(statuses(&project, &["--write"]), ["pending", "pending"]);
        project.apply();
        assert_eq!(statuses(&project, &["--write"]), ["spent", "spent"]);
        assert!(!project.folder.join("once.tf").exists());
    }
}

#[test]
#[ignore = "needs the engines: run .ci/lab cargo test --test live -- --ignored"]
fn an_empty_state_judges_nothing() {
    let lab = Lab::new();
    let project = lab.project("app", Engine::Terraform, Backend::Local);
    project.write("main.tf", &(thing("b", "1") + &moved("a", "b")));
    assert_eq!(statuses(&project, &["--write"]), ["not_judged"]);
}

#[test]
#[ignore = "needs the engines: run .ci/lab cargo test --test live -- --ignored"]
fn a_file_that_another_folder_links_to_keeps_its_blocks() {
    let lab = Lab::new();
    let [dev, prod] = ["dev", "prod"].map(|name| lab.project(name, Engine::Terraform, Backend::Local));
    dev.write("main.tf", &thing("a", "1"));
    std::os::unix::fs::symlink("../dev/main.tf", prod.folder.join("main.tf")).unwrap();
    dev.apply();
    dev.write("main.tf", &thing("b", "1"));
    dev.tfmoved(&["blocks"]).exits(0).says("also read through a link");
    dev.write("main.tf", &(thing("b", "1") + &moved("a", "b")));
    dev.apply();
    dev.tfmoved(&["prune", "--write"]).exits(2).says("also read through a link");
    assert_eq!(statuses(&dev, &["--write", "--in-modules", ".", "../prod"]), ["not_judged"], "prod's state is empty");
    prod.apply();
    assert_eq!(statuses(&dev, &["--write", "--in-modules", ".", "../prod"]), ["spent"]);
    assert!(!dev.read("main.tf").contains("moved"));
}

#[test]
#[ignore = "needs the engines: run .ci/lab cargo test --test live -- --ignored"]
fn an_example_is_no_caller_but_a_test_environment_is() {
    let lab = Lab::new();
    let project = lab.project("envs/prod", Engine::Terraform, Backend::Local);
    let call = "module \"m\" {\n  source = \"../../modules/m\"\n}\n";
    project.write("main.tf", call);
    lab.write("examples/basic/main.tf", call);
    lab.write("envs/test/main.tf", call);
    lab.write("modules/m/main.tf", &(thing("b", "1") + &moved("a", "b")));
    project.apply();
    project.tfmoved(&["prune", "--write", "--in-modules"]).exits(2).says("not looked at: ../test;");
    std::fs::remove_dir_all(lab.root().join("envs/test")).unwrap();
    project.tfmoved(&["prune", "--write", "--in-modules"]).exits(0).says("deleted 1 block");
}

#[test]
#[ignore = "needs the engines: run .ci/lab cargo test --test live -- --ignored"]
fn every_way_of_reading_a_module_keeps_its_blocks() {
    let lab = Lab::new();
    let project = lab.project("live/dev/app", Engine::Terraform, Backend::Local);
    let spent = thing("b", "1") + &moved("a", "b");
    lab.write(".git/HEAD", "");
    lab.write("modules/app/main.tf", &spent);
    project.write("main.tf", &(spent + "module \"m\" {\n  source = \"../../../modules/app\"\n}\n"));
    project.write("dev.tfvars", "");
    project.apply();
    lab.write("live/common/app.hcl", "terraform {\n  source = \"${get_repo_root()}/modules//app\"\n}\n");
    let prune = || project.tfmoved(&["prune", "--write", "--in-modules", "--", "-var-file=dev.tfvars"]);
    for (file, text) in [
        ("main.tf", r#"module "whole" { source = "../../dev/app" }"#),
        ("main.tf", r#"module "pinned" { source = "git::ssh://git.example/infra.git//modules/app?ref=v1" }"#),
        ("terragrunt.hcl", r#"terraform { source = "../../dev/app" }"#),
        ("terragrunt.hcl", r#"terraform { source = "${include.common.locals.base}//app" }"#),
        ("terragrunt.hcl", r#"terraform { source = local.source }"#),
        ("terragrunt.hcl", r#"include "common" { path = "${dirname(find_in_parent_folders())}/common/app.hcl" }"#),
    ] {
        lab.write(&format!("live/prod/app/{file}"), text);
        prune().exits(2).says("prod/app");
        std::fs::remove_dir_all(lab.root().join("live/prod")).unwrap();
    }
    prune().exits(0).says("deleted 1 block from main.tf");
}
