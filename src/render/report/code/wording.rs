//! The wording of the code's evidence and refusals.

use crate::catalog::{CONVENTIONS, Conversion, ProviderRequirement, Release};
use crate::diff::{Consumer, Detail, Doubt, Evidence, Premise, Refusal};
use crate::text::printable;
use crate::value::AttributePath;

/// A map's key may be a secret of the code, so a path is shown only as far as it names arguments and labels.
fn argument(path: &AttributePath) -> String {
    // A block, as in `metadata[0].name`, looks just like a map in a list.
    let is_label = |key: &str| key == "namespace" || CONVENTIONS.own_names.contains(key);
    let is_known_name = CONVENTIONS.names.contains(path) || path.keys().skip(1).all(is_label);
    if is_known_name { path.to_string() } else { printable(path.attribute()).into_owned() }
}

fn user(consumer: &Consumer) -> String {
    match consumer {
        Consumer::Part(address) => address.to_string(),
        Consumer::Output(name) => format!("the output {}", printable(name)),
        Consumer::Provider(name) => format!("the provider {}", printable(name)),
    }
}

pub(super) fn evidence(evidence: &Evidence) -> String {
    let listed = |paths: &[AttributePath]| paths.iter().map(argument).collect::<Vec<String>>().join(", ");
    match evidence {
        Evidence::Given => "paired by you".to_owned(),
        Evidence::Address => "the same block, which gains or loses a key".to_owned(),
        Evidence::Identity(paths) if paths.is_empty() => "same identity: there is only one in its scope".to_owned(),
        Evidence::Identity(paths) => format!("same identity: {}", listed(paths)),
        Evidence::Attributes => "same arguments".to_owned(),
        Evidence::Anchor(paths) => format!("same {}", listed(paths)),
        Evidence::User(consumer) => format!("{} uses it, before and after", user(consumer)),
        Evidence::Module => "what is paired in the one module is in the other".to_owned(),
    }
}

fn premise(premise: &Premise) -> String {
    let text = match premise {
        Premise::Renamed([old, new]) => format!("{old} is now {new}"),
        Premise::Unaffected(input) => format!("the edit to {input} does not reach it"),
        Premise::SameItems(input) => format!("the edit to {input} leaves each item at its index"),
        Premise::UnaffectedByFile(name) => format!("the edit to {name} does not reach it"),
        Premise::KeyNotGiven(key) => format!("no run gives an entry of its own for {key}"),
        Premise::Provider(ProviderRequirement { source, since: Release(major, minor) }) => {
            format!("the provider {source} is at least {major}.{minor}")
        }
        Premise::Preset(input) => format!("no run overrides {input}"),
    };
    printable(&text).into_owned()
}

/// The coarse kind that the JSON report gives beside the evidence's id.
pub(super) fn evidence_kind(evidence: &Evidence) -> &'static str {
    match evidence {
        Evidence::Given => "given",
        Evidence::Identity(_) => "identity",
        Evidence::Attributes => "attributes",
        Evidence::User(_) => "references",
        Evidence::Anchor(_) => "anchor",
        Evidence::Address | Evidence::Module => "position",
    }
}

pub(super) fn refusal(Refusal { guard, detail, .. }: &Refusal) -> String {
    let says = guard.says;
    match detail {
        Detail::None | Detail::Users { lost: None, gained: None } => says.to_owned(),
        Detail::Argument(path) => format!("{says}: {}", argument(path)),
        Detail::Rewritten(path) => {
            format!("its {} is written differently, and the code does not show that the value stays", argument(path))
        }
        Detail::Scope(name) => format!("{says} ({})", printable(name)),
        Detail::Part(address) => format!("{says}: see {address}"),
        Detail::Users { lost, gained } => {
            let lost = lost.iter().map(|own| format!("{} used the old one", user(own)));
            let gained = gained.iter().map(|own| format!("{} uses the new one", user(own)));
            format!("{says}: {}", lost.chain(gained).collect::<Vec<String>>().join(", and "))
        }
        Detail::Exchange([old, new]) => format!("{says}: {old} leaves, and {new} joins"),
        Detail::Premises(all) => format!("{says} if {}", Vec::from_iter(all.iter().map(premise)).join(" and ")),
        Detail::OtherCollection => {
            "its instances come from another collection now, whose keys the code does not show; a plan does".to_owned()
        }
        Detail::NewFilter => "a new filter may leave out some of its instances; a plan shows which".to_owned(),
        Detail::Words([gone, come]) if gone.is_empty() || come.is_empty() => format!("{says}: {gone}{come}"),
        Detail::Words([gone, come]) => format!("{says}: {gone} → {come}"),
    }
}

pub(super) fn doubt(doubt: &Doubt) -> String {
    match doubt {
        Doubt::Refused(own) => refusal(own),
        Doubt::Blocked(obstacle) => obstacle.to_string(),
    }
}

pub(super) fn conversion(Conversion { from, to, terraform, tofu, .. }: &Conversion) -> String {
    format!("a block from {from} to {to} needs at least Terraform {terraform} or OpenTofu {tofu}")
}
