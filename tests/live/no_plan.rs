//! Blocks that were derived from a module's code alone, tried on its callers' states.

use crate::lab::{Backend, Engine, Lab, Outcome};
use crate::moving::NOTHING;

const VARIABLES: &str = "variable \"name\" {}\nvariable \"audited\" { default = true }\n";
const BEFORE: &str = r#"
resource "random_pet" "this" { prefix = var.name }
resource "terraform_data" "audit" { triggers_replace = "audit-${random_pet.this.id}" }
resource "random_id" "bucket" {
  byte_length = 4
  prefix      = "${var.name}-assets-"
}
resource "null_resource" "schema" { triggers = { name = var.name } }
resource "null_resource" "seed" {
  count    = length(local.tiers)
  triggers = { tier = local.tiers[count.index] }
}
module "jobs" { source = "./jobs" }
resource "local_file" "notes" {
  count    = var.name == "shop" ? 0 : 1
  filename = "${path.root}/${var.name}.txt"
  content  = "notes"
}
resource "local_file" "kept_notes" {
  count    = var.name == "shop" ? 1 : 0
  filename = "${path.root}/${var.name}.txt"
  content  = "notes"
  lifecycle { ignore_changes = [content] }
}
locals { tiers = ["web", "worker"] }
resource "terraform_data" "tier" {
  count            = length(local.tiers)
  triggers_replace = "${var.name}-${local.tiers[count.index]}"
}
"#;
const AFTER: &str = r#"
resource "random_pet" "server" { prefix = var.name }
resource "terraform_data" "audit" {
  count            = var.audited ? 1 : 0
  triggers_replace = "audit-${random_pet.server.id}"
}
module "storage" {
  source = "./storage"
  prefix = "${var.name}-assets-"
}
resource "terraform_data" "schema" { triggers_replace = { name = var.name } }
resource "terraform_data" "seed" {
  for_each         = toset(local.tiers)
  triggers_replace = { tier = each.key }
}
module "jobs" {
  source = "./jobs"
  count  = var.audited ? 1 : 0
}
resource "terraform_data" "sweeper" { triggers_replace = "sweeper" }
resource "local_file" "notes" {
  filename = "${path.root}/${var.name}.txt"
  content  = "notes"
}
locals { tiers = ["web", "worker"] }
resource "terraform_data" "tier" {
  for_each         = toset(local.tiers)
  triggers_replace = "${var.name}-${each.key}"
}
"#;
const WORKER: &str = "resource \"terraform_data\" \"worker\" { triggers_replace = \"worker\" }\n";
const SWEEPER: &str = "resource \"terraform_data\" \"sweeper\" { triggers_replace = \"sweeper\" }\n";
const STORAGE: &str = r#"
variable "prefix" {}
resource "random_id" "suffix" {
  byte_length = 4
  prefix      = var.prefix
}
"#;

fn callers_lose_nothing(engine: Engine) {
    let lab = Lab::new();
    let module = lab.project("service", engine, Backend::Local);
    module.write("main.tf", &[VARIABLES, BEFORE].concat());
    module.write("jobs/main.tf", &[WORKER, SWEEPER].concat());
    let git = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    for words in ["init", "add --all", "commit --message first"] {
        Outcome::of(module.command("git").env("GIT_CONFIG_GLOBAL", "/dev/null").args(git).args(words.split(' ')))
            .exits(0);
    }
    let callers = [("shop", "name = \"shop\""), ("teams", "for_each = toset([\"red\", \"blue\"])\n  name = each.key")];
    let callers = callers.map(|(name, arguments)| {
        let caller = lab.project(name, engine, Backend::Local);
        caller.write("main.tf", &format!("module \"app\" {{\n  source = \"../service\"\n  {arguments}\n}}\n"));
        caller.apply();
        caller
    });

    module.write("main.tf", &[VARIABLES, AFTER].concat());
    module.write("storage/main.tf", STORAGE);
    module.write("jobs/main.tf", WORKER);
    for caller in &callers {
        caller.init();
        assert!(caller.pending().iter().any(|own| own.starts_with("delete ")));
    }
    module.tfmoved(&["check", "--base", "HEAD", "--no-plan"]).exits(2);
    module.tfmoved(&["blocks", "--write", "--base", "HEAD", "--no-plan"]).exits(0);
    for caller in &callers {
        assert_eq!(caller.pending(), NOTHING, "{}", module.read("moved.tf"));
    }
    module.tfmoved(&["check", "--base", "HEAD", "--no-plan", "--fail-on", "undecided,destroy"]).exits(0);
}

#[test]
#[ignore = "needs the engines: run .ci/lab cargo test --test live -- --ignored"]
fn a_modules_blocks_leave_its_callers_nothing_to_do_in_terraform() {
    callers_lose_nothing(Engine::Terraform);
}

#[test]
#[ignore = "needs the engines: run .ci/lab cargo test --test live -- --ignored"]
fn a_modules_blocks_leave_its_callers_nothing_to_do_in_opentofu() {
    callers_lose_nothing(Engine::Tofu);
}

/// The keys are those of the engine, also where YAML 1.1 and 1.2 differ.
#[test]
#[ignore = "needs the engines: run .ci/lab cargo test --test live -- --ignored"]
fn blocks_for_keys_from_files_leave_nothing_to_do() {
    let lab = Lab::new();
    let code = |key: &str| {
        format!(
            r#"
locals {{
  files = [for f in fileset(path.module, "sites/**/*.{{yml,yaml}}") : yamldecode(file("${{path.module}}/${{f}}"))]
  sites = concat(flatten(local.files), csvdecode(file("sites.csv")), jsondecode(file("sites.json")))
}}
resource "terraform_data" "site" {{
  for_each         = {{ for site in local.sites : site.{key} => site }}
  triggers_replace = each.value.host
}}
"#
        )
    };
    let [old, new] = [("old", "host"), ("new", "code")].map(|(name, key)| {
        let project = lab.project(name, Engine::Terraform, Backend::Local);
        project.write("main.tf", &code(key));
        project.write("sites/north.yml", "- {code: no, host: oslo.test}\n- {code: 'on', host: toronto.test}\n");
        project.write(
            "sites/eu/west.yaml",
            "- &a {code: 1.50, host: paris.test}\n- {<<: *a, host: lyon.test, code: 0x10}\n",
        );
        project.write("sites.csv", "code,host\r\n007,london.test\r\n");
        project.write("sites.json", r#"[{"code": 12, "host": "rome.test"}]"#);
        project
    });
    old.apply();
    new.tfmoved(&["blocks", "--write", "--base", "../old", "--no-plan"]).exits(0);
    old.write("main.tf", &(code("code") + &new.read("moved.tf")));
    assert_eq!(old.pending(), NOTHING, "{}", new.read("moved.tf"));
}
