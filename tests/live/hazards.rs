//! Each kind of hazard on a real server: the remedy is carried out and applied, and the object is still there.
//!
//! A plan refreshes every object, so one with nothing to do has found them all.

use serde_json::Value;

use crate::lab::{Backend, Engine, Lab, Project};

const POSTGRESQL: &str = r#"
terraform {
  required_providers { postgresql = { source = "cyrilgdn/postgresql" } }
}
"#;

struct Change {
    project: Project,
    hazards: Vec<Value>,
    _lab: Lab,
}

/// Applies the old code, writes the new, and asserts that `check` fails with hazards of just these kinds.
#[track_caller]
fn change(before: &str, after: &str, kinds: &[&str]) -> Change {
    let lab = Lab::new();
    let project = lab.project("hazard", Engine::Terraform, Backend::Local);
    project.write("main.tf", before);
    project.apply();
    project.write("main.tf", after);
    Change::checked(lab, project, kinds)
}

impl Change {
    #[track_caller]
    fn checked(lab: Lab, project: Project, kinds: &[&str]) -> Self {
        project.write("plan.json", &project.plan_json());
        let report = project.tfmoved(&["check", "--format", "json", "plan.json"]).exits(2).stdout;
        let hazards = serde_json::from_str::<Value>(&report).unwrap()["hazards"].as_array().unwrap().clone();
        let mut found: Vec<_> = hazards.iter().map(|hazard| hazard["kind"].as_str().unwrap()).collect();
        found.sort();
        assert_eq!(found, kinds, "{report}");
        Self { project, hazards, _lab: lab }
    }

    #[track_caller]
    fn write_blocks(&self, status: i32) -> &Self {
        self.project.tfmoved(&["blocks", "--write", "plan.json"]).exits(status);
        self
    }

    /// The engine's flags in the remedies' text.
    fn flags(&self, name: &str) -> Vec<String> {
        let words = self.hazards.iter().flat_map(|hazard| hazard["remedy"].as_str().unwrap().split([' ', ';']));
        words.filter(|word| word.starts_with(name)).map(|word| word.replace('\'', "")).collect()
    }

    fn apply(&self, flags: &[String]) -> String {
        let flags = flags.iter().map(String::as_str);
        self.project.run(&["apply", "-auto-approve", "-no-color"].into_iter().chain(flags).collect::<Vec<_>>())
    }

    #[track_caller]
    fn applies_with(&self, flags: &[String], totals: &str) {
        let applied = self.apply(flags);
        assert!(applied.contains(totals), "{applied}");
        assert_eq!(self.project.pending(), [""; 0]);
    }
}

fn group(label: &str, inline: &str) -> String {
    format!(
        "resource \"aws_security_group\" \"{label}\" {{\nname = \"{}\"\n{inline}\n}}\n",
        label.trim_end_matches("_renamed")
    )
}

fn rule(label: &str, group: &str, ranges: &str) -> String {
    format!(
        "resource \"aws_security_group_rule\" \"{label}\" {{\ntype = \"ingress\"\n\
         security_group_id = aws_security_group.{group}.id\n{HTTPS}\ncidr_blocks = [{ranges}]\n}}\n"
    )
}

const HTTPS: &str = "protocol = \"tcp\"\nfrom_port = 443\nto_port = 443";
const NETWORK: &str = r#"
resource "aws_vpc" "main" { cidr_block = "10.77.0.0/16" }
resource "aws_internet_gateway" "main" { vpc_id = aws_vpc.main.id }
"#;

fn route_table(inline: &str) -> String {
    format!("{NETWORK}resource \"aws_route_table\" \"public\" {{\nvpc_id = aws_vpc.main.id\n{inline}\n}}\n")
}

#[test]
#[ignore = "needs Terraform and the emulator: run through .ci/lab"]
fn inline_rules_and_routes_become_resources_and_back() {
    let ingress = format!("ingress {{\n{HTTPS}\ncidr_blocks = [\"10.0.0.0/8\"]\n}}");
    let inline = |label| {
        group(label, &ingress)
            + &route_table("route {\ncidr_block = \"0.0.0.0/0\"\ngateway_id = aws_internet_gateway.main.id\n}")
    };
    let apart = group("inline_renamed", "")
        + &rule("https", "inline_renamed", "\"10.0.0.0/8\"")
        + &route_table("")
        + "resource \"aws_route\" \"out\" {\nroute_table_id = aws_route_table.public.id\n\
           destination_cidr_block = \"0.0.0.0/0\"\ngateway_id = aws_internet_gateway.main.id\n}\n";
    let there = change(&inline("inline"), &apart, &["already_exists", "already_exists"]);
    there.write_blocks(0).applies_with(&[], "2 imported, 0 added, 0 changed, 0 destroyed");

    let Change { project, _lab: lab, .. } = there;
    project.write("moved.tf", "");
    project.write("main.tf", &inline("inline_renamed"));
    Change::checked(lab, project, &["inlined", "inlined"])
        .write_blocks(0)
        .applies_with(&[], "0 added, 0 changed, 0 destroyed");
}

