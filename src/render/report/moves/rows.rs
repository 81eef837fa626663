//! The moves of a brief report: a row for each resource or module, and what changes in them all together.

use super::Group;
use super::changes::Shared;
use crate::analysis::Move;
use crate::render::report::Report;
use crate::render::report::environments::Merged;
use crate::render::report::outline::{Entry, MAX_ENTRIES, rows_beside};
use crate::text::counted;

/// Up to so many replacements keep their whole entry, which names the cause.
const MAX_EXPLAINED_REPLACEMENTS: usize = 3;

impl<'a> Report<'a> {
    pub(super) fn move_rows(&self, groups: &[Group<'a>], other_lines: usize) -> Vec<Entry> {
        let (replaced, kept) = groups.split_at(groups.iter().take_while(|group| group.outcome.replaces()).count());
        let entry = |report: &Self, group: &&Group<'a>| report.move_entry(group, &Shared::default(), true);
        let explained = self.merged_moves(replaced, entry);
        let (mut entries, rest): (Vec<Entry>, _) = match explained.len() <= MAX_EXPLAINED_REPLACEMENTS {
            true => (explained.iter().map(|own| self.worded(own, entry)).collect(), kept),
            false => (Vec::new(), groups),
        };
        let moves: Vec<&Move> = rest.iter().flat_map(|group| &group.moves).copied().collect();
        let mut changes = self.tallied_changes(&moves, &Shared::default(), true);
        changes.extend(self.doubt_line(&moves));
        let mut closing = Vec::from_iter(
            (!changes.is_empty()).then(|| Entry { headline: "What then changes".to_owned(), details: changes }),
        );
        closing.extend(self.scope_entries(groups));
        let evidence = self.evidence_tally(groups.iter().flat_map(|own| &own.moves));
        closing.push(Entry::row(format!("{evidence}; -v shows each object")));
        let room = rows_beside(other_lines + entries.iter().chain(&closing).map(Entry::height).sum::<usize>());
        let row = |report: &Self, group: &&Group<'a>| report.move_row(group);
        let rows = self.merged_moves(rest, row);
        let harmful = rows.iter().take_while(|own| own.findings[0].outcome.replaces()).count();
        let shown = if rows.len() <= room { rows.len() } else { (room - 1).max(harmful.min(MAX_ENTRIES)) };
        entries.extend(rows[..shown].iter().map(|own| self.worded(own, row)));
        entries.extend(remainder(&rows[shown..]));
        entries.extend(closing);
        entries
    }

    pub(super) fn move_row(&self, group: &Group<'a>) -> Entry {
        Entry::row(self.move_headline(group, group.outcome.in_brief(), true))
    }
}

/// It counts objects in every state, as the section's title does.
fn remainder(rows: &[Merged<&Group<'_>>]) -> Option<Entry> {
    let worst = rows.first()?.findings[0].outcome.in_brief().map(|outcome| format!(", at worst {outcome}"));
    let more = counted(rows.iter().flat_map(|own| &own.findings).map(|group| group.moves.len()).sum(), "more move");
    Some(Entry::row(format!("… and {more}{}", worst.unwrap_or_else(|| ", which change nothing".to_owned()))))
}
