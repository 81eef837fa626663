//! A folder whose state key changed, with the old state file as a source.

use crate::lab::{Backend, Engine, Lab};
use crate::moving::{NOTHING, keyed, objects, script, sh, thing};

fn takes_every_object(engine: Engine, backend: Backend) {
    let lab = Lab::new();
    let [old, new] = ["app", "shop"].map(|name| lab.project(name, engine, backend));
    let passwords = "resource \"random_password\" \"user\" {\n  count = 2\n  length = 20\n}\n\
                     resource \"random_uuid\" \"install\" {}\nresource \"random_uuid\" \"webhook\" {}\n";
    let code = |label| keyed("queue", "a = 1, b = 2") + &thing(label, "x") + passwords;
    old.write("main.tf", &(code("before") + &thing("dropped", "y")));
    old.apply();
    let state = old.run(&["state", "pull"]);
    new.write("old.tfstate", &state);
    new.write("main.tf", &code("after"));
    new.init();

    assert!(new.tfmoved(&[]).exits(0).stdout.contains("has an empty state"));
    let report = new.tfmoved(&["old.tfstate", ".", "-vvv"]).exits(0);
    assert!(report.stdout.contains("1 object in old.tfstate found no address"), "{}", report.stdout);
    let mut stored = objects(&old);
    let secrets = stored.keys().filter_map(|own| own.strip_prefix("\"none\" \""));
    assert_eq!(secrets.filter(|secret| !report.stdout.contains(&secret[..8])).count(), 2);
    let script = script(&new, "moves.sh", &["old.tfstate", ".", "--verify"]);
    sh(&new, &script).exits(0);
    sh(&new, &script).exits(0).says("already moved");
    assert_eq!((new.pending(), new.read("old.tfstate")), (NOTHING.map(String::from).to_vec(), state));
    stored.retain(|_, address| !address.contains("dropped"));
    stored.values_mut().for_each(|address| *address = address.replace("before", "after"));
    assert_eq!(objects(&new), stored);
}

#[test]
#[ignore = "needs the engines: run .ci/lab cargo test --test live -- --ignored"]
fn terraform() {
    takes_every_object(Engine::Terraform, Backend::Local);
}

#[test]
#[ignore = "needs the engines: run .ci/lab cargo test --test live -- --ignored"]
fn terragrunt_in_s3() {
    takes_every_object(Engine::Terragrunt, Backend::S3);
}

#[test]
#[ignore = "needs the engines: run .ci/lab cargo test --test live -- --ignored"]
fn an_empty_state_that_a_question_may_fill_is_no_lost_state() {
    let lab = Lab::new();
    let [old, new] = ["app", "keys"].map(|name| lab.project(name, Engine::Terraform, Backend::Local));
    let key = |name: &str| format!("resource \"random_password\" \"{name}\" {{\n  length = 20\n}}\n");
    old.write("main.tf", &key("ci_2025"));
    old.apply();
    old.write("main.tf", &thing("other", "x"));
    new.write("main.tf", &key("ci_2026"));
    new.init();
    let report = new.tfmoved(&["../app", "."]).exits(0);
    assert!(report.stdout.contains("may be"), "{}", report.stdout);
    assert!(!report.stdout.contains("has an empty state"), "{}", report.stdout);
}
