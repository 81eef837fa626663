//! Spots look-alikes that belong to different things, such as two passwords of one length.
//!
//! Equal attributes are all that many objects have, and unrelated objects have them too. So a pair that
//! nothing names must also not be spoken against by its surroundings.

use rustc_hash::FxHashMap;

use super::{Matcher, dependants};
use crate::address::{InstanceAddress, InstanceKey, ModuleStep, Resource};
use crate::model::{Comparison, ModuleId, New, Old, Standing, Status};
use crate::plan::Action;

/// How many namesakes of two modules are compared.
const MAX_NAMESAKES: usize = 64;
/// How many instances that stay are compared.
const MAX_SIBLINGS: usize = 4;

/// What the other resources of two modules say about them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Relation {
    Unknown,
    Different,
    Same,
}

pub(super) struct Strangers<'m> {
    matcher: &'m Matcher<'m>,
    relations: FxHashMap<(ModuleId, ModuleId), Relation>,
    stayers: Option<FxHashMap<&'m Resource, Vec<Old>>>,
}

impl<'m> Strangers<'m> {
    pub(super) fn new(matcher: &'m Matcher<'m>) -> Self {
        Self { matcher, relations: FxHashMap::default(), stayers: None }
    }

    pub(super) fn are(&mut self, old: Old, new: New, comparison: &Comparison) -> bool {
        let model = self.matcher.model;
        let same_resource = model.address(old.0).resource == model.address(new.0).resource;
        let relation = self.relation(old, new);
        if comparison.has_same_name || same_resource && relation == Relation::Same {
            return false;
        }
        if relation == Relation::Different || self.only_repeats_its_siblings(old, new) {
            return true;
        }
        let is_contested = [old.0, new.0].map(|index| model.nodes[index].standing == Standing::Contested);
        // A resource that changes while another arrives with its old settings is not thereby renamed.
        let takes_from_stayer = is_contested[0] != is_contested[1] && comparison.supporting_parent().is_none();
        let swaps_settings = is_contested == [true, true]
            && model.kind_of(new.0).is_logical()
            && comparison.supporting_parent().is_none();
        !comparison.has_same_anchor
            && (comparison.supporting_parent().is_none() && self.leaps_over_unchanged(old, new)
                || !same_resource && (takes_from_stayer || swaps_settings)
                || comparison.has_unproven_identity && !self.matcher.keeps_its_name(old, new)
                || dependants::have_nothing_in_common(self.matcher, old, new))
    }

    /// A shifted list shifts every item between the two ends, so this is an update that resembles a newcomer.
    fn leaps_over_unchanged(&self, old: Old, new: New) -> bool {
        let nodes = &self.matcher.model.nodes;
        let (low, high) = (old.0.min(new.0), old.0.max(new.0));
        let is_update_in_list = nodes[old.0].change.action == Action::Update
            && matches!(nodes[old.0].change.address.key, InstanceKey::Index(_));
        is_update_in_list
            && nodes[low].family == nodes[high].family
            && high > low + 1
            && nodes[low + 1].change.action == Action::NoOp
    }

    /// One `for_each` key leaves and another joins, and the one that joins fits those that stay just as well.
    fn only_repeats_its_siblings(&mut self, old: Old, new: New) -> bool {
        let matcher = self.matcher;
        let (from, to) = (matcher.model.address(old.0), matcher.model.address(new.0));
        let is_rekeyed = from
            .keys()
            .zip(to.keys())
            .any(|pair| matches!(pair, (InstanceKey::Text(old), InstanceKey::Text(new)) if old != new));
        if !is_rekeyed || !from.is_same_block(to) {
            return false;
        }
        let stayers = self.stayers.get_or_insert_with(|| {
            let mut stayers: FxHashMap<&Resource, Vec<Old>> = FxHashMap::default();
            let stays = |old: &Old| matcher.pairing.old(*old) == Status::Paired(New(old.0)) || matcher.is_held(old.0);
            for old in (0..matcher.model.nodes.len()).map(Old).filter(stays) {
                stayers.entry(&matcher.model.address(old.0).resource).or_default().push(old);
            }
            stayers
        });
        let siblings = stayers
            .get(&to.resource)
            .into_iter()
            .flatten()
            .take(MAX_NAMESAKES * MAX_NAMESAKES)
            .filter(|sibling| matcher.model.address(sibling.0).is_same_block(to));
        let own_differences = matcher.compare(old, new).differences.len();
        siblings
            .take(MAX_SIBLINGS)
            .map(|sibling| matcher.compare(*sibling, new))
            .any(|theirs| theirs.veto.is_none() && theirs.differences.len() <= own_differences)
    }

    fn relation(&mut self, old: Old, new: New) -> Relation {
        let matcher = self.matcher;
        let modules = (matcher.model.nodes[old.0].module, matcher.model.nodes[new.0].module);
        if modules.0 == modules.1 {
            Relation::Unknown
        } else if matcher.pairing.connects(modules.0, modules.1) {
            if matcher.modules_correspond(old, new) { Relation::Same } else { Relation::Unknown }
        } else {
            *self.relations.entry(modules).or_insert_with(|| compare_namesakes(matcher, old, new))
        }
    }
}

/// Compares the resources of one name under the outermost modules in which the two addresses differ.
fn compare_namesakes(matcher: &Matcher<'_>, old: Old, new: New) -> Relation {
    let model = matcher.model;
    let (from, to) = (model.address(old.0).module.steps(), model.address(new.0).module.steps());
    let shared = from
        .iter()
        .rev()
        .zip(to.iter().rev())
        .take_while(|(a, b)| a == b)
        .count()
        .min(from.len().min(to.len()).saturating_sub(1));
    let (from, to): (&[ModuleStep], &[ModuleStep]) = (&from[..from.len() - shared], &to[..to.len() - shared]);
    let judge = |sibling: Old| {
        let address = model.address(sibling.0);
        let module = to.iter().chain(&address.module.steps()[from.len()..]).cloned().collect();
        let namesake = New(model.find(model.nodes[new.0].id.stack, &InstanceAddress { module, ..address.clone() })?);
        if let Some(partner) = matcher.pairing.old(sibling).partner().filter(|partner| partner.0 != sibling.0) {
            let is_wanted = model.nodes[namesake.0].change.is_desired()
                && model.nodes[partner.0].module != model.nodes[namesake.0].module;
            return if partner == namesake { Some(Relation::Same) } else { is_wanted.then_some(Relation::Different) };
        }
        let comparison = matcher.pairing.are_open(sibling, namesake).then(|| matcher.compare(sibling, namesake))?;
        (comparison.veto.is_some() || comparison.has_other_name).then_some(Relation::Different)
    };
    let siblings = model.subtree(model.nodes[old.0].id.stack, &from.iter().cloned().collect());
    siblings.take(MAX_NAMESAKES).map(Old).filter_map(judge).max().unwrap_or(Relation::Unknown)
}
