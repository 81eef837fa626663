//! One report for several environments: what they have in common is said once.

use rustc_hash::FxHashMap;

use super::Report;
use super::outline::{Entry, Section};
use crate::analysis::BeforeAndAfter;
use crate::stack::{Stack, StackId};
use crate::text::printable;

impl Report<'_> {
    /// Each entry says in which states it holds, and those that hold in most come first.
    pub(super) fn folded_sections(&self, sections: impl Fn(&Self) -> Vec<Section>) -> Vec<Section> {
        let focused = |stack: StackId| sections(&Report { focus: Some(stack), ..self.clone() }).into_iter();
        let mut all: Vec<_> = StackId::all(self.stacks).map(focused).collect();
        let next = || all.iter_mut().map(Iterator::next).collect::<Option<Vec<Section>>>();
        std::iter::from_fn(next).filter_map(|sections| self.fold_section(sections)).collect()
    }

    /// From the same section of each stack.
    fn fold_section(&self, sections: Vec<Section>) -> Option<Section> {
        let (title, tone) = sections.first().map(|first| (first.title.clone(), first.tone))?;
        let mut entries: Vec<(Entry, Vec<StackId>)> = Vec::new();
        let mut positions: FxHashMap<Entry, usize> = FxHashMap::default();
        for (stack, section) in StackId::enumerate(sections) {
            for entry in section.entries {
                let position = *positions.entry(entry.clone()).or_insert(entries.len());
                entries.extend((position == entries.len()).then(|| (entry, Vec::new())));
                entries[position].1.push(stack);
            }
        }
        entries.iter_mut().for_each(|(_, stacks)| stacks.dedup());
        entries.sort_by(|(_, a), (_, b)| b.len().cmp(&a.len()).then(a.cmp(b)));
        let labelled = |(entry, stacks): (Entry, Vec<StackId>)| {
            let labels: Vec<_> = stacks.iter().map(|stack| printable(&self.stacks[*stack].label)).collect();
            let place = if stacks.len() == self.stacks.len() { "all".to_owned() } else { labels.join(", ") };
            Entry { headline: format!("{}  (in {place})", entry.headline), ..entry }
        };
        Some(Section { title, tone, entries: entries.into_iter().map(labelled).collect() })
    }

    /// One line for each state: what it destroys as it stands, and with the moves.
    pub(super) fn totals_by_state(&self) -> Vec<String> {
        let width = self.stacks.iter().map(|stack| printable(&stack.label).chars().count()).max().unwrap_or(0);
        let line = |(stack, totals): (&Stack, &BeforeAndAfter)| {
            let (label, before, after) = (printable(&stack.label), totals.before, totals.after);
            let was = if before == after {
                String::new()
            } else {
                format!(" (as it stands: {}, {}, {})", before.add, before.change, before.destroy)
            };
            format!(
                "{label:width$}  {} to add, {} to change, {} to destroy{was}",
                after.add, after.change, after.destroy
            )
        };
        self.stacks.iter().zip(&self.analysis.totals).filter(|_| self.analysis.has_copies).map(line).collect()
    }
}
