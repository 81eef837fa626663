//! Each `import_id` of the catalog against its provider's importer, as far as that works without the real API.

use std::collections::BTreeMap;

use rmpv::Value;

use crate::catalog::{keys, rules, strings};
use crate::prober::plugin::{Method, Plugin};
use crate::prober::providers::{Provider, SOURCES, name_of};
use crate::prober::wire::{ImportReply, ImportRequest, first_error};
use crate::prober::{samples, value};

/// The top-level texts and numbers of an object.
type Object = BTreeMap<String, String>;

/// How the probe's own settings start. An import that shows one has not found its scope in the id.
const PROVIDERS_OWN: &str = "default-";
const OTHER_REGION: &str = "eu-west-3";

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Finding {
    /// The provider took the id apart, and found the object's own values in it.
    Confirmed,
    /// It took the id without showing what it makes of it.
    Accepted,
    /// It asked its API before it judged the id.
    NeedsApi,
    /// The template is one value that the cloud makes up, such as an ARN, whose form only a real object could show.
    NeedsObject,
    Wrong(String),
}

enum Refusal {
    NeedsApi,
    Says(String),
}

struct Importer<'p, 'a> {
    plugin: &'p mut Plugin<'a>,
    resource_type: &'p str,
}

impl Importer<'_, '_> {
    fn import(&mut self, id: &str) -> Result<Object, Refusal> {
        let refusals = self.plugin.stand_in.refusals();
        let request = ImportRequest { resource_type: self.resource_type.to_owned(), id: id.to_owned() };
        let reply: Option<ImportReply> = self.plugin.call(Method::named("ImportResourceState"), &request).unwrap();
        let error = reply.as_ref().map_or(Some("it crashes".to_owned()), |reply| first_error(&reply.diagnostics));
        match error {
            Some(_) if self.plugin.stand_in.refusals() > refusals => Err(Refusal::NeedsApi),
            Some(error) => Err(Refusal::Says(error)),
            None => {
                let state =
                    value::unpack(reply.iter().flat_map(|reply| &reply.objects).find_map(|own| own.state.as_ref()));
                let scalar = |(name, own): &(Value, Value)| {
                    let text = own.as_str().map(str::to_owned).or(own.as_i64().map(|number| number.to_string()))?;
                    Some((name.as_str()?.to_owned(), text)).filter(|_| !value::is_zero(own))
                };
                Ok(state.as_map().into_iter().flatten().filter_map(scalar).collect())
            }
        }
    }

    /// An object in a scope of its own, imported by the fullest id that the provider's complaints describe.
    fn specimen(&mut self) -> Option<Object> {
        let mut ids = Vec::new();
        for nonsense in ["", &"x/".repeat(20)] {
            if let Err(Refusal::Says(complaint)) = self.import(nonsense) {
                ids.extend(samples::example_id(&complaint).map(str::to_owned));
                ids.extend(fullest_ids(&complaint));
            }
        }
        let objects = ids.iter().filter_map(|id| self.import(id).ok());
        objects.min_by_key(|object| object.values().filter(|own| own.contains(PROVIDERS_OWN)).count())
    }

    fn check(&mut self, template: &str) -> Finding {
        let specimen = self.specimen();
        let [first, second] = [made_up_word, made_up_number].map(|made_up| {
            let mut object = specimen.clone().unwrap_or_default();
            for name in placeholders(template) {
                object.entry(name.to_owned()).or_insert_with(|| made_up(name));
            }
            self.check_on(template, object, specimen.is_some())
        });
        first.min(second)
    }

    fn check_on(&mut self, template: &str, mut object: Object, is_real: bool) -> Finding {
        let fill = |id: String, name: &str| id.replace(&format!("{{{name}}}"), &object[name]);
        let mut id = placeholders(template).fold(template.to_owned(), fill);
        let provider = self.plugin.provider;
        let attributes = &provider.schema.resource_schemas[self.resource_type].block.attributes;
        let whole = id.clone();
        // As tfmoved writes the id of a resource that sets its region.
        if provider.name() == "aws" && attributes.get("region").is_some_and(|region| region.optional) {
            id = format!("{id}@{OTHER_REGION}");
            object.insert("region".to_owned(), OTHER_REGION.to_owned());
        }
        let is_clouds_own = |name: &str| {
            name == "id"
                || name.ends_with("arn")
                || name.ends_with("url")
                || attributes.get(name).is_some_and(|own| !own.required && !own.optional)
        };
        let is_guess =
            !is_real && is_clouds_own(template.trim_matches(['{', '}'])) && placeholders(template).count() == 1;
        let imported = match self.import(&id) {
            Ok(imported) => imported,
            Err(Refusal::NeedsApi) => return Finding::NeedsApi,
            Err(Refusal::Says(_)) if is_guess => return Finding::NeedsObject,
            Err(Refusal::Says(complaint)) => return Finding::Wrong(format!("{id}: {complaint}")),
        };
        // An importer may keep the whole id in one attribute, for the read that follows to take apart.
        let differs = |(name, own): &(&String, &String)| match object.get(*name) {
            Some(expected) => expected != *own && **own != whole && *name != "id",
            None => own.contains(PROVIDERS_OWN) && !is_guess,
        };
        let is_found = |name: &str| name != "id" && imported.contains_key(name);
        match imported.iter().find(differs) {
            Some((name, own)) => Finding::Wrong(format!("{id} gives {name} = {own}")),
            None if is_real && imported.get("id") == object.get("id") => Finding::Confirmed,
            None if placeholders(template).any(is_found) => Finding::Confirmed,
            None => Finding::Accepted,
        }
    }
}

