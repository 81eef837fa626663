//! The catalog's import ids against real servers: each must bring back the very object that it was made from.

use std::collections::BTreeMap;
use std::fs;

use serde::Deserialize;
use serde_json::Value;

use crate::lab::{Backend, Engine, Lab};

#[derive(Deserialize)]
struct File {
    rule: Vec<Rule>,
}

#[derive(Deserialize)]
struct Rule {
    types: Vec<String>,
    import_id: Option<String>,
}

/// A condition such as `{!namespace}` gives nothing.
fn filled(template: &str, object: &Value) -> String {
    let parts = template.split(['{', '}']).enumerate();
    parts.map(|(n, part)| if n % 2 == 0 { part } else { object[part].as_str().unwrap_or_default() }).collect()
}

/// Applies a case's old code, forgets each object that has an import id, and imports it again.
fn imports_again(case: &str, rules: &str) {
    let rules =
        toml::from_str::<File>(&fs::read_to_string(format!("src/catalog/types/{rules}")).unwrap()).unwrap().rule;
    let lab = Lab::new();
    let project = lab.project("imports", Engine::Terraform, Backend::Local);
    project.write("main.tf", &fs::read_to_string(format!("testdata/cases/{case}/before/main.tf")).unwrap());
    project.apply();

    let state: Value = serde_json::from_str(&project.run(&["show", "-json"])).unwrap();
    let (mut blocks, mut ids) = (String::new(), BTreeMap::new());
    for object in state["values"]["root_module"]["resources"].as_array().unwrap() {
        let rule = rules.iter().find(|rule| rule.types.iter().any(|name| object["type"] == **name));
        let Some(template) = rule.and_then(|rule| rule.import_id.as_ref()) else { continue };
        let address = object["address"].as_str().unwrap();
        blocks += &format!("import {{\nto = {address}\nid = {:?}\n}}\n", filled(template, &object["values"]));
        ids.insert(address, &object["values"]["id"]);
    }
    project.run(&["state", "rm"].into_iter().chain(ids.keys().copied()).collect::<Vec<_>>());
    project.write("imports.tf", &blocks);

    let plan: Value = serde_json::from_str(&project.plan_json()).unwrap();
    let changes = plan["resource_changes"].as_array().unwrap();
    let imported = changes.iter().filter(|entry| entry["change"]["importing"].is_object());
    let imported = imported.map(|entry| (entry["address"].as_str().unwrap(), &entry["change"]["before"]["id"]));
    assert_eq!(imported.collect::<BTreeMap<_, _>>(), ids);
    let types: Vec<_> = ids.keys().map(|address| address.split_once('.').unwrap().0).collect();
    let importable = rules.iter().filter(|rule| rule.import_id.is_some()).flat_map(|rule| &rule.types);
    let untried: Vec<_> = importable.filter(|name| !types.contains(&name.as_str())).collect();
    assert!(untried.is_empty(), "add these to {case}: {untried:?}");
    let destroyed: Vec<_> = project.pending().into_iter().filter(|change| !change.starts_with("update")).collect();
    assert_eq!(destroyed, [""; 0]);
}

#[test]
#[ignore = "needs Terraform and Vault: run through .ci/lab"]
fn vault_objects_are_imported_without_replacement() {
    imports_again("vault-many-types-renamed", "vault.toml");
}

#[test]
#[ignore = "needs Terraform and PostgreSQL: run through .ci/lab"]
fn postgresql_objects_are_imported_without_replacement() {
    imports_again("postgres-many-types-renamed", "postgresql.toml");
}
