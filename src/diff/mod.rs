//! Finds the moves between two versions of the code, with no plan.
//!
//! Each local module is compared by itself first, with its variables open, so that its blocks hold for every caller.
//! Its callers then take those blocks as written, and get blocks of their own for what is left.

mod blocks;
mod callers;
mod candidates;
mod compare;
mod contents;
mod differ;
mod edited_files;
mod equivalents;
mod error;
mod evidence;
mod explanation;
mod findings;
mod gate;
mod given;
mod guards;
mod inputs;
mod lineage;
mod location;
mod names;
mod origins;
mod premises;
mod proposal;
mod reach;
mod read_files;
mod renaming;
mod scope;
mod sides;
mod solve;
mod stages;
mod state;
mod tally;
mod users;
mod uses;
mod variants;

pub(crate) use differ::Differ;
pub(crate) use error::DiffError;
pub(crate) use evidence::{Consumer, Evidence};
pub(crate) use explanation::{Candidate, Decision, Explanation};
pub(crate) use findings::{Doubt, Findings, Move, Question, Removal};
pub(crate) use gate::{Diff, Finding, PlacedMove, SourceId, Verdict};
pub(crate) use guards::{Detail, Refusal};
pub(crate) use inputs::Premise;
pub(crate) use reach::{Gap, Reach};

#[cfg(test)]
pub(crate) fn guard_ids() -> impl Iterator<Item = &'static str> {
    guards::GUARDS.iter().map(|guard| guard.id)
}
