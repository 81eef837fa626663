//! The section of moves: an entry for each resource or module.

mod changes;
mod group;
mod rows;

use std::cmp::Reverse;

use super::Report;
use super::environments::Merged;
use super::grounds::evidence_kind;
use super::outline::{Detail, Entry, Section, Tone, grouped, labelled};
use crate::analysis::{Move, value_change};
use crate::text::{counted, printable};
use crate::value::AttributePath;
use changes::Shared;
pub(super) use group::Group;

impl<'a> Report<'a> {
    /// `other_lines` is what the rest of the report takes of the page.
    pub(super) fn move_section(&self, other_lines: usize) -> Section {
        let mut groups = self.move_groups(self.analysis.moves.iter());
        groups.sort_by_key(|group| Reverse(group.outcome));
        let mut section =
            Section { title: counted(self.analysis.moves.len(), "move"), tone: Tone::Good, entries: vec![] };
        section.entries = match self.detail {
            _ if groups.is_empty() => Vec::new(),
            Detail::Brief => self.move_rows(&groups, other_lines + 2),
            _ => self.move_entries(&groups),
        };
        section
    }

    fn move_entries(&self, groups: &[Group<'a>]) -> Vec<Entry> {
        let row = |report: &Self, group: &&Group<'a>| report.move_row(group);
        let rows = if self.detail.folds() { self.merged_moves(groups, row) } else { Vec::new() };
        let shared = Shared::among(&rows);
        let scoped = groups.iter().filter(|group| group.scope().is_some());
        let is_scope_said_below = self.merged_moves(scoped, row).len() > 1;
        let entry = |report: &Self, group: &&Group<'a>| report.move_entry(group, &shared, is_scope_said_below);
        let mut entries = self.detail.capped(self.merged_moves(groups, entry), |own| self.worded(&own, entry));
        let lines = self.shared_lines(groups, &shared);
        entries.extend(
            (!lines.is_empty()).then(|| Entry { headline: "Changes that they share".to_owned(), details: lines }),
        );
        entries.extend(self.scope_entries(groups).into_iter().filter(|_| is_scope_said_below));
        entries
    }

    /// The most harmful first, so that a cut takes the harmless ones. `groups` are in that order too.
    fn merged_moves<'g>(
        &self,
        groups: impl IntoIterator<Item = &'g Group<'a>>,
        word: impl Fn(&Self, &&'g Group<'a>) -> Entry,
    ) -> Vec<Merged<&'g Group<'a>>> {
        let mut merged = self.merged(groups, |group| group.stack(), word);
        merged.sort_by_key(|own| Reverse(own.findings[0].outcome));
        merged
    }

    pub(super) fn lone_move_entry(&self, group: &Group<'a>) -> Entry {
        self.move_entry(group, &Shared::default(), false)
    }

    fn move_entry(&self, group: &Group<'a>, shared: &Shared<'a>, is_scope_said_below: bool) -> Entry {
        let mut details = vec![self.group_evidence(&group.moves)];
        if self.detail == Detail::AgreeingValues {
            details.extend(self.agreeing_values(group.moves[0]));
        }
        let nothing = Shared::default();
        let changes =
            self.tallied_changes(&group.moves, if group.outcome.replaces() { &nothing } else { shared }, false);
        details.extend(group.outcome.in_full().map(|label| labelled(label, changes)).unwrap_or_default());
        details.extend(self.doubt_line(&group.moves));
        let scope = group.scope().filter(|_| !is_scope_said_below);
        details.extend(
            scope.map(|own| format!("make sure that both are in one {}: the plan does not say", printable(own))),
        );
        Entry { headline: self.move_headline(group, None, is_scope_said_below), details }
    }

    fn scope_entries(&self, groups: &[Group<'a>]) -> Vec<Entry> {
        let scopes = grouped(groups.iter().filter_map(Group::scope), |scope| *scope);
        let advice = |same: &Vec<&str>| {
            format!(
                "Make sure that the two ends of each move marked so are in one {}: the plan does not say",
                printable(same[0])
            )
        };
        scopes.iter().map(advice).map(Entry::row).collect()
    }

    fn group_evidence(&self, moves: &[&Move]) -> String {
        let first = self.evidence(&moves[0].reason, true);
        let is_one =
            |other: &&Move| other.reason.id == moves[0].reason.id && self.evidence(&other.reason, true) == first;
        if moves[1..].iter().all(is_one) { first } else { self.evidence_tally(moves) }
    }

    fn evidence_tally<'m>(&self, moves: impl IntoIterator<Item = &'m &'m Move>) -> String {
        let mut kinds = grouped(moves.into_iter().map(|found| evidence_kind(&found.reason)), |kind| *kind);
        kinds.sort_by_key(|same| same[0]);
        let tally = |same: &Vec<&str>| match self.focus {
            Some(_) => same[0].to_owned(),
            None => format!("{} ({})", same[0], same.len()),
        };
        format!("evidence: {}", kinds.iter().map(tally).collect::<Vec<String>>().join(", "))
    }

    fn agreeing_values(&self, found: &Move) -> Vec<String> {
        let (from, to) = (found.pair.from.of(self.stacks), found.pair.to.of(self.stacks));
        let agreeing =
            to.after.entries().iter().filter(|(name, value)| !value.is_empty() && from.before.get(name) == value);
        let shown = agreeing.map(|(name, value)| {
            let path = AttributePath::of_attribute(name);
            value_change(self.stacks, &self.analysis.secrets, found.pair, &path, [value, value])
        });
        shown.map(|same| format!("  {} = {}", same.path, same.after)).collect()
    }
}
