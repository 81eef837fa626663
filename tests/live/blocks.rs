//! The engines judge the blocks, above all where they would fail without an error.

use crate::lab::{Backend, Engine, Lab, Project};
use crate::moving::{NOTHING, counted, keyed, thing};

fn module(label: &str, source: &str, repetition: &str, name: &str) -> String {
    format!("module \"{label}\" {{\n  source = \"./{source}\"\n  {repetition}\n  name = \"{name}\"\n}}\n")
}

fn moved(from: &str, to: &str) -> String {
    format!("moved {{\n  from = {from}\n  to = {to}\n}}\n")
}

fn write_module(project: &Project, folder: &str, parts: &[&str]) {
    project.write(&format!("{folder}/main.tf"), &format!("variable \"name\" {{}}\n{}", parts.concat()));
}

const DATA: &str = r#"data "terraform_remote_state" "lookup" {
  backend = "local"
  config  = { path = "${path.root}/empty.json" }
}
"#;

/// Refactorings that do not touch each other, as the code before and after.
fn traps() -> Vec<(String, String)> {
    let joined = |parts: &[String]| parts.concat();
    vec![
        // The old name is still declared, with no instance.
        (thing("a", "a"), counted("a", &[]) + &thing("a2", "a")),
        // A block for the sibling turns the implied move off.
        (counted("b", &["b0", "b1"]), thing("b", "b0") + &thing("b2", "b1")),
        // The destination has another instance.
        (thing("c", "c") + &keyed("c2", "k = \"ck\""), thing("c2", "c") + &thing("c3", "ck")),
        // An old block already ends at the destination, and a pending one starts at the source.
        (thing("d", "d"), thing("d2", "d") + &moved("terraform_data.ancient", "terraform_data.d2")),
        (thing("e", "e"), thing("e3", "e") + &moved("terraform_data.e", "terraform_data.e2")),
        // A module is renamed, and a resource inside it too.
        (module("f", "pair", "", "f"), module("f2", "pair_renamed", "", "f")),
        // The destination module has a block of its own for the same address.
        (thing("g", "g-x"), module("g", "chained", "", "g")),
        // Module keys change around that block.
        (module("h", "chained", "count = 1", "h"), module("h", "chained", "for_each = toset([\"k\"])", "h")),
        // The destination module is in the state already, with nothing but a data source.
        (
            joined(&[module("i", "pair", "", "i"), module("i2", "lookup", "", "i")]),
            module("i2", "pair_and_lookup", "", "i"),
        ),
        // A module with a data source is simply renamed.
        (module("j", "pair_and_lookup", "", "j"), module("j2", "pair_and_lookup", "", "j")),
        // The module gains `count`, which only OpenTofu takes as a move, and loses a resource to the root.
        (module("k", "pair", "", "k"), module("k", "single", "count = 1", "k") + &thing("k", "k-y")),
        // Several instances change their provider and their keys.
        (
            "resource \"null_resource\" \"m\" {\n  count = 2\n  triggers = { job = \"m ${count.index}\" }\n}\n".to_owned(),
            "resource \"terraform_data\" \"m\" {\n  for_each = toset([\"m 0\", \"m 1\"])\n  triggers_replace = { job = each.key }\n}\n"
                .to_owned(),
        ),
        // An object changes its provider, and an old block ends at the destination.
        (
            "resource \"null_resource\" \"n\" {\n  triggers = { task = \"n\" }\n}\n".to_owned(),
            "resource \"terraform_data\" \"n\" {\n  triggers_replace = { task = \"n\" }\n}\n".to_owned()
                + &moved("terraform_data.n_once", "terraform_data.n"),
        ),
        // A module sinks into itself.
        (module("l", "pair", "", "l"), module("l", "wrapper", "", "l")),
    ]
}

fn blocks_avoid_the_traps(engine: Engine) {
    let lab = Lab::new();
    let project = lab.project("répertoire d'essai", engine, Backend::Local);
    let (x, y) = (thing("x", "${var.name}-x"), thing("y", "${var.name}-y"));
    write_module(&project, "single", &[&x]);
    write_module(&project, "pair", &[&x, &y]);
    write_module(&project, "pair_renamed", &[&x, &thing("z", "${var.name}-y")]);
    write_module(
        &project,
        "chained",
        &[&counted("x", &["${var.name}-x"]), &moved("terraform_data.x", "terraform_data.x[0]")],
    );
    write_module(&project, "lookup", &[DATA]);
    write_module(&project, "pair_and_lookup", &[&x, &y, DATA]);
    write_module(&project, "wrapper", &[&module("inner", "../pair", "", "${var.name}")]);
    project.write("empty.json", r#"{"version": 4, "serial": 1, "lineage": "empty", "outputs": {}, "resources": []}"#);
    let (before, after): (String, String) = traps().into_iter().unzip();
    project.write("main.tf", &before);
    project.apply();
    project.write("main.tf", &after);
    project.init();
    project.write("plan.json", &project.plan_json());

    project.tfmoved(&["blocks", "--write", "--engine", engine.name()]).exits(0);
    let written = project.read("moved.tf");
    assert_eq!(project.pending(), NOTHING, "{written}");
    assert!(written.contains("from = module.j\n"), "{written}");
    project.run(&["fmt", "-check", "moved.tf"]);
    project.tfmoved(&["blocks", "--write", "plan.json"]).exits(0).says("already has blocks");
    assert_eq!(project.read("moved.tf"), written);

    for options in [&[][..], &["--instances"]] {
        project.write("moved.tf", "");
        let outcome = project.tfmoved(&[&["blocks", "--write", "plan.json"], options].concat());
        // Only a block for the module can change its key around the module's own block.
        let left = project.pending().into_iter().filter(|change| options.is_empty() || !change.contains("module.h["));
        assert_eq!(left.collect::<Vec<_>>(), NOTHING, "{}{}", outcome.stderr, project.read("moved.tf"));
    }
}

#[test]
#[ignore = "needs Terraform: run through .ci/lab"]
fn terraform_accepts_the_blocks_for_every_trap() {
    blocks_avoid_the_traps(Engine::Terraform);
}

#[test]
#[ignore = "needs OpenTofu: run through .ci/lab"]
fn opentofu_accepts_the_blocks_for_every_trap() {
    blocks_avoid_the_traps(Engine::Tofu);
}

#[test]
#[ignore = "needs Terraform: run through .ci/lab"]
fn a_block_inside_a_module_serves_all_its_callers() {
    let lab = Lab::new();
    let project = lab.project("root", Engine::Terraform, Backend::Local);
    write_module(&project, "shared", &[&thing("old", "${var.name}")]);
    project.write(
        "main.tf",
        &(module("one", "shared", "", "one") + &module("many", "shared", "count = 2", "n${count.index}")),
    );
    project.apply();
    write_module(&project, "shared", &[&thing("new", "${var.name}")]);
    project.write("shared/moved.tf", "# Renames\r\n");

    project.tfmoved(&["blocks", "--write", "--in-modules"]).exits(0).says("1 moved block");
    assert!(!project.folder.join("moved.tf").exists());
    project.run(&["fmt", "-check", "shared/moved.tf"]);
    assert_eq!(project.pending(), NOTHING);
}
