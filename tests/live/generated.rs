//! tfmoved on generated changes, and the generator itself.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::case::expected::{Action, Address, Engine, Expected, Pending, Via};
use crate::generator::Seed;
use crate::generator::change::Change;
use crate::generator::judge::{Input, Outcome, outcomes};
use crate::generator::recipe::Replacement;
use crate::generator::run::Run;

const JUDGED: Range<u64> = 0..12;
const PROVED: Range<u64> = 0..5;

fn seeds(range: Range<u64>) -> Vec<Seed> {
    range.map(Seed).collect()
}

#[test]
#[ignore = "needs the engines and Vault: run through .ci/lab"]
fn no_move_is_wrong_and_most_true_ones_are_found() {
    let score = Run { keep: None, jobs: Some(2), prove: false }.judge(&seeds(JUDGED)).unwrap();
    assert!(score.passes(), "\n{score}");
    // Some true moves leave no evidence, so these floors only catch a matcher that has stopped trying.
    assert!(score.recall(Input::WithCode, |_| true).percent() >= 70, "\n{score}");
    assert!(score.recall(Input::PlanAlone, |_| true).percent() >= 60, "\n{score}");
}

#[test]
#[ignore = "needs the engines and Vault: run through .ci/lab"]
fn the_engine_confirms_the_true_moves_and_kept_cases_are_reused() {
    let folder = tempfile::tempdir().unwrap();
    let run = |prove| Run { keep: Some(folder.path().to_owned()), jobs: Some(2), prove }.judge(&seeds(PROVED)).unwrap();
    let score = run(true);
    assert_eq!(score.errors().count(), 0, "\n{score}");

    // Another apply would generate other passwords.
    let plan = || std::fs::read(folder.path().join("seed-0000/plan.json")).unwrap();
    let first = plan();
    assert_eq!(run(false).to_string(), score.to_string());
    assert!(plan() == first);
}

#[test]
fn one_seed_gives_one_project() {
    for seed in JUDGED {
        assert_eq!(Change::of(Seed(seed)), Change::of(Seed(seed)));
        assert_ne!(Change::of(Seed(seed)).before, Change::of(Seed(seed + 1)).before);
    }
}

#[test]
fn the_live_seeds_include_opentofu_a_second_server_and_state_moves() {
    for range in [JUDGED, PROVED] {
        let changes: Vec<_> = seeds(range).into_iter().map(Change::of).collect();
        let mut parts = changes.iter().flat_map(|change| &change.parts);
        assert!(parts.any(|part| part.recipe.replacement == Some(Replacement::OtherServer)));
        assert!(changes.iter().any(|change| change.expected.engine == Engine::Tofu));
        assert!(changes.iter().any(|change| change.expected.via == Via::State));
    }
}

#[test]
fn no_two_objects_share_an_address() {
    let is_distinct = |addresses: Vec<&Address>| addresses.iter().collect::<BTreeSet<_>>().len() == addresses.len();
    for seed in seeds(0..500) {
        let Change { parts, expected, .. } = Change::of(seed);
        assert!(is_distinct(parts.iter().flat_map(|part| &part.addresses).collect()), "{seed}");
        assert!(is_distinct(expected.moves.iter().map(|(_, to)| to).collect()), "{seed}");
    }
}

#[test]
fn a_plan_that_destroys_a_moved_object_contradicts_the_truth() {
    let change = Change::of(Seed(0));
    let moved = change.expected.moves.iter().map(|(_, to)| to.clone()).collect();
    assert!(change.confirm(&Pending::from([(Action::Delete, moved)])).is_err());
}

#[test]
fn any_move_that_is_neither_required_nor_allowed_is_wrong() {
    let pair = |from: &str, to: &str| (Address(from.to_owned()), Address(to.to_owned()));
    let moves = vec![pair("a", "b"), pair("c", "d")];
    let expected = Expected { moves, allowed: Some(vec![pair("e", "f")]), ..Expected::default() };
    assert_eq!(
        outcomes(&expected, &[pair("a", "b"), pair("c", "x"), pair("e", "f")].into()),
        [(pair("a", "b"), Outcome::Found), (pair("c", "d"), Outcome::Missed), (pair("c", "x"), Outcome::Wrong)]
    );
}
