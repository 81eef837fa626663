//! The recorded cases, read in place, and their answers.

use std::collections::BTreeSet;
use std::path::PathBuf;

use assert_cmd::Command;
use serde_json::Value;

pub type Pairs = BTreeSet<(String, String)>;

pub struct Recorded {
    pub name: String,
    pub folder: PathBuf,
    pub expected: Value,
}

pub fn all() -> Vec<Recorded> {
    let mut names: Vec<_> =
        std::fs::read_dir(crate::case::recorded()).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    names.sort();
    names.iter().map(|name| Recorded::named(name.to_str().unwrap())).collect()
}

pub fn tfmoved() -> Command {
    Command::new(env!("CARGO_BIN_EXE_tfmoved"))
}

pub fn pairs(list: &Value, [first, second]: [&str; 2]) -> Pairs {
    let end = |pair: &Value, position: usize, key: &str| {
        pair.get(position).unwrap_or(&pair[key]).as_str().unwrap().to_owned()
    };
    list.as_array().into_iter().flatten().map(|pair| (end(pair, 0, first), end(pair, 1, second))).collect()
}

impl Recorded {
    pub fn named(name: &str) -> Self {
        let folder = crate::case::recorded().join(name);
        let expected = serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
        Self { name: name.to_owned(), folder, expected }
    }

    pub fn bytes(&self) -> Vec<u8> {
        std::fs::read(self.folder.join("plan.json")).unwrap()
    }

    pub fn plan(&self) -> Value {
        serde_json::from_slice(&self.bytes()).unwrap()
    }

    /// Stdout and stderr of a run with the configuration.
    pub fn run(&self, arguments: &[&str]) -> (String, String) {
        let output =
            tfmoved().current_dir(&self.folder).args(arguments).args(["plan.json", "--dir", "after"]).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(matches!(output.status.code(), Some(0 | 2)), "{}: {stderr}", self.name);
        (stdout, stderr)
    }

    /// An answer may name an object by the address that it had before the engine's own moves.
    pub fn answer(&self, key: &str) -> Pairs {
        let plan = self.plan();
        let changes = plan["resource_changes"].as_array().cloned().unwrap_or_default();
        let shown = |from: String| {
            changes
                .iter()
                .find(|change| change["previous_address"] == from)
                .map_or(from, |change| change["address"].as_str().unwrap().to_owned())
        };
        pairs(&self.expected[key], ["", ""]).into_iter().map(|(from, to)| (shown(from), to)).collect()
    }

    pub fn wrong_among(&self, found: &Pairs) -> Pairs {
        let right = &self.answer("moves") | &self.answer("allowed");
        let groups = self.expected["interchangeable"].as_array().cloned().unwrap_or_default();
        let holds = |list: &Value, address: &str| list.as_array().unwrap().iter().any(|member| member == address);
        let is_interchangeable = |(from, to): &(String, String)| {
            groups.iter().any(|group| holds(&group["from"], from) && holds(&group["to"], to))
        };
        found.difference(&right).filter(|pair| !is_interchangeable(pair)).cloned().collect()
    }
}

pub fn moves_of(findings: &tfmoved::Findings) -> Pairs {
    findings.moves.iter().map(|found| (found.from.clone(), found.to.clone())).collect()
}
