use super::scene::Scene;
use crate::moves::Obstacle::*;
use crate::plan::{Dialect, PlanKind};

const BOTH_KEYS: [(&str, &str); 2] = [("t.a[0]", "t.b[0]"), ("t.a[1]", "t.b[1]")];
const MODULE: [(&str, &str); 2] = [("module.a.t.x", "module.b.t.x"), ("module.a.t.y", "module.b.t.y")];
const MODULE_BY_RESOURCE: [&str; 2] = ["module.a.t.x > module.b.t.x", "module.a.t.y > module.b.t.y"];

#[test]
fn a_resource_moves_whole_only_when_that_is_the_same() {
    let by_instance = ["t.a[0] > t.b[0]", "t.a[1] > t.b[1]"];
    Scene::renaming(&BOTH_KEYS, &[]).gives(&["t.a > t.b"], &[]);
    Scene::renaming(&BOTH_KEYS, &["delete t.a[2]"]).gives(&by_instance, &[]);
    Scene::renaming(&BOTH_KEYS, &["no-op t.b[2]"]).gives(&by_instance, &[]);
    Scene::renaming(&BOTH_KEYS, &[]).declaring("t.a[0]").gives(&by_instance, &[]);
    let mut forced = Scene::renaming(&BOTH_KEYS, &[]);
    forced.options.instances_only = true;
    forced.gives(&by_instance, &[]);
}

#[test]
fn a_keyless_pair_takes_a_detour_where_the_whole_cannot_move() {
    let detour = ["t.a > t.tfmoved_via_a[0]", "t.tfmoved_via_a[0] > t.b"];
    Scene::renaming(&[("t.a", "t.b")], &["create t.a[\"k\"]"]).gives(&detour, &[]);
    Scene::renaming(&[("t.a", "t.b")], &["delete t.b[\"k\"]"]).gives(&detour, &[]);
    Scene::renaming(&[("t.a", "t.b")], &["delete t.b[\"k\"]", "no-op t.tfmoved_via_a"])
        .gives(&["t.a > t.tfmoved2_via_a[0]", "t.tfmoved2_via_a[0] > t.b"], &[]);
}

#[test]
fn an_object_changes_its_provider_alone_or_with_all_its_siblings_and_never_along_a_chain() {
    Scene::renaming(&[("null_x.a[0]", "t.a[0]"), ("null_x.a[1]", "t.a[1]")], &[]).gives(&["null_x.a > t.a"], &[]);
    Scene::renaming(&[("null_x.a[0]", "t.b")], &[]).gives(&["null_x.a[0] > t.b"], &[]);
    Scene::renaming(&[("null_x.a[0]", "t.b")], &["delete null_x.a[1]"])
        .gives(&["null_x.a[0] > null_x.tfmoved_via_a_0[0]", "null_x.tfmoved_via_a_0[0] > t.b"], &[]);
    Scene::renaming(&[("null_x.a", "t.b")], &[])
        .with_block("", "t.old", "t.b")
        .gives(&["null_x.a > null_x.tfmoved_via_a_0[0]", "null_x.tfmoved_via_a_0[0] > t.b"], &[]);
}

#[test]
fn a_module_moves_whole_only_when_that_is_the_same() {
    Scene::renaming(&MODULE, &[]).gives(&["module.a > module.b"], &[]);
    Scene::renaming(&MODULE, &["delete module.a.t.z"]).gives(&MODULE_BY_RESOURCE, &[]);
    Scene::renaming(&MODULE, &["no-op module.b.t.z"]).gives(&MODULE_BY_RESOURCE, &[]);
    Scene::renaming(&MODULE, &["create module.a.t.z"]).gives(&MODULE_BY_RESOURCE, &[]);
    let mut targeted = Scene::renaming(&MODULE, &[]);
    targeted.stacks[0].plan.kind = PlanKind::Partial;
    targeted.gives(&MODULE_BY_RESOURCE, &[]);
}

