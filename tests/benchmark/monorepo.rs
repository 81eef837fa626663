//! `check --recursive --base HEAD --no-plan` on a git repository of many modules, of which a few have changed.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use super::{file, measure};

const MODULES: usize = 400;
const FILES_EACH: usize = 5;
const QUEUES_EACH: usize = 8;
/// The first two call another module, and the last is called by four.
const CHANGED: [usize; 3] = [7, 123, 395];
const MAX_SECONDS: f64 = 0.5;

fn folder(module: usize) -> String {
    format!("team_{}/service_{module}", module / 20)
}

/// In a module that is refactored, the first queue has another label.
fn code(module: usize, part: usize, is_refactored: bool) -> String {
    let queue = |number: usize| {
        let label = if is_refactored && number == 0 { "orders".to_owned() } else { format!("queue_{number}") };
        format!(
            r#"resource "aws_sqs_queue" "{label}" {{
  name = "${{var.name}}-{module}-{number}"
  tags = {{ Team = "team-{module}" }}
}}

resource "aws_ssm_parameter" "url_{number}" {{
  name  = "/${{var.name}}/{module}/{number}"
  type  = "String"
  value = aws_sqs_queue.{label}.url
}}

"#
        )
    };
    let mut code: String = (part * QUEUES_EACH..(part + 1) * QUEUES_EACH).map(queue).collect();
    if part == 0 {
        code += "variable \"name\" {}\n";
    } else if part == 1 && !module.is_multiple_of(5) {
        let shared = folder(module - module % 5);
        code +=
            &format!("module \"shared\" {{\n  source = \"../../{shared}\"\n  name = \"${{var.name}}-{module}\"\n}}\n");
    }
    code
}

/// Prints a table, and returns whether it meets the target.
pub fn benchmark() -> bool {
    let (top, output) = (file("monorepo"), file("output"));
    let _ = fs::remove_dir_all(&top);
    let write = |module: usize, part: usize, is_refactored: bool| {
        let folder = top.join(folder(module));
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join(format!("part_{part}.tf")), code(module, part, is_refactored)).unwrap();
    };
    (0..MODULES).for_each(|module| (0..FILES_EACH).for_each(|part| write(module, part, false)));
    let settings = "-c user.name=Test -c user.email=test@example.com -c commit.gpgsign=false -c maintenance.auto=false";
    for words in ["init", "add --all", "commit --no-verify --message first"] {
        let output = Command::new("git").current_dir(&top).args(settings.split(' ')).args(words.split(' ')).output();
        assert!(output.as_ref().is_ok_and(|own| own.status.success()), "git {words}: {output:?}");
    }
    CHANGED.into_iter().for_each(|module| write(module, 0, true));

    let arguments = ["check", "--recursive", "--base", "HEAD", "--no-plan", "--format", "json"];
    let cost = measure(env!("CARGO_BIN_EXE_tfmoved"), &arguments, &top, &output);
    let report: serde_json::Value = serde_json::from_slice(&fs::read(output).unwrap()).unwrap();
    let line = |found: &serde_json::Value| {
        let [module, from, to] = ["module", "from", "to"].map(|key| found[key].as_str().unwrap());
        format!("{} {from} {to}", module.rsplit('_').next().unwrap())
    };
    let found: BTreeSet<String> = report["moves"].as_array().unwrap().iter().map(line).collect();
    assert_eq!(found, CHANGED.map(|module| format!("{module} aws_sqs_queue.queue_0 aws_sqs_queue.orders")).into());
    assert_eq!(report["totals"]["after"]["destroy"], 0);

    println!("| Files | Modules | Changed | Seconds | Memory, MB |\n|{}", " ---: |".repeat(5));
    let (files, changed) = (MODULES * FILES_EACH, CHANGED.len());
    println!("| {files} | {MODULES} | {changed} | {:.2} | {:.0} |", cost.seconds, cost.peak_bytes / 1e6);
    cost.seconds <= MAX_SECONDS
}
