//! Getting a plan out of the real engines.

use crate::lab::{Backend, Engine, Lab, Outcome, Project};

const CODE: &str = "resource \"random_pet\" \"old\" {\nprefix = \"web\"\n}\n";
const BLOCK: &str = "from = random_pet.old\n  to   = random_pet.new";

fn renamed(lab: &Lab, folder: &str, engine: Engine, backend: Backend) -> Project {
    let project = lab.project(folder, engine, backend);
    project.write("main.tf", &CODE.replace("web", folder));
    project.apply();
    project.write("main.tf", &CODE.replace("web", folder).replace("old", "new"));
    project
}

#[test]
#[ignore = "needs the engines: run .ci/lab cargo test --test live -- --ignored"]
fn a_saved_plan_is_read_by_the_engine_that_made_it() {
    let lab = Lab::new();
    for engine in [Engine::Terraform, Engine::Tofu, Engine::Terragrunt] {
        let project = renamed(&lab, engine.name(), engine, Backend::Local);
        let saved = project.folder.join("tfplan");
        project.run(&["plan", &format!("-out={}", saved.display())]);
        assert!(project.tfmoved(&["blocks", "tfplan"]).exits(0).says("read with").stdout.contains(BLOCK));
        let piped = Outcome::of(project.tfmoved_command(&["blocks", "-"]).stdin(std::fs::File::open(saved).unwrap()));
        assert!(piped.exits(0).stdout.contains(BLOCK));
    }
    assert_eq!(lab.leftovers(), Vec::<String>::new());
}

#[test]
#[ignore = "needs terraform and the emulator: run .ci/lab cargo test --test live -- --ignored"]
fn init_runs_when_needed_but_never_moves_the_state() {
    let lab = Lab::new();
    let project = renamed(&lab, "app", Engine::Terraform, Backend::Local);
    assert!(!project.tfmoved(&[]).exits(0).stderr.contains("init"));
    std::fs::remove_dir_all(project.folder.join(".terraform")).unwrap();
    assert!(project.tfmoved(&["blocks"]).exits(0).says("running init").stdout.contains(BLOCK));

    let project = lab.project("app", Engine::Terraform, Backend::S3);
    let state = project.read("terraform.tfstate");
    let mut command = project.tfmoved_command(&[]);
    Outcome::of(command.env("TF_CLI_ARGS_init", "-migrate-state -force-copy")).exits(1).says("`terraform init` failed");
    assert_eq!(project.read("terraform.tfstate"), state);
    assert!(project.bucket_objects().is_empty());
}

#[test]
#[ignore = "needs tofu: run .ci/lab cargo test --test live -- --ignored"]
fn variables_come_from_the_environment_and_a_missing_one_is_an_error_not_a_prompt() {
    let lab = Lab::new();
    let project = renamed(&lab, "app", Engine::Tofu, Backend::Local);
    project.write("variables.tf", "variable \"region\" {}\n");
    let mut command = project.tfmoved_command(&["blocks", "../app"]);
    command.env_remove("TF_INPUT").env_remove("TF_IN_AUTOMATION");
    Outcome::of(&mut command).exits(1).says("../app: `tofu plan` failed").says("No value for required variable");
    command.env("TF_CLI_ARGS_plan", "-var 'region=eu west' -detailed-exitcode -json");
    assert!(Outcome::of(&mut command).exits(0).stdout.contains(BLOCK));
    assert_eq!(lab.leftovers(), Vec::<String>::new());
}

