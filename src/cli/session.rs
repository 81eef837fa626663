//! What every command starts with: sources read, settings applied, plans analysed.

use rustc_hash::FxHashSet;

use super::output;
use super::sources::Sources;
use crate::analysis::{Analysis, Notice};
use crate::matching::DirectionError;
use crate::moves::BlockOptions;
use crate::settings::Settings;
use crate::stack::{Stack, StackId};
use crate::verify::Verification;

pub(super) struct Session {
    pub(super) sources: Sources,
    pub(super) settings: Settings,
    pub(super) analysis: Analysis,
    pub(super) verification: Option<Verification>,
    pub(super) block_options: BlockOptions,
}

impl Session {
    pub(super) fn warn_of_notices(&self) {
        self.analysis.notices.iter().for_each(|notice| output::warning(notice));
    }

    /// Notes the other states that run the code of those in which something moves.
    pub(super) fn look_for_other_states(&mut self) {
        let repairs = self.analysis.repairs.iter().map(|(pair, _)| *pair);
        let pairs = self.analysis.moves.iter().map(|found| found.pair).chain(repairs);
        let affected: FxHashSet<StackId> = pairs.flat_map(|pair| [pair.from.stack, pair.to.stack]).collect();
        let is_affected = |stack: StackId| affected.contains(&stack) || !self.stacks()[stack].given_blocks.is_empty();
        let unchecked = self.sources.unchecked_states(is_affected);
        self.analysis.notices.extend(unchecked.iter().map(|own| Notice::Unchecked(own.to_string())));
    }

    pub(super) fn stacks(&self) -> &[Stack] {
        &self.sources.stacks
    }

    /// Analyses again, with more of the user's word.
    pub(super) fn amend(&mut self, more: Settings) -> Result<(), DirectionError> {
        let mut settings = self.settings.clone();
        settings.extend(more);
        self.analysis = Analysis::new(self.stacks(), &settings)?;
        self.settings = settings;
        Ok(())
    }
}
