//! Access grants, which one parent can have managed as a whole policy, by role, or by member.

use rustc_hash::FxHashMap;

use super::keys::spelled_after_moves;
use super::{Clash, HazardKind};
use crate::analysis::Context;
use crate::analysis::forecast::Forecast;
use crate::catalog::{GrantFamily, GrantLevel};
use crate::model::{New, NodeId, Old, Pool};
use crate::value::{Decoder, Value};

/// A role, the name of its condition, and a member.
type Grant = [String; 3];

/// What one resource grants, and on what.
struct Grants {
    level: GrantLevel,
    values: Value,
    granted: Vec<Grant>,
}

pub(super) fn find(context: &Context<'_>, _: &Forecast, pool: &Pool) -> Vec<Clash> {
    let model = context.model;
    let mut found = Vec::new();
    for family in model.catalog.grant_families() {
        let place = |node: NodeId| family.place(model.address(node).resource_type());
        // Of the attributes that name the parent, some may be left to the provider. So each one is an index.
        let mut doomed: FxHashMap<(&str, String), Vec<Old>> = FxHashMap::default();
        let mut held: FxHashMap<Old, Grants> = FxHashMap::default();
        for (old, (parent_type, level)) in pool.olds.iter().filter_map(|old| Some((*old, place(old.0)?))) {
            let grants = Grants::new(family, level, model[old].before.clone());
            grants.parent_names(family).for_each(|name| doomed.entry((parent_type, name)).or_default().push(old));
            held.insert(old, grants);
        }
        let news = pool.news.iter().filter(|_| !held.is_empty());
        for (new, (parent_type, level)) in news.filter_map(|new| Some((*new, place(new.0)?))) {
            let wanted = Grants::new(family, level, spelled_after_moves(context, new));
            let lists =
                wanted.parent_names(family).map(|name| doomed.get(&(parent_type, name)).map_or(&[][..], Vec::as_slice));
            let olds = lists.filter(|olds| !olds.is_empty()).min_by_key(|olds| olds.len()).unwrap_or_default();
            let olds = olds.iter().filter(|old| context.instance_of(**old) != Some(new));
            found.extend(olds.filter_map(|old| clash(family, (*old, &held[old]), (new, &wanted))));
        }
    }
    found
}

fn clash(family: &GrantFamily, (old, held): (Old, &Grants), (new, wanted): (New, &Grants)) -> Option<Clash> {
    let shares_a_role = || held.role(family) == wanted.role(family);
    let is_held = |grant: &Grant| held.granted.contains(grant);
    let kind = match (held.level, wanted.level) {
        _ if !held.has_same_parent(family, wanted) => return None,
        (GrantLevel::Policy, GrantLevel::Policy) => HazardKind::Overlapping,
        (GrantLevel::Policy, _) => HazardKind::Exclusive,
        (GrantLevel::Binding, GrantLevel::Member) if shares_a_role() => HazardKind::Exclusive,
        (GrantLevel::Binding, GrantLevel::Binding) if shares_a_role() => HazardKind::Overlapping,
        (GrantLevel::Binding, GrantLevel::Policy) if wanted.granted.iter().any(|own| own[..2] == held.role(family)) => {
            HazardKind::TwoTypes
        }
        (GrantLevel::Member, GrantLevel::Member) if wanted.granted.iter().any(is_held) => HazardKind::Overlapping,
        (GrantLevel::Member, _) if wanted.granted.iter().any(is_held) => HazardKind::TwoTypes,
        _ => return None,
    };
    // A policy and a binding can be imported as they are, and then updated.
    let exists = wanted.level == GrantLevel::Policy || wanted.granted.iter().any(is_held);
    Some(Clash { old, new, kind, exists })
}

/// The parent's id, with which the old object's starts, then what the instance's level needs.
pub(super) fn import_id(context: &Context<'_>, old: Old, new: New) -> Option<Value> {
    let (model, wanted) = (context.model, spelled_after_moves(context, new));
    let mut families = model.catalog.grant_families().iter();
    let (family, (_, level)) = families.find_map(|own| Some((own, own.place(model.address(new).resource_type())?)))?;
    let id = model[old].before.get("id").as_str()?;
    let parent = match model[old].before.get(&family.role).as_str() {
        Some(role) => id.split_once(&format!("/{role}"))?.0,
        None => id,
    };
    let [role, condition] = role_of(family, &wanted);
    let parts = match level {
        GrantLevel::Policy => vec![parent],
        GrantLevel::Binding => vec![parent, &role, &condition],
        GrantLevel::Member => vec![parent, &role, wanted.get(&family.member).as_str()?, &condition],
    };
    Some(Value::text(parts.join(" ").trim_end()))
}

impl Grants {
    fn new(family: &GrantFamily, level: GrantLevel, values: Value) -> Self {
        let of_binding = |binding: &Value| {
            let [role, condition] = role_of(family, binding);
            let members = binding.get(&family.members).items().iter().chain([binding.get(&family.member)]);
            let members = members.filter_map(Value::as_str);
            members.map(|member| [role.clone(), condition.clone(), member.to_lowercase()]).collect::<Vec<Grant>>()
        };
        let document = values.get(&family.document).as_str().and_then(|text| Decoder::default().decode(text).ok());
        let listed = document.iter().flat_map(|document| document.get(&family.bindings).items());
        Self { level, granted: listed.chain([&values]).flat_map(of_binding).collect(), values }
    }

    fn role(&self, family: &GrantFamily) -> [String; 2] {
        role_of(family, &self.values)
    }

    /// A parent may be spelled by its name or by a path that ends with it.
    fn parent_names(&self, family: &GrantFamily) -> impl Iterator<Item = String> {
        let naming = self.values.entries().iter().filter(|(name, _)| family.names_the_parent(name));
        naming
            .filter_map(|(_, value)| Some(value.as_str()?.rsplit('/').next()?.to_owned()))
            .filter(|own| !own.is_empty())
    }

    fn has_same_parent(&self, family: &GrantFamily, wanted: &Self) -> bool {
        let ends_with =
            |path: &str, name: &str| path.strip_suffix(name).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'));
        let mut naming =
            wanted.values.entries().iter().filter(|(name, value)| family.names_the_parent(name) && !value.is_empty());
        naming.all(|(name, value)| {
            value.as_str().zip(self.values.get(name).as_str()).is_some_and(|(a, b)| ends_with(a, b) || ends_with(b, a))
        })
    }
}

/// A resource has its condition as a block, and a document has it as an object.
fn role_of(family: &GrantFamily, binding: &Value) -> [String; 2] {
    let condition = binding.get(&family.condition);
    let name = condition.items().first().unwrap_or(condition).get(&family.condition_name);
    [binding.get(&family.role), name].map(|own| own.as_str().unwrap_or_default().to_owned())
}
