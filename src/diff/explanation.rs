//! What becomes of one address, and what speaks for and against each of its candidates.

use std::cmp::Reverse;

use super::DiffError;
use super::evidence::Evidence;
use super::findings::{Findings, prospect};
use super::guards::{self, Refusal, refusals};
use super::proposal::Proposal;
use super::sides::{New, Old, is_named_by, may_be_one, type_of, without_open_keys};
use super::stages::STAGES;
use super::state::{State, Status};
use crate::address::Endpoint;
use crate::config::symbolic::{Expansion, PartId};
use crate::value::Text;

const MAX_LISTED: usize = 20;

pub(crate) struct Explanation {
    pub(crate) address: Endpoint,
    pub(crate) decision: Decision,
    /// The likeliest first.
    pub(crate) candidates: Vec<Candidate>,
    pub(crate) unlisted: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Decision {
    Moves,
    Undecided,
    Stays,
    Destroyed,
    Created,
    /// A block in the code deals with it, or it lies in a module that was not read.
    Covered,
}

pub(crate) struct Candidate {
    /// The other end.
    pub(crate) address: Endpoint,
    pub(crate) is_chosen: bool,
    pub(crate) evidence: Vec<Evidence>,
    pub(crate) against: Vec<Refusal>,
    pub(crate) agreements: Vec<Text>,
    pub(crate) differences: Vec<Text>,
    /// What `--pair` would take, where that would make the move.
    pub(crate) pair: Option<[Endpoint; 2]>,
}

fn find(side: &Expansion<'_>, name: &Endpoint) -> Option<PartId> {
    let is_meant =
        |id: &PartId| side[*id].address.without_keys() == name.without_keys() && is_named_by(&side[*id].address, name);
    side.find(name).or_else(|| side.ids().find(is_meant))
}

impl Explanation {
    pub(super) fn new(
        state: &State<'_>,
        findings: &Findings,
        address: &Endpoint,
        to: Option<&Endpoint>,
    ) -> Result<Self, DiffError> {
        let sides = state.sides;
        let unknown = |address: &Endpoint| DiffError::UnknownAddress(address.clone().into());
        let has_left = |old: &Old| state.old(*old).partner().is_none_or(|new| !is_at_home(state, *old, new));
        let has_come = |new: &New| state.new_side(*new).partner().is_none_or(|old| !is_at_home(state, old, *new));
        let (subject, pairs): (_, Vec<(Old, New)>) = match (find(&sides.old, address), find(&sides.new, address)) {
            (Some(id), _) => {
                let alike = sides.news().filter(|new| {
                    type_of(&sides.new[new.0]) == type_of(&sides.old[id]) && has_left(&Old(id)) && has_come(new)
                });
                let news: Vec<New> = match to {
                    Some(to) => vec![New(find(&sides.new, to).ok_or_else(|| unknown(to))?)],
                    None => alike.collect(),
                };
                (Ok(Old(id)), news.into_iter().map(|new| (Old(id), new)).collect())
            }
            (None, Some(id)) => {
                let alike =
                    sides.olds().filter(|old| type_of(&sides.old[old.0]) == type_of(&sides.new[id]) && has_left(old));
                let olds: Vec<Old> = match to {
                    Some(to) => vec![Old(find(&sides.old, to).ok_or_else(|| unknown(to))?)],
                    None => alike.collect(),
                };
                (Err(New(id)), olds.into_iter().map(|old| (old, New(id))).collect())
            }
            (None, None) => return Err(unknown(address)),
        };
        let own =
            without_open_keys(subject.map_or_else(|new| &sides.new[new.0].address, |old| &sides.old[old.0].address));
        let is_asked = findings.questions.iter().any(|question| {
            if subject.is_ok() { is_named_by(&own, &question.from) } else { question.to.contains(&own) }
        });
        let status = subject
            .map_or_else(|new| map(state.new_side(new), |old| (old, new)), |old| map(state.old(old), |new| (old, new)));
        let decision = match status {
            _ if is_asked => Decision::Undecided,
            Status::Stays(_) if findings.removals.iter().any(|it| it.address == own) => Decision::Destroyed,
            Status::Stays((old, new)) if is_at_home(state, old, new) => Decision::Stays,
            Status::Stays(_) | Status::Paired(_) => Decision::Moves,
            Status::Aside => Decision::Covered,
            Status::Open if subject.is_ok() => Decision::Destroyed,
            Status::Open => Decision::Created,
        };
        let mut proposals: Vec<Proposal<'_>> =
            pairs.into_iter().map(|(old, new)| Proposal::new(state, old, new)).collect();
        proposals.sort_by_cached_key(|own| Reverse((state.old(own.old).partner() == Some(own.new), prospect(own).1)));
        let candidates = proposals.iter().take(MAX_LISTED).map(|own| Candidate::new(own, subject.is_ok())).collect();
        Ok(Self { address: own, decision, candidates, unlisted: proposals.len().saturating_sub(MAX_LISTED) })
    }
}

fn is_at_home(state: &State<'_>, old: Old, new: New) -> bool {
    may_be_one(&state.sides.old[old.0].address, &state.sides.new[new.0].address)
}

fn map<T, U>(status: Status<T>, change: impl Fn(T) -> U) -> Status<U> {
    match status {
        Status::Open => Status::Open,
        Status::Aside => Status::Aside,
        Status::Stays(own) => Status::Stays(change(own)),
        Status::Paired(own) => Status::Paired(change(own)),
    }
}

impl Candidate {
    fn new(proposal: &Proposal<'_>, is_new: bool) -> Self {
        let (state, old, new) = (proposal.state, proposal.old, proposal.new);
        let ends = [proposal.from(), proposal.to()].map(|part| without_open_keys(&part.address));
        let is_chosen = state.old(old).partner() == Some(new);
        let carriers = state.carriers.iter().map(|own| &own.pair);
        let made = state
            .pairs
            .iter()
            .chain(carriers)
            .find(|pair| (pair.old, pair.new) == (old, new))
            .map(|pair| pair.evidence.clone());
        let mut evidence: Vec<Evidence> = made.into_iter().collect();
        for own in STAGES.iter().filter_map(|stage| (stage.propose)(proposal)) {
            evidence.extend((!evidence.iter().any(|known| known.id() == own.id())).then_some(own));
        }
        let are_open = state.old(old).is_open() && state.new_side(new).is_open();
        let mut against: Vec<Refusal> = Vec::new();
        if !is_chosen {
            let waives =
                STAGES.iter().find(|stage| (stage.propose)(proposal).is_some()).map_or(&[][..], |stage| stage.waives);
            against.extend(refusals(proposal, waives));
            let is_kept_apart = ends.iter().any(|end| state.is_kept_apart(end));
            against.extend(is_kept_apart.then(|| guards::KEPT_APART.refusal()));
            against.extend((!are_open).then(|| guards::TAKEN.refusal()));
            against.extend(against.is_empty().then(|| prospect(proposal).0));
        }
        let attributes = |paths: &mut dyn Iterator<Item = &crate::value::AttributePath>| {
            paths.map(|path| Text::from(path.attribute())).collect::<std::collections::BTreeSet<Text>>()
        };
        let differences = attributes(&mut proposal.comparison.differences.iter().map(|own| &own.path));
        let agreements = &attributes(&mut proposal.comparison.agreements.iter()) - &differences;
        let has_open_keys = against.iter().any(|own| own.guard.id == guards::OPEN_KEYS.id);
        let can_be_paired = are_open && !has_open_keys && !state.sides.is_inconvertible(old, new) && ends[0] != ends[1];
        Self {
            address: ends[usize::from(is_new)].clone(),
            is_chosen,
            evidence,
            against,
            agreements: agreements.into_iter().collect(),
            differences: differences.into_iter().collect(),
            pair: can_be_paired.then_some(ends),
        }
    }
}
