//! The commands that run the engine, beside one `terraform plan` of the same moves.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

const MOVES: usize = 300;
const MAX_PLANS: f64 = 2.5;
const TFMOVED: &str = env!("CARGO_BIN_EXE_tfmoved");
const COMMANDS: [(&str, &[&str]); 3] =
    [("terraform", &["plan"]), (TFMOVED, &["script", "--verify"]), (TFMOVED, &["migrate", "--yes"])];
const ROUNDS: usize = 7;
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

    // They take turns, so that a slow minute of the machine falls on all three.
    let mut fastest = [f64::INFINITY; 3];
    for _ in 0..ROUNDS {
        for (seconds, (program, arguments)) in fastest.iter_mut().zip(COMMANDS) {
            fs::write(folder.join(STATE), &state).unwrap();
            *seconds = seconds.min(run(folder, program, arguments));
        }
    }
    let costs = fastest.map(|seconds| seconds / fastest[0]);
    println!("| Command | Seconds | Plans |\n| --- | ---: | ---: |");
    for (((program, arguments), seconds), plans) in COMMANDS.iter().zip(fastest).zip(costs) {
        let name = Path::new(program).file_name().unwrap().display();
        println!("| `{name} {}` | {seconds:.2} | {plans:.2} |", arguments.join(" "));
    }
    run(folder, "terraform", &["plan", "-detailed-exitcode"]);
    costs.iter().all(|plans| *plans <= MAX_PLANS)
}
