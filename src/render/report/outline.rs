//! The report's wording and order, shared by text and Markdown: what is dangerous comes first.

use super::grounds::change_line;
use super::{Detail, Report};
use crate::analysis::{BlockFault, ValueChange};
use crate::moves::Written;
use crate::plan::Totals;
use crate::settings::FindingKind;
use crate::stack::ChangeId;
use crate::text::{counted, printable};

const MAX_ENTRIES: usize = 40;
const MAX_DIFFERENCES: usize = 4;
const MAX_NAMES: usize = 4;

pub(super) struct Section {
    pub(super) title: String,
    pub(super) tone: Tone,
    pub(super) entries: Vec<Entry>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tone {
    Danger,
    Doubt,
    Good,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum NextStep {
    Blocks,
    StateMoves,
    Questions,
}

/// Each string is one printable line.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Entry {
    pub(super) headline: String,
    pub(super) details: Vec<String>,
}

impl Section {
    pub(super) fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        self.entries.iter().flat_map(|entry| {
            [(0, ""), (1, entry.headline.as_str())]
                .into_iter()
                .chain(entry.details.iter().map(|line| (2, line.as_str())))
        })
    }
}

impl Report<'_> {
    pub(super) fn sections(&self) -> Vec<Section> {
        let mut sections = if self.analysis.has_copies { self.folded_sections() } else { self.own_sections() };
        sections.retain(|section| !section.entries.is_empty());
        sections
    }

    pub(super) fn own_sections(&self) -> Vec<Section> {
        vec![
            self.hazard_section(),
            self.faulty_block_section(),
            self.move_section(),
            self.undecided_section(),
            self.possible_hazard_section(),
            self.deletion_section(),
            self.replacement_section(),
            self.accepted_section(),
        ]
    }

    pub(super) fn capped<T>(&self, items: impl IntoIterator<Item = T>, entry: impl FnMut(T) -> Entry) -> Vec<Entry> {
        capped(self.detail, items, entry)
    }

    pub(super) fn change_lines<'c>(&self, changes: impl ExactSizeIterator<Item = &'c ValueChange>) -> Vec<String> {
        let limit = if self.detail >= Detail::EveryDifference { usize::MAX } else { MAX_DIFFERENCES };
        let left = changes.len().saturating_sub(limit);
        let lines = changes.take(limit).map(change_line);
        lines.chain((left > 0).then(|| format!("… and {left} more; -vv shows them"))).collect()
    }

    /// `label: only line`, or the label with the lines beneath it.
    pub(super) fn labelled(label: &str, lines: Vec<String>) -> Vec<String> {
        match lines.as_slice() {
            [] => vec![label.to_owned()],
            [only] => vec![format!("{label}: {only}")],
            _ => [format!("{label}:")].into_iter().chain(lines.iter().map(|line| format!("  {line}"))).collect(),
        }
    }

    pub(super) fn names(&self, ids: &[ChangeId]) -> String {
        listed(self.detail, ids.iter().map(|id| self.name(*id)))
    }

    fn accepted_section(&self) -> Section {
        let accepted = self.verdict.map_or(&[][..], |verdict| &verdict.accepted);
        let entries = self.capped(accepted.iter().filter(|(_, id, _)| self.shows(*id)), |(kind, id, reason)| Entry {
            headline: format!("{} ({})", self.name(*id), noun(*kind)),
            details: reason.iter().map(|reason| printable(reason).into_owned()).collect(),
        });
        Section { title: format!("{} accepted in the settings", accepted.len()), tone: Tone::Doubt, entries }
    }

    /// Labels with their totals: as planned, as predicted, and as a trial plan showed.
    pub(super) fn totals(&self) -> Vec<(&'static str, Totals)> {
        let planned = self.analysis.grand_totals();
        let mut totals = vec![("Plan as it stands", planned.before)];
        totals.extend((!self.analysis.moves.is_empty()).then_some(("With these moves", planned.after)));
        totals.extend(
            self.verification
                .filter(|_| !self.analysis.moves.is_empty())
                .map(|verification| ("Verified by a plan", verification.totals)),
        );
        totals
    }

    /// Whether the check has passed, and its line.
    pub(super) fn verdict_line(&self) -> Option<(bool, String)> {
        let failures = &self.verdict?.failures;
        Some((failures.is_empty(), verdict_line(failures.iter().map(|(kind, _)| *kind))))
    }

    pub(crate) fn recommended(&self) -> Option<NextStep> {
        if self.analysis.faulty_blocks.iter().any(|faulty| matches!(faulty.fault, BlockFault::Crossed { .. })) {
            None
        } else if !self.analysis.moves.is_empty() {
            // An import loses what only the state knows.
            let suits_blocks =
                self.blocks().unexpressed.is_empty() && self.stacks.iter().all(|stack| stack.state_file.is_none());
            Some(if suits_blocks { NextStep::Blocks } else { NextStep::StateMoves })
        } else if self.written_repairs().values().any(|own| matches!(own, Written::Here(_)))
            || self.stacks.iter().any(|stack| !stack.given_blocks.is_empty())
        {
            Some(NextStep::Blocks)
        } else {
            self.analysis.open_questions().next().map(|_| NextStep::Questions)
        }
    }

    pub(super) fn has_printed_plan(&self) -> bool {
        self.stacks.iter().any(|stack| stack.plan.printed.is_some())
    }

    pub(super) fn next_step(&self) -> Option<String> {
        let arguments = self.arguments.as_ref()?;
        let can_run_engine = self.stacks.iter().all(|stack| stack.engine.is_some() || stack.state_file.is_some());
        Some(match self.recommended()? {
            NextStep::Blocks => format!("tfmoved blocks --write{arguments}"),
            NextStep::StateMoves if self.has_printed_plan() => {
                "run tfmoved on the folder or the plan JSON, as blocks cannot express every move".to_owned()
            }
            NextStep::StateMoves if can_run_engine => format!("tfmoved migrate{arguments}"),
            NextStep::StateMoves => format!("tfmoved script{arguments} > moves.sh"),
            NextStep::Questions => format!("tfmoved --interactive{arguments}"),
        })
    }
}

