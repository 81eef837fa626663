//! How providers commonly name their attributes. `conventions.toml` describes each key.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::value::{AttributePath, Text};

pub(crate) static CONVENTIONS: LazyLock<Conventions> = LazyLock::new(|| {
    toml::from_str(include_str!("conventions.toml"))
        .expect("the conventions are compiled in, and every test reads them")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Conventions {
    pub(crate) names: Vec<AttributePath>,
    pub(crate) chosen_names: Words,
    pub(crate) own_names: Words,
    pub(crate) labels: Words,
    pub(crate) descriptions: Words,
    pub(crate) merged_labels: BTreeMap<Text, Text>,
    pub(crate) not_compared: Words,
    pub(crate) handles: Words,
    pub(crate) serials: Vec<AttributePath>,
    pub(crate) commonplace: Words,
    pub(crate) placeholder_ids: Words,
    pub(crate) identity_scopes: Words,
    pub(crate) places: Words,
    pub(crate) designations: Words,
    pub(crate) classifications: Words,
    pub(crate) generations: Words,
    pub(crate) predecessors: Words,
    pub(crate) version_letters: Words,
    pub(crate) stand_ins: Words,
    pub(crate) counterparts: Words,
    pub(crate) fillers: Words,
    pub(crate) script_extensions: Words,
    pub(crate) credentials: Words,
    pub(crate) link_starts: Words,
    pub(crate) policy_key: Text,
    pub(crate) generated_name: GeneratedName,
    pub(crate) every_port: EveryPort,
    pub(crate) dns: Dns,
    usual_values: BTreeMap<Text, Text>,
    echoed_settings: BTreeMap<Text, AttributePath>,
    former_attributes: BTreeMap<Text, Text>,
    wrappers: BTreeMap<Text, Text>,
}

#[derive(Deserialize)]
pub(crate) struct Words(Vec<Text>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct GeneratedName {
    pub(crate) attribute: Text,
    pub(crate) prefix: AttributePath,
    pub(crate) suffix_length: usize,
    pub(crate) suffix_start: Text,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct EveryPort {
    pub(crate) protocol: Text,
    pub(crate) ports: Words,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Dns {
    pub(crate) zone_type_ending: Text,
    pub(crate) zone_ids: Words,
    pub(crate) zone_names: Words,
    pub(crate) record_zone_id: Text,
    pub(crate) record_name: Text,
    pub(crate) record_full_names: Words,
}

impl Words {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|word| &**word)
    }

    pub(crate) fn contains(&self, word: &str) -> bool {
        self.iter().any(|own| own == word)
    }

    /// Whether one of them is the last word of the attribute's name, as `id` is in `zone_id`.
    pub(crate) fn end(&self, attribute: &str) -> bool {
        attribute.rsplit('_').next().is_some_and(|last| self.contains(last))
    }
}

impl Conventions {
    /// The attributes of a data source that repeat a setting of its provider, each with that setting.
    pub(crate) fn echoed_settings<'a>(&'a self, source: &'a str) -> impl Iterator<Item = (&'a str, &'a AttributePath)> {
        self.echoed_settings
            .iter()
            .filter_map(move |(name, path)| Some((name.strip_prefix(source)?.strip_prefix('.')?, path)))
    }

    /// The full name of a data source's attribute, and its value nearly everywhere.
    pub(crate) fn usual_value(&self, source: &str, attribute: &str) -> Option<(&str, &str)> {
        let mut all = self.usual_values.iter().map(|(name, value)| (&**name, &**value));
        all.find(|(name, _)| name.rsplit_once('.') == Some((source, attribute)))
    }

    /// For an attribute of a data source that another version of its provider calls otherwise.
    pub(crate) fn present_name(&self, source: &str, attribute: &str) -> Option<&str> {
        let mut all = self.former_attributes.iter();
        all.find(|(name, _)| name.rsplit_once('.') == Some((source, attribute))).map(|(_, own)| &**own)
    }

    /// The block of a data source whose settings another version of its provider takes as arguments.
    pub(crate) fn wrapper_of(&self, source: &str) -> Option<&str> {
        self.wrappers.get(source).map(|own| &**own)
    }

    pub(crate) fn is_label(&self, path: &AttributePath) -> bool {
        path.keys().any(|key| self.labels.contains(key))
    }

    /// A label or a description.
    pub(crate) fn is_cosmetic(&self, path: &AttributePath) -> bool {
        self.is_label(path) || self.descriptions.contains(path.attribute())
    }

    /// Whether the attribute is named for holding another object's handle, as `vpc_id` is.
    pub(crate) fn holds_a_handle(&self, attribute: &str) -> bool {
        attribute.contains('_') && self.handles.end(attribute)
    }
}
