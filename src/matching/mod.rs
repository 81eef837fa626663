//! Decides which old object is which new instance.
//!
//! Each [stage](stages) proposes pairs on one kind of [evidence]. The [judge] puts every pair before every
//! [guard](guards), and the [solver](solve) makes those that nothing objects to and nothing rivals. A tie is never
//! broken, as that would hide ambiguity. What is left becomes [questions], whose suggestions are ordered by a score.

mod evidence;
mod examine;
mod given;
mod guards;
mod judge;
mod labels;
mod proposal;
mod questions;
mod rivalry;
#[cfg(test)]
mod scene;
mod solve;
mod stages;
mod state;
mod stayers;
#[cfg(test)]
mod tests;
mod trace;
mod witnesses;

use rustc_hash::FxHashSet;

use crate::model::{Comparison, Model, New, NodeId, Pairing};
use crate::settings::Settings;
pub(crate) use given::{DirectionError, UnusedDirection};
pub(crate) use judge::{Bound, Check, Detail, Refusal, User};
pub(crate) use questions::{Leftovers, NearMiss, Prospect};
use state::State;

pub(crate) struct Matching {
    pub(crate) pairing: Pairing,
    pub(crate) leftovers: Leftovers,
    pub(crate) unused: Vec<UnusedDirection>,
    /// Of some instances with their objects, so that the forecast need not compare them again.
    pub(crate) comparisons: Vec<(New, Box<Comparison>)>,
    /// The nodes of chains that were taken back.
    pinned: FxHashSet<NodeId>,
}

pub(crate) fn decide(model: &Model<'_>, settings: &Settings) -> Result<Matching, DirectionError> {
    decide_by(stages::STAGES, guards::GUARDS, model, settings)
}

fn decide_by(
    stages: &[stages::Stage],
    guards: &[judge::Guard],
    model: &Model<'_>,
    settings: &Settings,
) -> Result<Matching, DirectionError> {
    let mut given = Pairing::new(model);
    let unused = given::apply(model, &mut given, settings)?;
    let (state, trace) = solve::solve(stages, State::new(model, guards, given));
    let leftovers = Leftovers::new(&state, &trace);
    Ok(Matching { pairing: state.pairing, leftovers, unused, comparisons: state.comparisons, pinned: state.pinned })
}
