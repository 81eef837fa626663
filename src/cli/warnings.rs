//! What a command says on stderr where the report is not shown.

use super::output;
use super::session::Session;
use crate::analysis::{BlockFault, FaultyBlock};
use crate::text::{counted, joined};

impl Session {
    pub(super) fn warn_of_notices(&self) {
        self.analysis.notices.iter().for_each(|notice| output::warning(notice));
    }

    /// The counts are those of the report.
    pub(super) fn warn_of_findings(&self) {
        let analysis = &self.analysis;
        let is_left = |own: &&FaultyBlock| !matches!(own.fault, BlockFault::Undeclared { lacks_link: true });
        let counts = [
            (analysis.hazards.len(), "hazard"),
            (analysis.faulty_blocks.iter().filter(is_left).count(), "faulty moved block"),
            (analysis.possible_hazards.len(), "possible hazard"),
            (analysis.undecided_count(), "undecided object"),
        ];
        let counts = counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(count, noun));
        let mut findings: Vec<String> = counts.collect();
        let mut scopes = analysis.moves.iter().filter_map(|found| found.unconfirmed_scope.as_ref());
        if let Some(scope) = scopes.next() {
            findings.push(format!("{} not shown to stay in one {scope}", counted(1 + scopes.count(), "move")));
        }
        if !findings.is_empty() {
            output::warning(&format_args!(
                "the plan has {}. Before you apply, read:\n  tfmoved report{}",
                joined(&findings),
                self.arguments_for(None)
            ));
        }
    }
}
