//! What is known about resource types, as data: the TOML files beside this one, and the table in `facts/`.

mod conventions;
mod conversion;
mod copies;
mod facts;
mod overlap;
mod provider;
mod relations;
mod rule;
#[expect(dead_code, reason = "the generator of the table reads the other fields")]
pub(crate) mod schema;
mod sensitive;
mod template;

use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::address::ResourceType;
use crate::plan::{Action, Plan};
use crate::value::Value;
pub(crate) use conventions::CONVENTIONS;
pub(crate) use conversion::{Conversion, ProviderRequirement, Release};
pub(crate) use facts::{Facts, FactsByType, Replacement};
pub(crate) use overlap::{JoinSide, Overlap, OverlapKind, Side};
pub(crate) use provider::{Provider, ScopeRule};
pub(crate) use relations::{Container, Contents, GrantFamily, GrantLevel};
pub(crate) use rule::{Rule, Spelling};
pub(crate) use sensitive::mark_secrets;

const FILES: &[&str] = &[
    include_str!("providers.toml"),
    include_str!("overlaps.toml"),
    include_str!("inline.toml"),
    include_str!("relations.toml"),
    include_str!("types/aws.toml"),
    include_str!("types/azurerm.toml"),
    include_str!("types/cloudflare.toml"),
    include_str!("types/dns.toml"),
    include_str!("types/github.toml"),
    include_str!("types/google.toml"),
    include_str!("types/kubernetes.toml"),
    include_str!("types/postgresql.toml"),
    include_str!("types/utility.toml"),
    include_str!("types/vault.toml"),
];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    rule: Vec<Rule>,
    overlap: Vec<Overlap>,
    inert: Vec<overlap::Inert>,
    container: Vec<Container>,
    grant_family: Vec<GrantFamily>,
    adoption: Vec<relations::Adoption>,
    secret: Vec<sensitive::Secret>,
    provider: Vec<Provider>,
    conversion: Vec<Conversion>,
}

#[derive(Clone, Default)]
pub(crate) struct Catalog {
    rules: FxHashMap<ResourceType, Arc<Rule>>,
    overlaps: Vec<Overlap>,
    inert: Vec<overlap::Inert>,
    containers: Vec<Container>,
    grant_families: Vec<GrantFamily>,
    adoptions: Vec<relations::Adoption>,
    secrets: Vec<sensitive::Secret>,
    providers: Vec<Provider>,
    conversions: Vec<Conversion>,
}

static BUILT_IN: LazyLock<Catalog> = LazyLock::new(|| {
    let mut catalog = Catalog::default();
    for text in FILES {
        let file: File = toml::from_str(text).expect("the catalog is compiled in, and its tests parse it");
        catalog.add_rules(file.rule.into_iter().map(Rule::built_in).collect());
        catalog.overlaps.extend(file.overlap);
        catalog.inert.extend(file.inert);
        catalog.containers.extend(file.container);
        catalog.grant_families.extend(file.grant_family);
        catalog.adoptions.extend(file.adoption);
        catalog.secrets.extend(file.secret);
        catalog.providers.extend(file.provider);
        catalog.conversions.extend(file.conversion);
    }
    catalog
});

impl Catalog {
    /// The built-in catalog, with the user's rules in place of its own for the types that they name.
    pub(crate) fn with_rules(rules: &[Rule]) -> Self {
        let mut catalog = BUILT_IN.clone();
        catalog.add_rules(rules.to_vec());
        catalog
    }

    /// Parses what is built in now, and not when it is first needed.
    pub(crate) fn load() {
        LazyLock::force(&BUILT_IN);
        LazyLock::force(&CONVENTIONS);
        LazyLock::force(&facts::TABLE);
    }

    fn add_rules(&mut self, rules: Vec<Rule>) {
        for rule in rules.into_iter().map(Arc::new) {
            self.rules.extend(rule.type_names().map(|name| (name.clone(), rule.clone())));
        }
    }

    pub(crate) fn rule(&self, resource_type: &ResourceType) -> Option<&Rule> {
        self.rules.get(resource_type).map(|rule| &**rule)
    }

    pub(crate) fn facts(&self, resource_type: &ResourceType) -> Option<&Facts> {
        facts::of(resource_type.as_str())
    }

    /// One name for all the types that manage the same kind of object.
    pub(crate) fn object_kind<'a>(&'a self, resource_type: &'a ResourceType) -> &'a ResourceType {
        self.rule(resource_type).and_then(|rule| rule.aliases.get(resource_type)).unwrap_or(resource_type)
    }

