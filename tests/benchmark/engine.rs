//! The commands that run the engine, beside one `terraform plan` of the same moves.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use crate::RUNS;

const MOVES: usize = 300;
const MAX_PLANS: f64 = 2.5;
const TFMOVED: &str = env!("CARGO_BIN_EXE_tfmoved");
const STATE: &str = "terraform.tfstate";

/// Its seconds. With `-detailed-exitcode`, a plan that has changes fails.
fn run(folder: &Path, program: &str, arguments: &[&str]) -> f64 {
    let mut command = Command::new(program);
    command.args(arguments).current_dir(folder).env("TFMOVED_BACKUP_DIR", folder);
    let start = Instant::now();
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {program}: {error}"));
    assert!(output.status.success(), "{program} {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    start.elapsed().as_secs_f64()
}

/// Prints a table, and returns whether it meets the target.
pub fn benchmark() -> bool {
    assert!(std::env::var_os("TFMOVED_LAB").is_some(), "run this through .ci/lab, which keeps the engine offline");
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    let declare = |repetition: &str, prefix: &str| {
        let names = format!("locals {{\n  names = [for n in range({MOVES}) : \"team${{n}}\"]\n}}\n");
        let pets = format!("resource \"random_pet\" \"team\" {{\n  {repetition}\n  prefix = {prefix}\n}}\n");
        fs::write(folder.join("main.tf"), names + &pets).unwrap();
    };
    declare("count = length(local.names)", "local.names[count.index]");
    run(folder, "terraform", &["init"]);
    run(folder, "terraform", &["apply", "-auto-approve"]);
    let state = fs::read(folder.join(STATE)).unwrap();
    declare("for_each = toset(local.names)", "each.key");

    let fastest = |program: &str, arguments: &[&str]| {
        let from_the_start = |_| {
            fs::write(folder.join(STATE), &state).unwrap();
            run(folder, program, arguments)
        };
        (0..RUNS).map(from_the_start).min_by(f64::total_cmp).unwrap()
    };
    let plan = fastest("terraform", &["plan"]);
    println!("| Command | Seconds | Plans |\n| --- | ---: | ---: |\n| `terraform plan` | {plan:.2} | 1 |");
    let costs = [["script", "--verify"], ["migrate", "--yes"]].map(|arguments| {
        let seconds = fastest(TFMOVED, &arguments);
        println!("| `tfmoved {}` | {seconds:.2} | {:.1} |", arguments.join(" "), seconds / plan);
        seconds / plan
    });
    run(folder, "terraform", &["plan", "-detailed-exitcode"]);
    costs.iter().all(|plans| *plans <= MAX_PLANS)
}