fn placeholders(template: &str) -> impl Iterator<Item = &str> {
    template.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0))
}

/// No two attributes get the same, and none holds a character that ids use as a separator.
fn made_up_word(name: &str) -> String {
    let word = name.replace('_', "");
    match name {
        _ if name.ends_with("arn") => format!("arn:aws:iam:{OTHER_REGION}:123456789012:role/{word}"),
        _ if name.ends_with("cidr_block") => "10.1.0.0/16".to_owned(),
        _ => word,
    }
}

fn made_up_number(name: &str) -> String {
    match name {
        "protocol" => "6".to_owned(),
        "egress" => "true".to_owned(),
        _ if name.ends_with("id") || name.ends_with("number") => name.bytes().map(u32::from).sum::<u32>().to_string(),
        _ => made_up_word(name),
    }
}

/// Fills in the first of Google's `accepted formats: [^projects/(?P<project>[^/]+)/topics/(?P<name>[^/]+)$ …]`.
///
/// A space ends a format, or lies within one, so there are two readings.
fn fullest_ids(complaint: &str) -> Vec<String> {
    let Some((_, formats)) = complaint.split_once("accepted formats: [") else { return Vec::new() };
    let mut pieces = formats.split("(?P<");
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for (name, rest) in pieces.filter_map(|piece| piece.split_once('>')) {
        let mut depth = 1;
        let closes_group = |letter: char| {
            depth += i32::from(letter == '(') - i32::from(letter == ')');
            depth == 0
        };
        filled += &made_up_word(name);
        filled += rest.split_once(closes_group).map_or("", |(_, literal)| literal);
    }
    let filled = filled.replace(['^', '$', ']'], "");
    let words: Vec<&str> = filled.split(' ').collect();
    (1..=words.len().min(2)).map(|count| words[..count].join(" ")).collect()
}

#[test]
#[ignore = "needs terraform and the providers: run .ci/lab cargo test --test live -- --ignored"]
fn an_id_that_loses_the_project_or_swaps_its_parts_is_found_wrong() {
    let provider = Provider::load("registry.terraform.io/hashicorp/google").unwrap();
    let mut importer =
        Importer { plugin: &mut Plugin::new(&provider).unwrap(), resource_type: "google_spanner_database" };
    assert_eq!(importer.check("{project}/{instance}/{name}"), Finding::Confirmed);
    for template in ["{id}", "{instance}/{name}", "{project}/{name}/{instance}", "{name}"] {
        assert!(matches!(importer.check(template), Finding::Wrong(_)), "{template}");
    }
}

#[test]
#[ignore = "needs terraform and the providers: run .ci/lab cargo test --test live -- --ignored"]
fn no_provider_contradicts_an_import_id_of_the_catalog() {
    let rules = rules();
    let mut templates = BTreeMap::new();
    // `{!a}` adds nothing to an id.
    let plain = |template: &str| {
        let mut pieces = template.split("{!");
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, |id, rest| id + rest.split_once('}').unwrap().1)
    };
    for (rule, template) in rules.iter().filter_map(|rule| Some((rule, rule.get("import_id")?.as_str()?))) {
        let types = [strings(rule.get("types")), keys(rule.get("aliases"))].concat();
        templates.extend(types.into_iter().map(|name| (name, plain(template))));
    }
    let (mut wrong, mut confirmed) = (Vec::new(), 0);
    for source in SOURCES {
        let prefix = format!("{}_", name_of(source));
        if !templates.keys().any(|name| name.starts_with(&prefix)) {
            continue;
        }
        let provider = Provider::load(source).unwrap();
        let mut plugin = Plugin::new(&provider).unwrap();
        let mut counts: BTreeMap<Finding, usize> = BTreeMap::new();
        for (name, template) in templates.extract_if(.., |name, _| provider.schema.resource_schemas.contains_key(*name))
        {
            match (Importer { plugin: &mut plugin, resource_type: name }).check(&template) {
                Finding::Wrong(why) => wrong.push(format!("{name} {template}: {why}")),
                finding => *counts.entry(finding).or_default() += 1,
            }
        }
        confirmed += counts.get(&Finding::Confirmed).unwrap_or(&0);
        println!("{}: {counts:?}", provider.name());
    }
    println!("{} types are in no provider that the probe runs", templates.len());
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(confirmed >= 200, "only {confirmed} templates were confirmed");
}