#[test]
#[ignore = "needs terragrunt: run .ci/lab cargo test --test live -- --ignored"]
fn the_json_output_of_all_units_is_read_as_several_sources() {
    let lab = Lab::new();
    let units = ["live/db", "live/web/front"].map(|unit| renamed(&lab, unit, Engine::Terragrunt, Backend::Local));
    let in_tree = |mut command: std::process::Command| Outcome::of(command.current_dir(lab.root().join("live")));
    in_tree(units[0].tfmoved_command(&[])).exits(1).says("has units beneath it");

    let mut plan_all = units[0].command("terragrunt");
    plan_all.args(["run", "--all", "--out-dir", "../plans", "--json-out-dir", "../json", "--", "plan"]);
    in_tree(plan_all).exits(0);
    let mut without_engines = units[0].tfmoved_command(&["blocks", "--write", "../json"]);
    without_engines.env("PATH", "");
    let outcome = in_tree(without_engines).exits(0);
    assert!(!outcome.stderr.contains("warning"), "{}", outcome.stderr);
    for unit in &units {
        assert!(unit.read("moved.tf").contains(BLOCK));
        assert_eq!(unit.pending(), Vec::<String>::new());
    }
}

#[test]
#[ignore = "needs terragrunt: run .ci/lab cargo test --test live -- --ignored"]
fn a_units_blocks_neither_hide_those_of_its_source_nor_land_in_the_cache() {
    let lab = Lab::new();
    let unit = lab.project("live/app", Engine::Terragrunt, Backend::Local);
    unit.write("terragrunt.hcl", "terraform {\nsource = \"../../code\"\n}\n");
    let root = "module \"inner\" {\nsource = \"./inner\"\n}\nresource \"random_id\" \"first\" {\nbyte_length = 4\n}\n";
    lab.write("code/main.tf", root);
    lab.write("code/inner/main.tf", CODE);
    unit.apply();
    lab.write("code/main.tf", &root.replace("first", "second"));
    lab.write("code/moved.tf", "moved {\nfrom = random_id.first\nto = random_id.second\n}\n");
    lab.write("code/inner/main.tf", &CODE.replace("old", "new"));

    unit.tfmoved(&["blocks", "--write", "--in-modules", "--verify"]).exits(0);
    std::fs::remove_dir_all(unit.folder.join(".terragrunt-cache")).unwrap();
    assert_eq!(unit.pending(), Vec::<String>::new());
}

#[test]
#[ignore = "needs terragrunt and the emulator: run .ci/lab cargo test --test live -- --ignored"]
fn trials_keep_a_units_backend_settings_dependencies_and_downloaded_modules() {
    let lab = Lab::new();
    let base = lab.project("base", Engine::Terragrunt, Backend::Local);
    base.write("main.tf", "output \"name\" {\nvalue = \"from-base\"\n}\n");
    base.apply();
    lab.write("library/main.tf", &format!("variable \"name\" {{}}\n{}", CODE.replace("\"web\"", "var.name")));

    // Terragrunt hands these settings to `init` as arguments, which a local backend would reject.
    let unit = lab.project("app", Engine::Terragrunt, Backend::S3);
    let backend = unit.read("backend.tf");
    let settings = backend.lines().filter(|line| line.contains('=')).collect::<Vec<_>>().join("\n");
    unit.write("backend.tf", "terraform {\nbackend \"s3\" {}\n}\n");
    let remote_state =
        format!("remote_state {{\nbackend = \"s3\"\nconfig = {{\nregion = \"us-east-1\"\n{settings}\n}}\n}}");
    let inputs =
        "dependency \"base\" {\nconfig_path = \"../base\"\n}\ninputs = { name = dependency.base.outputs.name }";
    unit.write("terragrunt.hcl", &format!("{remote_state}\n{inputs}\n"));
    let source = lab.root().join("library");
    let code = format!("variable \"name\" {{}}\nmodule \"first\" {{\nsource = {source:?}\nname = var.name\n}}\n");
    unit.write("main.tf", &code);
    unit.apply();
    unit.write("main.tf", &code.replace("first", "second"));

    let untouched = (lab.files(), unit.bucket_objects());
    for command in ["blocks", "script"] {
        unit.tfmoved(&[command, "--verify"])
            .exits(0)
            .says("verified 1 move")
            .says("0 to add, 0 to change, 0 to destroy");
    }
    assert!((lab.files(), unit.bucket_objects()) == untouched);
}
