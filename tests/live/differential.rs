//! `migrate` edits states in memory. For random moves, the result must be that of the engine's own `state mv`.

use std::collections::BTreeMap;
use std::fs;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

use crate::lab::{Backend, Engine, Lab, Outcome, Project};
use crate::moving::{NOTHING, counted, keyed, thing};

const STATES: [&str; 2] = ["east", "west"];
const OBJECTS: usize = 9;
const KEYS: [&str; OBJECTS] = ["a", "b", "c", "0", "1", "é <x>", "a.b", "a\"b", "[0]"];

/// Deals the objects out over plain, counted and keyed resources and modules. Gives each one's state and address.
fn deal(dice: &mut ChaCha8Rng, projects: &[Project; 2]) -> BTreeMap<String, (usize, String)> {
    let mut names: Vec<String> = (0..OBJECTS).map(|number| format!("object{number}")).collect();
    names.shuffle(dice);
    let mut hands: BTreeMap<(usize, usize), Vec<&str>> = BTreeMap::new();
    names
        .iter()
        .for_each(|name| hands.entry((dice.random_range(0..2), dice.random_range(0..4))).or_default().push(name));
    let (mut places, mut code) = (BTreeMap::new(), ["locals {}\n".to_owned(), "locals {}\n".to_owned()]);
    for ((state, form), hand) in hands {
        let label = format!("{}_{}", STATES[state], ["plain", "list", "map", "module"][form]);
        let pairs =
            KEYS.iter().zip(&hand).map(|(key, name)| format!("{key:?} = {name:?}")).collect::<Vec<_>>().join(", ");
        code[state] += &match form {
            0 => hand.iter().enumerate().map(|(at, name)| thing(&format!("{label}{at}"), name)).collect(),
            1 => counted(&label, &hand),
            2 => keyed(&label, &pairs),
            _ => {
                format!("module {label:?} {{\nsource = \"../child\"\nfor_each = {{ {pairs} }}\nname = each.value\n}}\n")
            }
        };
        for (at, name) in hand.into_iter().enumerate() {
            let address = match form {
                0 => format!("terraform_data.{label}{at}"),
                1 => format!("terraform_data.{label}[{at}]"),
                2 => format!("terraform_data.{label}[{:?}]", KEYS[at]),
                _ => format!("module.{label}[{:?}].terraform_data.this", KEYS[at]),
            };
            places.insert(name.to_owned(), (state, address));
        }
    }
    projects.iter().zip(code).for_each(|(project, code)| project.write("main.tf", &code));
    places
}

fn resources(text: &str) -> Value {
    serde_json::from_str::<Value>(text).unwrap()["resources"].take()
}

fn compare(engine: Engine, seed: u64) {
    let (lab, mut dice) = (Lab::new(), ChaCha8Rng::seed_from_u64(seed));
    let projects = STATES.map(|name| lab.project(name, engine, Backend::Local));
    lab.write(
        "child/main.tf",
        "variable \"name\" {}\nresource \"terraform_data\" \"this\" {\ntriggers_replace = var.name\n}\n",
    );
    let before = deal(&mut dice, &projects);
    projects.iter().for_each(Project::apply);
    let after = deal(&mut dice, &projects);
    let moves: Vec<_> = before.values().zip(after.values()).filter(|(from, to)| from != to).collect();

    // Everything leaves for a third file first, so that no address is taken.
    let judge = lab.project("judge", engine, Backend::Local);
    for (name, project) in STATES.iter().zip(&projects) {
        fs::copy(project.folder.join("terraform.tfstate"), judge.folder.join(name)).unwrap();
    }
    let state_mv = |from_file: &str, from: &str, to_file: &str, to: &str| {
        judge.run(&["state", "mv", &format!("-state={from_file}"), &format!("-state-out={to_file}"), from, to]);
    };
    let parked = |number: usize| format!("terraform_data.parked[{number}]");
    for (number, ((state, from), _)) in moves.iter().enumerate() {
        state_mv(STATES[*state], from, "parking", &parked(number));
    }
    for (number, (_, (state, to))) in moves.iter().enumerate() {
        state_mv("parking", &parked(number), STATES[*state], to);
    }

    let mut migrate =
        projects[0].tfmoved_command(&["migrate", "--yes", "--engine", engine.name(), STATES[0], STATES[1]]);
    for (from, to) in &moves {
        migrate.arg("--pair").args([from, to].map(|(state, address)| format!("{}:{address}", STATES[*state])));
    }
    Outcome::of(migrate.current_dir(lab.root())).exits(0);
    for (name, project) in STATES.iter().zip(&projects) {
        assert_eq!(resources(&project.read("terraform.tfstate")), resources(&judge.read(name)), "seed {seed}");
        assert_eq!(project.pending(), NOTHING, "seed {seed}");
    }
}

#[test]
#[ignore = "needs the engines and servers: run through .ci/lab"]
fn moves_in_memory_give_the_states_that_the_engines_give() {
    (0..8).for_each(|seed| compare([Engine::Terraform, Engine::Tofu][seed as usize % 2], seed));
}
