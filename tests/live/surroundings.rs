//! Wherever `plan` works, every command of tfmoved must: with settings, wrappers and variables around the engine.

use std::os::unix::fs::PermissionsExt;

use crate::lab::{Backend, Engine, Lab, Outcome, Project};
use crate::moving::{objects, thing};

/// Renames the one object with `blocks`, a script and `migrate` in turn.
fn every_way_works(project: &Project, variables: &[(&str, &str)], arguments: &[&str], rename: impl Fn(&str)) {
    let run = |program: &str, words: &[&str]| {
        Outcome::of(project.command(program).args(words).envs(variables.iter().copied()))
    };
    let tfmoved = |words: &[&str]| run(env!("CARGO_BIN_EXE_tfmoved"), &[words, &["--"], arguments].concat()).exits(0);
    let is_clean = || project.run(&[&["plan", "-no-color"], arguments].concat()).contains("No changes");
    rename("site");
    tfmoved(&["blocks", "--verify"]).says("verified 1 move");
    project.write("../moves.sh", &tfmoved(&["script", "--verify"]).stdout);
    run("shellcheck", &["../moves.sh"]).exits(0);
    run("sh", &["../moves.sh"]).exits(0);
    assert!(is_clean());
    rename("shop");
    tfmoved(&["migrate", "--yes"]).says("verified 1 move");
    assert!(is_clean());
}

fn applied(lab: &Lab, engine: Engine, unit: &str) -> Project {
    let project = lab.project("app", engine, Backend::Local);
    if engine == Engine::Terragrunt {
        project.write("terragrunt.hcl", unit);
    }
    project.write("main.tf", &pet("web"));
    project.apply();
    project
}

fn pet(label: &str) -> String {
    format!("resource \"random_pet\" \"{label}\" {{\n  prefix = \"a\"\n}}\n")
}

#[test]
#[ignore = "needs the engines and servers: run through .ci/lab"]
fn a_unit_chooses_its_engine_and_runs_commands_that_print() {
    let lab = Lab::new();
    let unit = "terraform_binary = \"terraform\"\nlocals { who = run_cmd(\"echo\", \"{\\\"version\\\": 1}\") }\n";
    let project = applied(&lab, Engine::Terragrunt, unit);
    every_way_works(&project, &[], &[], |label| project.write("main.tf", &pet(label)));
    assert!(project.read("own.tfstate").contains("registry.terraform.io"));
}

#[test]
#[ignore = "needs the engines and servers: run through .ci/lab"]
fn mock_outputs_serve_only_the_plan() {
    let lab = Lab::new();
    let project = applied(&lab, Engine::Terragrunt, "");
    lab.project("base", Engine::Terragrunt, Backend::Local).write("main.tf", "output \"x\" { value = 1 }\n");
    project.write("variables.tf", "variable \"x\" {}\n");
    project.write(
        "terragrunt.hcl",
        "dependency \"base\" {\nconfig_path = \"../base\"\nmock_outputs = { x = 1 }\n\
         mock_outputs_allowed_terraform_commands = [\"plan\"]\n}\ninputs = { x = dependency.base.outputs.x }\n",
    );
    every_way_works(&project, &[], &[], |label| project.write("main.tf", &pet(label)));
}

#[test]
#[ignore = "needs the engines and servers: run through .ci/lab"]
fn arguments_for_every_command_reach_only_those_that_take_them() {
    let lab = Lab::new();
    let project = applied(&lab, Engine::Terraform, "");
    let variables = [("TF_CLI_ARGS", "-input=false -lock-timeout=60s")];
    every_way_works(&project, &variables, &[], |label| project.write("main.tf", &pet(label)));
}

