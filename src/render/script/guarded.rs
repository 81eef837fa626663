//! The script that checks each state, moves in a private copy, and pushes.
//!
//! What differs from script to script comes first, so that a reviewer can stop at the machinery.

use super::{Target, eviction_comment, folder_word};
use crate::address::{InstanceAddress, InstanceKey};
use crate::engine::Access;
use crate::moves::{Fingerprint, Push, StatePlan, Step, Whereabouts};
use crate::stack::{Stack, StackId};
use crate::text::{counted, html_escaped, printable, shell_word};

const MACHINERY: &str = include_str!("machinery.sh");
const THROUGH_PLAN: &str = include_str!("through_plan.sh");
const THROUGH_LINK: &str = include_str!("through_link.sh");

pub(crate) fn guarded(plan: &StatePlan, pushes: &[Push], stacks: &[Stack], targets: &[Target<'_>]) -> String {
    if pushes.is_empty() {
        return "#!/bin/sh\n# Written by tfmoved, which found nothing to move.\n".to_owned();
    }
    let numbers = |chosen: &dyn Fn(&Push) -> bool| {
        let numbers: Vec<_> =
            pushes.iter().filter(|push| chosen(push)).map(|push| number(push.stack).to_string()).collect();
        numbers.join(" ")
    };
    let function =
        |name: &str, body: &dyn Fn(&Push, &Target<'_>) -> Vec<String>| dispatch(name, "$state", pushes, targets, body);
    let moves = function("moves", &|push, target| push.steps.iter().map(|step| line(step, target)).collect());
    let releases = function("releases", &|push, target| {
        push.kept.iter().map(|kept| format!("drop {}", target.word(kept))).collect()
    });
    let name = dispatch("name", "$1", pushes, targets, &|_, target| {
        vec![format!("printf %s {}", shell_word(&printable(&target.stack.label)))]
    });
    let engine = function("engine", &|_, target| engine_lines(target));
    let objects = function("objects", &|push, target| {
        let lineage =
            target.stack.plan.written_revision().map(|own| format!("-\t?\tlineage {}\n", in_json(&own.lineage)));
        let emptiness = push.starts_empty.then(|| "-\t?\tempty\n".to_owned());
        let landmarks =
            push.landmarks.iter().map(|(address, own)| format!("{}\t?\t{}\n", as_in_state(address), mark(own)));
        let rows: String =
            lineage.into_iter().chain(emptiness).chain(push.objects.iter().map(row)).chain(landmarks).collect();
        vec![format!("cat <<'OBJECTS'\n{rows}OBJECTS")]
    });
    let mut helpers = String::new();
    for (text, is_needed) in [
        (THROUGH_PLAN, (|own| own.behind_plan.is_some()) as fn(&Access) -> bool),
        (THROUGH_LINK, |own| own.state_path.is_some()),
    ] {
        helpers.extend(
            pushes.iter().any(|push| is_needed(&targets[push.stack].access)).then(|| text.replace("\r\n", "\n") + "\n"),
        );
    }
    let (count, evictions) = (counted(plan.objects(), "object"), eviction_comment(plan, stacks));
    let (states, keepers) = (numbers(&|_| true), numbers(&|push| !push.kept.is_empty()));
    let files = numbers(&|push| stacks[push.stack].state_file.is_some());
    // A checkout on Windows may have given the template other line ends.
    let machinery = MACHINERY.replace("\r\n", "\n");
    format!(
        "#!/bin/sh
# Written by tfmoved. It moves {count}.
#
# It pulls each state, keeps a private backup, checks that the state holds the planned objects, moves them
# in a copy, and pushes. The push is refused if anyone has written in between. A second run does only what is left.
{evictions}#
# Keys are plain text, whatever they look like:
# shellcheck disable=SC1003,SC1112,SC2016,SC2026,SC2088
set -eu

{moves}
{name}
{engine}
# The order of pushing. A state that receives an object comes before the one that gives it up.
states='{states}'

# Where objects travel both ways, these states keep what they give, and release it in a second push.
keepers='{keepers}'

# These are state files. They give objects, and stay as they are.
files='{files}'

{releases}
# Each object's address before and after, as the state file spells it, and how to recognise the object.
# A dash is for not in this state. A question mark is for what only shows that the state is the right one.
{objects}
{helpers}{machinery}"
    )
}

/// How to run `state $verb`, with further arguments.
fn engine_lines(target: &Target<'_>) -> Vec<String> {
    if let Some(file) = &target.stack.state_file {
        return vec![format!("cat {}", folder_word(&std::path::absolute(file).unwrap_or_else(|_| file.clone())))];
    }
    let (access, program, settings) = (&target.access, target.program(), target.settings());
    let demands = access.withheld_variables.iter().map(|name| {
        let name = shell_word(&format!("TF_VAR_{name}")).into_owned();
        format!("printenv {name} >/dev/null || fail set {name} 'to the value that was planned with'")
    });
    let folders: Vec<_> = target.folders.iter().map(|folder| folder_word(folder)).collect();
    let command = match (&access.state_path, &access.behind_plan) {
        (Some(file), _) if target.engine.len() == 1 => {
            format!("through_link {} {program} state \"$verb\"", folder_word(file))
        }
        (_, Some(engine)) => {
            let terragrunt = shell_word(&target.engine[0]);
            let exports = if settings.is_empty() { settings } else { format!("export {settings}&& ") };
            format!("{exports}through_plan {terragrunt} {} state \"$verb\"{}", folder_word(engine), target.flags())
        }
        _ => format!("{settings}{program} state \"$verb\"{}", target.flags()),
    };
    demands.chain([format!("(enter {} && {command} \"$@\")", folders.join(" "))]).collect()
}

fn number(stack: StackId) -> usize {
    stack.index() + 1
}

/// A shell function that runs the lines for the state whose number is in `state`.
fn dispatch(
    name: &str,
    state: &str,
    pushes: &[Push],
    targets: &[Target<'_>],
    body: &dyn Fn(&Push, &Target<'_>) -> Vec<String>,
) -> String {
    let bodies = pushes.iter().map(|push| (number(push.stack), body(push, &targets[push.stack])));
    let bodies: Vec<_> = bodies.filter(|(_, lines)| !lines.is_empty()).collect();
    let indented =
        |lines: &[String], indent: &str| lines.iter().map(|line| format!("{indent}{line}\n")).collect::<String>();
    match bodies.as_slice() {
        [] => format!("{name}() {{ :; }}\n"),
        [(_, lines)] if pushes.len() == 1 => format!("{name}() {{\n{}}}\n", indented(lines, "  ")),
        _ => {
            let arm = |(number, lines): &(usize, Vec<String>)| {
                format!("    {number})\n{}      ;;\n", indented(lines, "      "))
            };
            format!("{name}() {{\n  case {state} in\n{}  esac\n}}\n", bodies.iter().map(arm).collect::<String>())
        }
    }
}

fn line(step: &Step, target: &Target<'_>) -> String {
    match step {
        Step::Move { from, to } => format!("move {} {}", target.word(from), target.word(to)),
        Step::Drop(address) => format!("drop {}", target.word(address)),
        Step::Take { donor, from, parked, to } => {
            let parked = parked.as_ref().map(|parked| format!(" {}", target.word(parked))).unwrap_or_default();
            format!("take {} {} {}{parked}", number(*donor), target.word(from), target.word(to))
        }
    }
}

/// Columns are separated by tabs, which JSON escapes. No row can end the here-document, as each has one.
fn row(object: &Whereabouts) -> String {
    let place = |address: &Option<InstanceAddress>| address.as_ref().map_or_else(|| "-".to_owned(), as_in_state);
    let fingerprint = mark(&object.fingerprint);
    let kept = object.kept.as_ref().map(|kept| format!("\t{}", as_in_state(kept))).unwrap_or_default();
    format!("{}\t{}\t{fingerprint}{kept}\n", place(&object.before), place(&object.after))
}

fn mark(fingerprint: &Fingerprint) -> String {
    match fingerprint {
        Fingerprint::Attribute(name, value) => format!("{name} {}", in_json(value)),
        Fingerprint::Checksum(sum) => format!("checksum {sum}"),
        Fingerprint::Any => "any".to_owned(),
    }
}

/// A state file holds the module's address as a JSON string, and the key as a JSON value.
fn as_in_state(address: &InstanceAddress) -> String {
    let family = in_json(&address.family().to_string());
    match &address.key {
        InstanceKey::Text(key) => format!("{family}[\"{}\"]", in_json(key)),
        key => format!("{family}{key}"),
    }
}

/// The inside of a JSON string as Go writes it, which escapes five more characters than it must, and as the script
/// respells it, so that it holds no quote.
fn in_json(text: &str) -> String {
    let json = serde_json::Value::from(text).to_string();
    let inside = json[1..json.len() - 1].replace(r"\\", r"\u005c").replace("\\\"", r"\u0022");
    html_escaped(&inside)
}
