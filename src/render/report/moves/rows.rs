//! The moves of a brief report: a row for each resource or module, and what changes in them all together.

use super::Group;
use super::changes::Shared;
use crate::analysis::Move;
use crate::render::report::Report;
use crate::render::report::outline::{Entry, MAX_ENTRIES, rows_beside};
use crate::text::counted;

/// Up to so many replacements keep their whole entry, which names the cause.
const MAX_EXPLAINED_REPLACEMENTS: usize = 3;

impl<'a> Report<'a> {
    pub(super) fn move_rows(&self, groups: &[Group<'a>], other_lines: usize) -> Vec<Entry> {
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
}
