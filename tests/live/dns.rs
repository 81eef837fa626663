//! The rename that started it all: left alone, the plan deletes and creates one record at once.

use crate::lab::{Backend, Engine, Lab, Project};
use crate::moving::{script, sh};

const ZONE: &str = r#"
resource "aws_route53_zone" "shop" {
  name = "shop.test"
}
"#;

fn record(label: &str) -> String {
    format!(
        r#"
resource "aws_route53_record" "{label}" {{
  zone_id = aws_route53_zone.shop.zone_id
  name    = "www.shop.test"
  type    = "CNAME"
  ttl     = 60
  records = ["lb.shop.test"]
}}
"#
    )
}

/// Asks the zone itself, not the state.
const LOOKUP: &str = r#"
data "aws_route53_records" "all" {
  zone_id = aws_route53_zone.shop.zone_id
}

output "names" {
  value = data.aws_route53_records.all.resource_record_sets[*].name
}
"#;

fn record_survives(refactor: impl Fn(&Project)) {
    let lab = Lab::new();
    let project = lab.project("dns", Engine::Terraform, Backend::Local);
    project.write("main.tf", &format!("{ZONE}{}", record("old")));
    project.apply();
    project.write("main.tf", &format!("{ZONE}{}", record("new")));

    refactor(&project);

    project.write("lookup.tf", LOOKUP);
    let applied = project.run(&["apply", "-auto-approve", "-no-color"]);
    assert!(applied.contains("0 added, 0 changed, 0 destroyed"), "{applied}");
    assert!(project.run(&["output", "-json", "names"]).contains("www.shop.test"));
    assert!(project.run(&["state", "list"]).contains("aws_route53_record.new"));
}

#[test]
#[ignore = "needs Terraform, the AWS provider and the emulator: run through .ci/lab"]
fn a_renamed_record_survives_through_blocks() {
    record_survives(|project| drop(project.tfmoved(&["blocks", "--write"]).exits(0).says("1 moved block")));
}

#[test]
#[ignore = "needs Terraform, the AWS provider and the emulator: run through .ci/lab"]
fn a_renamed_record_survives_through_a_script() {
    record_survives(|project| drop(sh(project, &script(project, "moves.sh", &[])).exits(0)));
}
