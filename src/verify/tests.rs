//! The outcomes that a correct set of blocks never produces, and so no live test can.

use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use super::check::{Claim, Refutation};
use super::comparison::{Comparison, Means, changes};
use super::paths::restore_paths;
use crate::plan::Plan;
use crate::stack::{ChangeId, Pair, Stack};

fn change(address: &str, actions: &str, before: Json, after: Json) -> Json {
    let (resource_type, name) = address.split_once('.').unwrap();
    let actions: Vec<&str> = actions.split(',').collect();
    json!({
        "address": address, "mode": "managed", "type": resource_type, "name": name,
        "change": { "actions": actions, "before": before, "after": after },
    })
}

fn kept(address: &str, object: &Json) -> Json {
    change(address, "no-op", object.clone(), object.clone())
}

fn moved_from(previous: &str, mut change: Json) -> Json {
    change["previous_address"] = previous.into();
    change
}

fn forced_by(attribute: &str, mut change: Json) -> Json {
    change["change"]["replace_paths"] = json!([[attribute]]);
    if change["change"]["after"].get(attribute).is_none() {
        change["change"]["after_unknown"] = json!({ attribute: true });
    }
    change
}

fn stacks(changes: &[Json]) -> [Stack; 1] {
    let document = json!({ "format_version": "1.2", "planned_values": {}, "resource_changes": changes });
    let plan = Plan::from_json(&document.to_string()).unwrap();
    [Stack::new("plan".into(), plan, PathBuf::new(), Path::new(".terraform"))]
}

fn id(stacks: &[Stack], address: &str) -> ChangeId {
    changes(stacks).find(|(_, change)| change.address.to_string() == address).unwrap().0
}

/// Like passwords, these share their id.
fn object(value: &str) -> Json {
    json!({ "id": "none", "size": 1, "note": "", "value": value })
}

fn with(mut object: Json, attribute: &str, value: Json) -> Json {
    object[attribute] = value;
    object
}

/// `t.old` is renamed to `t.new`, beside `t.other`.
fn renamed() -> [Stack; 1] {
    let wanted = json!({ "size": 1 });
    stacks(&[
        change("t.old", "delete", object("a"), Json::Null),
        change("t.new", "create", Json::Null, wanted),
        kept("t.other", &object("b")),
    ])
}

/// Judges the rename, which may change `note`.
fn judge(means: Means, may_be_replaced: bool, trial: &[Json]) -> Result<usize, Vec<String>> {
    let (original, trial) = (renamed(), stacks(trial));
    let pair = Pair { from: id(&original, "t.old"), to: id(&original, "t.new") };
    let claim = Claim { pair, may_be_replaced, may_change: Box::new(|attribute| attribute == "note") };
    let verdict = Comparison::new(&original, &trial, means).check(&[claim]);
    verdict.map(|replaced| replaced.len()).map_err(|all| all.iter().map(|fault| fault.describe(&original)).collect())
}

fn refuted(refutation: &Refutation) -> Result<usize, Vec<String>> {
    Err(vec![format!("t.old → t.new: {refutation}")])
}

fn arrival(actions: &str, after: Json) -> Json {
    moved_from("t.old", change("t.new", actions, object("a"), after))
}

#[test]
fn a_move_must_arrive_and_change_only_what_was_predicted() {
    let judge = |arrived| judge(Means::Blocks, false, &[arrived, kept("t.other", &object("b"))]);
    assert_eq!(judge(arrival("no-op", object("a"))), Ok(0));
    assert_eq!(judge(arrival("update", with(object("a"), "note", "x".into()))), Ok(0));
    let resized = with(object("a"), "size", 2.into());
    assert_eq!(judge(arrival("update", resized.clone())), refuted(&Refutation::Changed(vec!["size".into()])));
    assert_eq!(
        judge(forced_by("size", arrival("delete,create", resized))),
        refuted(&Refutation::Replaced(vec!["size".into()]))
    );
    assert_eq!(judge(change("t.new", "create", Json::Null, json!({}))), refuted(&Refutation::NotArrived));
    assert_eq!(judge(moved_from("t.third", kept("t.new", &object("a")))), refuted(&Refutation::OtherObject));
}

#[test]
fn objects_that_traded_places_fail_though_the_plan_is_clean() {
    let right = [kept("t.new", &object("a")), kept("t.other", &object("b"))];
    assert_eq!(judge(Means::StateMoves, false, &right), Ok(0));
    let traded = [kept("t.new", &object("b")), kept("t.other", &object("a"))];
    assert_eq!(
        judge(Means::StateMoves, false, &traded).unwrap_err(),
        [
            "t.old → t.new: another object is at the new address",
            "t.other is kept without the moves, and lost with them"
        ]
    );
}

#[test]
fn a_bystander_may_be_destroyed_only_in_the_wake_of_a_foreseen_replacement() {
    let lost = Err(vec!["t.other is kept without the moves, and lost with them".to_owned()]);
    let replaced = forced_by("note", arrival("delete,create", with(object("a"), "note", "x".into())));
    let cascade = forced_by("value", change("t.other", "delete,create", object("b"), json!({ "size": 1 })));
    let deleted = change("t.other", "delete", object("b"), Json::Null);
    assert_eq!(judge(Means::Blocks, true, &[replaced.clone(), cascade.clone()]), Ok(1));
    assert_eq!(judge(Means::Blocks, true, &[replaced, deleted]), lost);
    assert_eq!(judge(Means::Blocks, true, &[arrival("no-op", object("a")), cascade]), lost);
}

#[test]
fn an_import_must_not_leave_the_object_to_be_destroyed_at_its_source() {
    let mut imported = kept("t.new", &object("a"));
    imported["change"]["importing"] = json!({ "id": "a" });
    let judge = |action| {
        let source = change("t.old", action, object("a"), Json::Null);
        judge(Means::Blocks, false, &[imported.clone(), source, kept("t.other", &object("b"))])
    };
    assert_eq!(judge("forget"), Ok(0));
    assert_eq!(judge("delete"), refuted(&Refutation::DestroyedAtSource));
}

#[test]
fn a_revealed_pair_is_traced_to_where_its_object_was_before_the_trial_moved_it() {
    let original = stacks(&[
        change("t.evicted", "delete,create", object("a"), json!({})),
        change("t.wanted", "create", Json::Null, json!({})),
    ]);
    let trial = stacks(&[
        change("t.parked", "delete", object("a"), Json::Null),
        change("t.wanted", "create", Json::Null, json!({})),
    ]);
    let found = Pair { from: id(&trial, "t.parked"), to: id(&trial, "t.wanted") };
    let traced = Pair { from: id(&original, "t.evicted"), to: id(&original, "t.wanted") };
    let comparison = Comparison::new(&original, &trial, Means::StateMoves);
    assert_eq!(comparison.revealed(&[found], &[]), [traced]);
    assert_eq!(comparison.revealed(&[found], &[traced]), []);
}

#[test]
fn only_a_replacement_that_the_mirror_alone_caused_is_dropped() {
    let replaced = |address, path: &str| {
        forced_by("path", change(address, "delete,create", json!({ "path": "/app" }), json!({ "path": path })))
    };
    let [mut stack] = stacks(&[replaced("t.a", "/mirror/app"), replaced("t.b", "/mirror/b"), replaced("t.c", "/app")]);
    restore_paths(&mut stack.plan, "/mirror");
    let destroyed: Vec<bool> = stack.plan.changes.iter().map(|change| change.action.destroys()).collect();
    assert_eq!(destroyed, [false, true, true]);
}