#[test]
fn a_module_with_data_sources_moves_whole_only_if_the_state_is_known_to_lack_them() {
    let mut scene = Scene::renaming(&MODULE, &[]).declaring("module.b.data.t.d");
    scene.gives(&MODULE_BY_RESOURCE, &[]);
    assert_eq!(scene.plan().doubted_modules, 1);
    scene.stacks[0].plan.stored_data_modules = Some(Vec::new());
    scene.gives(&["module.a > module.b"], &[]);
    let destination = scene.pairs[0].to.of(&scene.stacks).address.module.clone();
    scene.stacks[0].plan.stored_data_modules = Some(vec![destination]);
    scene.gives(&MODULE_BY_RESOURCE, &[]);
}

#[test]
fn module_keys_move_with_the_call_or_one_by_one() {
    Scene::renaming(&[("module.a[0].t.x", "module.b[0].t.x"), ("module.a[1].t.x", "module.b[1].t.x")], &[])
        .gives(&["module.a > module.b"], &[]);
    Scene::renaming(&[("module.a[0].t.x", "module.a[\"p\"].t.x"), ("module.a[1].t.x", "module.a[\"q\"].t.x")], &[])
        .gives(&["module.a[0] > module.a[\"p\"]", "module.a[1] > module.a[\"q\"]"], &[]);
    Scene::renaming(&[("module.a.t.x", "module.a.module.c.t.x")], &[])
        .gives(&["module.a.t.x > module.a.module.c.t.x"], &[]);
}

#[test]
fn a_module_key_that_may_still_be_declared_is_not_moved_from() {
    let mut scene = Scene::renaming(&[("module.a[\"p\"].t.x[0]", "module.a[\"q\"].t.x[0]")], &[]);
    scene.gives(&["module.a[\"p\"].t.x[0] > module.a[\"q\"].t.x[0]"], &[]);
    let source = scene.pairs[0].from.of(&scene.stacks).address.module.clone();
    scene.stacks[0].plan.vanished_modules.insert(source);
    scene.gives(&["module.a[\"p\"] > module.a[\"q\"]"], &[]);
}

#[test]
fn a_rename_inside_a_renamed_module_uses_the_new_module_name() {
    Scene::renaming(&[MODULE[0], MODULE[1], ("module.a.t.old", "module.b.t.new"), ("t.r", "module.b.t.r")], &[])
        .gives(&["module.a > module.b", "t.r > module.b.t.r", "module.b.t.old > module.b.t.new"], &[]);
}

#[test]
fn a_modules_own_block_finishes_the_move() {
    Scene::renaming(&[("module.a.t.x", "module.b.t.x[0]")], &[])
        .with_block("module.b", "t.x", "t.x[0]")
        .gives(&["module.a > module.b"], &[]);
    Scene::renaming(&[("module.a[0].t.new", "module.a[\"k\"].t.new")], &[])
        .with_block("module.a", "t.old", "t.new")
        .gives(&["module.a[0] > module.a[\"k\"]"], &[]);
}

#[test]
fn a_block_joins_an_existing_chain_at_its_start_or_its_end() {
    Scene::renaming(&[("t.b", "t.c")], &[])
        .with_block("", "t.older", "t.old")
        .with_block("", "t.old", "t.c")
        .gives(&["t.b > t.older"], &[]);
    Scene::renaming(&[("t.b", "module.m.t.x[0]")], &[])
        .with_block("module.m", "t.x", "t.x[0]")
        .gives(&["t.b > module.m.t.x"], &[]);
    Scene::new(&["delete t.c t.b", "create t.d"])
        .pair("t.c", "t.d")
        .with_block("", "t.b", "t.c")
        .gives(&["t.c > t.d"], &[]);
}

#[test]
fn a_module_block_that_would_form_a_cycle_gives_way_to_resource_blocks() {
    Scene::renaming(&MODULE, &[]).with_block("", "module.a.t.p", "module.b.t.q").gives(&MODULE_BY_RESOURCE, &[]);
}

#[test]
fn a_move_that_existing_blocks_rule_out_is_named() {
    Scene::renaming(&[("t.b[0]", "t.d[0]"), ("t.p", "t.q")], &["no-op t.c[0]", "delete t.b[1]"])
        .with_block("", "t.b[0]", "t.c[0]")
        .gives(&["t.p > t.q"], &[ExistingBlocks]);
}

