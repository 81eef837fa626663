//! One report for several environments: what they have in common is said once.

use super::Report;
use super::outline::{Entry, grouped};
use crate::analysis::BeforeAndAfter;
use crate::stack::{Stack, StackId};
use crate::text::printable;

/// Findings that read the same, each in its own state. Where the states are not copies, just one.
pub(super) struct Merged<T> {
    pub(super) findings: Vec<T>,
    /// In order, and none where the states are not copies.
    stacks: Vec<StackId>,
    /// That of the first finding.
    home: StackId,
}

impl Report<'_> {
    /// The entries of a section. They are cut only after they are merged, so that each names all its states.
    pub(super) fn entries<T>(
        &self,
        findings: impl IntoIterator<Item = T>,
        stack: impl Fn(&T) -> StackId,
        word: impl Fn(&Self, &T) -> Entry,
    ) -> Vec<Entry> {
        self.detail.capped(self.merged(findings, stack, &word), |own| self.worded(&own, &word))
    }

    /// Those that hold in most states come first.
    pub(super) fn merged<T>(
        &self,
        findings: impl IntoIterator<Item = T>,
        stack: impl Fn(&T) -> StackId,
        word: impl Fn(&Self, &T) -> Entry,
    ) -> Vec<Merged<T>> {
        if !self.analysis.has_copies {
            let alone = |own: T| Merged { home: stack(&own), findings: vec![own], stacks: Vec::new() };
            return findings.into_iter().map(alone).collect();
        }
        let merge =
            |same: Vec<T>| Merged { home: stack(&same[0]), stacks: in_order(same.iter().map(&stack)), findings: same };
        let alike = grouped(findings, |own| word(&self.focused(stack(own)), own));
        let mut merged: Vec<Merged<T>> = alike.into_iter().map(merge).collect();
        merged.sort_by(|a, b| b.stacks.len().cmp(&a.stacks.len()).then(a.stacks.cmp(&b.stacks)));
        merged
    }

    pub(super) fn worded<T>(&self, merged: &Merged<T>, word: impl Fn(&Self, &T) -> Entry) -> Entry {
        if merged.stacks.is_empty() {
            return word(self, &merged.findings[0]);
        }
        let entry = word(&self.focused(merged.home), &merged.findings[0]);
        Entry { headline: entry.headline + &self.place(&merged.stacks), ..entry }
    }

    /// For a line that sums up all the copies: their names, if it holds in only some.
    pub(super) fn only_in(&self, stacks: impl Iterator<Item = StackId>) -> String {
        let stacks = (self.analysis.has_copies && self.focus.is_none()).then(|| in_order(stacks));
        stacks.filter(|own| own.len() < self.stacks.len()).map(|own| self.place(&own)).unwrap_or_default()
    }

    fn focused(&self, stack: StackId) -> Self {
        Self { focus: Some(stack), ..self.clone() }
    }

    fn place(&self, stacks: &[StackId]) -> String {
        let labels: Vec<_> = stacks.iter().map(|stack| printable(&self.stacks[*stack].label)).collect();
        format!("  (in {})", if stacks.len() == self.stacks.len() { "all".to_owned() } else { labels.join(", ") })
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

fn in_order(stacks: impl Iterator<Item = StackId>) -> Vec<StackId> {
    stacks.collect::<std::collections::BTreeSet<StackId>>().into_iter().collect()
}
