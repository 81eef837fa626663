//! One set of blocks for several states of one root module.

use super::scene::Scene;
use crate::moves::Obstacle::OtherEnvironment;

#[test]
fn a_rename_is_written_once_whatever_keys_each_state_has() {
    let dev = Scene::renaming(&[("t.a[\"x\"]", "t.b[\"x\"]")], &[]);
    let prod = Scene::renaming(&[("t.a[\"y\"]", "t.b[\"y\"]")], &["delete t.a[\"gone\"]"]);
    dev.with_workspace(prod).gives(&["t.a > t.b"], &[]);
}

#[test]
fn a_whole_resource_does_not_carry_another_states_object_to_a_wanted_address() {
    let dev = Scene::renaming(&[("t.a[\"x\"]", "t.b[\"x\"]")], &[]);
    let prod = Scene::new(&["delete t.a[\"y\"]", "create t.b[\"y\"]"]);
    dev.with_workspace(prod).gives(&["t.a[\"x\"] > t.b[\"x\"]"], &[]);
}

#[test]
fn only_the_blocks_that_no_state_contradicts_are_written() {
    let state = |first, second| Scene::renaming(&[("t.a[0]", first), ("t.a[1]", second), ("t.x", "t.y")], &[]);
    let (red, blue) = ("t.a[\"red\"]", "t.a[\"blue\"]");
    state(red, blue).with_workspace(state(blue, red)).gives(&["t.x > t.y"], &[OtherEnvironment; 4]);
}

#[test]
fn no_block_moves_from_a_key_that_another_state_still_declares() {
    let dev = Scene::renaming(&[("t.a[\"x\"]", "t.a[\"y\"]")], &[]);
    dev.with_workspace(Scene::new(&["no-op t.a[\"x\"]"])).gives(&[], &[OtherEnvironment]);
}

#[test]
fn an_implied_move_that_another_states_block_turns_off_is_spelled_out() {
    let dev = Scene::renaming(&[("t.old", "t.a[1]")], &["no-op t.a[0]"]);
    let prod = Scene::new(&["no-op t.a[0] t.a"]);
    dev.with_workspace(prod).gives(&["t.old > t.a[1]", "t.a > t.a[0]"], &[]);
}

#[test]
fn an_import_is_not_written_where_another_state_would_take_the_object_too() {
    let mut dev = Scene::renaming(&[("aws_vpc.a", "aws_vpc.b")], &[]);
    dev.handovers = std::mem::take(&mut dev.pairs);
    dev.gives(&["removed aws_vpc.a", "import aws_vpc.b"], &[]);
    dev.with_workspace(Scene::new(&["create aws_vpc.b"])).gives(&[], &[OtherEnvironment]);
}
