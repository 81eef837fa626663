//! Runs the stages until none finds a pair. After any find, the surest is tried again.
//!
//! Each stage proposes all its pairs from one state, so the order of the input cannot matter.

use rustc_hash::FxHashSet;

use super::check::{Bound, Check, Force, Refusal};
use super::guard::Guard;
use super::guards::{RIVAL, version_chain};
use super::judge::{heeded, judge_by, propose};
use super::rivalry::BestRanks;
use super::round::{Candidate, Proposals, Round};
use super::stages::{Reach, Stage};
use super::state::{Memo, State};
use super::stayers;
use super::trace::{Decision, Entry, Trace};
use crate::model::{Evidence, New, Old, Pool, Standing};

/// Each retry pins at least one more chain, and one is nearly always enough.
const MAX_RETRIES: usize = 8;

/// The final state, and the last round, in which nothing was paired.
pub(super) fn solve<'m>(stages: &[Stage], start: impl Fn() -> State<'m>) -> (State<'m>, Trace) {
    let mut state = start();
    let model = state.model;
    for retries in 0.. {
        let trace = run(stages, &mut state);
        let harmful = version_chain::needless_evictions(&state);
        if harmful.iter().all(|node| state.pinned.contains(node)) {
            return (state, trace);
        }
        let mut pinned = state.pinned;
        pinned.extend(harmful);
        pinned
            .extend(model.ids().filter(|node| retries >= MAX_RETRIES && model[*node].standing == Standing::Contested));
        state = State { pinned, ..start() };
    }
    unreachable!("the last retry pins every node that a chain can start from")
}

fn run(stages: &[Stage], state: &mut State<'_>) -> Trace {
    let ids = state.model.ids();
    let everything = Pool { olds: ids.clone().map(Old).collect(), news: ids.map(New).collect() };
    loop {
        state.memo = Memo::default();
        let mut fresh = stayers::review(state, &everything.news);
        let mut trace = Trace::default();
        if !state.pairing.has_open_objects() {
            return trace;
        }
        let pool = state.free(&everything);
        for stage in stages {
            if !fresh.is_empty() {
                break;
            }
            let proposals = (stage.propose)(&Round { state, pool: &pool, trace: &trace, fresh: None });
            let mut entries = decide(stage, state, proposals.candidates, |_| true);
            fresh = accept(state, &mut entries);
            trace.entries.extend(entries.into_iter().filter(|_| fresh.is_empty()));
            trace.large_groups.extend(proposals.large_groups);
        }
        if fresh.is_empty() {
            return trace;
        }
        while !fresh.is_empty() && !is_done(state, &fresh) {
            fresh = spread(stages, state, &fresh);
        }
    }
}

/// Whether no object is left. It looks only after a large step, as a chain takes one step for each of its links.
fn is_done(state: &State<'_>, step: &[(Old, New)]) -> bool {
    step.len() > state.model.ids().len() / 8 && !state.pairing.has_open_objects()
}

/// Follows new pairs to their neighbours, and returns the pairs that follow.
fn spread(stages: &[Stage], state: &mut State<'_>, fresh: &[(Old, New)]) -> Vec<(Old, New)> {
    let mut children = Pool::default();
    for (old, new) in fresh {
        children.olds.extend(state.model.old_dependants(*old));
        children.news.extend(state.model.new_dependants(*new));
    }
    let children = children.sorted();
    let parents: FxHashSet<Old> = fresh.iter().map(|(old, _)| *old).filter(|_| !children.olds.is_empty()).collect();
    let mut next = stayers::review(state, &children.news);
    for stage in stages.iter().filter(|stage| stage.reach != Reach::Rounds) {
        let round = Round { state, pool: &state.free(&children), trace: &Trace::default(), fresh: Some(fresh) };
        let Proposals { candidates, .. } = (stage.propose)(&round);
        // A rival outside the neighbourhood cannot hold the same reference, so only such pairs are safe here.
        let is_safe = |own: &Candidate| stage.reach == Reach::Parents || follows(state, own, &parents);
        let mut entries = decide(stage, state, candidates, is_safe);
        next.extend(accept(state, &mut entries));
        if is_done(state, &next) {
            break;
        }
    }
    next
}

