//! DNS names that are relative to their zone.

use rustc_hash::FxHashMap;

use super::canonical::dns_name;
use super::{Model, NodeId};
use crate::catalog::{CONVENTIONS, Spelling};
use crate::value::{AttributePath, Text, Value};

/// Zone names by zone id.
pub(super) struct Zones(FxHashMap<Text, String>);

impl Model<'_> {
    /// Spells out a record's name, where its zone is known. `""` and `@` are the zone's apex.
    pub(super) fn with_full_dns_name(&self, node: NodeId, record: &Value) -> Value {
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

    fn zone_name(&self, node: NodeId, path: &AttributePath, record: &Value) -> Option<String> {
        match record.at(path) {
            Value::Text(zone) if path.attribute().ends_with("name") => Some(dns_name(zone)),
            Value::Text(id) => self.zones.get_or_init(|| self.find_zones()).0.get(id).cloned(),
            _ => {
                let link = self[node].links.iter().find(|link| link.path == *path)?;
                link.parents().find_map(|zone| name_of_zone(&self[zone].after))
            }
        }
    }

    fn find_zones(&self) -> Zones {
        let mut zones = FxHashMap::default();
        let managed = self.nodes().map(|node| (&node.change.address, &node.change.before));
        let read =
            self.stacks.iter().flat_map(|stack| &stack.plan.data_sources).map(|(address, values)| (address, values));
        for (address, object) in managed.chain(read) {
            let is_zone = address.resource_type().as_str().ends_with(&*CONVENTIONS.dns.zone_type_ending);
            let name = if is_zone { name_of_zone(object) } else { zone_behind_record(object) };
            for key in CONVENTIONS.dns.zone_ids.iter().filter(|key| is_zone || **key == *CONVENTIONS.dns.record_zone_id)
            {
                if let (Value::Text(id), Some(name)) = (object.get(key), &name) {
                    zones.insert(id.clone(), name.clone());
                }
            }
        }
        Zones(zones)
    }
}

fn name_of_zone(zone: &Value) -> Option<String> {
    CONVENTIONS.dns.zone_names.iter().find_map(|key| zone.get(key).as_str()).map(dns_name)
}

/// A stored record with a relative name shows its zone in the rest of its full name.
fn zone_behind_record(record: &Value) -> Option<String> {
    let full = CONVENTIONS.dns.record_full_names.iter().find_map(|key| record.get(key).as_str())?;
    let name = record.get(&CONVENTIONS.dns.record_name).as_str().filter(|name| *name != full)?;
    let (full, name) = (dns_name(full), dns_name(name));
    if name.is_empty() || name == "@" {
        Some(full)
    } else {
        Some(full.strip_prefix(&name)?.strip_prefix('.')?.to_owned())
    }
}
