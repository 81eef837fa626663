//! What every command starts with: sources read, settings applied, plans analysed.

use rustc_hash::FxHashSet;

use super::invocation::Invocation;
use super::sources::Sources;
use crate::analysis::{Analysis, Notice};
use crate::matching::{DirectionError, Shortfall, UnusedDirection};
use crate::moves::BlockOptions;
use crate::settings::Settings;
use crate::stack::{Stack, StackId};
use crate::verify::Verification;

pub(super) struct Session {
    pub(super) invocation: Invocation,
    pub(super) sources: Sources,
    /// From flags, files and answers.
    pub(super) settings: Settings,
    /// The part of them that the settings files hold.
    pub(super) saved: Settings,
    pub(super) analysis: Analysis,
    pub(super) verification: Option<Verification>,
    pub(super) block_options: BlockOptions,
    /// The user has had the questions, so those that are open were left so on purpose.
    pub(super) was_asked: bool,
}

impl Session {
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

    /// What the pairs of whole resources and modules have left unpaired.
    pub(super) fn shortfalls(&self) -> impl Iterator<Item = &Shortfall> {
        self.analysis.notices.iter().filter_map(|notice| match notice {
            Notice::Unused(UnusedDirection::Instances(shortfall)) => Some(&**shortfall),
            _ => None,
        })
    }

    /// Analyses again. After an error, the session is as it was.
    pub(super) fn analyse_with(&mut self, settings: Settings) -> Result<(), DirectionError> {
        let analysis = Analysis::new(self.stacks(), &settings)?;
        self.analysis.replace_with(analysis);
        self.settings = settings;
        Ok(())
    }
}
