//! `check` on moved blocks that people wrote.

use serde_json::Value;

use crate::lab::{Backend, Engine, Lab};
use crate::moving::{keyed, moved, thing};

/// Each faulty block as `KIND LINE`, with the blocks in a file of their own.
fn faults(before: &str, after: &str, blocks: &str) -> Vec<String> {
    let lab = Lab::new();
    let project = lab.project("app", Engine::Terraform, Backend::Local);
    project.write("main.tf", before);
    project.apply();
    project.write("main.tf", after);
    project.write("moved.tf", blocks);
    let outcome = project.tfmoved(&["check", "--format", "json"]);
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
    let faulty = report["faulty_blocks"].as_array().unwrap();
    outcome.exits(if faulty.is_empty() { 0 } else { 2 });
    assert!(faulty.iter().all(|own| own["location"]["path"] == "moved.tf"));
    let mut faults: Vec<_> =
        faulty.iter().map(|own| format!("{} {}", own["kind"].as_str().unwrap(), own["location"]["line"])).collect();
    faults.sort();
    faults
}

#[test]
#[ignore = "needs the engines: run .ci/lab cargo test --test live -- --ignored"]
fn crossed_passwords_are_known_by_their_users() {
    let code = |labels: [&str; 2]| -> String {
        let one = |(user, label)| {
            let password = format!("resource \"random_password\" \"{label}\" {{\n  length = 16\n}}\n");
            format!(
                "{password}resource \"terraform_data\" \"{user}\" {{\n  input = \"pw=${{random_password.{label}.result}}\"\n}}\n"
            )
        };
        ["orders", "search"].into_iter().zip(labels).map(one).collect()
    };
    let blocks = |a, b| (moved("a", a) + &moved("b", b)).replace("terraform_data", "random_password");
    let (before, after) = (code(["a", "b"]), code(["orders", "search"]));
    assert_eq!(faults(&before, &after, &blocks("search", "orders")), ["crossed 1", "crossed 5"]);
    assert_eq!(faults(&before, &after, &blocks("orders", "search")), [""; 0]);
}

#[test]
#[ignore = "needs the engines: run .ci/lab cargo test --test live -- --ignored"]
fn a_block_that_crosses_all_the_items_of_a_list_is_one_fault() {
    let code = |label: &str, names: &str| {
        format!(
            "resource \"random_id\" \"{label}\" {{\n  count = 3\n  byte_length = 8\n}}\n\
             output \"ids\" {{ value = {{ for i, name in {names} : name => random_id.{label}[i].hex }} }}\n"
        )
    };
    let (before, after) = (code("a", r#"["eu", "us", "ap"]"#), code("b", r#"["ap", "eu", "us"]"#));
    assert_eq!(faults(&before, &after, &moved("a", "b").replace("terraform_data", "random_id")), ["crossed 1"]);
}

#[test]
#[ignore = "needs the engines: run .ci/lab cargo test --test live -- --ignored"]
fn crossed_objects_are_known_by_their_settings_whether_replaced_or_updated() {
    for attribute in ["triggers_replace", "input"] {
        let code = |a, b| (thing(a, "mail") + &thing(b, "billing")).replace("triggers_replace", attribute);
        let blocks = moved("a", "billing") + &moved("b", "mail");
        assert_eq!(faults(&code("a", "b"), &code("mail", "billing"), &blocks), ["crossed 1", "crossed 5"]);
    }
}

#[test]
#[ignore = "needs the engines: run .ci/lab cargo test --test live -- --ignored"]
fn a_block_that_leads_nowhere_or_is_skipped_is_named() {
    assert_eq!(faults(&thing("a", "1"), &thing("b", "2"), &moved("a", "typo")), ["undeclared 1"]);
    let before = keyed("a", "x = 1") + &keyed("b", "y = 2");
    assert_eq!(faults(&before, &keyed("b", "x = 3, y = 2"), &moved("a", "b")), ["skipped 1"]);
}

#[test]
#[ignore = "needs the engines: run .ci/lab cargo test --test live -- --ignored"]
fn a_rename_with_an_edit_or_a_dropped_key_is_no_fault_and_neither_is_an_old_block() {
    let blocks = moved("a", "b") + &moved("k", "keys") + &moved("older", "long_gone");
    let (before, after) = (thing("a", "1") + &keyed("k", "x = 7, y = 8"), thing("b", "2") + &keyed("keys", "x = 7"));
    assert_eq!(faults(&before, &after, &blocks), [""; 0]);
}
