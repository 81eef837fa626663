//! The catalog against the schemas of the real providers: a misspelt name would silently never match.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value as Json;
use toml::{Table, Value as Toml};

use crate::lab::{Backend, Engine, Lab};

const CATALOG: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/catalog");
const PROVIDERS: [&str; 14] = [
    "cloudflare/cloudflare",
    "cyrilgdn/postgresql",
    "hashicorp/aws",
    "hashicorp/azurerm",
    "hashicorp/github",
    "hashicorp/google",
    "hashicorp/helm",
    "hashicorp/kubernetes",
    "hashicorp/local",
    "hashicorp/null",
    "hashicorp/random",
    "hashicorp/time",
    "hashicorp/tls",
    "hashicorp/vault",
];

/// The lab has none of the providers of this file.
const UNCHECKED: &str = "dns.toml";

/// The schema of each resource type.
struct Schemas(BTreeMap<String, Json>);

impl Schemas {
    fn installed() -> Self {
        #[derive(Deserialize)]
        struct Document {
            provider_schemas: BTreeMap<String, Provider>,
        }
        #[derive(Deserialize)]
        struct Provider {
            resource_schemas: BTreeMap<String, Json>,
        }
        let lab = Lab::new();
        let project = lab.project("schemas", Engine::Terraform, Backend::Local);
        let required =
            PROVIDERS.map(|source| format!("{} = {{ source = {source:?} }}\n", source.split_once('/').unwrap().1));
        let built_in = "resource \"terraform_data\" \"any\" {}";
        project.write(
            "main.tf",
            &format!("terraform {{\nrequired_providers {{\n{}}}\n}}\n{built_in}\n", required.concat()),
        );
        project.init();
        let document: Document = serde_json::from_str(&project.run(&["providers", "schema", "-json"])).unwrap();
        Self(document.provider_schemas.into_values().flat_map(|provider| provider.resource_schemas).collect())
    }

    /// The types and paths that the providers lack, apart from those that the entry lists under `other_versions`.
    fn faults(&self, entry: &Table, types: &[&str], paths: &[&str]) -> Vec<String> {
        let excused = strings(entry.get("other_versions"));
        let mut faults = Vec::new();
        for name in types.iter().filter(|name| !excused.contains(name)) {
            let Some(schema) = self.0.get(*name) else {
                faults.push(format!("no type {name}"));
                continue;
            };
            for path in paths.iter().filter(|path| **path != "*" && !excused.contains(path)) {
                if !in_block(&schema["block"], &path.split('.').collect::<Vec<_>>()) {
                    faults.push(format!("{name} has no {path}"));
                }
            }
        }
        faults
    }

    fn faults_in_rule(&self, rule: &Table) -> Vec<String> {
        let types = [strings(rule.get("types")), keys(rule.get("aliases"))].concat();
        let lists = ["identity", "scope", "anchors", "forces", "sets", "zone", "base64", "fallbacks", "entries"];
        let mut paths: Vec<&str> = lists.iter().flat_map(|key| strings(rule.get(*key))).collect();
        paths.extend(["spellings", "base64", "fallbacks", "implied"].iter().flat_map(|key| keys(rule.get(*key))));
        paths.extend(placeholders(rule.get("import_id").and_then(Toml::as_str).unwrap_or_default()));
        self.faults(rule, &types, &paths)
    }

    fn faults_in_overlap(&self, overlap: &Table) -> Vec<String> {
        let on_side = |side: &str| {
            let mut paths = keys(overlap.get(&format!("{side}_when")));
            for join in overlap["join"].as_array().unwrap() {
                paths.extend(join[side].as_str().map_or_else(|| strings(join.get(side)), placeholders));
            }
            self.faults(overlap, &strings(overlap.get(side)), &paths)
        };
        [on_side("left"), on_side("right")].concat()
    }

    /// Each pattern must name a type, and each attribute must be in some type that the patterns name.
    fn faults_in_patterns(&self, entry: &Table, keys: &[&str]) -> Vec<String> {
        let patterns = strings(entry.get("types"));
        let named = |pattern: &str| {
            let pieces: Vec<&str> = pattern.split('*').collect();
            let is_named = |name: &&String| {
                name.starts_with(pieces[0])
                    && name.ends_with(pieces[pieces.len() - 1])
                    && pieces.iter().all(|own| name.contains(own))
            };
            self.0.keys().filter(is_named).map(|name| &self.0[name]).collect::<Vec<&Json>>()
        };
        let lacks = |path: &&str| {
            let path: Vec<&str> = path.split('.').collect();
            !patterns.iter().flat_map(|pattern| named(pattern)).any(|schema| in_block(&schema["block"], &path))
        };
        let paths = keys.iter().flat_map(|key| strings(entry.get(*key))).chain(self::keys(entry.get("when")));
        let unknown = patterns.iter().filter(|pattern| named(pattern).is_empty()).map(|own| format!("no type {own}"));
        unknown.chain(paths.filter(lacks).map(|path| format!("none of {patterns:?} has {path}"))).collect()
    }
}

