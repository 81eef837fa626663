//! The case recorder gives what the committed cases hold.

use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::case::{Case, files};

/// Records a committed case again from its code and its answer alone.
fn records_again(name: &str) {
    let committed = Path::new("testdata/cases").join(name);
    let mut sources = files::read_tree(&committed).unwrap();
    sources.retain(|path, _| ["plan.json", "plan.txt", "state.json"].iter().all(|own| path != Path::new(own)));
    let folder = TempDir::new().unwrap();
    files::write_tree(folder.path(), &sources).unwrap();
    let case = Case::at(folder.path()).unwrap();
    let expected: Value = files::read_json(&case.expected()).unwrap();
    let mut answer = expected.clone();
    answer.as_object_mut().unwrap().remove("replan");
    files::write_json(&case.expected(), &answer).unwrap();

    case.record().unwrap();

    assert_eq!(files::read_json::<Value>(&case.expected()).unwrap(), expected);
    assert_eq!(actions(folder.path()), actions(&committed));
    assert_eq!(resources(folder.path()), resources(&committed));
}

fn actions(case: &Path) -> Vec<Value> {
    let plan: Value = files::read_json(&case.join("plan.json")).unwrap();
    let changes = plan["resource_changes"].as_array().unwrap();
    changes.iter().map(|entry| json!([entry["address"], entry["action_reason"], entry["change"]["actions"]])).collect()
}

fn resources(case: &Path) -> Vec<Value> {
    let state: Value = files::read_json(&case.join("state.json")).unwrap();
    let resources = state["resources"].as_array().unwrap();
    resources.iter().map(|it| json!([it["provider"], it["name"], it["instances"][0]["status"]])).collect()
}

fn case_of(before: &str, after: &str, answer: &Value) -> (TempDir, Case) {
    let folder = TempDir::new().unwrap();
    let case = Case::at(folder.path()).unwrap();
    files::write(&case.before().join("main.tf"), before).unwrap();
    files::write(&case.after().join("main.tf"), after).unwrap();
    files::write_json(&case.expected(), answer).unwrap();
    (folder, case)
}

#[test]
#[ignore = "needs Terraform: run through .ci/lab"]
fn a_script_runs_between_the_apply_and_the_plan() {
    records_again("tainted-resource-renamed");
}

#[test]
#[ignore = "needs Terraform: run through .ci/lab"]
fn a_shift_is_carried_out_in_the_state_and_evicts_the_removed_item() {
    records_again("count-item-removed-from-middle");
}

#[test]
#[ignore = "needs Terraform: run through .ci/lab"]
fn an_interchangeable_group_is_paired_in_order() {
    records_again("interchangeable-set");
}

#[test]
#[ignore = "needs OpenTofu: run through .ci/lab"]
fn the_answer_chooses_the_engine_and_its_options() {
    records_again("tofu-target-partial");
}

#[test]
#[ignore = "needs Terraform and PostgreSQL: run through .ci/lab"]
fn a_case_reaches_both_postgresql_servers() {
    records_again("trap-postgres-look-alikes");
}

#[test]
#[ignore = "needs Terraform and Kubernetes: run through .ci/lab"]
fn a_case_reaches_the_kubernetes_server() {
    records_again("kubernetes-patches-renamed");
}

#[test]
#[ignore = "needs Terraform and Vault: run through .ci/lab"]
fn a_case_with_vault_objects_gets_a_server() {
    let code = |label| format!("resource \"vault_mount\" \"{label}\" {{\npath = \"apps\"\ntype = \"kv\"\n}}\n");
    let answer = json!({"moves": [["vault_mount.old", "vault_mount.new"]], "hazards": []});
    let (_folder, case) = case_of(&code("old"), &code("new"), &answer);
    assert!(case.record().unwrap().is_empty());
    assert_eq!(files::read_json::<Value>(&case.expected()).unwrap()["hazards"], json!([]));
}

#[test]
#[ignore = "needs Terraform: run through .ci/lab"]
fn an_answer_that_the_engine_refuses_is_an_error_and_is_left_as_it_was() {
    let code = "resource \"terraform_data\" \"a\" {}\n";
    let answer = json!({"moves": [["terraform_data.a", "terraform_data.b"]]});
    let (_folder, case) = case_of(code, code, &answer);
    let error = case.record().unwrap_err().to_string();
    assert!(error.contains("Moved object still exists"), "{error}");
    assert_eq!(files::read_json::<Value>(&case.expected()).unwrap(), answer);
}