    pub(crate) fn provider(&self, resource_type: &ResourceType) -> Option<&Provider> {
        self.providers.iter().find(|provider| resource_type.as_str().starts_with(&provider.prefix))
    }

    pub(crate) fn provider_named(&self, name: &str) -> Option<&Provider> {
        self.providers.iter().find(|provider| provider.prefix.strip_suffix('_') == Some(name))
    }

    pub(crate) fn survives_delete(&self, resource_type: &ResourceType, object: &Value) -> bool {
        self.inert.iter().any(|inert| inert.covers(resource_type, object))
    }

    /// Whether a create takes an existing object over, rather than failing on it.
    pub(crate) fn overwrites(&self, resource_type: &ResourceType) -> bool {
        self.survives_delete(resource_type, &Value::Null)
            || self.adoptions.iter().any(|adoption| adoption.overwrites && adoption.covers(resource_type))
    }

    /// The id that imports an object with these arguments.
    pub(crate) fn import_id(&self, resource_type: &ResourceType, arguments: &Value) -> Option<Value> {
        let adoptions = self.adoptions.iter().filter(|adoption| adoption.covers(resource_type));
        let mut templates = adoptions.flat_map(|adoption| &adoption.import_ids);
        templates
            .find_map(|template| template.fill(arguments))
            .or_else(|| self.rule(resource_type)?.import_id(arguments))
    }

    pub(crate) fn containers(&self) -> &[Container] {
        &self.containers
    }

    pub(crate) fn grant_families(&self) -> &[GrantFamily] {
        &self.grant_families
    }

    pub(crate) fn overlaps(&self) -> &[Overlap] {
        &self.overlaps
    }

    pub(crate) fn conversions(&self) -> &[Conversion] {
        &self.conversions
    }
}

/// Whether the table has nothing on a type that the plan destroys, creates or changes.
pub(crate) fn lacks_facts_for(plan: &Plan) -> bool {
    let mut changed = plan.changes.iter().filter(|change| change.action != Action::NoOp);
    changed.any(|change| facts::of(change.address.resource_type().as_str()).is_none())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_type_has_two_rules_and_every_rule_is_sound() {
        let rules: Vec<Rule> = FILES.iter().flat_map(|text| toml::from_str::<File>(text).unwrap().rule).collect();
        for rule in &rules {
            assert_eq!(rule.fault(), None, "{:?}", rule.types);
        }
        assert_eq!(rules.iter().flat_map(Rule::type_names).count(), BUILT_IN.rules.len());
        assert!(BUILT_IN.rules.len() >= 300);
    }

    #[test]
    fn a_schema_gives_sets_secrets_and_an_identity_that_the_code_can_set() {
        let block = serde_json::json!({"block": {
            "attributes": {
                "id": {"type": "string", "optional": true, "computed": true},
                "name": {"type": "string", "required": true},
                "zone": {"type": "string", "optional": true},
                "key": {"type": "string", "optional": true, "write_only": true},
                "rules": {"type": ["list", ["object", {"ports": ["set", "number"]}]], "optional": true},
                "users": {"optional": true, "nested_type": {"nesting_mode": "map", "attributes": {
                    "password": {"type": "string", "required": true, "sensitive": true},
                }}},
            },
            "block_types": {"disk": {"nesting_mode": "set", "block": {"attributes": {
                "secret": {"type": "string", "computed": true, "sensitive": true},
            }}}},
        }});
        let identity = |name: &str| serde_json::json!({"attributes": {name: {"required_for_import": true}, "zone": {}, "account": {}}});
        let provider = serde_json::json!({
            "resource_schemas": {"acme_named": block, "acme_numbered": block},
            "resource_identity_schemas": {"acme_named": identity("name"), "acme_numbered": identity("id")},
        });
        let facts = schema::facts(&serde_json::from_value(provider).unwrap());
        let expected = serde_json::json!({
            "identity": ["name", "zone"], "sets": ["disk", "rules.ports"],
            "sensitive": ["disk.secret", "users"], "write_only": ["key"],
        });
        assert_eq!(serde_json::to_value(&facts["acme_named"]).unwrap(), expected);
        assert!(facts["acme_numbered"].identity.is_empty());
        assert_eq!(facts["acme_named"].coverage(), facts::Coverage::Absent);
    }
}
