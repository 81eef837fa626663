//! Seeded properties of matching, on recorded plans that are shuffled, renamed and cut.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::recorded::{self, Pairs, Recorded, moves_of};

static CASES: LazyLock<Vec<Recorded>> =
    LazyLock::new(|| recorded::all().into_iter().filter(|case| !case.answer("moves").is_empty()).collect());

/// `PROPTEST_CASES` raises the number, for fuzzing.
pub fn seeded(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..Config::default() }
}

fn scrambled(seed: u64, text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    (seed, text).hash(&mut hasher);
    hasher.finish()
}

fn moves(plan: &Value, case: Option<&Recorded>) -> Pairs {
    moves_of(
        &tfmoved::analyse(plan.to_string().as_bytes(), case.map(|case| case.folder.join("after")).as_deref()).unwrap(),
    )
}

fn shuffle(value: &mut Value, seed: u64) {
    for (key, member) in value.as_object_mut().into_iter().flatten() {
        if let ("resource_changes" | "resources" | "child_modules", Some(items)) = (key.as_str(), member.as_array_mut())
        {
            items.sort_by_cached_key(|item| scrambled(seed, &item.to_string()));
            items.iter_mut().for_each(|item| shuffle(item, seed));
        }
        shuffle(member, seed);
    }
}

/// Gives every resource and module call another name, which sorts elsewhere and resembles no other.
struct Renaming {
    seed: u64,
    types: Vec<String>,
}

impl Renaming {
    fn name(&self, name: &str) -> String {
        // Letters only, as a number would read as a generation.
        scrambled(self.seed, name).to_string().bytes().map(|digit| char::from(digit - b'0' + b'k')).collect()
    }

    fn address(&self, address: &str) -> String {
        let (mut renamed, mut word, mut previous) = (String::new(), String::new(), String::new());
        let (mut is_quoted, mut is_escaped) = (false, false);
        for character in address.chars().chain(['.']) {
            if !is_quoted && (character.is_alphanumeric() || "_-".contains(character)) {
                word.push(character);
                continue;
            }
            let is_name = !word.is_empty() && (previous == "module" || self.types.contains(&previous));
            renamed += &if is_name { self.name(&word) } else { word.clone() };
            renamed.push(character);
            previous = if is_name { String::new() } else { word.clone() };
            word.clear();
            is_quoted ^= character == '"' && !is_escaped;
            is_escaped = character == '\\' && !is_escaped;
        }
        renamed.pop();
        renamed
    }

    fn apply(&self, value: &mut Value) {
        let is_resource = value.get("mode").is_some() && value.get("address").is_some();
        value.as_array_mut().into_iter().flatten().for_each(|item| self.apply(item));
        for (key, member) in value.as_object_mut().into_iter().flatten() {
            match (key.as_str(), &mut *member) {
                ("before" | "after" | "constant_value", _) => {}
                ("values", _) if is_resource => {}
                ("address" | "previous_address" | "module_address", Value::String(text)) => *text = self.address(text),
                ("name", Value::String(text)) if is_resource => *text = self.name(text),
                ("references", Value::Array(items)) => {
                    items.iter_mut().for_each(|item| *item = self.address(item.as_str().unwrap()).into())
                }
                ("module_calls", Value::Object(calls)) => {
                    *calls = std::mem::take(calls).into_iter().map(|(name, call)| (self.name(&name), call)).collect();
                    calls.values_mut().for_each(|call| self.apply(call));
                }
                _ => self.apply(member),
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn input_order_changes_nothing(case: Index, seed: u64) {
        let case = case.get(&CASES);
        let mut plan = case.plan();
        let original = moves(&plan, Some(case));
        shuffle(&mut plan, seed);
        prop_assert_eq!(moves(&plan, Some(case)), original, "{}", case.name);
    }

    #[test]
    fn consistently_changed_names_change_no_pair_unless_a_name_raised_a_doubt(case: Index, seed: u64) {
        let case = case.get(&CASES);
        let report: Value = serde_json::from_str(&case.run(&["--format", "json"]).0).unwrap();
        let is_about_names = |question: &Value| question["guard"] == "rotation" || question["guard"] == "blue-green";
        prop_assume!(!report["undecided"].as_array().unwrap().iter().any(is_about_names));
        let mut plan = case.plan();
        let changes = plan["resource_changes"].as_array().unwrap();
        let types = changes.iter().map(|change| change["type"].as_str().unwrap()).chain(["aws_iam_policy_document"]).map(str::to_owned).collect();
        let renaming = Renaming { seed, types };
        let expected: Pairs = moves(&plan, None).iter().map(|(from, to)| (renaming.address(from), renaming.address(to))).collect();
        renaming.apply(&mut plan);
        prop_assert_eq!(moves(&plan, None), expected, "{}", case.name);
    }
}

/// Takes one end of each true move out of its plan in turn, with the code and without.
fn no_substitute_is_found(action: &str, end: fn(&(String, String)) -> &String) {
    let pairs: Vec<_> =
        CASES.iter().flat_map(|case| case.answer("moves").into_iter().map(move |pair| (case, pair))).collect();
    // Without its one user, the old list is unused, and its values are nobody's.
    let leaves_no_owners = |name: &str| action == "delete" && name == "list-reordered-in-a-renamed-module";
    pairs.par_iter().filter(|(case, _)| !leaves_no_owners(&case.name)).for_each(|(case, pair)| {
        let mut plan = case.plan();
        let is_kept =
            |change: &Value| change["address"] != **end(pair) || change["change"]["actions"] != json!([action]);
        plan["resource_changes"].as_array_mut().unwrap().retain(is_kept);
        if action == "delete" {
            plan.as_object_mut().unwrap().remove("prior_state");
        }
        for code in [Some(*case), None] {
            assert_eq!(case.wrong_among(&moves(&plan, code)), Pairs::new(), "{} without {}", case.name, end(pair));
        }
    });
}

#[test]
fn without_its_true_create_a_delete_finds_no_substitute() {
    no_substitute_is_found("create", |(_, to)| to);
}

#[test]
fn without_its_true_delete_a_create_finds_no_substitute() {
    no_substitute_is_found("delete", |(from, _)| from);
}

#[test]
fn an_unchanged_plan_gives_no_move_and_no_hazard() {
    for case in CASES.iter() {
        let mut plan = case.plan();
        let changes = plan["resource_changes"].as_array_mut().unwrap();
        changes.retain(|entry| entry["change"]["before"].is_object() && entry.get("deposed").is_none());
        for entry in changes {
            entry["change"] = json!({ "actions": ["no-op"], "before": entry["change"]["before"], "after": entry["change"]["before"] });
        }
        let findings = tfmoved::analyse(plan.to_string().as_bytes(), None).unwrap();
        assert_eq!((findings.moves.len(), findings.hazards.len()), (0, 0), "{}", case.name);
    }
}
