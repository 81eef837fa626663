//! `--ignore` rules, in tfautomv's syntax: `KIND:TYPE:ATTRIBUTE[:ARGUMENT]`.

use std::fmt;
use std::str::FromStr;

use crate::address::ResourceType;
use crate::text::printable;
use crate::value::{AttributePath, Step, Value};

#[derive(Clone, Debug, serde::Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct IgnoreRule {
    text: String,
    pub(crate) resource_type: ResourceType,
    attribute: String,
    pub(crate) leniency: Leniency,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Leniency {
    Everything,
    Whitespace,
    Prefix(String),
}

#[derive(Clone, Debug, thiserror::Error)]
#[error(
    "`{0}` is not an ignore rule: write everything:TYPE:ATTRIBUTE, whitespace:TYPE:ATTRIBUTE or prefix:TYPE:ATTRIBUTE:PREFIX"
)]
pub(crate) struct IgnoreRuleError(String);

impl IgnoreRule {
    /// Where the rule's attribute is in this object. A map key may itself hold dots, so the object decides.
    pub(crate) fn path_in(&self, object: &Value) -> Option<AttributePath> {
        // tfautomv calls the length of a list `name.#`.
        locate(object, self.attribute.strip_suffix(".#").unwrap_or(&self.attribute), AttributePath::default())
    }

    /// Whether the path is the rule's attribute, or lies in it.
    pub(crate) fn covers(&self, path: &AttributePath) -> bool {
        let dotted = path.steps().iter().map(|step| format!("{}.", step.as_key())).collect::<String>();
        dotted.strip_prefix(self.attribute.trim_end_matches(".#")).is_some_and(|rest| rest.starts_with('.'))
    }
}

fn locate(value: &Value, dotted: &str, path: AttributePath) -> Option<AttributePath> {
    let splits = dotted.match_indices('.').map(|(dot, _)| (&dotted[..dot], Some(&dotted[dot + 1..])));
    splits.chain([(dotted, None)]).find_map(|(head, rest)| {
        let (step, child) = match value {
            Value::List(items) => head.parse().ok().and_then(|index| Some((Step::Index(index), items.get(index)?)))?,
            _ => (Step::Key(head.into()), value.find(head)?),
        };
        rest.map_or(Some(path.child(step.clone())), |rest| locate(child, rest, path.child(step)))
    })
}

impl FromStr for IgnoreRule {
    type Err = IgnoreRuleError;

    fn from_str(text: &str) -> Result<Self, IgnoreRuleError> {
        let malformed = || IgnoreRuleError(printable(text).into_owned());
        let [kind, resource_type, rest] = text.splitn(3, ':').collect::<Vec<&str>>()[..] else {
            return Err(malformed());
        };
        let (attribute, leniency) = match (kind, rest.split_once(':')) {
            ("everything", _) => (rest, Leniency::Everything),
            ("whitespace", _) => (rest, Leniency::Whitespace),
            ("prefix", Some((attribute, prefix))) if !prefix.is_empty() => {
                (attribute, Leniency::Prefix(prefix.to_owned()))
            }
            _ => return Err(malformed()),
        };
        // A colon is fine inside a map key, as in `tags.aws:team`, but not in the attribute's own name.
        if resource_type.is_empty()
            || attribute.split('.').next().is_none_or(|name| name.is_empty() || name.contains(':'))
        {
            return Err(malformed());
        }
        Ok(Self {
            text: text.to_owned(),
            resource_type: ResourceType::new(resource_type),
            attribute: attribute.to_owned(),
            leniency,
        })
    }
}

impl TryFrom<String> for IgnoreRule {
    type Error = IgnoreRuleError;

    fn try_from(text: String) -> Result<Self, IgnoreRuleError> {
        text.parse()
    }
}

impl fmt::Display for IgnoreRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.text))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::value::Decoder;

    #[test]
    fn a_map_key_may_hold_dots() {
        let object = Decoder::default().decode(r#"{"metadata":[{"labels":{"app.io/name":"x"}}]}"#).unwrap();
        let rule: IgnoreRule = "everything:t:metadata.0.labels.app.io/name".parse().unwrap();
        assert_eq!(rule.path_in(&object).unwrap().to_string(), r#"metadata[0].labels["app.io/name"]"#);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(512))]

        #[test]
        fn a_rule_is_refused_or_has_a_type_and_an_attribute(text in "(everything|prefix|whitespace|:|:|\\.|a|0|#|é){0,9}") {
            if let Ok(rule) = text.parse::<IgnoreRule>() {
                prop_assert!(!rule.resource_type.as_str().is_empty() && !rule.attribute.is_empty());
                let object = Decoder::default().decode(r#"{"a":[{"a":1}]}"#).unwrap();
                prop_assert!(rule.path_in(&object).is_none_or(|path| !object.at(&path).is_null()));
            }
        }
    }
}
