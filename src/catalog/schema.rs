//! One provider's part of `providers schema -json`, and the facts that it gives.
//!
//! The generator compiles this file too, so it uses nothing of the crate but `Facts`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value as Json;

use super::facts::Facts;

/// A recursive grammar, unrolled into a schema, has thousands of sets. The shallowest are kept.
const MAX_SETS: usize = 200;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct ProviderSchema {
    pub(crate) provider: Schema,
    pub(crate) resource_schemas: BTreeMap<String, Schema>,
    resource_identity_schemas: BTreeMap<String, IdentitySchema>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Schema {
    pub(crate) version: i64,
    pub(crate) block: Block,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Block {
    pub(crate) attributes: BTreeMap<String, Attribute>,
    pub(crate) block_types: BTreeMap<String, Nested>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Attribute {
    #[serde(rename = "type")]
    pub(crate) value_type: Type,
    pub(crate) nested_type: Option<Nested>,
    pub(crate) required: bool,
    pub(crate) optional: bool,
    pub(crate) computed: bool,
    sensitive: bool,
    pub(crate) write_only: bool,
}

/// A nested block, which has a `block`, or a nested attribute, which has `attributes`.
#[derive(Deserialize)]
pub(crate) struct Nested {
    pub(crate) nesting_mode: Nesting,
    #[serde(default)]
    pub(crate) block: Block,
    #[serde(default)]
    pub(crate) attributes: BTreeMap<String, Attribute>,
    #[serde(default)]
    pub(crate) min_items: usize,
    pub(crate) max_items: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Nesting {
    #[serde(alias = "group")]
    Single,
    List,
    Set,
    Map,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(from = "Json")]
pub(crate) enum Type {
    String,
    Number,
    Bool,
    Collection(Nesting, Box<Type>),
    Object(BTreeMap<String, Type>),
    #[default]
    Dynamic,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct IdentitySchema {
    attributes: BTreeMap<String, IdentityMember>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct IdentityMember {
    required_for_import: bool,
}

/// Reads a type as the engine prints it, such as `["list", ["object", {"port": "number"}]]`.
impl From<Json> for Type {
    fn from(json: Json) -> Self {
        let collection = |nesting| Self::Collection(nesting, Box::new(json[1].clone().into()));
        match json.as_str().or(json[0].as_str()) {
            Some("string") => Self::String,
            Some("number") => Self::Number,
            Some("bool") => Self::Bool,
            Some("list") => collection(Nesting::List),
            Some("set") => collection(Nesting::Set),
            Some("map") => collection(Nesting::Map),
            Some("object") => {
                let members = json[1].as_object().into_iter().flatten();
                Self::Object(members.map(|(name, member)| (name.clone(), member.clone().into())).collect())
            }
            _ => Self::Dynamic,
        }
    }
}

/// The facts of each resource type. No schema says what forces replacement, so that part is absent.
pub(crate) fn facts(provider: &ProviderSchema) -> BTreeMap<String, Facts> {
    let of_type = |(name, schema): (&String, &Schema)| {
        let mut facts = Facts::default();
        note_block(&mut facts, "", &schema.block);
        keep_shallowest(&mut facts.sets);
        for paths in [&mut facts.sets, &mut facts.sensitive, &mut facts.write_only] {
            paths.sort();
            paths.dedup();
        }
        let identity = provider.resource_identity_schemas.get(name);
        facts.identity = identity.and_then(|identity| arguments_of(identity, &schema.block)).unwrap_or_default();
        (name.clone(), facts)
    };
    provider.resource_schemas.iter().map(of_type).collect()
}

pub(crate) fn join(parent: &str, name: &str) -> String {
    if parent.is_empty() { name.to_owned() } else { format!("{parent}.{name}") }
}

fn note_block(facts: &mut Facts, path: &str, block: &Block) {
    note_attributes(facts, path, &block.attributes);
    for (name, nested) in &block.block_types {
        note_nested(facts, &join(path, name), nested);
    }
}

fn note_attributes(facts: &mut Facts, parent: &str, attributes: &BTreeMap<String, Attribute>) {
    for (name, attribute) in attributes {
        let path = join(parent, name);
        match &attribute.nested_type {
            Some(nested) => note_nested(facts, &path, nested),
            None if attribute.required || attribute.optional => note_type(facts, &path, &attribute.value_type),
            None => {}
        }
        facts.sensitive.extend(attribute.sensitive.then(|| path.clone()));
        facts.write_only.extend(attribute.write_only.then_some(path));
    }
}

fn note_nested(facts: &mut Facts, path: &str, nested: &Nested) {
    let mut inner = Facts::default();
    note_block(&mut inner, path, &nested.block);
    note_attributes(&mut inner, path, &nested.attributes);
    if nested.nesting_mode == Nesting::Map {
        // A path cannot name what lies beneath a key that the user chooses, so all of the map is a secret.
        facts.sensitive.extend((!inner.sensitive.is_empty()).then(|| path.to_owned()));
        return;
    }
    facts.sets.extend((nested.nesting_mode == Nesting::Set).then(|| path.to_owned()));
    facts.sets.extend(inner.sets);
    facts.sensitive.extend(inner.sensitive);
    facts.write_only.extend(inner.write_only);
}

fn note_type(facts: &mut Facts, path: &str, value_type: &Type) {
    match value_type {
        Type::Collection(nesting @ (Nesting::List | Nesting::Set), item) => {
            facts.sets.extend((*nesting == Nesting::Set).then(|| path.to_owned()));
            // A set in a list would have the list's own path.
            if matches!(**item, Type::Object(_)) {
                note_type(facts, path, item);
            }
        }
        Type::Object(members) => members.iter().for_each(|(name, member)| note_type(facts, &join(path, name), member)),
        _ => {}
    }
}

fn keep_shallowest(paths: &mut Vec<String>) {
    let depth = |path: &String| path.matches('.').count();
    paths.sort_by_key(depth);
    if let Some(too_deep) = paths.get(MAX_SETS).map(depth) {
        paths.retain(|path| depth(path) < too_deep.max(1));
    }
}

/// The members that the code can set, provided that all the required ones are among them.
fn arguments_of(identity: &IdentitySchema, block: &Block) -> Option<Vec<String>> {
    // The older plugin SDK calls every `id` optional, though no code can choose it.
    let is_argument = |name: &str| {
        block.attributes.get(name).is_some_and(|own| own.required || own.optional && !(name == "id" && own.computed))
    };
    let mut required = identity.attributes.iter().filter(|(_, member)| member.required_for_import).peekable();
    (required.peek().is_some() && required.all(|(name, _)| is_argument(name)))
        .then(|| identity.attributes.keys().filter(|name| is_argument(name)).cloned().collect())
}
