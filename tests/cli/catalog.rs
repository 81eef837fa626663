//! What the built-in rules say of particular providers. Plans are written by hand only where the lab has no server.

use std::fs;

use serde_json::{Value, json};

use crate::case::Case;
use crate::recorded::{Pairs, Recorded, pairs, tfmoved};

fn report_on(case: &str) -> Value {
    serde_json::from_str(&Recorded::named(case).run(&["--format", "json"]).0).unwrap()
}

fn moves(report: &Value) -> Pairs {
    pairs(&report["moves"], ["from", "to"])
}

fn move_to<'r>(report: &'r Value, address: &str) -> &'r Value {
    let found = report["moves"].as_array().unwrap().iter().find(|found| found["to"] == address);
    found.unwrap_or_else(|| panic!("nothing moves to {address}: {report:#}"))
}

fn change(resource_type: &str, name: &str, before: &Value, after: &Value) -> Value {
    let action = if before.is_null() { "create" } else { "delete" };
    json!({
        "address": format!("{resource_type}.{name}"), "mode": "managed", "type": resource_type, "name": name,
        "provider_name": format!("registry.terraform.io/any/{}", resource_type.split('_').next().unwrap()),
        "change": {"actions": [action], "before": before, "after": after, "after_unknown": {"id": before.is_null()}},
    })
}

fn plan_of(changes: &[Value]) -> Value {
    let declared = changes.iter().filter(|entry| entry["change"]["before"].is_null()).map(
        |entry| json!({"address": entry["address"], "mode": "managed", "type": entry["type"], "name": entry["name"]}),
    );
    json!({
        "format_version": "1.2", "terraform_version": "1.15.5", "planned_values": {}, "resource_changes": changes,
        "configuration": {"root_module": {"resources": declared.collect::<Vec<_>>()}},
    })
}

/// The report on a plan, in a folder with these other files.
fn report_with(plan: &Value, files: &[(&str, &str)]) -> Value {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files.iter().chain(&[("plan.json", plan.to_string().as_str())]) {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let output = tfmoved().current_dir(&folder).args(["--format", "json", "plan.json"]).output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)))
}

/// The effect of the move from an object to an instance that differs from it by `edits`, if there is such a move.
fn effect_of(resource_type: &str, object: &Value, edits: Value) -> Option<String> {
    let (mut before, mut after) = (object.clone(), object.clone());
    before["id"] = json!("4711");
    after.as_object_mut().unwrap().extend(edits.as_object().unwrap().clone());
    let changes = [change(resource_type, "a", &before, &Value::Null), change(resource_type, "b", &Value::Null, &after)];
    report_with(&plan_of(&changes), &[])["moves"][0]["effect"].as_str().map(str::to_owned)
}

/// Whether `blocks` imports the object when it goes from one state to another.
fn is_imported(resource_type: &str, object: &Value) -> bool {
    let folder = tempfile::tempdir().unwrap();
    for (name, before, after) in [("a", object, &Value::Null), ("b", &Value::Null, object)] {
        fs::write(folder.path().join(name), plan_of(&[change(resource_type, name, before, after)]).to_string())
            .unwrap();
    }
    let output = tfmoved().current_dir(&folder).args(["blocks", "a", "b"]).output().unwrap();
    String::from_utf8(output.stdout).unwrap().contains("import {")
}

#[test]
fn objects_of_vault_postgresql_and_kubernetes_are_paired_by_their_identity() {
    for case in [
        "vault-many-types-renamed",
        "vault-names-respelled",
        "postgres-many-types-renamed",
        "kubernetes-patches-renamed",
    ] {
        let report = report_on(case);
        assert_eq!(moves(&report), Recorded::named(case).answer("moves"), "{case}");
        for found in report["moves"].as_array().unwrap() {
            assert_eq!(found["evidence"], "identity", "{found}");
        }
    }
}

#[test]
fn look_alikes_on_real_servers_are_not_paired() {
    for case in ["trap-vault-look-alikes", "trap-postgres-look-alikes", "trap-kubernetes-other-patches"] {
        assert_eq!(moves(&report_on(case)), Pairs::new(), "{case}");
    }
}

#[test]
fn another_spelling_of_one_object_can_still_replace_it() {
    let manifests = report_on("kubernetes-manifests-list-to-map");
    assert_eq!(
        move_to(&manifests, "kubernetes_manifest.doc[\"HorizontalPodAutoscaler/exporter\"]")["effect"],
        "replaced"
    );
    assert_eq!(move_to(&report_on("vault-names-respelled"), "vault_policy.admins")["effect"], "replaced");
}

#[test]
fn one_kind_in_two_api_groups_is_two_objects() {
    let case = Case::new("kubernetes-manifests-list-to-map");
    let path = case.folder.join("plan.json");
    fs::write(&path, fs::read_to_string(&path).unwrap().replace("autoscaling/v2", "scaling.example/v1")).unwrap();
    let report = serde_json::from_str(&case.run(&["--format", "json"], &[0]).stdout).unwrap();
    assert_eq!(moves(&report), Recorded::named("kubernetes-manifests-list-to-map").answer("moves"));
}

