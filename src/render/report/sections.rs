//! The order of the report, in which what is dangerous comes first, and its choice between the full and the brief form.

use super::Report;
use super::outline::{Detail, ENDING_LINES, Entry, PAGE_LINES, Section, Tone};
use super::verdict::noun;
use crate::text::printable;

impl Report<'_> {
    pub(super) fn sections(&self) -> Vec<Section> {
        let by_state = self.totals_by_state().len();
        let around = self.heading().len() + by_state + 2 * usize::from(by_state > 0) + ENDING_LINES;
        let sections = self.sections_beside(around);
        if self.detail == Detail::Folded && around + sections.iter().map(Section::height).sum::<usize>() > PAGE_LINES {
            Report { detail: Detail::Brief, ..self.clone() }.sections_beside(around)
        } else {
            sections
        }
    }

    fn sections_beside(&self, other_lines: usize) -> Vec<Section> {
        let mut sections = vec![
            self.hazard_section(),
            self.faulty_block_section(),
            self.possible_hazard_section(),
            self.undecided_section(),
            self.deletion_section(),
            self.replacement_section(),
        ];
        let accepted = self.accepted_section();
        let used = other_lines + sections.iter().chain([&accepted]).map(Section::height).sum::<usize>();
        sections.extend([self.move_section(used), accepted]);
        sections.retain(|section| !section.entries.is_empty());
        sections
    }

    fn accepted_section(&self) -> Section {
        let accepted = self.verdict.map_or(&[][..], |verdict| &verdict.accepted);
        let alike = self.alike(accepted.iter(), |(kind, id, reason)| (*kind, self.block(*id), reason.clone()));
        let entries = self.entries(
            alike,
            |alike| alike[0].1.stack,
            |report, alike| {
                let ((kind, _, reason), ids) = (alike[0], alike.iter().map(|(_, id, _)| *id).collect::<Vec<_>>());
                Entry {
                    headline: format!("{} ({})", report.instances(&ids), noun(*kind)),
                    details: reason.iter().map(|reason| printable(reason).into_owned()).collect(),
                }
            },
        );
        Section { title: format!("{} accepted in the settings", accepted.len()), tone: Tone::Doubt, entries }
    }
}
