//! Decides which old object is which new instance.
//!
//! Evidence is tried from the surest to the weakest, and after any find the surest is tried again.
//! Each stage proposes all its pairs from one state, and only those without a rival are made, so the
//! order of the input cannot matter. There are no thresholds and no optimal assignment: both would
//! hide ambiguity.

mod anchors;
mod attributes;
mod dependants;
mod given;
mod identity;
mod leftovers;
mod place;
mod position;
mod rivalry;
mod stayers;
mod strangers;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{Comparison, Evidence, Link, Model, New, Old, Pairing, Pool, Standing};
use crate::parallel;
use crate::settings::Settings;
pub(crate) use given::{DirectionError, UnusedDirection};
pub(crate) use leftovers::{Group, NearMiss};

pub(crate) struct Matching {
    pub(crate) pairing: Pairing,
    pub(crate) undecided: Vec<Group>,
    pub(crate) near_misses: FxHashMap<Old, NearMiss>,
    pub(crate) unused: Vec<UnusedDirection>,
}

/// Each retry holds at least one more chain in place, and one is nearly always enough.
const MAX_RETRIES: usize = 8;

pub(crate) fn decide(model: &Model<'_>, settings: &Settings) -> Result<Matching, DirectionError> {
    let mut held_in_place: Vec<usize> = Vec::new();
    let mut retries = 0;
    loop {
        let mut matcher = Matcher { model, pairing: Pairing::new(model), released: FxHashSet::default() };
        let unused = given::apply(&mut matcher, settings)?;
        held_in_place.iter().for_each(|index| matcher.pairing.withdraw(model, *index));
        let fits = matcher.run();
        let harmful = stayers::needless_evictions(&matcher);
        if harmful.is_empty() || retries > MAX_RETRIES {
            let undecided = leftovers::undecided(&matcher, &fits);
            let near_misses = leftovers::near_misses(&matcher, &undecided);
            return Ok(Matching { pairing: matcher.pairing, undecided, near_misses, unused });
        }
        retries += 1;
        held_in_place.extend(harmful);
        if retries > MAX_RETRIES {
            held_in_place =
                (0..model.nodes.len()).filter(|index| model.nodes[*index].standing == Standing::Contested).collect();
        }
    }
}

struct Matcher<'m> {
    model: &'m Model<'m>,
    pairing: Pairing,
    /// Contested nodes whose object does not fit their own instance.
    released: FxHashSet<usize>,
}

type Stage<'s, M> = &'s dyn Fn(&M) -> Vec<Proposal>;

#[derive(Clone)]
struct Proposal {
    old: Old,
    new: New,
    evidence: Evidence,
}