// Namespaces need Vault Enterprise.
#[test]
fn a_vault_namespace_makes_another_object_and_has_no_import_id() {
    let policy = json!({"name": "ci", "namespace": "shop", "policy": "a"});
    assert!(effect_of("vault_policy", &policy, json!({"namespace": "shop/"})).is_some());
    assert_eq!(effect_of("vault_policy", &policy, json!({"namespace": null})), None);
    assert!(is_imported("vault_policy", &json!({"name": "ci", "namespace": null})));
    assert!(!is_imported("vault_policy", &policy));
}

// An import reads the type as `kv`, and the plan then replaces the mount with all its secrets.
#[test]
fn a_mount_that_an_import_would_replace_has_no_import_id() {
    assert!(is_imported("vault_mount", &json!({"path": "apps", "type": "kv"})));
    assert!(!is_imported("vault_mount", &json!({"path": "apps", "type": "kv-v2"})));
}

#[test]
fn a_patch_that_goes_is_a_hazard_to_another_of_its_manager() {
    let case = "trap-kubernetes-other-patches";
    assert_eq!(pairs(&report_on(case)["hazards"], ["address", "other"]), Recorded::named(case).answer("hazards"));
}

#[test]
fn a_record_set_is_known_by_its_name_and_type() {
    let set =
        json!({"zone": "example.com", "domain": "www.example.com", "type": "A", "answers": [{"answer": "10.0.0.1"}]});
    assert_eq!(effect_of("ns1_record", &set, json!({"answers": [{"answer": "10.0.0.2"}]})).as_deref(), Some("updated"));
    assert_eq!(effect_of("ns1_record", &set, json!({"type": "AAAA"})), None);

    let set = json!({"zone": "example.com.", "name": "www", "addresses": ["10.0.0.1"], "ttl": 60});
    assert_eq!(effect_of("dns_a_record_set", &set, json!({"ttl": 300})).as_deref(), Some("replaced"));
    assert_eq!(effect_of("dns_a_record_set", &set, json!({"name": null})), None);
}

#[test]
fn records_that_share_a_name_and_type_are_told_apart_by_their_content() {
    for (resource_type, [zone, name, kind, content]) in [
        ("digitalocean_record", ["domain", "name", "type", "value"]),
        ("dnsimple_zone_record", ["zone_name", "name", "type", "value"]),
        ("hetznerdns_record", ["zone_id", "name", "type", "value"]),
        ("linode_domain_record", ["domain_id", "name", "record_type", "target"]),
        ("ovh_domain_zone_record", ["zone", "subdomain", "fieldtype", "target"]),
    ] {
        let record = json!({zone: "example.com", name: "mail", kind: "TXT", content: "one", "ttl": 60});
        assert_eq!(
            effect_of(resource_type, &record, json!({"ttl": 300})).as_deref(),
            Some("updated"),
            "{resource_type}"
        );
        for other in [zone, name, kind, content] {
            assert_eq!(effect_of(resource_type, &record, json!({other: "two"})), None, "{resource_type} {other}");
        }
    }
}

#[test]
fn case_matters_in_the_name_of_azure_data_but_not_in_that_of_its_parent() {
    for (resource_type, parent) in [
        ("azurerm_storage_blob", "storage_account_name"),
        ("azurerm_cosmosdb_sql_container", "resource_group_name"),
        ("azurerm_cosmosdb_mongo_collection", "resource_group_name"),
        ("azurerm_postgresql_flexible_server_database", "server_id"),
    ] {
        let object = json!({"name": "Orders", parent: "shop"});
        assert_eq!(effect_of(resource_type, &object, json!({"name": "orders"})), None, "{resource_type}");
        assert!(effect_of(resource_type, &object, json!({parent: "Shop"})).is_some(), "{resource_type}");
    }
}

fn account_id(name: &str) -> String {
    format!("/subscriptions/1/resourceGroups/shop/providers/Microsoft.Storage/storageAccounts/{name}")
}

#[test]
fn azure_storage_goes_from_an_accounts_name_to_its_id_in_place() {
    let object = json!({"name": "logs", "storage_account_name": "shop", "storage_account_id": null});
    let by_id = |account| json!({"storage_account_name": null, "storage_account_id": account_id(account)});
    for kind in ["container", "share", "queue", "table"] {
        let resource_type = format!("azurerm_storage_{kind}");
        assert_eq!(effect_of(&resource_type, &object, by_id("shop")).as_deref(), Some("updated"), "{kind}");
        assert_eq!(effect_of(&resource_type, &object, by_id("archive")), None, "{kind}");
    }
}

