//! What the plan still changes in moved objects, said once for all that have it.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Group;
use crate::analysis::{Move, ValueChange};
use crate::render::report::Report;
use crate::render::report::environments::Merged;
use crate::render::report::grounds::change_line;
use crate::render::report::outline::grouped;
use crate::text::counted;

/// A change in fewer entries than this is easier to read in each.
const MIN_SHARING_GROUPS: usize = 3;

/// The changes that many entries have, such as one tag added everywhere.
#[derive(Default)]
pub(super) struct Shared<'a>(FxHashSet<&'a ValueChange>);

impl<'a> Shared<'a> {
    pub(super) fn among(rows: &[Merged<&Group<'a>>]) -> Self {
        let mut holders: FxHashMap<&ValueChange, usize> = FxHashMap::default();
        for row in rows.iter().filter(|row| !row.findings[0].outcome.replaces()) {
            let own: FxHashSet<&ValueChange> = row.findings.iter().flat_map(|group| changes_of(&group.moves)).collect();
            own.into_iter().for_each(|change| *holders.entry(change).or_default() += 1);
        }
        Self(holders.into_iter().filter(|(_, count)| *count >= MIN_SHARING_GROUPS).map(|(own, _)| own).collect())
    }
}

fn changes_of<'a>(moves: &[&'a Move]) -> impl Iterator<Item = &'a ValueChange> {
    moves.iter().flat_map(|found| &found.prediction.changes)
}

impl<'a> Report<'a> {
    pub(super) fn shared_lines(&self, groups: &[Group<'a>], shared: &Shared<'a>) -> Vec<String> {
        let kept = groups.iter().filter(|group| !group.outcome.replaces());
        let moves: Vec<&Move> = kept.flat_map(|own| &own.moves).copied().collect();
        let alike = grouped(changes_of(&moves).filter(|change| shared.0.contains(change)), |change| *change);
        self.limited(
            alike.iter().map(|same| self.tallied(same, None) + &self.states_with(&moves, |own| own == same[0])),
        )
    }

    /// One line for each attribute. Unless `always_counts`, what all the moves have needs no count.
    pub(super) fn tallied_changes(&self, moves: &[&'a Move], shared: &Shared<'a>, always_counts: bool) -> Vec<String> {
        let mut by_path = grouped(changes_of(moves).filter(|change| !shared.0.contains(change)), |own| &own.path);
        by_path.sort_by_key(|same| Reverse(same.len()));
        let total = Some(moves.len()).filter(|_| !always_counts);
        let states = |same: &[&ValueChange]| {
            if always_counts { self.states_with(moves, |own| own.path == same[0].path) } else { String::new() }
        };
        self.limited(by_path.iter().map(|same| self.tallied(same, total) + &states(same)))
    }

    fn states_with(&self, moves: &[&Move], is_it: impl Fn(&ValueChange) -> bool) -> String {
        let holders = moves.iter().filter(|found| found.prediction.changes.iter().any(&is_it));
        self.only_in(holders.map(|found| found.pair.from.stack))
    }

    /// Changes of one attribute, in some of `total` objects.
    fn tallied(&self, changes: &[&ValueChange], total: Option<usize>) -> String {
        let (first, is_one) = (change_line(changes[0]), changes.iter().all(|other| *other == changes[0]));
        let count = counted(changes.len(), "object");
        match (is_one, self.focus) {
            (true, _) if total == Some(changes.len()) => first,
            (true, Some(_)) => format!("{first}  (in some)"),
            (false, Some(_)) => format!("{}  (values vary)", changes[0].path),
            (true, None) => format!("{first}  ({count})"),
            (false, None) => format!("{first}  (values vary; {count})"),
        }
    }

    pub(super) fn doubt_line(&self, moves: &[&'a Move]) -> Option<String> {
        let doubtful = moves.iter().filter(|found| !found.prediction.is_certain && self.verification.is_none());
        let mut paths = grouped(doubtful.flat_map(|found| &found.prediction.may_change), |path| *path);
        paths.sort_by_key(|same| Reverse(same.len()));
        let listed = self.detail.listed(paths.iter().map(|same| same[0].to_string()));
        (!paths.is_empty()).then(|| format!("{listed} may change: the plan does not show"))
    }
}
