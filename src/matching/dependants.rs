//! Pairs parents through their children: an old child mentions one, and its new self refers to the other.

use super::{Matcher, Proposal};
use crate::model::{Comparison, Evidence, New, Old, Shape, Standing, Status};
use crate::parallel;

/// A hub's first dependants are enough to hear.
const MAX_HEARD: usize = 256;
const MAX_COMPARED: usize = 16;

/// Every pair, and every object that is being held at its address.
pub(super) fn all_witnesses(matcher: &Matcher<'_>) -> Vec<(Old, New)> {
    let with_links = (0..matcher.model.nodes.len()).filter(|index| !matcher.model.nodes[*index].links.is_empty());
    with_links.filter_map(|index| Some((old_self(matcher, New(index))?, New(index)))).collect()
}

fn old_self(matcher: &Matcher<'_>, new: New) -> Option<Old> {
    let partner =
        matcher.pairing.new_side(new).partner().filter(|_| matcher.pairing.evidence(new) != Some(&Evidence::Renewed));
    partner.or(is_trusted_in_place(matcher, new.0).then_some(Old(new.0)))
}

fn new_self(matcher: &Matcher<'_>, old: Old) -> Option<New> {
    let partner =
        matcher.pairing.old(old).partner().filter(|new| matcher.pairing.evidence(*new) != Some(&Evidence::Renewed));
    partner.or(is_trusted_in_place(matcher, old.0).then_some(New(old.0)))
}

/// A cascading replacement. An update that is held may be part of a shift, and so says nothing.
fn is_trusted_in_place(matcher: &Matcher<'_>, index: usize) -> bool {
    matcher.is_held(index) && matcher.model.nodes[index].change.action.creates()
}

fn implied(matcher: &Matcher<'_>, (old, new): (Old, New)) -> impl Iterator<Item = (Old, New)> {
    matcher.model.nodes[new.0]
        .links
        .iter()
        .flat_map(move |link| matcher.model.implied_parents(&matcher.pairing, link, old))
}

pub(super) fn propose(matcher: &Matcher<'_>, witnesses: &[(Old, New)]) -> Vec<Proposal> {
    let is_open = |(old, new): &(Old, New)| old.0 != new.0 && matcher.pairing.are_open(*old, *new);
    let open_parents = |witnesses: &[(Old, New)]| {
        witnesses.iter().flat_map(|witness| implied(matcher, *witness)).filter(is_open).collect::<Vec<_>>()
    };
    let mut parents = parallel::chunks(witnesses, open_parents).concat();
    parents.sort_unstable();
    parents.dedup();
    parents
        .into_iter()
        .filter_map(|(old, new)| {
            Some(Proposal { old, new, evidence: Evidence::Dependant(convincing_witness(matcher, old, new)?) })
        })
        .collect()
}

fn convincing_witness(matcher: &Matcher<'_>, old: Old, new: New) -> Option<Old> {
    let (model, testimony) = (matcher.model, testimony(matcher, old, new));
    let comparison = matcher.compare(old, new);
    if testimony.is_contradicted || comparison.veto.is_some() || comparison.differs_deeply {
        return None;
    }
    let moved = testimony.witnesses.iter().find(|(old, new)| old.0 != new.0);
    // A dependant that stays may simply have been pointed at another object.
    let is_bound = |(_, witness): &&(Old, New)| {
        let kind = model.kind_of(witness.0);
        model.nodes[witness.0]
            .links
            .iter()
            .any(|link| kind.forces_replacement(&link.path) && link.parents().any(|parent| parent == new))
    };
    let witness = if [old.0, new.0].iter().any(|index| model.nodes[*index].standing == Standing::Contested) {
        moved.filter(|_| !comparison.has_other_name)
    } else if comparison.has_other_name || comparison.is_relabelled() && !comparison.has_same_name {
        let may_be_renamed =
            model.kind_of(new.0).is_plumbing() || !comparison.has_other_name && matcher.modules_correspond(old, new);
        moved.or(testimony.witnesses.iter().find(is_bound)).filter(|_| may_be_renamed)
    } else if comparison
        .differences
        .iter()
        .any(|difference| difference.is_cosmetic() && difference.shape == Shape::Changed)
        && !comparison.has_same_name
        && !matcher.modules_correspond(old, new)
    {
        moved.or(testimony.witnesses.iter().find(is_bound))
    } else {
        moved.or(testimony.witnesses.first())
    };
    witness.map(|(witness, _)| *witness)
}

/// What the paired dependants of an object and of an instance say about their being the same.
#[derive(Default)]
pub(super) struct Testimony {
    witnesses: Vec<(Old, New)>,
    is_contradicted: bool,
    is_contradicted_by_moved: bool,
}

impl Testimony {
    /// A name outweighs dependants, which can be pointed elsewhere on purpose.
    pub(super) fn rules_out(&self, comparison: &Comparison) -> bool {
        self.is_against() && !comparison.has_same_name && !comparison.has_same_identity && !comparison.has_same_anchor
    }

    /// Only dependants that moved can take an object from its address: others may have been pointed elsewhere.
    pub(super) fn is_against_moved(&self) -> bool {
        self.is_contradicted_by_moved && self.witnesses.is_empty()
    }

    pub(super) fn is_against(&self) -> bool {
        self.is_contradicted && self.witnesses.is_empty()
    }
}

pub(super) fn testimony(matcher: &Matcher<'_>, old: Old, new: New) -> Testimony {
    let model = matcher.model;
    let of_old =
        model.old_dependants(old).iter().take(MAX_HEARD).filter_map(|child| Some((*child, new_self(matcher, *child)?)));
    let of_new =
        model.new_dependants(new).iter().take(MAX_HEARD).filter_map(|child| Some((old_self(matcher, *child)?, *child)));
    let mut testimony = Testimony::default();
    for witness in of_old.chain(of_new) {
        for (old_parent, new_parent) in implied(matcher, witness) {
            match (old_parent == old, new_parent == new) {
                (true, true) => testimony.witnesses.push(witness),
                (false, false) => {}
                _ => {
                    testimony.is_contradicted = true;
                    testimony.is_contradicted_by_moved |= witness.0.0 != witness.1.0;
                }
            }
        }
    }
    testimony
}

/// Whether each side is used by something, and nothing that uses one can be what uses the other.
pub(super) fn have_nothing_in_common(matcher: &Matcher<'_>, old: Old, new: New) -> bool {
    let (olds, news) = (matcher.model.old_dependants(old), matcher.model.new_dependants(new));
    if olds.is_empty() || news.is_empty() || olds.len().max(news.len()) > MAX_COMPARED {
        return false;
    }
    let is_plausible = |old: Old, new: New| {
        let comparison = matcher.compare(old, new);
        let is_namesake = comparison.has_same_name || matcher.keeps_its_name(old, new);
        comparison.is_plausible() && (is_namesake || !comparison.has_unproven_identity)
    };
    let could_be = |old: Old, new: New| {
        let is_candidate =
            matcher.pairing.are_open(old, new) && matcher.model.nodes[old.0].kind == matcher.model.nodes[new.0].kind;
        matcher.pairing.old(old) == Status::Paired(new) || is_candidate && (old.0 == new.0 || is_plausible(old, new))
    };
    // Dependants that all changed type, as old rules do for new ones, say nothing.
    let are_comparable = olds
        .iter()
        .any(|old| news.iter().any(|new| matcher.model.nodes[old.0].kind == matcher.model.nodes[new.0].kind));
    (are_comparable || matcher.model.kind_of(new.0).is_logical())
        && !olds.iter().any(|old| news.iter().any(|new| could_be(*old, *new)))
}
