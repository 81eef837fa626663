//! `cargo bench [-- SHAPE...]`: time, memory and growth on large plans, beside `jq empty` on the same file.
//! `.ci/lab --no-servers cargo bench -- engine` times the commands that run the engine.
//! `cargo bench -- monorepo` times `--no-plan` on a large git repository.
//!
//! It prints the tables of `docs/benchmarks.md`, and fails on a wrong answer or a missed target.

mod code;
mod engine;
mod monorepo;
mod plans;

use std::collections::BTreeSet;
use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use wait4::Wait4;

const SIZES: [usize; 2] = [10_000, 100_000];
const PLAN: &str = "root/plan.json";
const PROGRAM: &str = env!("CARGO_BIN_EXE_tfmoved");
const RUNS: usize = 3;
const TURNS: usize = 3;
const OUTPUTS: [&[&str]; 4] = [&["report", "--format", "json"], &["report", "-v"], &["blocks"], &["script"]];
/// The targets beside `jq` are for these. The other shapes are held to growth alone.
const COMPARED_WITH_JQ: usize = 5;
const MAX_SHARE_OF_JQ: f64 = 0.2;
const MAX_MEMORY_FACTOR: f64 = 2.0;
const MAX_GROWTH: f64 = 15.0;

struct Cost {
    seconds: f64,
    peak_bytes: f64,
}

/// The fastest of a few runs. The last one's stdout is left in `output`.
fn measure(program: &str, arguments: &[&str], plan: &Path, output: &Path) -> Cost {
    let run = |_| {
        let mut command = Command::new(program);
        command.args(arguments).arg(plan).stdout(File::create(output).unwrap()).stderr(Stdio::null());
        let start = Instant::now();
        let usage = command.spawn().unwrap_or_else(|error| panic!("cannot run {program}: {error}")).wait4().unwrap();
        assert!(matches!(usage.status.code(), Some(0 | 2)), "{program} {arguments:?}: {}", usage.status);
        Cost { seconds: start.elapsed().as_secs_f64(), peak_bytes: usage.rusage.maxrss as f64 }
    };
    (0..RUNS).map(run).min_by(|a, b| a.seconds.total_cmp(&b.seconds)).unwrap()
}

/// A child inherits its parent's peak memory, so whatever needs much runs in a process of its own.
fn in_child(arguments: &[&str]) {
    assert!(
        Command::new(std::env::current_exe().unwrap()).args(arguments).status().unwrap().success(),
        "{arguments:?}"
    );
}

fn file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

fn generate(shape: &str, size: usize) {
    let (plan, folder) = (plans::build(shape, size), file(PLAN).with_file_name(""));
    let _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(folder.join("app")).unwrap();
    let mut written = BufWriter::new(File::create(file(PLAN)).unwrap());
    plan.write(&mut written).unwrap();
    // Otherwise the system writes it to disk during the first runs, on one of their cores.
    written.into_inner().unwrap().sync_all().unwrap();
    code::files(shape, size).into_iter().for_each(|(name, text)| std::fs::write(folder.join(name), text).unwrap());
    std::fs::write(file("answer.json"), serde_json::to_vec(&plan.moves).unwrap()).unwrap();
}

fn check_answer() {
    let report: serde_json::Value = serde_json::from_slice(&std::fs::read(file("output")).unwrap()).unwrap();
    let end = |found: &serde_json::Value, key: &str| found[key].as_str().unwrap().to_owned();
    let found: BTreeSet<(String, String)> =
        report["moves"].as_array().unwrap().iter().map(|found| (end(found, "from"), end(found, "to"))).collect();
    let answer: BTreeSet<(String, String)> =
        serde_json::from_slice(&std::fs::read(file("answer.json")).unwrap()).unwrap();
    assert!(found == answer, "{} moves found, {} expected", found.len(), answer.len());
}

/// Prints a row, and returns whether it meets the targets.
fn benchmark(shape: &str, is_compared_with_jq: bool) -> bool {
    let (plan, output) = (file(PLAN), file("output"));
    let [small, large] = SIZES.map(|size| {
        in_child(&["--generate", shape, &size.to_string()]);
        OUTPUTS.map(|arguments| {
            let cost = measure(PROGRAM, arguments, &plan, &output);
            if arguments == OUTPUTS[0] {
                in_child(&["--check"]);
            }
            cost
        })
    });
    // They take turns, as a shared machine has slow spells.
    let turn = |_| [measure(PROGRAM, OUTPUTS[0], &plan, &output), measure("jq", &["empty"], &plan, &output)];
    let turns: Vec<[Cost; 2]> = (0..if is_compared_with_jq { TURNS } else { 1 }).map(turn).collect();
    let [seconds, jq] = [0, 1].map(|side| turns.iter().map(|own| own[side].seconds).fold(f64::INFINITY, f64::min));
    let files = walkdir::WalkDir::new(plan.with_file_name("")).into_iter().flatten();
    let bytes: f64 =
        files.filter(|own| own.file_type().is_file()).map(|own| own.metadata().unwrap().len() as f64).sum();
    let (share, memory) = (seconds / jq, large[0].peak_bytes / bytes);
    let most = large.iter().map(|cost| cost.peak_bytes).fold(0.0, f64::max) / 1e6;
    let growth: Vec<f64> = small.iter().zip(&large).map(|(small, large)| large.seconds / small.seconds).collect();
    let growths: String = growth.iter().map(|growth| format!(" {growth:.1} |")).collect();
    println!(
        "| {shape} | {:.0} | {:.2} | {share} | {memory:.1} | {most:.0} |{growths}",
        bytes / 1e6,
        seconds,
        share = if code::files(shape, 0).is_empty() { format!("{share:.2}") } else { "-".to_owned() },
    );
    growth.iter().all(|growth| *growth <= MAX_GROWTH)
        && (!is_compared_with_jq || share <= MAX_SHARE_OF_JQ && memory <= MAX_MEMORY_FACTOR)
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<&str>>()[..] {
        ["--generate", shape, size] => generate(shape, size.parse().unwrap()),
        ["--check"] => check_answer(),
        ["engine"] if engine::benchmark() => {}
        ["monorepo"] if monorepo::benchmark() => {}
        ["engine" | "monorepo"] => return ExitCode::FAILURE,
        chosen => {
            println!(
                "| Shape | MB | Seconds | Share of jq | Memory / input | Most memory, MB | Growth: JSON | text | blocks | script |"
            );
            println!("| --- |{}", " ---: |".repeat(9));
            let shapes =
                plans::SHAPES.iter().enumerate().filter(|(_, shape)| chosen.is_empty() || chosen.contains(shape));
            let mut missed: Vec<&str> = shapes
                .filter(|(position, shape)| !benchmark(shape, *position < COMPARED_WITH_JQ))
                .map(|(_, shape)| *shape)
                .collect();
            if chosen.is_empty() {
                println!();
                missed.extend((!monorepo::benchmark()).then_some("monorepo"));
            }
            if !missed.is_empty() {
                eprintln!("missed a target: {}", missed.join(", "));
                return ExitCode::FAILURE;
            }
        }
    }
    ExitCode::SUCCESS
}
