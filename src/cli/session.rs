//! What every command starts with: sources read, settings applied, plans analysed.

use super::output;
use super::sources::Sources;
use crate::analysis::Analysis;
use crate::matching::DirectionError;
use crate::settings::Settings;
use crate::stack::Stack;
use crate::verify::Verification;

pub(super) struct Session {
    pub(super) sources: Sources,
    pub(super) settings: Settings,
    pub(super) analysis: Analysis,
    pub(super) verification: Option<Verification>,
}

impl Session {
    pub(super) fn warn_of_notices(&self) {
        self.analysis.notices.iter().for_each(|notice| output::warning(notice));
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
