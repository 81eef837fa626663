//! The verdicts of many seeds, added up.

use std::collections::BTreeSet;
use std::fmt;

use anyhow::{Error, Result};

use super::Seed;
use super::judge::{Input, Outcome, Verdict};
use super::recipe::{Recipe, Refactoring};

/// For each seed, its verdicts or why it has none.
pub struct Score(pub Vec<(Seed, Result<Vec<Verdict>>)>);

pub struct Recall {
    found: usize,
    required: usize,
}

impl Recall {
    pub fn percent(&self) -> usize {
        (100 * self.found).checked_div(self.required).unwrap_or(0)
    }
}

impl fmt::Display for Recall {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&format!("{}/{} {:>3}%", self.found, self.required, self.percent()))
    }
}

impl Score {
    /// Whether every seed could be judged, and none gave a wrong move.
    pub fn passes(&self) -> bool {
        self.errors().next().is_none() && self.wrong().next().is_none()
    }

    pub fn errors(&self) -> impl Iterator<Item = (Seed, &Error)> {
        self.0.iter().filter_map(|(seed, verdicts)| Some((*seed, verdicts.as_ref().err()?)))
    }

    /// Over the parts whose recipe `counts`.
    pub fn recall(&self, input: Input, counts: impl Fn(Recipe) -> bool) -> Recall {
        let verdicts = || self.verdicts().filter(|(_, verdict)| verdict.input == input && counts(verdict.recipe));
        let count = |outcome| verdicts().filter(|(_, verdict)| verdict.outcome == outcome).count();
        Recall { found: count(Outcome::Found), required: count(Outcome::Found) + count(Outcome::Missed) }
    }

    fn verdicts(&self) -> impl Iterator<Item = (Seed, &Verdict)> {
        self.0.iter().flat_map(|(seed, verdicts)| verdicts.iter().flatten().map(|verdict| (*seed, verdict)))
    }

    fn wrong(&self) -> impl Iterator<Item = (Seed, &Verdict)> {
        self.verdicts().filter(|(_, verdict)| verdict.outcome == Outcome::Wrong)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (seed, Verdict { input, pair: (from, to), recipe, .. }) in self.wrong() {
            writeln!(out, "{seed}: WRONG {from} -> {to} ({input}; {recipe})")?;
        }
        for (seed, error) in self.errors() {
            writeln!(out, "{seed}: ERROR {error:#}")?;
        }

        let mut row = |title: &str, cell: &dyn Fn(Input) -> String| {
            let [with_code, plan_alone] = Input::ALL.map(cell);
            writeln!(out, "{title:<28}{with_code:>18}{plan_alone:>18}")
        };
        let recall = |input, counts: &dyn Fn(Recipe) -> bool| self.recall(input, counts).to_string();
        row(&format!("{} seeds", self.0.len()), &|input| input.to_string())?;
        let kinds: BTreeSet<Refactoring> = self.verdicts().filter_map(|(_, it)| it.recipe.refactoring).collect();
        for kind in kinds {
            row(&kind.to_string(), &|input| recall(input, &|recipe| recipe.refactoring == Some(kind)))?;
        }
        row("beside a replacement", &|input| recall(input, &|recipe| recipe.refactoring.is_none()))?;
        row("all true moves", &|input| recall(input, &|_| true))?;
        row("  with settings edited", &|input| recall(input, &|recipe| recipe.edited))?;
        row("wrong moves", &|input| self.wrong().filter(|(_, verdict)| verdict.input == input).count().to_string())
    }
}