/// The attributes that a template names.
fn placeholders(template: &str) -> Vec<&str> {
    let inner = template.split('{').skip(1).map(|rest| rest.split_once(['}', '=', '|']).unwrap().0);
    inner.flat_map(|names| names.trim_start_matches('!').split(',')).collect()
}

fn in_block(block: &Json, path: &[&str]) -> bool {
    let Some((name, rest)) = path.split_first() else { return true };
    let attribute = &block["attributes"][name];
    if let Some(nested) = block["block_types"].get(name) {
        in_block(&nested["block"], without_index(rest))
    } else if let Some(nested) = attribute.get("nested_type") {
        in_block(nested, without_index(rest))
    } else {
        attribute.get("type").is_some_and(|shape| in_type(shape, rest))
    }
}

/// `shape` is a type as the engine prints it, such as `["list", ["object", {"port": "number"}]]`.
fn in_type(shape: &Json, path: &[&str]) -> bool {
    let Some((name, rest)) = path.split_first() else { return true };
    match shape[0].as_str() {
        Some("list" | "set") => in_type(&shape[1], without_index(path)),
        Some("map") => in_type(&shape[1], rest),
        Some("object") => shape[1].get(name).is_some_and(|member| in_type(member, rest)),
        _ => shape == "dynamic",
    }
}

fn without_index<'a>(path: &'a [&'a str]) -> &'a [&'a str] {
    path.split_first().filter(|(first, _)| first.parse::<usize>().is_ok()).map_or(path, |(_, rest)| rest)
}

/// Every string in a value, at any depth.
pub(crate) fn strings(value: Option<&Toml>) -> Vec<&str> {
    match value {
        Some(Toml::String(text)) => vec![text],
        Some(Toml::Array(items)) => items.iter().flat_map(|item| strings(Some(item))).collect(),
        Some(Toml::Table(table)) => table.values().flat_map(|item| strings(Some(item))).collect(),
        _ => Vec::new(),
    }
}

pub(crate) fn keys(value: Option<&Toml>) -> Vec<&str> {
    value.and_then(Toml::as_table).into_iter().flat_map(Table::keys).map(String::as_str).collect()
}

fn entries(file: &Path, key: &str) -> Vec<Table> {
    let mut table: Table = toml::from_str(&std::fs::read_to_string(file).unwrap()).unwrap();
    table.remove(key).unwrap().try_into().unwrap()
}

pub(crate) fn rules() -> Vec<Table> {
    let files = std::fs::read_dir(Path::new(CATALOG).join("types")).unwrap().map(|file| file.unwrap().path());
    files.filter(|file| !file.ends_with(UNCHECKED)).flat_map(|file| entries(&file, "rule")).collect()
}

#[test]
#[ignore = "needs terraform and the providers: run .ci/lab cargo test --test live -- --ignored"]
fn every_type_and_attribute_in_the_catalog_exists_in_its_provider() {
    let schemas = Schemas::installed();
    let misspelt = "types = ['aws_vpc', 'aws_vcp', 'kubernetes_secret_v1']\nanchors = [['metadata.0.nmae']]";
    assert_eq!(
        schemas.faults_in_rule(&toml::from_str(misspelt).unwrap()),
        ["aws_vpc has no metadata.0.nmae", "no type aws_vcp", "kubernetes_secret_v1 has no metadata.0.nmae"]
    );

    let rules = rules();
    let read = |file: &str, key: &str| entries(&Path::new(CATALOG).join(file), key);
    let overlaps = [read("overlaps.toml", "overlap"), read("inline.toml", "overlap")].concat();
    assert!(!rules.is_empty() && !overlaps.is_empty());
    let mut faults: Vec<String> = rules.iter().flat_map(|rule| schemas.faults_in_rule(rule)).collect();
    faults.extend(overlaps.iter().flat_map(|overlap| schemas.faults_in_overlap(overlap)));
    for entry in ["container", "secret", "adoption"].iter().flat_map(|key| read("relations.toml", key)) {
        faults.extend(schemas.faults_in_patterns(&entry, &["names", "within", "paths"]));
        let contents = entry.get("contents").and_then(Toml::as_array).into_iter().flatten();
        faults.extend(contents.flat_map(|own| schemas.faults_in_patterns(own.as_table().unwrap(), &["by"])));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