/// Whether the instance refers to one of the parents in a place where the object held it.
fn follows(state: &State<'_>, pair: &Candidate, parents: &FxHashSet<Old>) -> bool {
    let held = &state.model[pair.old].mentions;
    state.model[pair.new].links.iter().any(|link| {
        let mut partners = link.parents().filter_map(|parent| state.pairing.new_side(parent).partner());
        partners.any(|parent| {
            parents.contains(&parent)
                && held.iter().any(|mention| mention.parent == parent && mention.path.overlaps(&link.path))
        })
    })
}

/// Judges one stage's candidates. One is paired if no guard refuses it, and neither side has another that is as good.
/// One that is not `is_wanted` counts only as a rival.
fn decide(
    stage: &Stage,
    state: &State<'_>,
    mut candidates: Vec<Candidate>,
    is_wanted: impl Fn(&Candidate) -> bool + Sync,
) -> Vec<Entry> {
    candidates.retain(|candidate| state.pairing.are_open(candidate.old, candidate.new));
    candidates.sort_by_key(|candidate| (candidate.old, candidate.new));
    candidates.dedup_by_key(|candidate| (candidate.old, candidate.new));
    for Candidate { old, new, rank, is_sample, .. } in &mut candidates {
        // A sample stands for instances that may be in the bond too.
        rank.is_bonded = if *is_sample { state.bonds.holds(*old) } else { state.bonds.joins(*old, *new) };
    }
    let guards = if candidates.is_empty() { return Vec::new() } else { heeded(state, stage.waives) };
    let verdicts: Vec<Verdict> = state.model.filter_map_pairs(
        &candidates,
        |own| (own.old, own.new),
        |own| Some(Verdict::new(&guards, state, own, !own.is_sample && is_wanted(own))),
    );
    let ranked = |candidate: &Candidate| (candidate.old, candidate.new, candidate.rank);
    let rivals = candidates.iter().zip(&verdicts).filter(|(_, verdict)| verdict.is_rival());
    let best = BestRanks::new(&rivals.map(|(candidate, _)| ranked(candidate)).collect::<Vec<_>>());
    let entry = |(candidate, verdict): (Candidate, Verdict)| {
        let contends = verdict.is_rival() && best.is_unbeaten(ranked(&candidate));
        let decision = match verdict.refusal {
            Some(refusal) => Decision::Refused(refusal),
            None if best.is_unrivalled(ranked(&candidate)) => Decision::Paired,
            None if contends => Decision::Tied,
            None => Decision::Beaten,
        };
        let Candidate { old, new, evidence, comparison, .. } = candidate;
        let comparison = (verdict.is_final && matches!(decision, Decision::Paired)).then_some(comparison);
        Entry { old, new, evidence, decision, contends, is_telling: verdict.is_telling, comparison }
    };
    candidates.into_iter().zip(verdicts).filter(|(_, verdict)| verdict.is_wanted).map(entry).collect()
}

/// What one candidate comes to by itself, before its rivals are looked at.
struct Verdict {
    refusal: Option<Refusal>,
    is_telling: bool,
    is_final: bool,
    is_wanted: bool,
}

impl Verdict {
    fn new(guards: &[&Guard], state: &State<'_>, candidate: &Candidate, is_wanted: bool) -> Self {
        let Candidate { old, new, comparison, .. } = candidate;
        let refusal = match candidate.is_sample {
            true => RIVAL.refusal(Check::Inconclusive(Bound::Candidates)),
            false => judge_by(&propose(state, *old, *new, comparison), guards),
        };
        // One that stays as planned was never compared.
        let is_final = refusal.is_none() && !old.is_at(*new) && state.model.is_final(&state.pairing, *new, comparison);
        Self { refusal, is_telling: comparison.agreements > 0, is_final, is_wanted }
    }

    fn is_rival(&self) -> bool {
        self.refusal.as_ref().is_none_or(|refusal| refusal.force == Force::Doubts)
    }
}

fn accept(state: &mut State<'_>, entries: &mut [Entry]) -> Vec<(Old, New)> {
    let paired = entries.iter_mut().filter(|entry| matches!(entry.decision, Decision::Paired));
    let pair = |Entry { old, new, evidence, comparison, .. }: &mut Entry| {
        state.comparisons.extend(comparison.take().map(|own| (*new, own)));
        let evidence =
            if old.is_at(*new) && *evidence != Evidence::Renewed { Evidence::Stays } else { evidence.clone() };
        state.pairing.pair(state.model, *old, *new, evidence);
        (*old, *new)
    };
    paired.map(pair).collect()
}
