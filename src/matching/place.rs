//! Pairs what is left of a module that has plainly become another: a module move would carry it along.

use super::attributes::Fits;
use super::{Matcher, Proposal, dependants};
use crate::address::InstanceAddress;
use crate::model::{Evidence, ModuleId, New, Old, Position, Shape};
use crate::plan::Change;

/// Larger modules are not searched for the only one of a type.
const MAX_SEARCHED: usize = 256;

pub(super) fn propose(matcher: &Matcher<'_>, fits: &Fits) -> Vec<Proposal> {
    let model = matcher.model;
    let (claimed_olds, claimed_news) = fits.claimed();
    let open = (0..model.nodes.len())
        .map(Old)
        .filter(|old| matcher.pairing.old(*old).is_open() && !model.address(old.0).module.is_root());
    let proposal = |old: Old| {
        let target = successor(matcher, model.nodes[old.0].module)?;
        let (new, position) = namesake(matcher, old, target).or_else(|| only_one(matcher, old, target))?;
        let comparison = matcher.compare(old, new);
        let is_claimed = claimed_olds.contains(&old) || claimed_news.contains(&new);
        let has_rule = model.kind_of(new.0).rule.is_some();
        let differences_pass = comparison.differences.iter().all(|difference| match position {
            Position::SameName => has_rule || difference.is_cosmetic(),
            _ => difference.is_cosmetic() && difference.shape != Shape::Changed && comparison.agreements > 0,
        });
        let name_passes =
            !comparison.has_other_name || model.kind_of(new.0).is_plumbing() && position == Position::SameName;
        let holds = comparison.veto.is_none()
            && !comparison.differs_deeply
            && !comparison.is_unsettled
            && differences_pass
            && name_passes;
        (holds
            && (!is_claimed || comparison.fits() && position == Position::SameName)
            && !dependants::testimony(matcher, old, new).is_against())
        .then_some(Proposal { old, new, evidence: Evidence::Position(position) })
    };
    open.filter_map(proposal).collect()
}

/// The module to which all of this one's paired objects went, and which got nothing from elsewhere.
fn successor(matcher: &Matcher<'_>, module: ModuleId) -> Option<ModuleId> {
    let mut destinations = matcher.pairing.destinations(module);
    let target = (destinations.len() == 1).then(|| destinations.next())??;
    let is_root = matcher.model.address(matcher.model.module_range(target).start).module.is_root();
    (matcher.pairing.origins(target).len() == 1 && !is_root).then_some(target)
}

fn namesake(matcher: &Matcher<'_>, old: Old, target: ModuleId) -> Option<(New, Position)> {
    let model = matcher.model;
    let member = &model.nodes[model.module_range(target).start];
    let address = InstanceAddress { module: member.change.address.module.clone(), ..model.address(old.0).clone() };
    let new = New(model.find(member.id.stack, &address).filter(|index| *index != old.0)?);
    matcher.pairing.new_side(new).is_open().then_some((new, Position::SameName))
}

/// The only instance of its kind there, if the object was the only one of its kind too.
fn only_one(matcher: &Matcher<'_>, old: Old, target: ModuleId) -> Option<(New, Position)> {
    let model = matcher.model;
    let only = |module: ModuleId, has_side: fn(&Change) -> bool| {
        let range = Some(model.module_range(module)).filter(|range| range.len() <= MAX_SEARCHED)?;
        let mut members = range.filter(|index| {
            model.nodes[*index].kind == model.nodes[old.0].kind && has_side(model.nodes[*index].change)
        });
        members.next().filter(|_| members.next().is_none())
    };
    only(model.nodes[old.0].module, Change::is_stored)?;
    let new = New(only(target, Change::is_desired).filter(|index| *index != old.0)?);
    matcher.pairing.new_side(new).is_open().then_some((new, Position::OnlyOne))
}
