//! The first lines of the report on a plan, and its verdict.

use rustc_hash::FxHashSet;

use super::Report;
use super::outline::grouped;
use super::verdict::{Conclusion, Doubts, POSSIBLE_HAZARD, headline, noun};
use crate::engine::DEFAULT_WORKSPACE;
use crate::plan::Totals;
use crate::settings::FindingKind;
use crate::stack::{ChangeId, Stack};
use crate::text::printable;

impl Report<'_> {
    /// The headline, the totals, the engines and the notes.
    pub(super) fn heading(&self) -> Vec<String> {
        let totals = self.totals().into_iter().map(|(label, totals)| {
            let label = format!("{label}:");
            format!("{label:19} {} to add, {} to change, {} to destroy", totals.add, totals.change, totals.destroy)
        });
        let planned = self.stacks.iter().filter_map(|stack| Some((&stack.label, engine_of(stack)?)));
        let engines = grouped(planned, |(_, engine)| engine.clone()).into_iter().map(|same| {
            let labels = self.detail.listed(same.iter().map(|(label, _)| printable(label).into_owned()));
            format!("Read {labels} with {}", printable(&same[0].1))
        });
        let headline = headline(&self.dangers(), self.analysis.moves.len());
        [headline]
            .into_iter()
            .chain(totals)
            .chain(engines)
            .chain(self.notes().map(|own| format!("Note: {own}")))
            .collect()
    }

    pub(crate) fn notes(&self) -> impl Iterator<Item = String> {
        self.analysis.notices.iter().map(|notice| printable(&notice.to_string()).into_owned())
    }

    /// Each count is that of a section.
    pub(super) fn dangers(&self) -> [(usize, &'static str); 6] {
        let analysis = self.analysis;
        [
            (analysis.hazards.len(), noun(FindingKind::Hazard)),
            (analysis.faulty_blocks.len(), noun(FindingKind::Block)),
            (analysis.possible_hazards.len(), POSSIBLE_HAZARD),
            (self.analysis.undecided_count(), noun(FindingKind::Undecided)),
            (self.settled_deletions().count(), "delete"),
            (self.replaced_count(), "replacement"),
        ]
    }

    /// Labels with their totals: as planned, as predicted, and as a trial plan showed.
    pub(super) fn totals(&self) -> Vec<(&'static str, Totals)> {
        let planned = self.analysis.grand_totals();
        let mut totals = vec![("Plan as it stands", planned.before)];
        if !self.analysis.moves.is_empty() {
            totals.push(("With these moves", planned.after));
            totals.extend(self.verification.map(|verification| ("Verified by a plan", verification.totals)));
        }
        totals
    }

    pub(crate) fn conclusion(&self) -> Option<Conclusion> {
        let (verdict, analysis) = (self.verdict?, self.analysis);
        let possible: FxHashSet<ChangeId> = analysis.possible_hazards.iter().map(|hazard| hazard.address).collect();
        let failing: FxHashSet<&(FindingKind, ChangeId)> = verdict.failures.iter().collect();
        let nouns = verdict.failures.iter().map(|(kind, id)| match kind {
            FindingKind::Undecided if possible.contains(id) => POSSIBLE_HAZARD,
            _ => noun(*kind),
        });
        // What waits on a question fails with it.
        let failed = analysis
            .undecided
            .iter()
            .filter(|question| question.from.iter().any(|id| failing.contains(&(FindingKind::Undecided, *id))));
        let waiting = failed.flat_map(|question| &question.waiting).map(|_| noun(FindingKind::Undecided));
        let doubts = Doubts {
            undecided: self.analysis.undecided_count(),
            possible_hazards: analysis.possible_hazards.len(),
            are_accepted: verdict.accepted.iter().any(|(kind, ..)| *kind == FindingKind::Undecided),
            ..Doubts::default()
        };
        Some(Conclusion::new(nouns.chain(waiting), &doubts))
    }
}

/// Its workspace, unless that is the default or the user chose the state by its name.
pub(crate) fn notable_workspace(stack: &Stack) -> Option<&str> {
    stack.workspace.as_deref().filter(|name| *name != DEFAULT_WORKSPACE && stack.environment.as_deref() != Some(name))
}

fn engine_of(stack: &Stack) -> Option<String> {
    let workspace = notable_workspace(stack).map(|name| format!(", in workspace {name}"));
    Some(stack.engine.clone()? + &workspace.unwrap_or_default())
}
