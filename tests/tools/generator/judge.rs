//! Holds tfmoved's moves against the truth that a case folder records.

use std::collections::BTreeSet;
use std::fmt;
use std::panic::catch_unwind;

use anyhow::{Context, Result};

use super::change::Summary;
use super::recipe::Recipe;
use crate::case::expected::{Address, Expected, Pair};
use crate::case::{Case, files};

/// What tfmoved is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Input {
    WithCode,
    PlanAlone,
}

impl Input {
    pub const ALL: [Self; 2] = [Self::WithCode, Self::PlanAlone];
}

impl fmt::Display for Input {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::WithCode => "with the code",
            Self::PlanAlone => "plan alone",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Found,
    Missed,
    Wrong,
}

/// What became of one move that is required, or that tfmoved made.
pub struct Verdict {
    pub input: Input,
    pub pair: Pair,
    pub outcome: Outcome,
    /// That of the part in which the move starts.
    pub recipe: Recipe,
}

pub fn judge(case: &Case, parts: &[Summary]) -> Result<Vec<Verdict>> {
    let expected: Expected = files::read_json(&case.expected())?;
    let plan = files::read(&case.plan())?;
    let mut verdicts = Vec::new();
    for input in Input::ALL {
        let code = (input == Input::WithCode).then(|| case.after());
        // Caught, so that the report names the seed.
        let findings = catch_unwind(|| tfmoved::analyse(&plan, code.as_deref())).ok().context("tfmoved panicked")??;
        let made = findings.moves.into_iter().map(|found| (Address(found.from), Address(found.to))).collect();
        for (pair, outcome) in outcomes(&expected, &made) {
            let part = parts.iter().find(|part| part.addresses.contains(&pair.0));
            let recipe = part.with_context(|| format!("the old code has no {}", pair.0))?.recipe;
            verdicts.push(Verdict { input, pair, outcome, recipe });
        }
    }
    Ok(verdicts)
}

pub fn outcomes(expected: &Expected, made: &BTreeSet<Pair>) -> Vec<(Pair, Outcome)> {
    let is_true = |pair: &Pair| expected.moves.iter().chain(expected.allowed.iter().flatten()).any(|it| it == pair);
    let found = |pair| if made.contains(pair) { Outcome::Found } else { Outcome::Missed };
    let required = expected.moves.iter().map(|pair| (pair.clone(), found(pair)));
    required.chain(made.iter().filter(|pair| !is_true(pair)).map(|pair| (pair.clone(), Outcome::Wrong))).collect()
}
