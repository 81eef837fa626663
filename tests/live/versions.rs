//! Every supported release, with every kind of backend.

use crate::lab::{Backend, Engine, Lab, Outcome};
use crate::moving::{NOTHING, objects, script, sh};

fn pet(label: &str, prefix: &str) -> String {
    format!("resource \"random_pet\" \"{label}\" {{\n  prefix = \"{prefix}\"\n}}\n")
}

fn pair(first: &str, second: &str) -> String {
    format!("resource \"random_pet\" \"db\" {{\n  count = 2\n  prefix = [{first:?}, {second:?}][count.index]\n}}\n")
}

/// Splits a state with `migrate`, and then swaps two objects with a script.
fn moves_objects(engine: Engine, older: &[&str]) {
    for backend in [Backend::Local, Backend::OlderS3, Backend::Pg, Backend::Http] {
        let lab = Lab::with(older);
        let [one, two] = ["one", "two"].map(|name| lab.project(name, engine, backend));
        if backend == Backend::Pg && older == ["terraform-0.13.7"] {
            // That release has no default workspace there, and its first `init` fails once the backend is set up.
            for project in [&one, &two] {
                Outcome::of(project.command("terraform").arg("init")).says("No existing workspaces");
                project.run(&["workspace", "new", "prod"]);
            }
        }
        one.write("main.tf", &[pet("web", "w"), pair("d", "e"), pet("net", "n")].concat());
        one.apply();
        let ids: Vec<_> = objects(&one).into_keys().collect();
        one.write("main.tf", &[pet("site", "w"), pair("d", "e")].concat());
        two.write("main.tf", &pet("network", "n"));
        one.tfmoved(&["migrate", "--yes", ".", "../two", "--engine", engine.name()]).exits(0);
        assert_eq!([one.pending(), two.pending()], [NOTHING; 2], "{backend:?}");

        one.write("main.tf", &[pet("site", "w"), pair("e", "d")].concat());
        sh(&one, &script(&one, "moves.sh", &["--engine", engine.name()])).exits(0);
        assert_eq!(one.pending(), NOTHING, "{backend:?}");
        let mut now = objects(&one);
        now.extend(objects(&two));
        assert_eq!(now.into_keys().collect::<Vec<_>>(), ids, "{backend:?}");
    }
}

macro_rules! matrix {
    ($($name:ident: $engine:ident $older:expr;)*) => {$(
        #[test]
        #[ignore = "needs the engines and servers: run through .ci/lab"]
        fn $name() {
            moves_objects(Engine::$engine, &$older);
        }
    )*};
}

matrix! {
    terraform_0_13: Terraform ["terraform-0.13.7"];
    terraform_1_5: Terraform ["terraform-1.5.7"];
    terraform_current: Terraform [];
    opentofu_1_9: Tofu ["opentofu-1.9.1"];
    opentofu_current: Tofu [];
    terragrunt_0_85: Terragrunt ["terragrunt-0.85.1"];
    terragrunt_current: Terragrunt [];
}

#[test]
#[ignore = "needs the engines and servers: run through .ci/lab"]
fn count_becomes_for_each_before_terraform_1_1() {
    let lab = Lab::with(&["terraform-0.13.7"]);
    let project = lab.project("app", Engine::Terraform, Backend::Local);
    let pets = |repetition: &str, prefix: &str| {
        format!("resource \"random_pet\" \"p\" {{\n{repetition}\nprefix = {prefix}\n}}\n")
    };
    project.write("main.tf", &pets("count = 2", r#"["a", "b"][count.index]"#));
    project.apply();
    project.write("main.tf", &pets(r#"for_each = toset(["a", "b"])"#, "each.key"));
    project.tfmoved(&["migrate", "--yes"]).exits(0);
    assert_eq!(project.pending(), NOTHING);
}

#[test]
#[ignore = "needs the engines and servers: run through .ci/lab"]
fn an_engine_that_is_too_old_is_named_with_the_minimum() {
    for (engine, older, phrase) in [
        (Engine::Terraform, "terraform-0.12.31", "Terraform 0.13"),
        (Engine::Terragrunt, "terragrunt-0.67.16", "Terragrunt 0.78"),
    ] {
        let lab = Lab::with(&[older]);
        let project = lab.project("app", engine, Backend::Local);
        project.write("main.tf", "terraform {\n  required_providers {\n    random = { source = \"hashicorp/random\" }\n  }\n}\nmodule \"m\" {\n  source = \"./m\"\n  count = 1\n}\n");
        project.write("m/main.tf", "");
        project.tfmoved(&[]).exits(1).says("too old").says(phrase);
    }
}

#[test]
#[ignore = "needs the engines and servers: run through .ci/lab"]
fn an_encrypted_state_stays_so_and_its_passphrase_stays_out_of_scripts() {
    let encryption = r#"
variable "passphrase" { sensitive = true }
terraform {
  encryption {
    key_provider "pbkdf2" "key" {
      passphrase = var.passphrase
      iterations = 200000
    }
    method "aes_gcm" "method" { keys = key_provider.pbkdf2.key }
    state { method = method.aes_gcm.method }
  }
}
"#;
    for older in [&["opentofu-1.9.1"][..], &[]] {
        let lab = Lab::with(older);
        let project = lab.project("app", Engine::Tofu, Backend::Local);
        let (passphrase, file) = ("not-a-real-passphrase", "-var-file=prod.tfvars");
        project.write("encryption.tf", encryption);
        project.write("prod.tfvars", &format!("passphrase = {passphrase:?}\n"));
        project.write("main.tf", &pet("web", "w"));
        project.run(&["init", file]);
        project.run(&["apply", "-auto-approve", file]);
        let is_moved = || project.run(&["plan", "-no-color", file]).contains("No changes");

        project.write("main.tf", &pet("site", "w"));
        project.tfmoved(&["migrate", "--yes", "--", file]).exits(0);
        assert!(is_moved() && project.read("terraform.tfstate").contains("encrypted_data"));
        project.write("main.tf", &pet("shop", "w"));
        sh(&project, &script(&project, "file.sh", &["--", file])).exits(0);
        assert!(is_moved());

        project.write("main.tf", &pet("store", "w"));
        let moves = script(&project, "flag.sh", &["--", &format!("-var=passphrase={passphrase}")]);
        assert!(!std::fs::read_to_string(&moves).unwrap().contains(passphrase));
        sh(&project, &moves).exits(1).says("set TF_VAR_passphrase");
        Outcome::of(project.command("sh").arg(&moves).env("TF_VAR_passphrase", passphrase)).exits(0);
        assert!(is_moved());
    }
}
