//! All that speaks for and against one pair, for `explain`. It asks the same stages and guards that decided.

use super::Matching;
use super::check::{Check, Detail, Refusal};
use super::guard::Waiver;
use super::guards::{KEPT_APART, NO_EVIDENCE, RIVAL, TAKEN};
use super::judge::{heeded, propose, refusals};
use super::round::Round;
use super::stages::STAGES;
use super::trace::Trace;
use crate::model::{Comparison, Evidence, Model, New, NodeId, Old, Pool, Status};

pub(crate) struct Examination {
    pub(crate) comparison: Comparison,
    pub(crate) evidence: Vec<Evidence>,
    pub(crate) refusals: Vec<Refusal>,
}

impl Matching {
    pub(crate) fn examine(&self, model: &Model<'_>, old: Old, new: New) -> Examination {
        let is_made = self.pairing.old(old) == Status::Paired(new);
        let decided = self.pairing.evidence(new).filter(|_| is_made).cloned();
        let partners = [
            self.pairing.old(old).partner().map(|own| (old, own)),
            self.pairing.new_side(new).partner().map(|own| (own, new)),
        ];
        let mut state = self.final_state(model);
        for (old, new) in partners.into_iter().flatten().take(if is_made { 1 } else { 2 }) {
            state.pairing.unpair(model, old, new);
        }
        let comparison = state.compare(old, new);

        let mut evidence: Vec<Evidence> = decided.iter().cloned().collect();
        let mut waives: Option<&[Waiver]> = None;
        let round = Round {
            state: &state,
            pool: &Pool { olds: vec![old], news: vec![new] },
            trace: &Trace::default(),
            fresh: None,
        };
        for stage in
            STAGES.iter().filter(|_| model.kind_of(old).anywhere == model.kind_of(new).anywhere && !old.is_at(new))
        {
            let mut candidates = (stage.propose)(&round).candidates.into_iter();
            if let Some(found) = candidates.find(|candidate| (candidate.old, candidate.new) == (old, new)) {
                waives.get_or_insert(stage.waives);
                evidence.extend(evidence.iter().all(|own| own.id() != found.evidence.id()).then_some(found.evidence));
            }
        }

        // A pair that was made had nothing against it, unless the user overruled the guards.
        let is_judged = decided.as_ref().is_none_or(|evidence| *evidence == Evidence::Given);
        let proposal = propose(&state, old, new, &comparison);
        let mut against: Vec<Refusal> =
            refusals(&proposal, &heeded(&state, waives.unwrap_or_default())).filter(|_| is_judged).collect();
        if !is_made {
            let other = partners[0].map(|(_, own)| own.0).or(partners[1].map(|(own, _)| own.0));
            let is_kept_apart = self.pairing.old(old) == Status::Absent || self.pairing.new_side(new) == Status::Absent;
            against.extend(match other {
                Some(other) => TAKEN.refusal(Check::Objects(Detail::Node(other))),
                None if is_kept_apart => KEPT_APART.refusal(Check::Objects(Detail::None)),
                None if evidence.is_empty() && against.is_empty() => NO_EVIDENCE.refusal(Check::Objects(Detail::None)),
                None if against.is_empty() => {
                    RIVAL.refusal(Check::Objects(self.rival(old, new).map_or(Detail::None, Detail::Node)))
                }
                None => None,
            });
        }
        Examination { comparison, evidence, refusals: against }
    }

    /// Another instance that the object may be, or another object that may be the instance.
    fn rival(&self, old: Old, new: New) -> Option<NodeId> {
        let question =
            self.leftovers.questions.iter().find(|own| own.olds.contains(&old) || own.news.contains(&new))?;
        let news = question.news.iter().filter(|own| **own != new).map(|own| own.0);
        news.chain(question.olds.iter().filter(|own| **own != old).map(|own| own.0)).next()
    }
}