#[test]
#[ignore = "needs the engines and servers: run through .ci/lab"]
fn a_ci_wrapper_prints_around_the_engine() {
    let lab = Lab::new();
    let project = applied(&lab, Engine::Terraform, "");
    let engine = which::which("terraform").unwrap();
    let wrapper = format!(
        "#!/bin/sh\necho \"[command]terraform $*\"\n{engine:?} \"$@\"\nstatus=$?\necho \"::debug::exitcode: $status\"\nexit $status\n"
    );
    lab.write("bin/terraform", &wrapper);
    std::fs::set_permissions(lab.root().join("bin/terraform"), std::fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}/bin:{}", lab.root().display(), std::env::var("PATH").unwrap());
    every_way_works(&project, &[("PATH", &path)], &[], |label| project.write("main.tf", &pet(label)));
    assert_eq!(objects(&project).len(), 1);
}

#[test]
#[ignore = "needs the engines and servers: run through .ci/lab"]
fn a_module_source_uses_a_variable() {
    for (engine, constant) in [(Engine::Terraform, "const = true"), (Engine::Tofu, "")] {
        let lab = Lab::new();
        let project = lab.project("app", engine, Backend::Local);
        project.write("child/main.tf", &(thing("x", "1") + "terraform {\nrequired_providers {\nrandom = {}\n}\n}\n"));
        project.write("prod.tfvars", "folder = \"child\"\n");
        project.write("variables.tf", &format!("variable \"folder\" {{\ntype = string\n{constant}\n}}\n"));
        let call =
            |label: &str| project.write("main.tf", &format!("module {label:?} {{ source = \"./${{var.folder}}\" }}\n"));
        call("web");
        project.run(&["init", "-var-file=prod.tfvars"]);
        project.run(&["apply", "-auto-approve", "-var-file=prod.tfvars"]);
        every_way_works(&project, &[], &["-var-file=prod.tfvars"], call);
    }
}

