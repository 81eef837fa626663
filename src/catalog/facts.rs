//! What the providers themselves say about their types: the generated table in `facts/`. See `docs/facts.md`.

mod data;

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;

use crate::value::{AttributePath, Step, Value};
pub(crate) use data::{Coverage, Facts};

const FILES: [&str; 14] = [
    include_str!("facts/aws.jsonl"),
    include_str!("facts/azurerm.jsonl"),
    include_str!("facts/github.jsonl"),
    include_str!("facts/google.jsonl"),
    include_str!("facts/helm.jsonl"),
    include_str!("facts/kubernetes.jsonl"),
    include_str!("facts/local.jsonl"),
    include_str!("facts/null.jsonl"),
    include_str!("facts/postgresql.jsonl"),
    include_str!("facts/random.jsonl"),
    include_str!("facts/terraform.jsonl"),
    include_str!("facts/time.jsonl"),
    include_str!("facts/tls.jsonl"),
    include_str!("facts/vault.jsonl"),
];

/// By resource type.
pub(crate) type FactsByType = BTreeMap<String, Facts>;

/// Whether a change replaces the object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Replacement {
    Always,
    /// It depends on the values, or on which part of a block changes.
    Sometimes,
    Never,
    Unknown,
}

pub(super) struct Line {
    json: &'static str,
    facts: OnceLock<Box<Facts>>,
}

/// After its heading, each line of a file reads `["type",{…}]`.
pub(super) static TABLE: LazyLock<FxHashMap<&str, Line>> = LazyLock::new(|| {
    let entry = |line: &'static str| {
        let (name, json) = line.strip_prefix("[\"")?.strip_suffix(']')?.split_once("\",")?;
        Some((name, Line { json, facts: OnceLock::new() }))
    };
    FILES.iter().flat_map(|file| file.lines()).filter_map(entry).collect()
});

/// Parses the type's line when it is first asked for.
pub(super) fn of(resource_type: &str) -> Option<&'static Facts> {
    let line = TABLE.get(resource_type)?;
    Some(line.facts.get_or_init(|| serde_json::from_str(line.json).expect("a test parses the whole table")))
}

impl Facts {
    /// The top-level attributes that code can set, some of them more than once.
    pub(crate) fn arguments(&self) -> impl Iterator<Item = &str> {
        let paths = [&self.forces, &self.may_force, &self.unanswered, &self.in_place].into_iter().flatten();
        paths.filter_map(|path| path.split('.').next())
    }

    pub(crate) fn is_set(&self, path: &AttributePath) -> bool {
        self.sets.iter().any(|set| set.split('.').eq(path.keys()))
    }

    /// Where the object holds what the schema calls a secret.
    pub(super) fn secrets_in(&self, object: &Value) -> Vec<AttributePath> {
        let mut found = Vec::new();
        for path in self.sensitive.iter().chain(&self.write_only) {
            find(object, &path.split('.').collect::<Vec<&str>>(), &mut Vec::new(), &mut found);
        }
        found
    }

    pub(super) fn has_secrets(&self) -> bool {
        !self.sensitive.is_empty() || !self.write_only.is_empty()
    }

    pub(crate) fn replacement(&self, path: &AttributePath) -> Replacement {
        if covers(&self.forces, path) {
            Replacement::Always
        } else if overlaps(&self.forces, path) || overlaps(&self.may_force, path) {
            Replacement::Sometimes
        } else if overlaps(&self.unanswered, path) || covers(&self.write_only, path) {
            Replacement::Unknown
        } else if covers(&self.in_place, path) {
            Replacement::Never
        } else {
            Replacement::Unknown
        }
    }

    /// Whether adding or removing an item of this block replaces the object.
    pub(crate) fn is_fixed_in_number(&self, path: &AttributePath) -> bool {
        self.forces.iter().any(|own| own.split('.').eq(path.keys().chain(["#"])))
    }
}

