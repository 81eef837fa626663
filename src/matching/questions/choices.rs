//! Every instance that one undecided object may be. A question lists only the nearest, and shares none with another.

use std::cmp::Reverse;

use super::Leftovers;
use super::likelihood::Likelihoods;
use super::search::edge;
use crate::matching::check::{Force, Refusal};
use crate::matching::judge::{judge, propose};
use crate::matching::state::State;
use crate::model::{New, Old};

pub(crate) struct Choice {
    pub(crate) new: New,
    /// What a guard holds against it.
    pub(crate) refusal: Option<Refusal>,
}

/// The likeliest first.
pub(in crate::matching) fn choices(state: &State<'_>, leftovers: &Leftovers, old: Old) -> Vec<Choice> {
    let model = state.model;
    let question = leftovers.questions.iter().find(|question| question.olds.contains(&old));
    let is_nearest = |new: New| question.is_some_and(|own| own.news.binary_search(&new).is_ok());
    let may_be_one = |old: Old, new: New| {
        state.pairing.are_open(old, new)
            && model[old].kind == model[new].kind
            && edge(state, old, new, &state.compare(old, new), false).is_some()
    };
    let mut likelihoods = Likelihoods::new(state, may_be_one);
    let open = model.ids().map(New).filter(|new| state.pairing.new_side(*new).is_open());
    let ranked = open.filter(|new| model[*new].kind == model[old].kind || is_nearest(*new)).filter_map(|new| {
        let comparison = state.compare(old, new);
        let is_suggested = question.is_some_and(|own| own.suggestion == (old, new));
        let edge = edge(state, old, new, &comparison, true);
        if edge.is_none() && !is_suggested {
            return None;
        }
        let refusal = judge(&propose(state, old, new, &comparison), &[]);
        let doubts = (
            !is_suggested,
            !is_nearest(new),
            edge.is_some_and(|own| own.needs_parent),
            refusal.as_ref().is_some_and(|own| own.force > Force::Doubts),
        );
        Some(((doubts, Reverse(likelihoods.of(old, new, comparison.differences.len()))), Choice { new, refusal }))
    });
    let mut ranked: Vec<_> = ranked.collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, choice)| choice).collect()
}