#[test]
fn blocks_in_unread_files_are_inferred_from_previous_addresses() {
    let mut scene = Scene::new(&["delete t.c t.b", "create t.d"]).pair("t.c", "t.d");
    scene.stacks[0].configuration.root.folder = None;
    scene.gives(&["t.c > t.d"], &[]);
}

#[test]
fn blocks_that_the_plan_has_not_seen_yet_are_not_written_again() {
    Scene::renaming(&BOTH_KEYS, &[]).with_block("", "t.a", "t.b").gives(&[], &[]);
}

#[test]
fn an_implied_move_that_a_block_turns_off_is_spelled_out() {
    Scene::renaming(&[("t.a[1]", "t.c")], &["no-op t.a t.a[0]"]).gives(&["t.a[0] > t.a", "t.a[1] > t.c"], &[]);
    Scene::new(&["delete t.z[0] t.z", "create t.b"])
        .pair("t.z[0]", "t.b")
        .declaring("t.z[0]")
        .gives(&["t.z > t.z[0]", "t.z[0] > t.b"], &[]);
}

#[test]
fn an_implied_move_to_the_wrong_key_is_called_off() {
    let scene = Scene::new(&["delete,create t.a t.a[0]", "delete t.a[1]"]).pair("t.a[1]", "t.a");
    scene.gives(&["t.a[1] > t.a"], &[]);
    assert_eq!(scene.plan().displaced, [scene.change(0, "t.a")]);
    Scene::new(&["delete,create t.a[0] t.a", "create t.a[1]"]).pair("t.a[0]", "t.a[1]").gives(&["t.a > t.a[1]"], &[]);
}

#[test]
fn a_block_continues_from_opentofus_implied_module_move() {
    let changes = ["no-op module.a[0].t.x module.a.t.x", "delete module.a[0].t.y module.a.t.y", "create t.y"];
    let mut scene = Scene::new(&changes).pair("module.a[0].t.y", "t.y");
    scene.stacks[0].plan.dialect = Dialect::OpenTofu;
    scene.gives(&["module.a[0].t.y > t.y"], &[]);
}

#[test]
fn no_part_of_a_shift_is_written() {
    Scene::renaming(&[("t.p", "t.q")], &["delete,create t.a[0]", "delete,create t.a[1]", "delete t.a[2]"])
        .pair("t.a[1]", "t.a[0]")
        .pair("t.a[2]", "t.a[1]")
        .gives(&["t.p > t.q"], &[StillDeclared, Occupied]);
}

#[test]
fn an_object_that_is_gone_but_still_listed_blocks_like_any_other() {
    let mut scene = Scene::renaming(&[("module.a.t.x[0]", "module.b.t.x[0]"), ("t.p", "t.q")], &[]);
    scene.stacks[0].plan.stale_entries = ["t.q", "module.b.t.x[1]"].map(|address| address.parse().unwrap()).to_vec();
    scene.gives(&["module.a.t.x[0] > module.b.t.x[0]"], &[StaleEntry]);
}

#[test]
fn old_engines_get_only_what_they_accept() {
    Scene::renaming(&[("t.a", "t.b")], &[]).on_version(0).gives(&[], &[NoMovedBlocks]);
    Scene::renaming(&[("t.a", "t.b"), ("t.c", "module.remote.t.c")], &[])
        .on_version(2)
        .gives(&["t.a > t.b"], &[RemoteModule]);
}

#[test]
fn many_module_instances_and_a_long_shift_stay_cheap() {
    let moves = (0..5_000).map(|n| (format!("module.a[{n}].t.old"), format!("module.a[\"k{n}\"].t.new")));
    let scene = Scene::renaming(&moves.collect::<Vec<_>>(), &[]).with_block("module.a", "t.old", "t.new");
    assert_eq!(scene.plan().len(), 5_000);

    let changes: Vec<_> = (0..5_000).map(|n| format!("delete,create t.a[{n}]")).collect();
    let shift =
        (1..5_000).fold(Scene::new(&changes), |scene, n| scene.pair(&format!("t.a[{n}]"), &format!("t.a[{}]", n - 1)));
    assert_eq!(shift.plan().unexpressed.len(), 4_999);
    assert_eq!(crate::moves::StatePlan::new(&shift.stacks, &shift.pairs).commands(&shift.stacks).len(), 5_000);
}