#[test]
#[ignore = "needs Terraform and the emulator: run through .ci/lab"]
fn rules_that_are_split_or_change_their_type_and_attachments_that_go_per_role_stay() {
    let shared = group("split", "")
        + r#"
resource "aws_iam_role" "ci" {
  name               = "hazard-ci"
  assume_role_policy = jsonencode({ Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { AWS = "*" } }] })
}
resource "aws_iam_policy" "read" {
  name   = "hazard-read"
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = "*" }] })
}
"#;
    let before = rule("both", "split", "\"10.1.0.0/16\", \"10.2.0.0/16\"")
        + &rule("old", "split", "\"10.3.0.0/16\"")
        + "resource \"aws_iam_policy_attachment\" \"all\" {\nname = \"all\"\nroles = [aws_iam_role.ci.name]\n\
           policy_arn = aws_iam_policy.read.arn\n}\n";
    let after = rule("first", "split", "\"10.1.0.0/16\"")
        + &rule("second", "split", "\"10.2.0.0/16\"")
        + &format!(
            "resource \"aws_vpc_security_group_ingress_rule\" \"new\" {{\nsecurity_group_id = aws_security_group.split.id\n\
             ip_{HTTPS}\ncidr_ipv4 = \"10.3.0.0/16\"\n}}\n"
        )
        + "resource \"aws_iam_role_policy_attachment\" \"ci\" {\nrole = aws_iam_role.ci.name\n\
           policy_arn = aws_iam_policy.read.arn\n}\n";
    change(&(before + &shared), &(after + &shared), &["exclusive", "overlapping", "overlapping", "two_types"])
        .write_blocks(0)
        .applies_with(&[], "4 imported, 0 added, 0 changed, 0 destroyed");
}

#[test]
#[ignore = "needs Terraform and the emulator: run through .ci/lab"]
fn what_cannot_exist_twice_is_deleted_first() {
    let code = |label: &str, kind: &str, target: &str, region: &str| {
        format!(
            "provider \"aws\" {{ s3_use_path_style = true }}\n\
             resource \"aws_route53_zone\" \"shop\" {{ name = \"conflict.test\" }}\n\
             resource \"aws_route53_record\" \"{label}\" {{\nzone_id = aws_route53_zone.shop.zone_id\n\
             name = \"www.conflict.test\"\ntype = \"{kind}\"\nttl = 60\nrecords = [\"{target}\"]\n}}\n\
             resource \"aws_s3_bucket\" \"{label}\" {{\nbucket = \"hazard-assets\"\nregion = \"{region}\"\n}}\n"
        )
    };
    let (before, after) = (code("old", "CNAME", "lb.test", "us-west-2"), code("new", "A", "192.0.2.1", "eu-west-1"));
    let change = change(&before, &after, &["conflict", "name_taken"]);
    assert_eq!(change.flags("-target="), ["-target=aws_s3_bucket.old"]);
    change.apply(&change.flags("-target="));
    change.write_blocks(2).applies_with(&[], "2 added, 0 changed, 1 destroyed");
}

fn vault_policy(label: &str, name: &str) -> String {
    format!(
        "resource \"vault_policy\" \"{label}\" {{\nname = \"{name}\"\npolicy = \"path \\\"a\\\" {{ capabilities = [\\\"read\\\"] }}\"\n}}\n"
    )
}

#[test]
#[ignore = "needs Terraform and Vault: run through .ci/lab"]
fn a_vault_object_under_two_addresses_or_two_types_stays() {
    let secret = "data_json = jsonencode({ key = \"S3CR3T-CANARY\" })\n}\n";
    let before = vault_policy("kept", "twice")
        + &vault_policy("dropped", "twice")
        + &vault_policy("old", "imported")
        + "resource \"vault_generic_secret\" \"api\" {\npath = \"secret/hazard/api\"\n"
        + secret;
    let after = vault_policy("kept", "twice")
        + &vault_policy("new", "imported")
        + "import {\nto = vault_policy.new\nid = \"imported\"\n}\n"
        + "resource \"vault_kv_secret_v2\" \"api\" {\nmount = \"secret\"\nname = \"hazard/api\"\n"
        + secret;
    change(&before, &after, &["imported", "managed_twice", "two_types"])
        .write_blocks(0)
        .applies_with(&[], "0 destroyed");
}

