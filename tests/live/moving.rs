//! What the tests of blocks, scripts and splits share.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::lab::{Outcome, Project};

pub(crate) const NOTHING: [&str; 0] = [];

/// A resource that needs no provider, and that `name` tells apart from every other.
pub(crate) fn thing(label: &str, name: &str) -> String {
    format!("resource \"terraform_data\" \"{label}\" {{\n  triggers_replace = \"{name}\"\n}}\n")
}

pub(crate) fn counted(label: &str, names: &[&str]) -> String {
    let count = names.len();
    format!(
        "resource \"terraform_data\" \"{label}\" {{\n  count = {count}\n  triggers_replace = {names:?}[count.index]\n}}\n"
    )
}

/// `pairs` is the inside of an HCL map from keys to names.
pub(crate) fn keyed(label: &str, pairs: &str) -> String {
    format!(
        "resource \"terraform_data\" \"{label}\" {{\n  for_each = {{ {pairs} }}\n  triggers_replace = each.value\n}}\n"
    )
}

pub(crate) fn moved(from: &str, to: &str) -> String {
    format!("moved {{\n  from = terraform_data.{from}\n  to   = terraform_data.{to}\n}}\n")
}

/// Each stored object's address, by its id.
pub(crate) fn objects(project: &Project) -> BTreeMap<String, String> {
    let state: Value = serde_json::from_str(&project.run(&["state", "pull"])).unwrap_or_default();
    let mut objects = BTreeMap::new();
    for resource in state["resources"].as_array().into_iter().flatten().filter(|own| own["mode"] == "managed") {
        for instance in resource["instances"].as_array().unwrap() {
            let address = format!("{} {} {}", resource["module"], resource["name"], instance["index_key"]);
            let attributes = &instance["attributes"];
            objects.insert(format!("{} {}", attributes["id"], attributes["result"]), address);
        }
    }
    objects
}

/// Saves the script that tfmoved prints beside the project, after shellcheck has passed it.
pub(crate) fn script(project: &Project, name: &str, arguments: &[&str]) -> PathBuf {
    let path = project.folder.with_file_name(name);
    fs::write(&path, project.tfmoved(&[&["script"], arguments].concat()).exits(0).stdout).unwrap();
    // Plain lines have no header to name the shell, or to say that a quoted `$` is meant.
    let options: &[&str] = if arguments.contains(&"--plain") { &["--shell=sh", "--exclude=SC2016"] } else { &[] };
    Outcome::of(project.command("shellcheck").args(options).arg(&path)).exits(0);
    path
}

pub(crate) fn sh(project: &Project, script: &Path) -> Outcome {
    Outcome::of(project.command("sh").arg(script))
}