/// Follows the names through every item of each list on the way.
fn find(value: &Value, names: &[&str], steps: &mut Vec<Step>, found: &mut Vec<AttributePath>) {
    let mut descend = |step: Step, member: &Value, names: &[&str]| {
        steps.push(step);
        find(member, names, steps, found);
        steps.pop();
    };
    match (value, names) {
        (Value::Null | Value::Unknown, _) => {}
        (_, []) if value.is_empty() => {}
        (_, []) => found.push(steps.as_slice().into()),
        (Value::List(items), _) => {
            items.iter().enumerate().for_each(|(at, item)| descend(Step::Index(at), item, names))
        }
        (_, [name, rest @ ..]) => descend(Step::Key((*name).into()), value.get(name), rest),
    }
}

fn covers(paths: &[String], path: &AttributePath) -> bool {
    paths.iter().any(|own| {
        let mut keys = path.keys();
        own.split('.').all(|name| keys.next() == Some(name))
    })
}

fn overlaps(paths: &[String], path: &AttributePath) -> bool {
    paths.iter().any(|own| own.split('.').zip(path.keys()).all(|(name, key)| name == key))
}

#[cfg(test)]
mod tests {
    use super::Replacement::*;
    use super::*;

    fn replacement(resource_type: &str, path: &str) -> Replacement {
        of(resource_type).unwrap().replacement(&AttributePath::dotted(path))
    }

    #[test]
    fn every_line_parses_and_nearly_every_type_is_answered() {
        assert_eq!(TABLE.len(), FILES.iter().map(|file| file.lines().count() - 1).sum::<usize>());
        let answered = TABLE.keys().filter(|name| of(name).unwrap().coverage() != Coverage::Absent);
        assert!(answered.count() >= 4000);
        assert_eq!(of("acme_db"), None);
    }

    #[test]
    fn a_block_is_answered_member_by_member() {
        let machine = "azurerm_linux_virtual_machine";
        assert_eq!(replacement(machine, "os_disk.0.storage_account_type"), Always);
        assert_eq!(replacement(machine, "os_disk.0.caching"), Never);
        assert_eq!(replacement(machine, "os_disk"), Sometimes);
        assert_eq!(replacement(machine, "source_image_reference.0.sku"), Always);
        assert_eq!(replacement(machine, "tags.team"), Never);
    }

    #[test]
    fn a_change_that_replaces_in_one_direction_does_so_sometimes() {
        assert_eq!(replacement("google_compute_disk", "size"), Sometimes);
        assert_eq!(replacement("azurerm_storage_account", "account_replication_type"), Sometimes);
    }

    #[test]
    fn what_was_not_seen_to_change_in_place_is_unknown() {
        assert_eq!(replacement("aws_vpc", "argument_of_a_later_version"), Unknown);
        let facts: Facts = serde_json::from_str(r#"{"unanswered": ["disk.kind"], "in_place": ["disk"]}"#).unwrap();
        let answers =
            ["disk.0.kind", "disk", "disk.0.size"].map(|path| facts.replacement(&AttributePath::dotted(path)));
        assert_eq!(answers, [Unknown, Unknown, Never]);
        assert_eq!((facts.coverage(), Facts::default().coverage()), (Coverage::Partial, Coverage::Absent));
    }

    #[test]
    fn a_secret_is_found_in_every_block_that_has_one() {
        let facts: Facts = serde_json::from_str(r#"{"sensitive": ["key", "user.password"]}"#).unwrap();
        let object = r#"{"key": "", "user": [{"password": "a"}, {"password": null}, {"name": "n", "password": "b"}]}"#;
        let found = facts.secrets_in(&crate::value::Decoder::default().decode(object).unwrap());
        assert_eq!(found, ["user.0.password", "user.2.password"].map(AttributePath::dotted));
    }

    #[test]
    fn a_set_does_not_cover_its_parts() {
        let group = of("aws_security_group").unwrap();
        let is_set = |path| group.is_set(&AttributePath::dotted(path));
        assert_eq!(["ingress", "ingress.0.security_groups", "ingress.0.cidr_blocks"].map(is_set), [true, true, false]);
    }
}