#[test]
fn a_container_follows_its_renamed_account_from_name_to_id() {
    let moves_with_account = |name: &str| {
        let old = json!({"id": account_id("shop"), "name": "shop", "resource_group_name": "shop"});
        let container = json!({"id": "1", "name": "logs", "storage_account_name": "shop", "storage_account_id": null});
        let mut new = change(
            "azurerm_storage_container",
            "b",
            &Value::Null,
            &json!({"name": "logs", "storage_account_name": null}),
        );
        new["change"]["after_unknown"]["storage_account_id"] = json!(true);
        let plan = plan_of(&[
            change("azurerm_storage_account", "a", &old, &Value::Null),
            change("azurerm_storage_account", "b", &Value::Null, &json!({"name": name, "resource_group_name": "shop"})),
            change("azurerm_storage_container", "a", &container, &Value::Null),
            new,
        ]);
        let code = "resource \"azurerm_storage_account\" \"b\" {}\nresource \"azurerm_storage_container\" \"b\" {\n\
                    name = \"logs\"\nstorage_account_id = azurerm_storage_account.b.id\n}\n";
        moves(&report_with(&plan, &[("main.tf", code)])).len()
    };
    assert_eq!(moves_with_account("shop"), 2);
    assert_eq!(moves_with_account("archive"), 0);
}

#[test]
fn a_move_between_cloudflare_types_needs_a_provider_and_an_engine_that_have_it() {
    let moves_under = |engine: &str, source: &str, version: &str| {
        let record = json!({"zone_id": "z", "name": "www", "type": "A", "content": "10.0.0.1"});
        let mut plan = plan_of(&[
            change("cloudflare_dns_record", "www", &Value::Null, &record),
            change("cloudflare_record", "www", &record, &Value::Null),
        ]);
        plan["terraform_version"] = json!(engine);
        let lock = format!("provider \"registry.terraform.io/{source}\" {{\n  version = \"{version}\"\n}}\n");
        let code = "resource \"cloudflare_dns_record\" \"www\" {}\n";
        moves(&report_with(&plan, &[("main.tf", code), (".terraform.lock.hcl", &lock)])).len()
    };
    for version in ["5.17.0", "5.19.0-beta.1", "5.22.0"] {
        assert_eq!(moves_under("1.8.0", "cloudflare/cloudflare", version), 1, "{version}");
    }
    for version in ["4.52.0", "5.9.0", "5.16.1", "5.17.0-beta.1", "", "\"broken"] {
        assert_eq!(moves_under("1.15.5", "cloudflare/cloudflare", version), 0, "{version}");
    }
    assert_eq!(moves_under("1.7.5", "cloudflare/cloudflare", "5.22.0"), 0);
    assert_eq!(moves_under("1.15.5", "hashicorp/aws", "6.46.0"), 0);
}

#[test]
fn what_the_schema_calls_sensitive_is_hidden_in_a_plan_without_marks() {
    let file = |content: &str| json!({"filename": "a.txt", "content": content});
    let plan = plan_of(&[
        change("local_sensitive_file", "a", &file("S3CR3T-CANARY-1"), &Value::Null),
        change("local_sensitive_file", "b", &Value::Null, &file("S3CR3T-CANARY-2")),
    ]);
    let changes = &report_with(&plan, &[])["moves"][0]["changes"];
    assert_eq!(changes, &json!([{"attribute": "content", "before": "(sensitive)", "after": "(sensitive)"}]));
}

#[test]
fn the_data_of_a_secret_in_a_manifest_is_hidden() {
    let shown = Recorded::named("kubernetes-manifests-list-to-map").run(&["-vvv"]).0;
    assert!(shown.contains("kubernetes_manifest") && !shown.contains("UzNDUjNULUNBTkFS"), "{shown}");
}

#[test]
fn a_value_that_is_unknown_makes_the_forecast_say_may() {
    let report = report_on("kubernetes-app-into-module");
    let secret = move_to(&report, "module.api.kubernetes_secret_v1.this");
    assert_eq!((&secret["certain"], &secret["may_change"]), (&json!(false), &json!(["data"])));
    assert!(Recorded::named("kubernetes-app-into-module").run(&["-v"]).0.contains("data may change"));
}

#[test]
fn ignore_changes_is_not_offered_for_a_module_from_a_registry() {
    let disk = |zone: &str| json!({"id": "vol-1", "availability_zone": zone});
    let offered = |source: &str| {
        let resource = json!({"address": "aws_ebs_volume.a", "mode": "managed", "type": "aws_ebs_volume", "name": "a"});
        let mut entry = change("aws_ebs_volume", "a", &disk("us-east-1a"), &disk("us-east-1b"));
        entry["address"] = json!("module.m.aws_ebs_volume.a");
        entry["module_address"] = json!("module.m");
        entry["change"]["actions"] = json!(["delete", "create"]);
        entry["change"]["replace_paths"] = json!([["availability_zone"]]);
        let mut plan = plan_of(&[entry]);
        plan["configuration"]["root_module"]["module_calls"] =
            json!({"m": {"source": source, "module": {"resources": [resource]}}});
        let output = tfmoved().arg("-").write_stdin(plan.to_string()).output().unwrap();
        String::from_utf8(output.stdout).unwrap().contains("ignore_changes")
    };
    assert_eq!([offered("./disk"), offered("acme/disk/aws")], [true, false]);
}
