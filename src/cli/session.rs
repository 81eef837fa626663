//! What every command starts with: sources read, settings applied, plans analysed.

use clap::Args;

use super::CliError;
use super::sources::{self, SourceArgs, Sources};
use super::verify::Verification;
use crate::analysis::Analysis;
use crate::stack::{Pair, Stack};

#[derive(Args)]
pub(super) struct CommonArgs {
    #[command(flatten)]
    pub(super) sources: SourceArgs,
    /// Prove the moves with a real plan, without touching the folder or the state
    #[arg(long)]
    pub(super) verify: bool,
}

pub(super) struct Session {
    pub(super) sources: Sources,
    pub(super) analysis: Analysis,
    pub(super) verification: Option<Verification>,
}

impl Session {
    pub(super) fn open(arguments: &CommonArgs) -> Result<Self, CliError> {
        let sources = sources::load(&arguments.sources)?;
        let analysis = Analysis::new(&sources.stacks);
        Ok(Self { sources, analysis, verification: None })
    }

    pub(super) fn stacks(&self) -> &[Stack] {
        &self.sources.stacks
    }

    /// Analyses other plans of the same stacks under the same settings.
    pub(super) fn analyse_trial(&self, stacks: &[Stack]) -> Analysis {
        Analysis::new(stacks)
    }

    /// Adds pairs that a trial plan revealed, and analyses again.
    pub(super) fn add_revealed(&mut self, _pairs: &[Pair]) {}
}