#[test]
#[ignore = "needs Terraform and Vault: run through .ci/lab"]
fn an_object_that_two_creates_fit_stays_once_one_is_chosen() {
    let after = vault_policy("first", "recreated") + &vault_policy("second", "recreated");
    let change = change(&vault_policy("old", "recreated"), &after, &["recreated", "recreated"]);
    change
        .write_blocks(2)
        .project
        .tfmoved(&["blocks", "--write", "--pair", "vault_policy.old", "vault_policy.first"])
        .exits(0);
    change.applies_with(&[], "0 destroyed");
}

#[test]
#[ignore = "needs Terraform and Vault: run through .ci/lab"]
fn a_role_is_made_anew_with_its_backend() {
    let code = |is_local: bool| {
        format!(
            "resource \"vault_auth_backend\" \"machines\" {{\ntype = \"approle\"\npath = \"hazard-machines\"\nlocal = {is_local}\n}}\n\
             resource \"vault_approle_auth_backend_role\" \"backup\" {{\nbackend = vault_auth_backend.machines.path\n\
             role_name = \"backup\"\n}}\n"
        )
    };
    let change = change(&code(false), &code(true), &["contained"]);
    change.write_blocks(2).applies_with(&change.flags("-replace="), "2 added, 0 changed, 2 destroyed");

    // Without the remedy the role is lost.
    change.project.write("main.tf", &code(false));
    change.apply(&[]);
    assert_eq!(change.project.pending(), ["create vault_approle_auth_backend_role.backup"]);
}

#[test]
#[ignore = "needs Terraform and PostgreSQL: run through .ci/lab"]
fn a_database_that_leaves_the_code_keeps_its_schema() {
    let schema = |database: &str| {
        format!(
            "{POSTGRESQL}resource \"postgresql_schema\" \"reports\" {{\nname = \"reports\"\ndatabase = {database}\n}}\n"
        )
    };
    let before = schema("postgresql_database.orders.name")
        + "resource \"postgresql_database\" \"orders\" { name = \"hazard_orders\" }\n";
    change(&before, &schema("\"hazard_orders\""), &["contained"])
        .write_blocks(0)
        .applies_with(&[], "0 added, 0 changed, 0 destroyed");
}

#[test]
#[ignore = "needs Terraform: run through .ci/lab"]
fn a_file_stays_once_the_dependant_that_is_named_stops_creating_first() {
    let code = |workers: u8, creates_first: bool| {
        format!(
            "resource \"local_file\" \"settings\" {{\nfilename = \"out/settings.ini\"\ncontent = \"workers={workers}\"\n}}\n\
             resource \"terraform_data\" \"service\" {{\ntriggers_replace = local_file.settings.content_sha1\n\
             lifecycle {{ create_before_destroy = {creates_first} }}\n}}\n"
        )
    };
    let change = change(&code(2, true), &code(8, true), &["create_before_destroy"]);
    assert!(change.hazards[0]["remedy"].as_str().unwrap().contains("out of terraform_data.service"));
    change.write_blocks(2).project.write("main.tf", &code(8, false));
    change.applies_with(&[], "2 added, 0 changed, 2 destroyed");
    assert_eq!(change.project.read("out/settings.ini"), "workers=8");
}

#[test]
#[ignore = "needs Terraform and Kubernetes: run through .ci/lab"]
fn the_printed_remedies_of_a_keyed_module_work_when_pasted_together() {
    let lab = Lab::new();
    let project = lab.project("retyped", Engine::Terraform, Backend::Local);
    let module = |resource_type: &str| {
        format!(
            "variable \"name\" {{}}\nresource \"{resource_type}\" \"this\" {{\nmetadata {{ name = \"hazard-${{var.name}}\" }}\n}}\n"
        )
    };
    project.write(
        "main.tf",
        "module \"app\" {\nsource = \"./app\"\nfor_each = toset([\"mail\", \"wiki\"])\nname = each.key\n}\n",
    );
    project.write("app/main.tf", &module("kubernetes_config_map"));
    project.apply();
    project.write("app/main.tf", &module("kubernetes_config_map_v1"));
    let change = Change::checked(lab, project, &["two_types", "two_types"]);
    change
        .project
        .write("pasted.tf", &change.hazards.iter().filter_map(|hazard| hazard["hcl"].as_str()).collect::<String>());
    change.applies_with(&[], "2 imported, 0 added, 0 changed, 0 destroyed");
}