impl Matcher<'_> {
    /// Runs to the fixed point, and returns what still fits what.
    fn run(&mut self) -> attributes::Fits {
        let everything = Pool {
            olds: (0..self.model.nodes.len()).map(Old).collect(),
            news: (0..self.model.nodes.len()).map(New).collect(),
        };
        loop {
            let staying = stayers::review(self, &everything.news);
            if self.accept_and_propagate(staying) {
                continue;
            }
            let pool = self.free(&everything);
            if self.accept_and_propagate(identity::propose(self, &pool)) {
                continue;
            }
            let fits = attributes::Fits::new(self, &pool);
            let stages: [Stage<'_, Self>; 9] = [
                &|matcher| attributes::propose_settled(matcher, &fits),
                &|matcher| dependants::propose(matcher, &dependants::all_witnesses(matcher)),
                &|matcher| attributes::propose_with_parents(matcher, &fits),
                &|matcher| anchors::propose(matcher, &pool, &fits),
                &|matcher| position::propose(matcher, &fits),
                &|matcher| identity::propose_consistent(matcher, &pool),
                &|matcher| place::propose(matcher, &fits),
                &|matcher| stayers::fall_back(matcher, stayers::Fallback::Settled),
                &|matcher| stayers::fall_back(matcher, stayers::Fallback::All),
            ];
            if !stages.iter().any(|stage| self.accept_and_propagate(stage(self))) {
                return fits;
            }
        }
    }

    /// Follows each new pair through its references, looking only at its neighbours: a chain costs its length.
    fn accept_and_propagate(&mut self, proposals: Vec<Proposal>) -> bool {
        let mut fresh = self.accept(proposals);
        let found_any = !fresh.is_empty();
        while !fresh.is_empty() {
            let mut neighbours = Pool::default();
            for (old, new) in &fresh {
                neighbours.olds.extend(self.model.old_dependants(*old));
                neighbours.news.extend(self.model.new_dependants(*new));
            }
            let neighbours = neighbours.sorted();
            // A rival outside the neighbourhood cannot hold the same reference, so only such pairs are safe here.
            let parents: FxHashSet<Old> = fresh.iter().map(|(old, _)| *old).collect();
            let through_parent = |matcher: &Self, proposals: Vec<Proposal>| {
                let follows = |proposal: &Proposal| {
                    matcher.model.nodes[proposal.new.0]
                        .links
                        .iter()
                        .any(|link| matcher.follows(link, proposal, &parents))
                };
                parallel::filter_map(&proposals, |proposal| follows(proposal).then(|| proposal.clone()))
            };
            let staying = stayers::review(self, &neighbours.news);
            let mut next = self.accept(staying);
            next.extend(self.accept(through_parent(self, identity::propose(self, &self.free(&neighbours)))));
            let fits = attributes::Fits::new(self, &self.free(&neighbours));
            next.extend(self.accept(through_parent(self, attributes::propose_settled(self, &fits))));
            next.extend(self.accept(dependants::propose(self, &fresh)));
            fresh = next;
        }
        found_any
    }

    fn follows(&self, link: &Link, proposal: &Proposal, parents: &FxHashSet<Old>) -> bool {
        let held = &self.model.nodes[proposal.old.0].mentions;
        let mut partners = link.parents().filter_map(|parent| self.pairing.new_side(parent).partner());
        partners.any(|parent| {
            parents.contains(&parent)
                && held.iter().any(|mention| mention.parent == parent && mention.path.overlaps(&link.path))
        })
    }

    /// Makes the pairs whose two sides are in no other proposal.
    fn accept(&mut self, mut proposals: Vec<Proposal>) -> Vec<(Old, New)> {
        proposals.retain(|proposal| self.pairing.are_open(proposal.old, proposal.new));
        proposals.sort_by_key(|proposal| (proposal.old, proposal.new));
        proposals.dedup_by_key(|proposal| (proposal.old, proposal.new));
        let proposals = rivalry::mutually_best(proposals, |proposal| (proposal.old, proposal.new, ()));
        let made = proposals.iter().map(|proposal| (proposal.old, proposal.new)).collect();
        for Proposal { old, new, evidence } in proposals {
            let evidence =
                if old.0 == new.0 && !matches!(evidence, Evidence::Renewed) { Evidence::Stays } else { evidence };
            self.pairing.pair(self.model, old, new, evidence);
        }
        made
    }

    /// A contested node is held at its address until it is released, or one of its sides is taken.
    fn is_held(&self, index: usize) -> bool {
        self.pairing.are_open(Old(index), New(index)) && !self.released.contains(&index)
    }

    fn free(&self, pool: &Pool) -> Pool {
        Pool {
            olds: pool
                .olds
                .iter()
                .copied()
                .filter(|old| self.pairing.old(*old).is_open() && !self.is_held(old.0))
                .collect(),
            news: pool
                .news
                .iter()
                .copied()
                .filter(|new| self.pairing.new_side(*new).is_open() && !self.is_held(new.0))
                .collect(),
        }
    }

    fn compare(&self, old: Old, new: New) -> Comparison {
        self.model.compare(&self.pairing, old, new)
    }

    /// Whether the address has only been wrapped, unwrapped or rekeyed. In a shared module, all are called `this`.
    fn keeps_its_name(&self, old: Old, new: New) -> bool {
        let (from, to) = (self.model.address(old.0), self.model.address(new.0));
        let calls = from.module.steps().last().zip(to.module.steps().last());
        from.resource == to.resource
            && (calls.is_none_or(|(from, to)| from.name == to.name) || self.modules_correspond(old, new))
    }

    fn modules_correspond(&self, old: Old, new: New) -> bool {
        self.model.modules_correspond(&self.pairing, old, new)
    }
}