/// Words only the entries that are shown, and says how many are not.
pub(super) fn capped<T>(
    detail: Detail,
    items: impl IntoIterator<Item = T>,
    entry: impl FnMut(T) -> Entry,
) -> Vec<Entry> {
    let mut items = items.into_iter();
    let limit = if detail == Detail::Folded { MAX_ENTRIES } else { usize::MAX };
    let mut entries: Vec<Entry> = items.by_ref().take(limit).map(entry).collect();
    let left = items.count();
    entries.extend(
        (left > 0).then(|| Entry { headline: format!("… and {left} more; -v lists them all"), details: Vec::new() }),
    );
    entries
}

/// `a, b and c`, or `a, b, c and 5 more`.
pub(super) fn listed(detail: Detail, names: impl ExactSizeIterator<Item = String>) -> String {
    let count = names.len();
    let limit = if detail == Detail::Folded && count > MAX_NAMES { MAX_NAMES - 1 } else { count };
    let mut names: Vec<String> = names.take(limit).collect();
    names.extend((count > limit).then(|| format!("{} more", count - limit)));
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

pub(super) fn noun(kind: FindingKind) -> &'static str {
    match kind {
        FindingKind::Move => "unrecorded move",
        FindingKind::Hazard => "hazard",
        FindingKind::Undecided => "undecided object",
        FindingKind::Block => "faulty moved block",
        FindingKind::Destroy => "destroyed object",
    }
}

/// Failures of one kind are together.
pub(super) fn verdict_line(failures: impl Iterator<Item = FindingKind>) -> String {
    let failures: Vec<FindingKind> = failures.collect();
    let kinds = failures.chunk_by(|a, b| a == b).map(|same| counted(same.len(), noun(same[0])));
    if failures.is_empty() {
        "Check passed".to_owned()
    } else {
        format!("Check failed: {}", kinds.collect::<Vec<String>>().join(", "))
    }
}
