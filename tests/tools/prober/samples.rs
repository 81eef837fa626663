//! Values to try for each argument. The provider's own validation says which forms and choices it takes.

use std::collections::BTreeMap;

use anyhow::Result;
use rmpv::Value;

use super::member::{Member, Shape};
use super::resource::{Resource, Setting};
use super::schema::{Nesting, Type};
use super::value;

/// Two texts of one form, and the words in an argument's name that suggest the form.
struct Form(&'static [&'static str], [&'static str; 2]);

pub const PLAIN_TEXTS: [&str; 2] = ["alpha", "bravo"];
pub const TIMES: [&str; 2] = ["2101-01-01T00:00:00Z", "2102-01-01T00:00:00Z"];
const FORMS: [Form; 13] = [
    Form(&[], PLAIN_TEXTS),
    Form(
        &["pem"],
        ["-----BEGIN KEY-----\nYQ==\n-----END KEY-----\n", "-----BEGIN KEY-----\nYg==\n-----END KEY-----\n"],
    ),
    Form(&[], ["0644", "0600"]),
    Form(&["arn", "arns"], ["arn:aws:iam::123456789012:role/alpha", "arn:aws:iam::123456789012:role/bravo"]),
    Form(
        &["json", "policy", "document"],
        [r#"{"Statement":[{"Sid":"a","Effect":"Allow"}]}"#, r#"{"Statement":[{"Sid":"b","Effect":"Deny"}]}"#],
    ),
    Form(&["version"], ["7.1", "6.2"]),
    Form(&["cidr"], ["10.1.0.0/16", "10.2.0.0/24"]),
    Form(&["region"], ["us-east-1", "us-west-2"]),
    Form(&["rfc3339"], TIMES),
    Form(&["duration"], ["3600s", "7200s"]),
    Form(&["size"], ["20", "10"]),
    Form(&["url", "uri"], ["https://localhost/alpha", "https://localhost/bravo"]),
    Form(&["uuid"], ["00000000-0000-0000-0000-00000000000a", "00000000-0000-0000-0000-00000000000b"]),
];
/// A complaint with one of these is about the company that an argument keeps, and hides any about its value.
const ABOUT_OTHERS: [&str; 4] = ["conflicts with", "only one of", "must be specified", "Attribute Combination"];
const MAX_CHOICES: usize = 12;

#[derive(Default)]
pub struct Samples(BTreeMap<String, Vec<String>>);

impl Samples {
    /// At least two different values.
    pub fn of(&self, member: &Member) -> Vec<Value> {
        let Shape::Leaf(value_type) = &member.shape else { return Vec::new() };
        match self.0.get(&member.path) {
            Some(texts) => values(value_type, &texts.iter().map(String::as_str).collect::<Vec<_>>()),
            None => values(value_type, &suggested(member)),
        }
    }

    pub fn learn(resource: &mut Resource<'_, '_>, arguments: &[&Member]) -> Result<Self> {
        let mut samples = Self::default();
        let texts: Vec<&Member> = arguments.iter().copied().filter(|member| holds_text(member)).collect();
        for member in samples.learn_together(resource, texts)? {
            samples.learn_together(resource, vec![member])?;
        }
        Ok(samples)
    }

    /// Returns the arguments that cannot be validated beside the others.
    fn learn_together<'m>(
        &mut self,
        resource: &mut Resource<'_, '_>,
        mut open: Vec<&'m Member>,
    ) -> Result<Vec<&'m Member>> {
        let mut unsociable = Vec::new();
        for form in [None].into_iter().chain(FORMS.iter().map(Some)) {
            if open.is_empty() {
                break;
            }
            let texts = |member: &Member| form.map_or_else(|| suggested(member), |form| form.1);
            let settings = open.iter().filter_map(|member| {
                let Shape::Leaf(value_type) = &member.shape else { return None };
                Some((*member, Setting::Value(values(value_type, &texts(member)).remove(0))))
            });
            let Some(complaints) = resource.validate(&settings.collect::<Vec<_>>())? else { break };
            open.retain(|member| {
                let mut own =
                    complaints.iter().filter(|(path, text)| is_about(member, path, text)).map(|(_, text)| text);
                if let Some(offered) = own.clone().find_map(|text| choices(text).or_else(|| example(text))) {
                    self.0.insert(member.path.clone(), offered);
                } else if own.clone().any(|text| ABOUT_OTHERS.iter().any(|words| text.contains(words))) {
                    unsociable.push(*member);
                } else if own.next().is_none() {
                    self.0.insert(member.path.clone(), texts(member).map(str::to_owned).to_vec());
                } else {
                    return true;
                }
                false
            });
        }
        Ok(unsociable)
    }
}

