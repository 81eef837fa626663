//! Three environments with their own keys and counts, through the whole life of a refactoring.

use std::fs;

use crate::lab::{Backend, Engine, Lab, Outcome, Project};
use crate::moving::{NOTHING, objects, sh, thing};

const TEAMS: [(&str, &str); 3] = [("dev", r#"["a"]"#), ("staging", r#"["a", "b"]"#), ("prod", r#"["x", "y", "z"]"#)];

/// One keyed resource, one counted, and one that only some environments have.
fn module([keyed, counted, optional]: [&str; 3]) -> String {
    format!(
        r#"variable "teams" {{ type = list(string) }}
resource "terraform_data" "{keyed}" {{
  for_each         = toset(var.teams)
  triggers_replace = "queue-${{each.key}}"
}}
resource "terraform_data" "{counted}" {{
  count            = length(var.teams)
  triggers_replace = "worker-${{count.index}}"
}}
resource "terraform_data" "{optional}" {{
  count            = length(var.teams) > 2 ? 1 : 0
  triggers_replace = "alarm"
}}
"#
    )
}

const BEFORE: [&str; 3] = ["q", "w", "a"];
const AFTER: [&str; 3] = ["queue", "worker", "alarm"];

/// `tfmoved` runs it with the flags that choose all environments.
fn whole_life(lab: &Lab, states: &[Project], code: &str, tfmoved: impl Fn(&[&str]) -> Outcome) {
    states.iter().for_each(Project::apply);
    lab.write(code, &module(AFTER));
    let (files, blocks) = (lab.files(), lab.root().join(code).with_file_name("moved.tf"));

    tfmoved(&["blocks", "--write", "--verify"]).exits(0).says("verified 13 moves");
    let mut with_blocks = lab.files();
    let written = String::from_utf8(with_blocks.remove(&blocks).unwrap()).unwrap();
    assert_eq!(with_blocks, files);
    assert_eq!((written.matches("moved {").count(), written.contains('[')), (3, false), "{written}");
    states.iter().for_each(|state| assert_eq!(state.pending(), NOTHING));

    states[..2].iter().for_each(Project::apply);
    let listing = tfmoved(&["prune", "--write", "--in-modules"]).exits(0).stdout;
    assert!(listing.contains("prod\n") && listing.ends_with("0 spent, 3 pending, 0 not judged\n"), "{listing}");
    assert_eq!(fs::read_to_string(&blocks).unwrap(), written);

    states[2].apply();
    tfmoved(&["prune", "--write", "--in-modules"]).exits(0);
    assert!(!blocks.exists());
    states.iter().for_each(|state| assert_eq!(state.pending(), NOTHING));
}

fn workspaces(engine: Engine, backend: Backend) {
    let lab = Lab::new();
    let project = lab.project("app", engine, backend);
    let teams: String = TEAMS.iter().map(|(name, teams)| format!("{name} = {teams}, ")).collect();
    project.write(
        "main.tf",
        &format!("module \"app\" {{\n  source = \"./app\"\n  teams = {{ {teams} }}[terraform.workspace]\n}}\n"),
    );
    project.write("app/main.tf", &module(BEFORE));
    project.init();
    let states = TEAMS.map(|(name, _)| project.new_workspace(name));
    whole_life(&lab, &states, "app/app/main.tf", |words| {
        project.tfmoved(&[words, &["--all-workspaces", "--engine", engine.name()]].concat())
    });
    assert_eq!(project.run(&["workspace", "show"]).trim(), "default");
}

fn folders(engine: Engine) {
    let lab = Lab::new();
    lab.write("modules/app/main.tf", &module(BEFORE));
    let states = TEAMS.map(|(name, teams)| {
        let project = lab.project(&format!("envs/{name}"), engine, Backend::Local);
        let (file, code) = match engine {
            Engine::Terragrunt => (
                "terragrunt.hcl",
                format!("terraform {{\n  source = \"../../modules//app\"\n}}\ninputs = {{ teams = {teams} }}\n"),
            ),
            _ => ("main.tf", format!("module \"app\" {{\n  source = \"../../modules/app\"\n  teams = {teams}\n}}\n")),
        };
        project.write(file, &code);
        project
    });
    whole_life(&lab, &states, "modules/app/main.tf", |words| {
        let mut command = states[0].tfmoved_command(words);
        Outcome::of(command.args(["--recursive", "--engine", engine.name()]).current_dir(lab.root()))
    });
}

#[test]
#[ignore = "needs the engines: run .ci/lab cargo test --test live -- --ignored"]
fn terraform_workspaces() {
    workspaces(Engine::Terraform, Backend::Local);
}

#[test]
#[ignore = "needs the engines: run .ci/lab cargo test --test live -- --ignored"]
fn tofu_workspaces_in_s3() {
    workspaces(Engine::Tofu, Backend::S3);
}

#[test]
#[ignore = "needs the engines: run .ci/lab cargo test --test live -- --ignored"]
fn terragrunt_workspaces() {
    workspaces(Engine::Terragrunt, Backend::Local);
}

#[test]
#[ignore = "needs the engines: run .ci/lab cargo test --test live -- --ignored"]
fn terraform_folders() {
    folders(Engine::Terraform);
}

#[test]
#[ignore = "needs the engines: run .ci/lab cargo test --test live -- --ignored"]
fn tofu_folders() {
    folders(Engine::Tofu);
}

#[test]
#[ignore = "needs the engines: run .ci/lab cargo test --test live -- --ignored"]
fn terragrunt_units() {
    folders(Engine::Terragrunt);
}

/// Each state numbers the teams in its own order, so `count` to `for_each` needs opposite blocks.
#[test]
#[ignore = "needs the engines: run .ci/lab cargo test --test live -- --ignored"]
fn environments_with_their_own_backends_get_what_is_safe_and_a_script_each() {
    let lab = Lab::new();
    let project = lab.project("app", Engine::Terraform, Backend::Local);
    let code = |repetition: &str, name: &str, label: &str| {
        let team =
            format!("resource \"terraform_data\" \"team\" {{\n  {repetition}\n  triggers_replace = {name}\n}}\n");
        format!("terraform {{\n  backend \"local\" {{}}\n}}\nvariable \"teams\" {{}}\n{team}{}", thing(label, "common"))
    };
    let select = |name: &str| project.run(&["init", "-reconfigure", &format!("-backend-config=path={name}.tfstate")]);
    project.write("main.tf", &code("count = length(var.teams)", "var.teams[count.index]", "old"));
    let mut settings = "version = 1\n".to_owned();
    for (name, teams) in [("dev", r#"["red", "blue"]"#), ("prod", r#"["blue", "red"]"#)] {
        project.write(&format!("{name}.tfvars"), &format!("teams = {teams}\n"));
        select(name);
        project.run(&["apply", "-auto-approve", &format!("-var-file={name}.tfvars")]);
        settings += &format!(
            "[[environment]]\nname = '{name}'\nvar_files = ['{name}.tfvars']\nbackend_config = {{ path = '{name}.tfstate' }}\n"
        );
    }
    project.write(".tfmoved.toml", &settings);
    project.write("main.tf", &code("for_each = toset(var.teams)", "each.key", "new"));
    let selected = project.read(".terraform/terraform.tfstate");

    project.tfmoved(&["blocks", "--environment", "dev"]).exits(0).says("environments that were not looked at: prod");
    project.tfmoved(&["--environment", "qa"]).exits(1).says("there are: dev, prod");
    let outcome = project.tfmoved(&["blocks", "--write", "--verify", "--all-environments"]).exits(2);
    assert_eq!(project.read("moved.tf"), "moved {\n  from = terraform_data.old\n  to   = terraform_data.new\n}\n");
    let commands: Vec<&str> = outcome.stderr.lines().filter_map(|line| line.strip_prefix("  tfmoved script")).collect();
    assert_eq!(commands.len(), 2, "{}", outcome.stderr);
    for command in commands {
        let line = format!("'{}' script{command}", env!("CARGO_BIN_EXE_tfmoved"));
        Outcome::of(project.command("sh").args(["-c", &line])).exits(0);
        sh(&project, &project.folder.join(command.rsplit(' ').next().unwrap())).exits(0);
    }
    assert_eq!(project.read(".terraform/terraform.tfstate"), selected);
    for name in ["dev", "prod"] {
        select(name);
        let plan = project.run(&["plan", "-no-color", &format!("-var-file={name}.tfvars")]);
        assert!(plan.contains("0 to add, 0 to change, 0 to destroy"), "{plan}");
    }
}

#[test]
#[ignore = "needs the engines: run .ci/lab cargo test --test live -- --ignored"]
fn a_workspace_that_is_left_out_is_named_and_a_misspelt_one_is_not_created() {
    let lab = Lab::new();
    let project = lab.project("app", Engine::Terraform, Backend::Local);
    project.write("main.tf", &thing("old", "1"));
    project.apply();
    project.new_workspace("prod").apply();
    project.write("main.tf", &thing("new", "1"));
    project.tfmoved(&["--workspace", "prd"]).exits(1).says("Choose among: default, prod");
    assert!(!project.folder.join("terraform.tfstate.d/prd").exists());
    project.tfmoved(&["blocks", "--write"]).exits(0).says("workspaces that were not looked at: prod");
    project.apply();
    project.tfmoved(&["prune", "--write"]).exits(2).says("nothing was deleted");
    assert!(project.folder.join("moved.tf").exists());
}

#[test]
#[ignore = "needs the engines: run .ci/lab cargo test --test live -- --ignored"]
fn a_callers_keys_stay_out_of_a_shared_module_and_its_other_callers_are_named() {
    let lab = Lab::new();
    let code = |repetition: &str, name: &str, [single, unused]: [&str; 2]| {
        let queue =
            format!("resource \"terraform_data\" \"queue\" {{\n  {repetition}\n  triggers_replace = {name}\n}}\n");
        let unused = format!("resource \"terraform_data\" \"{unused}\" {{\n  count = 0\n}}\n");
        lab.write("app/main.tf", &format!("variable \"names\" {{}}\n{queue}{unused}{}", thing(single, "1")));
    };
    code("count = length(var.names)", "var.names[count.index]", ["old", "off"]);
    let [dev, prod] = [("dev", r#"["mail"]"#), ("prod", r#"["billing", "mail"]"#)].map(|(name, names)| {
        let project = lab.project(name, Engine::Terraform, Backend::Local);
        project.write("main.tf", &format!("module \"app\" {{\n  source = \"../app\"\n  names = {names}\n}}\n"));
        project.apply();
        project
    });
    code("for_each = toset(var.names)", "each.key", ["new", "disabled"]);
    let unseen = ["--pair", "module.app.terraform_data.off", "module.app.terraform_data.disabled"];
    let arguments = [&["blocks", "--write", "--in-modules"][..], &unseen].concat();
    dev.tfmoved(&arguments).exits(0).says("callers that were not looked at: ../prod");
    let shared = dev.read("../app/moved.tf");
    assert!(shared.contains("terraform_data.old") && shared.contains("terraform_data.off") && !shared.contains("mail"));
    assert_eq!(dev.pending(), NOTHING);

    dev.apply();
    dev.tfmoved(&["prune", "--write", "--in-modules"]).exits(2).says("../prod");
    dev.tfmoved(&["prune", "--write"]).exits(0).says("add --in-modules");
    assert_eq!((dev.read("../app/moved.tf"), dev.folder.join("moved.tf").exists()), (shared, false));
    assert!(prod.pending().iter().all(|change| change.contains("queue")));
}

#[test]
#[ignore = "needs the engines: run .ci/lab cargo test --test live -- --ignored"]
fn blocks_go_where_a_linked_folder_really_leads() {
    let lab = Lab::new();
    let project = lab.project("real/envs/prod", Engine::Terraform, Backend::Local);
    project.write("main.tf", "module \"m\" {\n  source = \"../../modules/m\"\n}\n");
    lab.write("real/modules/m/main.tf", &thing("x", "1"));
    lab.write("modules/m/main.tf", &thing("unrelated", "1"));
    lab.write("links/.keep", "");
    std::os::unix::fs::symlink(&project.folder, lab.root().join("links/prod")).unwrap();
    project.apply();
    lab.write("real/modules/m/main.tf", &thing("y", "1"));
    let mut command = project.tfmoved_command(&["blocks", "--write", "--in-modules", "links/prod"]);
    Outcome::of(command.current_dir(lab.root())).exits(0);
    assert!(lab.root().join("real/modules/m/moved.tf").exists() && !lab.root().join("modules/m/moved.tf").exists());
}

#[test]
#[ignore = "needs the engines: run .ci/lab cargo test --test live -- --ignored"]
fn a_renamed_module_with_its_own_provider_is_planned_with_the_given_pair() {
    for engine in [Engine::Terraform, Engine::Tofu] {
        let lab = Lab::new();
        let project = lab.project("app", engine, Backend::Local);
        let module = "provider \"random\" {\n  alias = \"own\"\n}\nresource \"random_pet\" \"name\" {\n  provider = random.own\n}\n";
        project.write("keys/main.tf", module);
        let call = |name: &str| project.write("main.tf", &format!("module \"{name}\" {{\n  source = \"./keys\"\n}}\n"));
        call("old");
        project.apply();
        let before = objects(&project).into_keys().collect::<Vec<_>>();
        call("new");
        project.tfmoved(&[]).exits(1).says("a moved block gets past this").says("--pair module.old ");
        let verified = project.tfmoved(&["blocks", "--write", "--verify", "--pair", "module.old", "module.new"]);
        verified.exits(0).says("verified 1 move as blocks");
        assert_eq!(project.pending(), NOTHING);
        project.apply();
        assert_eq!(objects(&project).into_keys().collect::<Vec<_>>(), before);

        call("keys");
        project.write("keys/main.tf", &module.replace("\"name\"", "\"label\""));
        let inner = ["--pair", "module.new.random_pet.name", "module.keys.random_pet.label"];
        project.tfmoved(&[&["blocks", "--write", "--pair", "module.new", "module.keys"], &inner[..]].concat()).exits(0);
        assert_eq!(project.pending(), NOTHING);
    }
}
