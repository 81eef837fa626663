//! The section of moves: an entry for each resource or module, or only a row where there are many.

mod changes;
mod group;

use std::cmp::Reverse;

use super::Report;
use super::grounds::evidence_kind;
use super::outline::{Detail, Entry, MAX_ENTRIES, Section, Tone, grouped, labelled, rows_beside};
use crate::analysis::{Move, value_change};
use crate::text::{counted, printable};
use crate::value::AttributePath;
use changes::Shared;
pub(super) use group::Group;

/// In the brief form, up to so many replacements keep their causes.
const MAX_EXPLAINED_REPLACEMENTS: usize = 3;

impl<'a> Report<'a> {
    /// `other_lines` is what the rest of the report takes of the page.
    pub(super) fn move_section(&self, other_lines: usize) -> Section {
        let mut groups = self.move_groups(self.analysis.moves.iter().filter(|found| self.shows(found.pair.from)));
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
        let shared = if self.detail.folds() { Shared::among(groups) } else { Shared::default() };
        let is_scope_said_below = groups.iter().filter(|group| group.scope().is_some()).count() > 1;
        let mut entries = self.detail.capped(groups, |group| self.move_entry(group, &shared, is_scope_said_below));
        let lines = self.shared_lines(groups, &shared);
        entries.extend(
            (!lines.is_empty()).then(|| Entry { headline: "Changes that they share".to_owned(), details: lines }),
        );
        entries.extend(self.scope_entries(groups).into_iter().filter(|_| is_scope_said_below));
        entries
    }

    fn move_rows(&self, groups: &[Group<'a>], other_lines: usize) -> Vec<Entry> {
        let replaced = groups.iter().take_while(|group| group.outcome.replaces()).count();
        let (explained, rest) = groups.split_at(if replaced <= MAX_EXPLAINED_REPLACEMENTS { replaced } else { 0 });
        let mut entries: Vec<Entry> =
            explained.iter().map(|own| self.move_entry(own, &Shared::default(), true)).collect();
        let moves: Vec<&Move> = rest.iter().flat_map(|group| &group.moves).copied().collect();
        let mut changes = self.tallied_changes(&moves, &Shared::default(), true);
        changes.extend(self.doubt_line(&moves));
        let mut closing = Vec::from_iter(
            (!changes.is_empty()).then(|| Entry { headline: "What then changes".to_owned(), details: changes }),
        );
        closing.extend(self.scope_entries(groups));
        closing.push(Entry::row(match self.focus {
            Some(_) => "-v shows each object with its evidence".to_owned(),
            None => format!("{}; -v shows each object", self.evidence_tally(groups.iter().flat_map(|own| &own.moves))),
        }));
        let room = rows_beside(other_lines + entries.iter().chain(&closing).map(Entry::height).sum::<usize>());
        let shown =
            if rest.len() <= room { rest.len() } else { (room - 1).max((replaced - explained.len()).min(MAX_ENTRIES)) };
        entries.extend(
            rest[..shown].iter().map(|group| Entry::row(self.move_headline(group, group.outcome.in_brief(), true))),
        );
        entries.extend(self.remainder(&rest[shown..]));
        entries.extend(closing);
        entries
    }

    fn remainder(&self, groups: &[Group<'a>]) -> Option<Entry> {
        let worst = groups.first()?.outcome.in_brief().map(|outcome| format!(", at worst {outcome}"));
        let count = groups.iter().map(|group| group.moves.len()).sum();
        let more = if self.focus.is_some() { "more".to_owned() } else { counted(count, "more move") };
        Some(Entry::row(format!("… and {more}{}", worst.unwrap_or_else(|| ", which change nothing".to_owned()))))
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
