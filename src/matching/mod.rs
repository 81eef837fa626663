//! Decides which old object is which new instance.
//!
//! Each [stage](stages) proposes pairs on one kind of [evidence]. The [judge] puts every pair before every
//! [guard](guards), and the [solver](solve) makes those that nothing objects to and nothing rivals. A tie is never
//! broken, as that would hide ambiguity. What is left becomes [questions], whose suggestions are ordered by a score.

mod bond_waivers;
mod bonds;
mod check;
mod evidence;
mod examine;
mod given;
mod guard;
mod guards;
mod judge;
mod labels;
mod list_owners;
mod lists;
mod owners;
mod proposal;
mod questions;
mod rivalry;
mod round;
#[cfg(test)]
mod scene;
mod settle;
mod shortfall;
mod solve;
mod stages;
mod state;
mod stayers;
#[cfg(test)]
mod tests;
mod trace;
mod trust;
mod witnesses;

use rustc_hash::FxHashSet;

use crate::model::{Comparison, Model, New, NodeId, Old, Pairing};
use crate::settings::{GivenPair, Origin, Settings};
use bonds::Bonds;
pub(crate) use check::{Bound, Check, Detail, Refusal, User};
pub(crate) use given::{DirectionError, UnusedDirection};
pub(crate) use questions::{Choice, Leftovers, NearMiss, Prospect};
pub(crate) use shortfall::Shortfall;
use state::State;
use trust::Trust;

pub(crate) struct Matching {
    pub(crate) pairing: Pairing,
    pub(crate) leftovers: Leftovers,
    pub(crate) unused: Vec<UnusedDirection>,
    /// Of some instances with their objects, so that the forecast need not compare them again.
    pub(crate) comparisons: Vec<(New, Box<Comparison>)>,
    /// The nodes of chains that were taken back.
    pinned: FxHashSet<NodeId>,
    bonds: Bonds,
}

impl Matching {
    /// Every instance that an undecided object may be, the likeliest first.
    pub(crate) fn choices(&self, model: &Model<'_>, old: Old) -> Vec<Choice> {
        questions::choices(&self.final_state(model), &self.leftovers, old)
    }

    fn final_state<'m>(&'m self, model: &'m Model<'m>) -> State<'m> {
        State { pinned: self.pinned.clone(), ..State::new(model, None, &self.bonds, self.pairing.clone()) }
    }
}

pub(crate) fn decide(model: &Model<'_>, settings: &Settings) -> Result<Matching, DirectionError> {
    decide_by(stages::STAGES, None, model, settings)
}

fn decide_by(
    stages: &[stages::Stage],
    disabled_guard: Option<&'static str>,
    model: &Model<'_>,
    settings: &Settings,
) -> Result<Matching, DirectionError> {
    let trusts = trust_in_pairs(stages, model, settings);
    let is_broken = |(.., trust): &&(Old, GivenPair, Trust)| *trust == Trust::Broken;
    let shifted: FxHashSet<Old> = trusts.iter().filter(is_broken).map(|(first, ..)| *first).collect();
    let mut given = Pairing::new(model);
    let (bonds, mut unused) = given::apply(model, &mut given, settings, &|first| !shifted.contains(&first))?;
    unused.extend(trusts.into_iter().filter_map(|(_, pair, trust)| match trust {
        Trust::OnTheUsersWord(old, new) if given.old(old).partner() == Some(new) => {
            Some(UnusedDirection::Indexes(pair.from.item, pair.to.item))
        }
        _ => None,
    }));
    // What a bond settles counts as given, and the stages start again from there.
    let (state, trace) = loop {
        let (state, trace) = solve::solve(stages, || State::new(model, disabled_guard, &bonds, given.clone()));
        let settled = settle::settle(&state, &trace, &given);
        if settled.is_empty() {
            break (state, trace);
        }
        settled.into_iter().try_for_each(|(old, new)| given::make(model, &mut given, old, new, Origin::Command))?;
    };
    let leftovers = Leftovers::new(&state, &trace);
    unused.extend(
        shortfall::shortfalls(&state, &leftovers).into_iter().map(|own| UnusedDirection::Instances(own.into())),
    );
    let State { pairing, comparisons, pinned, .. } = state;
    Ok(Matching { pairing, leftovers, unused, comparisons, pinned, bonds })
}

/// What the evidence makes of each given pair of several instances, whatever their keys say. With its first object.
fn trust_in_pairs(stages: &[stages::Stage], model: &Model<'_>, settings: &Settings) -> Vec<(Old, GivenPair, Trust)> {
    let untrusting = (!settings.pairs.is_empty()).then(|| {
        let mut given = Pairing::new(model);
        let (bonds, _) = given::apply(model, &mut given, settings, &|_| false).ok()?;
        let has_same_keys = bonds.all.iter().flat_map(|bond| &bond.parts).any(|part| !part.same_keys.is_empty());
        has_same_keys.then_some((bonds, given))
    });
    let Some((bonds, given)) = untrusting.flatten() else { return Vec::new() };
    let (state, trace) = solve::solve(stages, || State::new(model, None, &bonds, given.clone()));
    bonds
        .all
        .iter()
        .map(|bond| (bond.whole.olds[0], bond.given.clone(), trust::in_keys(&state, &trace, bond)))
        .collect()
}
