//! One attempt at the fewest blocks: whole modules, then whole resources, then instances.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::detour::{changes_provider, detour};
use super::draft::{Draft, Limits, Purpose};
use super::existing::{Implied, Mentions};
use super::modules::ModuleSearch;
use super::site::Site;
use super::statement::Reach;
use crate::address::{Endpoint, InstanceAddress, InstanceKey, ResourceAddress};
use crate::moves::inventory::ObjectId;

impl Draft {
    pub(super) fn new(
        site: &Site<'_>,
        goals: &[&InstanceAddress],
        diverted: &FxHashSet<ObjectId>,
        limits: &Limits,
    ) -> Self {
        let is_wanted = |implied: &Implied| implied.object.is_none_or(|object| !diverted.contains(&object));
        let mut draft = Self::default();
        let mut places = site.places.clone();
        diverted.iter().for_each(|&object| places[object] = site.inventory.objects[object].stored().clone());
        let mut depth = 1;
        while !limits.instances_only && places.iter().any(|place| place.module.steps().len() >= depth) {
            let known = draft.statements.len();
            ModuleSearch::new(site, &places, goals, limits).add_blocks_at(depth, &mut draft);
            if draft.statements.len() > known {
                // Running them shows what the modules' own blocks then do to their contents.
                let Ok(outcome) = site.run(&draft.statements, is_wanted) else { return draft };
                places = outcome.places;
            }
            depth += 1;
        }
        draft.add_resource_blocks(site, &places, goals, limits);
        draft.spell_out(site.implied.iter().filter(|implied| is_wanted(implied)).collect());
        draft
    }

    fn add_resource_blocks(
        &mut self,
        site: &Site<'_>,
        places: &[InstanceAddress],
        goals: &[&InstanceAddress],
        limits: &Limits,
    ) {
        let mut families: BTreeMap<ResourceAddress, Vec<ObjectId>> = BTreeMap::new();
        places.iter().zip(0..).for_each(|(place, object)| families.entry(place.family()).or_default().push(object));
        let mut claimed: FxHashSet<_> = site.inventory.stale_entries.iter().map(InstanceAddress::family).collect();
        let whole = |family: &ResourceAddress| Endpoint::Resource(family.instance(InstanceKey::None));
        for (family, members) in &families {
            let destination = goals[members[0]].family();
            let keeps_key = |&object: &ObjectId| *goals[object] == destination.instance(places[object].key.clone());
            let moves_whole = !families.contains_key(&destination)
                && members.iter().all(keeps_key)
                && !site.declared.may_include(&whole(family), Reach::Whole);
            // Between two keyless addresses, the block for the whole is also the block for the instance.
            // Instances that a printed plan does not list may take up the destination.
            let is_allowed = !limits.instances_only && site.stack.plan.lists_every_object()
                || members.iter().all(|&object| places[object].key.is_none());
            let purpose = Purpose::Family(family.clone());
            if moves_whole && is_allowed && !limits.banned.contains(&purpose) && claimed.insert(destination.clone()) {
                self.add(site, purpose, whole(family), whole(&destination));
                continue;
            }
            for &object in members.iter().filter(|&&object| places[object] != *goals[object]) {
                let (from, to) = (&places[object], goals[object]);
                let needs_detour = from.key.is_none() && to.key.is_none()
                    || members.len() > 1 && changes_provider(from, to)
                    || limits.banned.contains(&Purpose::Object(object));
                let mut from = Endpoint::Resource(from.clone());
                if needs_detour {
                    let stop =
                        Endpoint::Resource(detour(&places[object], to, |like| site.inventory.unused("via", like)));
                    self.add(site, Purpose::Object(object), std::mem::replace(&mut from, stop.clone()), stop);
                }
                self.add(site, Purpose::Object(object), from, Endpoint::Resource(to.clone()));
            }
        }
    }

    fn spell_out(&mut self, implied: Vec<&Implied>) {
        if implied.is_empty() {
            return;
        }
        let mentions = Mentions::of(&self.statements);
        let silenced: Vec<_> = implied.into_iter().filter(|implied| mentions.silence(implied)).collect();
        self.statements.splice(..0, silenced.iter().map(|implied| implied.statement.clone()));
        self.purposes.splice(..0, silenced.iter().map(|_| Purpose::Implied));
    }
}
