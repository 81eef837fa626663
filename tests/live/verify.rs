//! `--verify` with each engine and backend, in a named workspace and with a module under `../`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::lab::{Backend, Engine, Lab, Project};

const BEFORE: &str = r#"
variable "team" {}
module "old" {
  source = "../modules/named"
  prefix = var.team
}
resource "random_string" "short_code" {
  length  = 5
  keepers = { use = "short", workspace = terraform.workspace, seed = file("../seed.txt") }
}
resource "random_string" "long_code" {
  length  = 9
  keepers = { use = "long" }
}
"#;

const MODULE: &str = r#"
variable "prefix" {}
resource "random_pet" "this" {
  prefix = var.prefix
}
"#;

/// The code is in `code/app`. Terragrunt's unit is apart from it, and supplies the variable in its own way.
struct Refactored {
    lab: Lab,
    project: Project,
    backend: Backend,
}

impl Refactored {
    fn new(engine: Engine, backend: Backend) -> Self {
        let lab = Lab::new();
        let project = lab.project(if engine == Engine::Terragrunt { "live/app" } else { "code/app" }, engine, backend);
        lab.write("code/app/main.tf", BEFORE);
        lab.write("code/modules/named/main.tf", MODULE);
        lab.write("code/seed.txt", "seed");
        project.write("team.tfvars", "team = \"blue\"\n");
        if engine == Engine::Terragrunt {
            let extra = "commands = get_terraform_commands_that_need_vars()\narguments = [\"-var-file=team.tfvars\"]";
            let unit =
                format!("terraform {{\nsource = \"../../code//app\"\nextra_arguments \"team\" {{\n{extra}\n}}\n}}\n");
            project.write("terragrunt.hcl", &unit);
        }
        let own = Self { lab, project, backend };
        own.project.init();
        own.project.run(&["workspace", "new", "staging"]);
        own.project.run(&[&["apply", "-auto-approve"], own.plan_arguments()].concat());
        own.lab.write("code/app/main.tf", &BEFORE.replace("old\"", "new\"").replace("_code", "_tag"));
        own
    }

    fn plan_arguments(&self) -> &'static [&'static str] {
        if self.project.engine == Engine::Terragrunt { &[] } else { &["-var-file=team.tfvars"] }
    }

    fn tfmoved(&self, arguments: &[&str]) -> crate::lab::Outcome {
        self.project.tfmoved(&[arguments, &["--"], self.plan_arguments()].concat())
    }

    fn files_and_state(&self) -> (BTreeMap<PathBuf, Vec<u8>>, BTreeMap<String, String>) {
        (self.lab.files(), if self.backend == Backend::S3 { self.project.bucket_objects() } else { BTreeMap::new() })
    }
}

fn proves_the_moves_and_touches_nothing_until_told(engine: Engine, backend: Backend) {
    let case = Refactored::new(engine, backend);
    let untouched = case.files_and_state();
    let holds_state = |text: &str| text.contains("short_code") && text.contains("\"lineage\"");
    let in_files = untouched.0.values().any(|content| holds_state(&String::from_utf8_lossy(content)));
    assert!(in_files || untouched.1.values().any(|object| holds_state(object)), "the state is among what is compared");

    let name = match engine {
        Engine::Terraform => "planned with Terraform 1.15.5, in workspace staging",
        Engine::Tofu => "planned with OpenTofu 1.11.5, in workspace staging",
        Engine::Terragrunt => "planned with OpenTofu 1.11.5 through Terragrunt, in workspace staging",
    };
    let clean = "0 to add, 0 to change, 0 to destroy";
    let report = case.tfmoved(&["report", "--verify"]).exits(0).says("verified 3 moves as blocks").says(clean);
    assert!(report.stdout.contains(&name.replace("planned", "Read .")), "{}", report.stdout);
    assert!(case.files_and_state() == untouched, "report changed something");

    let script =
        case.tfmoved(&["script", "--verify"]).exits(0).says(name).says("verified 3 moves as state moves").says(clean);
    assert!(!script.stderr.contains("running init"), "{}", script.stderr);
    assert!(case.files_and_state() == untouched, "script changed something");

    let wrong = ["blocks", "--write", "--verify", "--pair", "random_string.short_code", "random_string.long_tag"];
    let refuted = case.tfmoved(&wrong).exits(1).says("random_string.short_code → random_string.long_tag: the engine");
    assert_eq!(refuted.says("length").stdout, "");
    assert!(case.files_and_state() == untouched, "a failed verification changed something");

    case.tfmoved(&["blocks", "--write", "--verify"]).exits(0).says("verified 3 moves");
    let written = case.files_and_state();
    let added: Vec<_> = written.0.keys().filter(|file| !untouched.0.contains_key(*file)).collect();
    assert_eq!(added, [&case.project.folder.join("moved.tf")]);
    let plan = case.project.run(&[&["plan", "-no-color"], case.plan_arguments()].concat());
    assert!(plan.contains(clean), "{plan}");

    case.tfmoved(&["blocks", "--write", "--verify"]).exits(0);
    assert!(case.files_and_state() == written, "a second run changed something");
    assert_eq!(case.lab.leftovers(), Vec::<String>::new());
}

crate::lab::for_each_engine_and_backend!(proves_the_moves_and_touches_nothing_until_told);

#[test]
#[ignore = "needs the engines and servers: run through .ci/lab"]
fn a_units_findings_are_in_its_local_source_and_its_fixes_stay_in_the_unit() {
    let case = Refactored::new(Engine::Terragrunt, Backend::Local);
    let sarif = case.tfmoved(&["check", "--format=sarif"]).exits(2).stdout;
    let log: serde_json::Value = serde_json::from_str(&sarif).unwrap();
    let mut lines = Vec::new();
    for result in log["runs"][0]["results"].as_array().unwrap() {
        let place = &result["locations"][0]["physicalLocation"];
        let fixed = &result["fixes"][0]["artifactChanges"][0]["artifactLocation"]["uri"];
        assert!(place["artifactLocation"]["uri"].as_str().unwrap().ends_with("code/app/main.tf"), "{sarif}");
        assert!(!fixed.as_str().unwrap().contains("code/"), "{sarif}");
        lines.push(place["region"]["startLine"].as_u64().unwrap());
    }
    lines.sort();
    assert_eq!(lines, [3, 7, 11]);
}