fn suggested(member: &Member) -> [&'static str; 2] {
    let last = member.name.rsplit('_').next().unwrap_or_default();
    FORMS.iter().find(|form| form.0.contains(&last)).map_or(PLAIN_TEXTS, |form| form.1)
}

fn holds_text(member: &Member) -> bool {
    match &member.shape {
        Shape::Leaf(Type::Collection(_, item)) => **item == Type::String,
        Shape::Leaf(value_type) => *value_type == Type::String,
        Shape::Nest(_) => false,
    }
}

fn values(value_type: &Type, texts: &[&str]) -> Vec<Value> {
    match value_type {
        Type::String => texts.iter().map(|text| (*text).into()).collect(),
        Type::Number => vec![20.into(), 10.into()],
        Type::Bool => vec![true.into(), false.into()],
        Type::Collection(nesting, item) => {
            let items = values(item, texts);
            let lists = [&items[..1], &items[1..2], &items[..2]];
            // A map's first two samples show a changed value, and its third an added key.
            lists.map(|items| value::collection(*nesting, items.to_vec())).to_vec()
        }
        Type::Object(fields) => {
            let field = |name: &String, own: &Type, index| (name.as_str().into(), values(own, texts).remove(index));
            (0..2).map(|index| Value::Map(fields.iter().map(|(name, own)| field(name, own, index)).collect())).collect()
        }
        Type::Dynamic => {
            let typed = |text: &&str| vec![Value::Binary(br#""string""#.to_vec()), (*text).into()];
            texts.iter().map(|text| value::collection(Nesting::List, typed(text))).collect()
        }
    }
}

/// Inside a set, the path of a complaint stops at the set, and only its text has the rest: `rule.0.action`.
fn is_about(member: &Member, path: &str, text: &str) -> bool {
    let names_it = |word: &str| {
        word.trim_matches(['"', ':', ','])
            .split('.')
            .filter(|part| part.parse::<usize>().is_err())
            .eq(member.path.split('.'))
    };
    path == member.path || member.depth() > 0 && member.path.starts_with(path) && text.split(' ').take(3).any(names_it)
}

/// Reads `expected tier to be one of ["Basic" "Premium"]`, and its other wordings.
fn choices(complaint: &str) -> Option<Vec<String>> {
    let (_, rest) = ["one of [", "one of: [", "Valid Values: ["].iter().find_map(|lead| complaint.split_once(lead))?;
    let (list, _) = rest.split_once(']')?;
    let words: Vec<&str> =
        if list.contains('"') { list.split('"').skip(1).step_by(2).collect() } else { list.split(' ').collect() };
    let mut choices: Vec<String> = words.into_iter().filter(|word| !word.is_empty()).map(str::to_owned).collect();
    // Some providers list them in the order of a hash map.
    choices.sort();
    choices.dedup();
    if choices.len() == 1 {
        choices.push(PLAIN_TEXTS[1].to_owned());
    }
    let stride = choices.len().div_ceil(MAX_CHOICES);
    (stride > 0).then(|| choices.into_iter().step_by(stride).collect())
}

fn example(complaint: &str) -> Option<Vec<String>> {
    example_id(complaint).map(|id| vec![id.to_owned(), format!("{id}2")])
}

/// Azure's complaint about an id quotes a good one, on a line of its own.
pub fn example_id(complaint: &str) -> Option<&str> {
    complaint.lines().filter_map(|line| line.strip_prefix("> ")).find(|line| line.starts_with('/'))
}
