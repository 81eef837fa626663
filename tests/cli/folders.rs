//! What a folder is taken for, and where the paths in its code lead.

use serde_json::{Value, json};

use crate::repository::{Repository, call, queue};

fn plan(changes: &[Value], root_module: Value) -> String {
    let configuration = json!({ "root_module": root_module });
    json!({ "format_version": "1.2", "terraform_version": "1.9.0", "resource_changes": changes, "configuration": configuration }).to_string()
}

fn change(address: &str, action: &str, object: Value) -> Value {
    let [before, after] = ["create", "delete"].map(|absent| if action == absent { &Value::Null } else { &object });
    json!({ "address": address, "change": { "actions": [action], "before": before, "after": after } })
}

fn declaring(resource_type: &str, name: &str) -> Value {
    let address = format!("{resource_type}.{name}");
    json!({ "resources": [{ "address": address, "mode": "managed", "type": resource_type, "name": name }] })
}

#[test]
fn a_local_source_is_found_however_it_is_spelled() {
    for source in ["./modules/app", r".\modules\app", ".//modules/app/"] {
        let changes = [("old", "delete"), ("new", "create")].map(|(name, action)| {
            change(&format!("module.app.aws_sqs_queue.{name}"), action, json!({ "name": "jobs" }))
        });
        let calls = json!({ "app": { "source": source, "module": declaring("aws_sqs_queue", "new") } });
        let repository = Repository::plain(&[
            ("main.tf", &call("app", &source.replace('\\', r"\\"))),
            ("modules/app/main.tf", &queue("new", "jobs")),
            ("plan.json", &plan(&changes, json!({ "module_calls": calls }))),
        ]);
        let run = repository.run("blocks --write --in-modules plan.json", 0);
        assert!(!run.stderr.contains("warning"), "{source}: {}", run.stderr);
        assert!(repository.read("modules/app/moved.tf").contains("from = aws_sqs_queue.old"), "{source}");
    }
}

#[test]
fn a_folder_above_units_of_either_syntax_gets_the_advice_for_them() {
    for file in ["live/app/terragrunt.hcl", "live/app/terragrunt.hcl.json"] {
        Repository::plain(&[(file, "")]).run("live", 1).says("--recursive");
    }
}
