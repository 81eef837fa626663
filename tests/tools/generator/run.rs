//! Turns seeds into case folders with the real engine, and judges them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::Seed;
use super::change::{Change, Summary};
use super::judge::{Verdict, judge};
use super::score::Score;
use crate::case::recording::Recording;
use crate::case::vault::Servers;
use crate::case::{Case, files};

/// Holds each part's [`Summary`], so that a kept case can be judged even after the generator has changed.
const PARTS: &str = "parts.json";

pub struct Run {
    pub keep: Option<PathBuf>,
    pub jobs: Option<usize>,
    /// Whether to check the truth itself with the engine. No case is reused then.
    pub prove: bool,
}

impl Run {
    pub fn judge(&self, seeds: &[Seed]) -> Result<Score> {
        let needs_vault = seeds.iter().any(|seed| !self.reuses(*seed) && Change::of(*seed).uses_vault);
        let servers = needs_vault.then(Servers::start).transpose()?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs.unwrap_or(0)).build()?;
        let progress = ProgressBar::new(seeds.len() as u64);
        let judge = |seed: &Seed| {
            let verdicts = self.judge_seed(*seed, servers.as_ref());
            progress.inc(1);
            (*seed, verdicts)
        };
        Ok(Score(pool.install(|| seeds.par_iter().with_max_len(1).map(judge).collect())))
    }

    fn kept(&self, seed: Seed) -> Option<PathBuf> {
        self.keep.as_ref().map(|folder| folder.join(seed.to_string()))
    }

    fn reuses(&self, seed: Seed) -> bool {
        let case = self.kept(seed).and_then(|folder| Case::at(&folder).ok());
        !self.prove && case.is_some_and(|case| case.expected().exists())
    }

    fn judge_seed(&self, seed: Seed, servers: Option<&Servers>) -> Result<Vec<Verdict>> {
        let scratch = tempfile::tempdir()?;
        let folder = self.kept(seed).unwrap_or_else(|| scratch.path().join(seed.to_string()));
        if !self.reuses(seed) {
            self.record(Change::of(seed), &folder, servers)?;
        }
        let parts: Vec<Summary> = files::read_json(&folder.join(PARTS))?;
        judge(&Case::at(&folder)?, &parts)
    }

    fn record(&self, mut change: Change, folder: &Path, servers: Option<&Servers>) -> Result<()> {
        if folder.exists() {
            fs::remove_dir_all(folder)?;
        }
        files::write_json(&folder.join(PARTS), &change.parts)?;
        let case = Case::at(folder)?;
        files::write_tree(&case.before(), &change.before)?;
        files::write_tree(&case.after(), &change.after)?;
        let recording = Recording::make(&case, &change.expected, servers)?;
        if self.prove {
            let replan = recording.replan(&change.expected)?;
            change.confirm(&replan)?;
            change.expected.replan = Some(replan);
        }
        // Last, because it marks the case as complete.
        files::write_json(&case.expected(), &change.expected)
    }
}
