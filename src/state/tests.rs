//! `tests/live/differential.rs` compares the same moves with the engines' own.

use serde_json::{Value, json};

use super::{State, StateError, States, carry_out};
use crate::moves::Operation;
use crate::stack::StackId;

/// Each is `NAME DEPENDENCY…`, of the type `t`.
fn state(resources: &[&str]) -> State {
    let resource = |line: &&str| {
        let mut words = line.split(' ');
        let name = words.next().unwrap();
        let dependencies: Vec<String> = words.map(|other| format!("t.{other}")).collect();
        json!({ "mode": "managed", "type": "t", "name": name, "later": 1, "instances": [
            { "attributes": { "id": name }, "dependencies": dependencies, "new_field": [0.10] },
        ] })
    };
    let resources: Vec<Value> = resources.iter().map(resource).collect();
    State::parse(
        &json!({ "version": 4, "serial": 7, "lineage": "l", "extra": true, "resources": resources }).to_string(),
    )
    .unwrap()
}

/// An address that starts with `2:` is in a second state, which was empty.
fn moved(state: State, moves: &[(&str, &str)]) -> Result<Vec<Value>, StateError> {
    let place =
        |text: &str| (StackId::at(usize::from(text.starts_with("2:"))), text.trim_start_matches("2:").parse().unwrap());
    let operation = |(from, to): &(&str, &str)| {
        let ((from_stack, from), (to_stack, to)) = (place(from), place(to));
        Operation { from_stack, from, to_stack, to }
    };
    let operations: Vec<Operation> = moves.iter().map(operation).collect();
    let states = States::from([(StackId::at(0), state), (StackId::at(1), State::empty())]);
    let states = carry_out(&states, &operations.iter().collect::<Vec<_>>()).map_err(|(_, cause)| cause)?;
    Ok(states.values().map(|state| serde_json::from_str(&state.successor()).unwrap()).collect())
}

fn dependencies(state: &Value) -> Vec<String> {
    let resources = state["resources"].as_array().unwrap().iter();
    let instances = resources.flat_map(|own| own["instances"].as_array().unwrap());
    instances
        .map(|own| format!("{} {}", own["attributes"]["id"], own["dependencies"]).replace(['"', '[', ']'], ""))
        .collect()
}

#[test]
fn fields_that_are_not_known_are_kept_digit_for_digit() {
    let text = state(&["a"]).backup().replace("0.1", "0.10000000000000000000001");
    let after = moved(State::parse(&text).unwrap(), &[("t.a", "module.m[\"k\"].t.b[2]")]).unwrap().remove(0);
    let mut wanted: Value = serde_json::from_str(&text).unwrap();
    wanted["serial"] = 8.into();
    (wanted["resources"][0]["module"], wanted["resources"][0]["name"]) = ("module.m[\"k\"]".into(), "b".into());
    wanted["resources"][0]["instances"][0]["index_key"] = 2.into();
    assert_eq!(after, wanted);
    assert!(after.to_string().contains("0.10000000000000000000001"));
}

#[test]
fn dependencies_follow_a_swap_and_stay_with_their_state() {
    let swapped = moved(state(&["a", "b a", "c a b"]), &[("t.a", "t.b"), ("t.b", "t.a")]).unwrap();
    assert_eq!(dependencies(&swapped[0]), ["b t.b", "a ", "c t.a,t.b"]);
    let split = moved(state(&["a", "b a", "c a b", "d c"]), &[("t.b", "2:t.x"), ("t.c", "2:module.m[0].t.y")]).unwrap();
    assert_eq!(
        (dependencies(&split[0]), dependencies(&split[1])),
        (vec!["a ".into(), "d null".into()], vec!["b null".into(), "c t.x".into()])
    );
}

#[test]
fn resources_that_merge_do_not_come_to_depend_on_themselves() {
    let merged = moved(state(&["a", "b a", "c a b", "d c"]), &[("t.a", "t.x[0]"), ("t.c", "t.x[1]")]).unwrap();
    assert_eq!(dependencies(&merged[0]), ["b null", "d t.x", "a ", "c null"]);
}

#[test]
fn other_formats_missing_sources_and_taken_addresses_are_refused() {
    assert!(matches!(State::parse(r#"{"version": 3, "modules": []}"#), Err(StateError::Format(3))));
    assert!(matches!(State::parse(r#"{"version": 5}"#), Err(StateError::Format(5))));
    assert!(matches!(moved(state(&["a"]), &[("t.a[0]", "t.b")]), Err(StateError::Missing(_))));
    assert!(matches!(moved(state(&["a", "b"]), &[("t.a", "t.b")]), Err(StateError::Occupied(_))));
}
