//! What a folder is taken for, and where the paths in its code lead.

use serde_json::{Value, json};

use crate::repository::{Repository, call, checked, queue};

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

#[test]
fn a_relative_path_is_a_file_of_its_own_root_module() {
    for (filename, is_one_file) in [("out/a.txt", false), ("./a.txt", false), ("../a.txt", true), ("/srv/a.txt", true)]
    {
        for (resource_type, action) in
            [("local_file", "create"), ("local_file", "no-op"), ("local_sensitive_file", "create")]
        {
            let file = json!({ "filename": filename, "content": "ok", "id": "7a85f476" });
            let wanted = change(&format!("{resource_type}.new"), action, file.clone());
            let repository = Repository::plain(&[
                ("one/main.tf", ""),
                ("one/plan.json", &plan(&[change("local_file.old", "delete", file)], json!({}))),
                ("two/main.tf", &format!("resource \"{resource_type}\" \"new\" {{}}\n")),
                ("two/plan.json", &plan(&[wanted], declaring(resource_type, "new"))),
            ]);
            let report = checked(&repository.run("one/plan.json two/plan.json --format json", 0));
            let found: usize = ["moves", "hazards"].iter().map(|key| report[key].as_array().unwrap().len()).sum();
            assert_eq!(found, usize::from(is_one_file), "{filename} {resource_type} {action}: {report}");
        }
    }
}