#[test]
#[ignore = "needs the engines and servers: run through .ci/lab"]
fn an_error_does_not_repeat_a_sensitive_variable_from_anywhere() {
    let lab = Lab::new();
    let project = lab.project("app", Engine::Terraform, Backend::Local);
    let reading = |name: &str| {
        format!("variable {name:?} {{ sensitive = true }}\ndata \"local_file\" {name:?} {{ filename = var.{name} }}\n")
    };
    project.write("main.tf", &["a", "b", "c", "d", "e"].map(reading).concat());
    project.write("terraform.tfvars", "a = \"CANARY-a\"\n");
    project.write("more.auto.tfvars.json", r#"{"b": "CANARY-b"}"#);
    project.write("prod.tfvars", "c = \"CANARY-c\"\n");
    project.init();
    let mut command = project.tfmoved_command(&["--", "-var-file=prod.tfvars", "-var", "d=CANARY-d"]);
    let outcome = Outcome::of(command.env("TF_VAR_e", "CANARY-e")).exits(1).says("no such file");
    assert!(!outcome.stderr.contains("CANARY"), "{}", outcome.stderr);
}

#[test]
#[ignore = "needs the engines and servers: run through .ci/lab"]
fn an_error_does_not_repeat_what_reaches_a_sensitive_variable_of_an_inner_module() {
    let lab = Lab::new();
    let project = lab.project("app", Engine::Terraform, Backend::Local);
    project.write(
        "inner/main.tf",
        "variable \"key\" {\nsensitive = true\ndefault = \"CANARY-default\"\n}\n\
         data \"local_file\" \"key\" { filename = var.key }\n",
    );
    project
        .write("outer/main.tf", "variable \"key\" {}\nmodule \"inner\" {\nsource = \"../inner\"\nkey = var.key\n}\n");
    let call = |(name, key): (&str, &str)| format!("module {name:?} {{\nsource = \"./outer\"\nkey = {key}\n}}\n");
    let calls = [("a", "var.a"), ("b", "local.b"), ("c", "\"CANARY-c\""), ("d", "lookup(local.keys, \"file\")")];
    project.write("main.tf", &(calls.map(call).concat() + "module \"e\" { source = \"./inner\" }\n"));
    project.write(
        "values.tf",
        "variable \"a\" {}\nvariable \"b\" {}\nlocals {\nb = var.b\nkeys = { file = \"CANARY-d\" }\n}\n\
         data \"local_file\" \"f\" { filename = sensitive(\"CANARY-f\") }\n",
    );
    project.write("terraform.tfvars", "a = \"CANARY-a\"\n");
    project.init();
    let outcome = Outcome::of(project.tfmoved_command(&[]).env("TF_VAR_b", "CANARY-b")).exits(1).says("no such file");
    assert!(!outcome.stderr.contains("CANARY"), "{}", outcome.stderr);
}

#[test]
#[ignore = "needs the engines and servers: run through .ci/lab"]
fn an_error_does_not_repeat_a_secret_that_took_a_detour_or_was_taken_apart() {
    let lab = Lab::new();
    let project = lab.project("app", Engine::Terraform, Backend::Local);
    project.write(
        "reader/main.tf",
        "variable \"key\" { sensitive = true }\ndata \"local_file\" \"key\" { filename = split(\":\", var.key)[1] }\n",
    );
    project.write("source/main.tf", "variable \"given\" {}\noutput \"both\" { value = [\"u:CANARY-a\", var.given] }\n");
    project.write("keys.yaml", "key: u:CANARY-c\n");
    let keys = [
        "module.source.both[0]",
        "module.source.both[1]",
        "yamldecode(file(\"${path.module}/keys.yaml\")).key",
        "each.value\nfor_each = { one = \"u:CANARY-d\" }",
        "terraform_data.held.input",
        "base64decode(var.encoded)",
    ];
    let call = |(number, key)| format!("module \"m{number}\" {{\nsource = \"./reader\"\nkey = {key}\n}}\n");
    project.write("main.tf", &keys.into_iter().enumerate().map(call).collect::<String>());
    project.write(
        "values.tf",
        "module \"source\" {\nsource = \"./source\"\ngiven = \"u:CANARY-b\"\n}\n\
         resource \"terraform_data\" \"held\" { input = \"u:CANARY-e\" }\n\
         variable \"encoded\" { default = \"dTpDQU5BUlktZg==\" }\n",
    );
    project.init();
    let outcome = project.tfmoved(&[]).exits(1).says("no such file");
    assert!(!outcome.stderr.contains("CANARY"), "{}", outcome.stderr);

    project.write("terraform.tfvars", "encoded = {\n  unquoted = CANARY-g\n}\n");
    let outcome = project.tfmoved(&[]).exits(1).says("Variables not allowed");
    assert!(!outcome.stderr.contains("CANARY"), "{}", outcome.stderr);
}

#[test]
#[ignore = "needs the engines and servers: run through .ci/lab"]
fn an_error_does_not_repeat_what_a_units_extra_arguments_give() {
    let lab = Lab::new();
    let project = lab.project("app", Engine::Terragrunt, Backend::Local);
    let reading = |name: &str| {
        format!("variable {name:?} {{ sensitive = true }}\ndata \"local_file\" {name:?} {{ filename = var.{name} }}\n")
    };
    project.write("main.tf", &["a", "b", "c", "d"].map(reading).concat());
    project.write("a.tfvars", "a = \"CANARY-a\"\n");
    project.write("b.tfvars", "b = \"CANARY-b\"\n");
    project.write(
        "terragrunt.hcl",
        r#"terraform {
  extra_arguments "variables" {
    commands           = ["plan"]
    required_var_files = ["${get_terragrunt_dir()}/a.tfvars"]
    optional_var_files = ["${get_terragrunt_dir()}/b.tfvars"]
    arguments          = ["-var", "c=CANARY-c"]
    env_vars           = { TF_VAR_d = "CANARY-d" }
  }
}
"#,
    );
    let outcome = project.tfmoved(&[]).exits(1).says("no such file");
    assert!(!outcome.stderr.contains("CANARY"), "{}", outcome.stderr);
}
