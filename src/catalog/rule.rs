//! How the objects of a type are told apart. `docs/identity-rules.md` describes each key.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::facts::{Coverage, Facts};
use super::template::Template;
use crate::address::ResourceType;
use crate::value::{AttributePath, Text, Value};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Rule {
    pub(crate) types: Vec<ResourceType>,
    /// Other names under which one of `types` is managed.
    pub(super) aliases: BTreeMap<ResourceType, ResourceType>,
    pub(crate) identity: Vec<AttributePath>,
    pub(crate) singleton: bool,
    pub(crate) scope: Vec<AttributePath>,
    /// Attributes whose mere presence makes another kind of object, as `vpc` makes a zone private.
    pub(crate) variants: Vec<AttributePath>,
    pub(crate) anchors: Vec<Vec<AttributePath>>,
    /// In a user's rule, all that forces replacement. In a built-in one, what the table lacks.
    forces: Option<Vec<AttributePath>>,
    /// Only an argument that forces replacement makes another object. `forces` says so too.
    complete: bool,
    /// Attributes that the provider fills in, and then leaves alone, when the code omits them.
    pub(crate) filled: Vec<AttributePath>,
    pub(crate) sets: Vec<AttributePath>,
    pub(crate) spellings: BTreeMap<AttributePath, Spelling>,
    /// Attributes that may be left out, each with the one whose last segment then gives its value.
    pub(crate) fallbacks: BTreeMap<AttributePath, AttributePath>,
    /// Values that the state spells out and the plan leaves empty.
    pub(crate) implied: BTreeMap<AttributePath, Text>,
    /// Members of its JSON documents that the API adds, with these values, where the code leaves them out.
    pub(crate) document_defaults: BTreeMap<Text, Text>,
    /// The entries that it puts into another object: maps, lists, or the names in a list of blocks.
    pub(crate) entries: Vec<AttributePath>,
    pub(crate) zone: Option<AttributePath>,
    pub(crate) base64: BTreeMap<Text, Text>,
    /// It holds no data of its own, as a route table does not.
    #[serde(alias = "plumbing")]
    pub(crate) holds_no_data: bool,
    /// Its worth is a value made at creation, such as a password or a key, which a new object would not have.
    pub(crate) generated: bool,
    import_id: Option<Template>,
    /// Read only by the test that checks the rules against the providers' schemas.
    #[serde(rename = "other_versions")]
    _other_versions: Vec<String>,
    #[serde(skip)]
    is_built_in: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Spelling {
    Caseless,
    Dns,
    Exact,
    Leaf,
    Path,
    Protocol,
    Unversioned,
}

impl Rule {
    pub(super) fn built_in(self) -> Self {
        Self { is_built_in: true, ..self }
    }

    pub(crate) fn type_names(&self) -> impl Iterator<Item = &ResourceType> {
        self.types.iter().chain(self.aliases.keys())
    }

    pub(crate) fn forces_replacement(&self, path: &AttributePath) -> bool {
        self.forces.iter().flatten().any(|forcing| forcing.attribute() == "*" || forcing.overlaps(path))
    }

    /// Whether its `forces` is the whole answer: the user says so, or the provider said nothing.
    pub(crate) fn overrules(&self, facts: Option<&Facts>) -> bool {
        self.forces.is_some() && (!self.is_built_in || facts.is_none_or(|facts| facts.coverage() == Coverage::Absent))
    }

    /// Whether it says all that makes another object: by an identity, or by every argument that forces replacement.
    pub(crate) fn is_complete(&self) -> bool {
        self.complete || self.forces.is_some() || self.singleton || !self.identity.is_empty()
    }

    /// The id that imports an existing object, if the rule is sure of it and the object has every part.
    pub(crate) fn import_id(&self, object: &Value) -> Option<Value> {
        self.import_id.as_ref()?.fill(object)
    }

    /// What is wrong with the rule, if anything.
    pub(crate) fn fault(&self) -> Option<&'static str> {
        let mut paths = self.identity.iter().chain(&self.scope).chain(self.anchors.iter().flatten());
        if self.types.is_empty() {
            Some("it needs `types`")
        } else if self.aliases.values().any(|target| !self.types.contains(target)) {
            Some("each alias must lead to one of its `types`")
        } else if self.singleton && !self.identity.is_empty() {
            Some("a singleton has no `identity`")
        } else if self.anchors.iter().any(Vec::is_empty) || paths.any(|path| path.attribute().is_empty()) {
            Some("it has an empty anchor or attribute name")
        } else if self.import_id.as_ref().is_some_and(|id| !id.is_balanced()) {
            Some("the braces in `import_id` do not match")
        } else {
            None
        }
    }
}
