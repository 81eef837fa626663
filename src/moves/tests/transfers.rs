use super::scene::{Scene, stack};
use crate::config::{Record, RecordSubject, RemovedBlock};
use crate::moves::Obstacle::*;
use crate::plan::Dialect;
use crate::render::blocks::files;
use crate::value::Value;

fn split(source: &[&str], destination: &[&str]) -> Scene {
    Scene { stacks: vec![stack(source), stack(destination)], ..Scene::default() }
}

fn one_vpc() -> Scene {
    split(&["delete aws_vpc.a"], &["create aws_vpc.b"]).pair("aws_vpc.a", "aws_vpc.b")
}

fn hcl(scene: &Scene) -> Vec<String> {
    files(&scene.plan()).into_iter().map(|file| file.hcl).collect()
}

#[test]
fn an_object_is_forgotten_on_one_side_and_imported_on_the_other() {
    let removed = "removed {\n  from = aws_vpc.a\n\n  lifecycle {\n    destroy = false\n  }\n}\n";
    assert_eq!(hcl(&one_vpc()), [removed, "import {\n  to = aws_vpc.b\n  id = \"id-0\"\n}\n"]);
}

#[test]
fn older_opentofu_takes_no_lifecycle_and_older_engines_no_removed_block() {
    let mut scene = one_vpc().on_version(9);
    scene.stacks[0].plan.dialect = Dialect::OpenTofu;
    assert!(hcl(&scene)[0].ends_with("removed {\n  from = aws_vpc.a\n}\n"));
    one_vpc().on_version(6).gives(&[], &[NoRemovedOrImportBlocks]);
}

#[test]
fn a_whole_module_is_removed_in_one_block() {
    split(&["delete module.m[0].aws_vpc.a", "delete module.m[1].aws_vpc.a"], &["create aws_vpc.x", "create aws_vpc.y"])
        .pair("module.m[0].aws_vpc.a", "aws_vpc.x")
        .pair("module.m[1].aws_vpc.a", "aws_vpc.y")
        .gives(&["removed module.m", "import aws_vpc.x", "import aws_vpc.y"], &[]);
}

#[test]
fn an_instance_that_leaves_alone_is_first_given_a_name_of_its_own() {
    let blocks =
        ["aws_vpc.a[1] > aws_vpc.tfmoved_released_a[0]", "removed aws_vpc.tfmoved_released_a", "import aws_vpc.b"];
    for sibling in ["no-op aws_vpc.a[0]", "delete aws_vpc.a[0]"] {
        split(&[sibling, "delete aws_vpc.a[1]"], &["create aws_vpc.b"])
            .pair("aws_vpc.a[1]", "aws_vpc.b")
            .gives(&blocks, &[]);
    }
}

#[test]
fn an_existing_removed_block_counts_only_if_it_forgets() {
    let with_removed = |destroy| {
        let mut scene = one_vpc();
        scene.stacks[0]
            .configuration
            .root
            .records
            .push(Record::of(RecordSubject::Removed(RemovedBlock { from: "aws_vpc.a".parse().unwrap(), destroy })));
        scene
    };
    with_removed(Some(false)).gives(&["import aws_vpc.b"], &[]);
    let rescue =
        ["aws_vpc.a > aws_vpc.tfmoved_released_a[0]", "removed aws_vpc.tfmoved_released_a", "import aws_vpc.b"];
    with_removed(None).gives(&rescue, &[]);
}

#[test]
fn neither_half_is_written_without_the_other() {
    split(&["delete t.a"], &["create t.b"]).pair("t.a", "t.b").gives(&[], &[UnknownImportId]);
    split(&["delete,create aws_vpc.a"], &["create aws_vpc.b"])
        .pair("aws_vpc.a", "aws_vpc.b")
        .gives(&[], &[StillDeclared]);
    split(&["delete aws_vpc.a"], &["update aws_vpc.b"]).pair("aws_vpc.a", "aws_vpc.b").gives(&[], &[Occupied]);
    let mut scene = one_vpc();
    scene.stacks[0].plan.secrets.add(&Value::text("id-0"));
    scene.gives(&[], &[SensitiveImportId]);
}

#[test]
fn the_providers_identity_serves_where_no_id_is_known() {
    let mut scene = split(&["delete t.a"], &["create t.b"]).pair("t.a", "t.b");
    let members = [("name", Value::text("${x}")), ("account_id", Value::text("1")), ("region", Value::Null)];
    scene.stacks[0].plan.changes[0].identity = Value::map(members.map(|(name, value)| (name.into(), value)).to_vec());
    assert_eq!(
        hcl(&scene)[1],
        "import {\n  to = t.b\n  identity = {\n    account_id = \"1\"\n    name       = \"$${x}\"\n  }\n}\n"
    );
    scene.on_version(11).gives(&[], &[UnknownImportId]);
}

#[test]
fn an_id_is_not_handed_to_another_kind_of_type() {
    let handover = |from: &str, to: &str| {
        let mut scene = Scene::renaming(&[(from, to)], &[]);
        scene.handovers = std::mem::take(&mut scene.pairs);
        scene
    };
    handover("aws_alb.a", "aws_lb.a").gives(&["removed aws_alb.a", "import aws_lb.a"], &[]);
    handover("aws_security_group_rule.a", "aws_vpc_security_group_ingress_rule.a").gives(&[], &[UnknownImportId]);
}
