//! A rule, route or policy that leaves its parent's list to become a resource, or the reverse.

use rustc_hash::{FxHashMap, FxHashSet};

use super::keys::{ByType, Key, after_moves, keys};
use super::{Clash, HazardKind};
use crate::analysis::Context;
use crate::analysis::forecast::{Effect, Forecast};
use crate::catalog::{CONVENTIONS, Overlap, OverlapKind, Side};
use crate::config::Resolver;
use crate::model::{New, Old, Pool};
use crate::value::{AttributePath, Step, Text, Value};

/// A parent that keeps its object.
type Parent = (Old, New);

/// `known` are the clashes that other rules found. A parent's stored list also holds what other resources manage.
pub(super) fn find(context: &Context<'_>, forecast: &Forecast, pool: &Pool, known: &[Clash]) -> Vec<Clash> {
    let model = context.model;
    let (doomed, wanted) = (ByType::new(context, pool.olds.clone()), ByType::new(context, pool.news.clone()));
    let explained: FxHashSet<New> = known.iter().map(|clash| clash.new).collect();
    let mut found = Vec::new();
    for overlap in model.catalog.overlaps().iter().filter(|overlap| overlap.kind == OverlapKind::Inline) {
        let Some(list) = &overlap.list else { continue };
        let is_created = |new: &New| {
            context.object_of(*new).is_none()
                && !explained.contains(new)
                && !model.catalog.overwrites(model.address(*new).resource_type())
        };
        let created: Vec<New> = wanted.of(overlap.types(Side::Right)).into_iter().filter(is_created).collect();
        let mut deleted = doomed.of(overlap.types(Side::Right));
        deleted.retain(|old| context.instance_of(*old).is_none());
        if created.is_empty() && deleted.is_empty() {
            continue;
        }
        let holders = wanted.of(overlap.types(Side::Left));
        let kept = holders.iter().filter(|new| forecast.effect(**new) != Some(Effect::Replaced));
        let parents: Vec<Parent> = kept.filter_map(|new| Some((context.object_of(*new)?, *new))).collect();
        // A resource that is only a list, such as a role's attachments, takes over what exists when it is created.
        let takes_over = |new: &&New| {
            context.object_of(**new).is_none() && model.catalog.overwrites(model.address(**new).resource_type())
        };
        let listing: Vec<New> =
            parents.iter().map(|(_, new)| new).chain(holders.iter().filter(takes_over)).copied().collect();
        let inline = Inline { context, overlap, list };
        found.extend(inline.already_there(&parents, &created));
        found.extend(inline.taken_away(&listing, &deleted));
    }
    found
}

struct Inline<'i> {
    context: &'i Context<'i>,
    overlap: &'i Overlap,
    list: &'i Text,
}

impl Inline<'_> {
    fn already_there(&self, parents: &[Parent], created: &[New]) -> Vec<Clash> {
        let model = self.context.model;
        let mut held: FxHashMap<Key, Old> = FxHashMap::default();
        for &(old, new) in parents.iter().filter(|_| !created.is_empty()) {
            // A parent whose code lists its items drops the others before the resource is created.
            let is_left_alone = model[new].after.get(self.list).is_unknown() || self.is_ignored(new);
            let listed: FxHashSet<Key> = self.wanted_keys(new).into_iter().collect();
            let stays = |key: &Key| is_left_alone || listed.contains(key);
            held.extend(self.item_keys(model.old_value(old)).into_iter().filter(stays).map(|key| (key, old)));
        }
        let clash = |new: &New| {
            let values =
                Some(after_moves(self.context, *new)).filter(|own| self.overlap.applies_to(Side::Right, own))?;
            let (wanted, is_whole) = keys(self.overlap, Side::Right, &values);
            let old = *wanted.iter().find_map(|key| held.get(key))?;
            let exists = is_whole && wanted.iter().all(|key| held.contains_key(key));
            Some(Clash { old, new: *new, kind: HazardKind::AlreadyExists, exists })
        };
        created.iter().filter(|_| !held.is_empty()).filter_map(clash).collect()
    }

    fn taken_away(&self, parents: &[New], deleted: &[Old]) -> Vec<Clash> {
        let model = self.context.model;
        let mut going: FxHashMap<Key, Vec<Old>> = FxHashMap::default();
        for old in deleted.iter().filter(|old| self.overlap.applies_to(Side::Right, model.old_value(**old))) {
            let own = keys(self.overlap, Side::Right, model.old_value(*old)).0;
            own.into_iter().for_each(|key| going.entry(key).or_default().push(*old));
        }
        let mut found = Vec::new();
        for &new in parents.iter().filter(|_| !going.is_empty()) {
            let hit: Vec<Old> =
                self.wanted_keys(new).iter().filter_map(|key| going.get(key)).flatten().copied().collect();
            if !hit.is_empty() && self.is_in_code(new) {
                found.extend(hit.into_iter().map(|old| Clash { old, new, kind: HazardKind::Inlined, exists: true }));
            }
        }
        found
    }

    fn is_ignored(&self, parent: New) -> bool {
        self.context.model[parent].ignores(&AttributePath::of_attribute(self.list))
    }

    /// Where the code does not give the list, the plan only repeats what the provider read.
    fn is_in_code(&self, parent: New) -> bool {
        let id = self.context.id(parent);
        let stack = &self.context.model.stacks[id.stack];
        // A create has nothing to repeat.
        let is_planned = stack.plan.changes[id.position].before.get(self.list)
            != stack.plan.changes[id.position].after.get(self.list);
        !self.is_ignored(parent)
            && (is_planned || Resolver::new(&stack.plan, &stack.configuration).fills(id.position, self.list))
    }

    fn wanted_keys(&self, new: New) -> Vec<Key> {
        let wanted = after_moves(self.context, new);
        let stored = self.context.object_of(new).map_or(&Value::Null, |old| self.context.model.old_value(old));
        // The instance gets its id, and a name that is generated, from the object.
        let is_missing = |name: &Text| {
            wanted.get(name).is_null()
                && (CONVENTIONS.handles.contains(name) || *name == CONVENTIONS.generated_name.attribute)
        };
        let own = stored.entries().iter().filter(|(name, _)| is_missing(name));
        self.item_keys(&Value::map(wanted.entries().iter().chain(own).cloned().collect()))
    }

    /// Each item is taken alone, so that the port of one does not meet the address range of another.
    fn item_keys(&self, parent: &Value) -> Vec<Key> {
        let list = parent.get(self.list);
        let items = if matches!(list, Value::List(_)) { list.items() } else { std::slice::from_ref(list) };
        let alone = items.iter().filter(|item| !item.is_null());
        let alone = alone.map(|item| parent.with(&[Step::Key(self.list.clone())], Value::List([item.clone()].into())));
        let covered = alone.filter(|own| self.overlap.applies_to(Side::Left, own));
        covered.flat_map(|own| keys(self.overlap, Side::Left, &own).0).collect()
    }
}
