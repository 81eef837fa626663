//! Text made from an object's attributes, such as an import id, and patterns over type names.

use serde::Deserialize;

use crate::address::ResourceType;
use crate::value::{AttributePath, Text, Value};

/// `{a}` is an attribute. `{a,b|_}` is every value in those, joined by `_`; a switch that is on gives its own name.
/// `{!a}` and `{!a=b}` add nothing, and withhold the text if they hold.
#[derive(Clone, Debug, Deserialize)]
#[serde(transparent)]
pub(crate) struct Template(Text);

/// A type's name, in which `*` stands for any text.
#[derive(Clone, Debug, Deserialize)]
#[serde(transparent)]
pub(crate) struct TypePattern(Text);

impl Template {
    pub(super) fn is_balanced(&self) -> bool {
        self.0.matches('{').count() == self.0.matches('}').count()
    }

    /// `None` if a part is empty or unknown.
    pub(crate) fn fill(&self, object: &Value) -> Option<Value> {
        let mut sections = self.0.split('{');
        let mut text = sections.next()?.to_owned();
        for section in sections {
            let (placeholder, literal) = section.split_once('}')?;
            if let Some(condition) = placeholder.strip_prefix('!') {
                text.push_str(Some(literal).filter(|_| !holds(condition, object))?);
                continue;
            }
            let part = match placeholder.split_once('|') {
                Some((paths, separator)) => every_value(object, paths)?.join(separator),
                None => object.at(&AttributePath::dotted(placeholder)).scalar()?.to_owned(),
            };
            text.push_str(Some(part.as_str()).filter(|part| !part.is_empty())?);
            text.push_str(literal);
        }
        Some(Value::text(&text))
    }
}

/// `namespace` holds where that attribute is set, and `type=kv` where it has that value.
fn holds(condition: &str, object: &Value) -> bool {
    match condition.split_once('=') {
        Some((attribute, value)) => object.at(&AttributePath::dotted(attribute)).scalar() == Some(value),
        None => !object.at(&AttributePath::dotted(condition)).is_empty(),
    }
}

fn every_value<'v>(object: &'v Value, paths: &'v str) -> Option<Vec<&'v str>> {
    let mut values = Vec::new();
    for path in paths.split(',') {
        object.at(&AttributePath::dotted(path)).for_each_leaf(&mut |_, leaf| match leaf {
            Value::Bool(true) => values.push(Some(path)),
            _ if leaf.is_empty() => {}
            _ => values.push(leaf.scalar()),
        });
    }
    values.into_iter().collect()
}

impl TypePattern {
    pub(crate) fn matches(&self, resource_type: &ResourceType) -> bool {
        let mut pieces = self.0.split('*');
        let rest = resource_type.as_str().strip_prefix(pieces.next().unwrap_or_default());
        let Some(last) = pieces.next_back() else { return rest == Some("") };
        let rest = rest.and_then(|rest| rest.strip_suffix(last));
        rest.and_then(|rest| pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1))).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::Decoder;

    #[test]
    fn a_template_is_filled_whole_or_not_at_all() {
        let object =
            Decoder::default().decode(r#"{"id":"g","port":0,"ranges":["a","b"],"self":true,"none":[]}"#).unwrap();
        let filled =
            |template: &str| Template(template.into()).fill(&object).map(|own| own.as_str().unwrap().to_owned());
        assert_eq!(filled("{id}_{port}_{ranges,none,self|_}").as_deref(), Some("g_0_a_b_self"));
        assert_eq!([filled("{id}/{absent}"), filled("{id}/{none|_}")], [None, None]);
    }

    #[test]
    fn a_star_stands_for_any_text() {
        let matches = |pattern: &str| TypePattern(pattern.into()).matches(&ResourceType::new("acme_ldap_auth_role"));
        assert!(["acme_ldap_auth_role", "acme_*", "*_role", "acme_*_auth_*"].into_iter().all(matches));
        assert!(!["acme_ldap", "*_auth", "acme_*_secret_*"].into_iter().any(matches));
    }
}
