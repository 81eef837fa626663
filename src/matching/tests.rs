//! Tests of the tables as a whole.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};

use super::decide_by;
use super::guard::{Guard, Waiver};
use super::guards::{GUARDS, KEPT_APART, NO_EVIDENCE, RIVAL, TAKEN};
use super::scene::{Scene, moves};
use super::stages::{STAGES, Stage};
use crate::catalog::Catalog;
use crate::model::Model;
use crate::plan::Plan;
use crate::settings::Settings;
use crate::stack::Stack;

/// The table without one stage, or with a stage that heeds one guard more.
fn weakened_tables() -> Vec<(String, Vec<Stage>)> {
    let mut tables = Vec::new();
    for (position, stage) in STAGES.iter().enumerate() {
        tables.push((format!("stage {position}"), [&STAGES[..position], &STAGES[position + 1..]].concat()));
        let waived: Vec<Guard> = stage.waives.iter().flat_map(|waiver| waiver.guards).copied().collect();
        for heeded in &waived {
            let guards = waived.iter().copied().filter(|own| own.id != heeded.id).collect::<Vec<_>>().leak();
            let mut table = STAGES.to_vec();
            table[position].waives = vec![Waiver { guards, because: "" }].leak();
            tables.push((format!("the waiver of {} at stage {position}", heeded.id), table));
        }
    }
    tables
}

fn pairs(mut moves: Vec<String>) -> Vec<String> {
    moves.iter_mut().for_each(|line| line.truncate(line.rfind(" [").unwrap()));
    moves
}

#[test]
fn every_stage_and_waiver_changes_the_result_of_some_case() {
    let (mut unneeded, catalog) = (weakened_tables(), Catalog::with_rules(&[]));
    for scene in further_scenes() {
        unneeded.retain(|(_, table)| pairs(scene.moves_by(table, None)) == pairs(scene.moves()));
    }
    for case in std::fs::read_dir("testdata/cases").unwrap().map(|entry| entry.unwrap().path()) {
        let plan = Plan::from_json(&std::fs::read_to_string(case.join("plan.json")).unwrap()).unwrap();
        let stacks = [Stack::new(String::new(), plan, case.join("after"), Path::new(""))];
        let model = Model::new(&stacks, &catalog, &[]);
        let result = |table: &[Stage]| {
            let matching = decide_by(table, None, &model, &Settings::default()).unwrap();
            (pairs(moves(&model, &matching)), matching.pairing.pairs().count())
        };
        let whole = result(STAGES);
        unneeded.retain(|(_, table)| result(table) == whole);
    }
    assert_eq!(unneeded.iter().map(|(name, _)| name).collect::<Vec<_>>(), [""; 0]);
}

fn further_scenes() -> Vec<Scene> {
    let scene = Scene::default;
    let config = |versions: u32| json!({ "id": "search/config", "store": "search", "max_versions": versions });
    // Every recorded type whose id has parts has a rule.
    let mut scenes = vec![scene().delete("acme_config.a", config(5)).create("acme_config.b", config(10))];
    // A file has an identity, and a role's id shows its name. Each pair differs in what one guard objects to.
    for (resource_type, attribute) in [("local_file", "filename"), ("acme_role", "role_name")] {
        let named = |name: &str, tags: Value| json!({ "id": format!("all/{name}"), attribute: name, "tags": tags });
        let at = |module: &str, name: &str| format!("{module}{resource_type}.{name}");
        for [from, to] in [
            [json!({ "Name": "web" }), json!({ "Name": "shop" })],
            [json!({ "Team": "web" }), json!({ "Team": "shop" })],
            [json!({ "Slot": "east" }), json!({ "Slot": "west" })],
        ] {
            scenes.push(scene().delete(&at("", "east"), named("ci", from)).create(&at("", "west"), named("ci", to)));
        }
        let edited = |scene: Scene, to: &str| scene.create(to, named("ci", json!({ "Module": "iam" })));
        let taken = scene().replace(&at("", "one"), named("ci", json!({})), named("cd", json!({})));
        scenes.push(edited(taken, &at("", "two")));
        let succeeded = scene()
            .delete(&at("", "one"), named("ci", json!({})))
            .create(&at("", "other"), json!({ attribute: "?" }))
            .successor(&at("", "one"), &at("", "other"));
        scenes.push(edited(succeeded, &at("", "two")));
        let beside_queues = scene()
            .delete("module.one.aws_sqs_queue.this", json!({ "name": "billing" }))
            .create("module.two.aws_sqs_queue.this", json!({ "name": "search" }))
            .delete(&at("module.one.", "this"), named("ci", json!({})));
        scenes.push(edited(beside_queues, &at("module.two.", "this")));
    }
    let file = |content: &str| json!({ "filename": "app.env", "content": content });
    let secret = json!({ "id": "kv/app", "path": "kv/app", "data": "?" });
    scenes.extend([
        scene().delete("local_file.one", file("a")).create("local_file.two", file("b")),
        scene()
            .rename("random_password.key_2025", "random_password.key_2026", json!({ "length": 24 }))
            .delete("local_file.one", file("${random_password.key_2025.result}"))
            .create("local_file.two", file("${random_password.key_2026.result}")),
        scene().rename("aws_ebs_encryption_by_default.one", "aws_ebs_encryption_by_default.two", json!({})),
        scene()
            .rename("module.one.aws_sqs_queue.this", "module.two.aws_sqs_queue.this", json!({ "name": "billing" }))
            .delete("module.one.terraform_data.seed", json!({ "input": "small" }))
            .create("module.two.terraform_data.seed", json!({ "input": "large" })),
        super::guards::other_environment::tests::policy_changes_state("https://a.test"),
        scene().rename("acme_secret.app_v1", "acme_secret.app_v2", secret).with_secret("data"),
    ]);
    scenes.extend(super::evidence::old_code::tests::doubted().map(|(_, scene, [from, to])| scene.successor(from, to)));
    scenes
}

#[test]
fn the_manual_gives_every_id_a_section_with_an_example() {
    let pages = ["docs/evidence.md", "docs/guards.md"].map(|page| std::fs::read_to_string(page).unwrap());
    let [evidence, guards] = pages.each_ref().map(|page| {
        let sections = page.split("\n### `").skip(1).filter(|section| section.contains("```"));
        sections.map(|section| section.split('`').next().unwrap()).collect::<BTreeSet<&str>>()
    });
    let ids = GUARDS.iter().chain(&[RIVAL, TAKEN, KEPT_APART, NO_EVIDENCE]).map(|guard| guard.id);
    assert_eq!(guards, ids.chain(crate::diff::guard_ids()).collect());
    let source = include_str!("../model/evidence.rs");
    assert_eq!(evidence, source.split("=> \"").skip(1).map(|rest| rest.split('"').next().unwrap()).collect());
}
