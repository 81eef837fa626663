//! The modules that `init` installed, as its manifest lists them.

use std::cmp::Ordering;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde::Deserialize;

#[derive(Clone, Default)]
pub(crate) struct Installed(Vec<Entry>);

#[derive(Clone, Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Entry {
    /// Dotted call names, as in `network.subnets`.
    key: String,
    #[serde(default)]
    source: String,
    version: Option<String>,
    dir: PathBuf,
}

impl Installed {
    /// `data_folder` is relative to `folder`. A missing or broken manifest lists nothing.
    pub(crate) fn read(folder: &Path, data_folder: &Path) -> Self {
        #[derive(Deserialize)]
        #[serde(rename_all = "PascalCase")]
        struct Manifest {
            modules: Vec<Entry>,
        }
        let bytes = std::fs::read(folder.join(data_folder).join("modules/modules.json")).unwrap_or_default();
        let entries = serde_json::from_slice::<Manifest>(&bytes).map(|manifest| manifest.modules).unwrap_or_default();
        Self(entries.into_iter().map(|entry| Entry { dir: folder.join(&entry.dir), ..entry }).collect())
    }

    /// Adds the entries of another manifest after its own.
    pub(crate) fn with(mut self, others: &Self) -> Self {
        self.0.extend(others.0.iter().cloned());
        self
    }

    pub(super) fn by_key(self) -> FxHashMap<String, PathBuf> {
        self.0.into_iter().map(|entry| (entry.key, entry.dir)).collect()
    }

    /// A copy of what a call asks for. The manifest may be older than the code, so the call's name is only a preference.
    pub(super) fn find(&self, key: &str, source: &str, constraint: Option<&str>) -> Option<&Path> {
        let fits = |entry: &&Entry| {
            is_same_source(&entry.source, source)
                && constraint.is_none_or(|wanted| entry.version.as_deref().is_some_and(|own| allows(wanted, own)))
        };
        self.0.iter().filter(fits).min_by_key(|entry| entry.key != key).map(|entry| &*entry.dir)
    }
}

/// The manifest spells a source in full: with the registry's host, or with git's scheme and suffix.
fn is_same_source(recorded: &str, written: &str) -> bool {
    let [recorded, written] = [recorded, written].map(|source| {
        source.trim_start_matches("git::").trim_start_matches("https://").replace(".git", "").to_lowercase()
    });
    recorded == written || recorded.split_once('/').is_some_and(|(_, without_host)| without_host == written)
}

fn allows(constraint: &str, version: &str) -> bool {
    let numbers = |text: &str| text.trim().trim_start_matches('v').split('.').map(|own| own.parse().ok()).collect();
    constraint.split(',').map(str::trim).all(|part| {
        let (operator, wanted) = part.split_at(part.find(|c: char| !"<>=!~ ".contains(c)).unwrap_or(0));
        let (Some(mut own), Some(mut limit)): (Option<Vec<u64>>, Option<Vec<u64>>) =
            (numbers(version), numbers(wanted))
        else {
            return wanted == version;
        };
        let fixed = limit.len().saturating_sub(1).max(1);
        own.resize(3, 0);
        limit.resize(3, 0);
        match (operator.trim(), own.cmp(&limit)) {
            ("" | "=", order) => order.is_eq(),
            ("!=", order) => order.is_ne(),
            ("~>", order) => order.is_ge() && own.iter().take(fixed).eq(limit.iter().take(fixed)),
            (">" | ">=", Ordering::Greater) | ("<" | "<=", Ordering::Less) | (">=" | "<=", Ordering::Equal) => true,
            _ => false,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_serves_only_the_calls_that_allow_its_version() {
        for constraint in ["5.1.2", "= 5.1.2", "~> 5.0", "~> 5.1.0", ">= 4, < 6", "!= 5.0.0", "~> 5"] {
            assert!(allows(constraint, "5.1.2"), "{constraint}");
        }
        for constraint in ["5.1.1", "~> 4.0", "~> 5.0.0", "~> 5.2", ">= 4, < 5", "5.1.2-beta", ""] {
            assert!(!allows(constraint, "5.1.2"), "{constraint}");
        }
    }

    #[test]
    fn a_source_is_known_as_the_manifest_spells_it() {
        assert!(is_same_source("modules.test/acme/vpc/aws", "acme/vpc/aws"));
        assert!(is_same_source("git::https://git.test/acme/vpc.git?ref=v1", "git.test/acme/vpc?ref=v1"));
        assert!(!is_same_source("git::https://git.test/acme/vpc.git?ref=v1", "git.test/acme/vpc?ref=v2"));
    }
}
