//! DNS names that are relative to their zone.

use rustc_hash::FxHashMap;

use super::Model;
use super::canonical::dns_name;
use crate::catalog::Spelling;
use crate::value::{AttributePath, Text, Value};

/// Zone names by zone id.
pub(super) struct Zones(FxHashMap<Text, String>);

impl Model<'_> {
    /// Spells out a record's name, where its zone is known. `""` and `@` are the zone's apex.
    pub(super) fn with_full_dns_name(&self, node: usize, record: &Value) -> Value {
        let full_name = || {
            let rule = self.kind_of(node).rule?;
            let zone_path = rule.zone.as_ref()?;
            let (path, _) = rule.spellings.iter().find(|(path, spelling)| {
                **spelling == Spelling::Dns
                    && rule.identity.iter().chain(rule.anchors.iter().flatten()).any(|own| own == *path)
            })?;
            let name = record.at(path).as_str()?;
            let zone = self.zone_name(node, zone_path, record)?;
            let name = dns_name(name);
            let is_full = name.strip_suffix(&zone).is_some_and(|host| host.is_empty() || host.ends_with('.'));
            let full = if name.is_empty() || name == "@" { zone } else { format!("{name}.{zone}") };
            (!is_full).then(|| record.with(path.steps(), Value::text(&full)))
        };
        full_name().unwrap_or_else(|| record.clone())
    }

    fn zone_name(&self, node: usize, path: &AttributePath, record: &Value) -> Option<String> {
        match record.at(path) {
            Value::Text(zone) if path.attribute().ends_with("name") => Some(dns_name(zone)),
            Value::Text(id) => self.zones.get_or_init(|| self.find_zones()).0.get(id).cloned(),
            _ => {
                let link = self.nodes[node].links.iter().find(|link| link.path == *path)?;
                link.parents().find_map(|zone| name_of_zone(&self.nodes[zone.0].after))
            }
        }
    }

    fn find_zones(&self) -> Zones {
        let mut zones = FxHashMap::default();
        let managed = self.nodes.iter().map(|node| (&node.change.address, &node.change.before));
        let read =
            self.stacks.iter().flat_map(|stack| &stack.plan.data_sources).map(|(address, values)| (address, values));
        for (address, object) in managed.chain(read) {
            let is_zone = address.resource_type().as_str().ends_with("_zone");
            let name = if is_zone { name_of_zone(object) } else { zone_behind_record(object) };
            for key in if is_zone { &["zone_id", "id", "name"][..] } else { &["zone_id"] } {
                if let (Value::Text(id), Some(name)) = (object.get(key), &name) {
                    zones.insert(id.clone(), name.clone());
                }
            }
        }
        Zones(zones)
    }
}

fn name_of_zone(zone: &Value) -> Option<String> {
    ["dns_name", "zone", "name"].iter().find_map(|key| zone.get(key).as_str()).map(dns_name)
}

/// A stored record with a relative name shows its zone in the rest of its full name.
fn zone_behind_record(record: &Value) -> Option<String> {
    let full = ["fqdn", "hostname"].iter().find_map(|key| record.get(key).as_str())?;
    let name = record.get("name").as_str().filter(|name| *name != full)?;
    let (full, name) = (dns_name(full), dns_name(name));
    if name.is_empty() || name == "@" {
        Some(full)
    } else {
        Some(full.strip_prefix(&name)?.strip_prefix('.')?.to_owned())
    }
}
