//! What every report is made of, whether it is shown as text or as Markdown: sections of entries, and ways to fold them.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::text::{abridged, joined};

pub(super) const MAX_ENTRIES: usize = 40;
/// A report that would be longer is made brief.
pub(super) const PAGE_LINES: usize = 60;
/// The verdict and the next step, each after an empty line.
pub(super) const ENDING_LINES: usize = 4;
/// The rows of moves that a brief report keeps, however much else it has to say.
const MIN_ROWS: usize = 8;

/// `-v` to `-vvv`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Detail {
    /// What `Folded` becomes when it does not fit a page.
    Brief,
    Folded,
    EveryObject,
    EveryDifference,
    AgreeingValues,
}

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

/// Each string is one printable line.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Entry {
    pub(super) headline: String,
    pub(super) details: Vec<String>,
}

impl Entry {
    pub(super) fn row(headline: String) -> Self {
        Self { headline, details: Vec::new() }
    }

    pub(super) fn height(&self) -> usize {
        1 + self.details.len()
    }
}

impl Section {
    /// With its title, and the empty line before that.
    pub(super) fn height(&self) -> usize {
        if self.entries.is_empty() { 0 } else { 2 + self.entries.iter().map(Entry::height).sum::<usize>() }
    }

    /// Advice that would follow several entries stays with the last.
    pub(super) fn saying_once(mut self, advice: &str) -> Self {
        let mut holders = self.entries.iter_mut().rev().filter(|entry| entry.details.iter().any(|own| own == advice));
        holders.next();
        holders.for_each(|entry| entry.details.retain(|own| own != advice));
        self
    }
}

impl Detail {
    pub(super) fn folds(self) -> bool {
        self <= Self::Folded
    }

    /// Words only the entries that are shown, and says how many are not.
    pub(super) fn capped<T>(self, items: impl IntoIterator<Item = T>, entry: impl FnMut(T) -> Entry) -> Vec<Entry> {
        let mut items = items.into_iter();
        let limit = if self.folds() { MAX_ENTRIES } else { usize::MAX };
        let mut entries: Vec<Entry> = items.by_ref().take(limit).map(entry).collect();
        let left = items.count();
        entries.extend((left > 0).then(|| Entry::row(format!("… and {left} more; -v lists them all"))));
        entries
    }

    /// `a, b and c`, or `a, b, c and 5 more`.
    pub(super) fn listed(self, names: impl ExactSizeIterator<Item = String>) -> String {
        if self.folds() { abridged(names) } else { joined(&names.collect::<Vec<String>>()) }
    }
}

/// `label: only line`, or the label with the lines beneath it.
pub(super) fn labelled(label: &str, lines: Vec<String>) -> Vec<String> {
    match lines.as_slice() {
        [] => vec![label.to_owned()],
        [only] => vec![format!("{label}: {only}")],
        _ => [format!("{label}:")].into_iter().chain(lines.iter().map(|line| format!("  {line}"))).collect(),
    }
}

/// Items of one key together, in the order in which the keys first come.
pub(super) fn grouped<T, K: Hash + Eq>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<Vec<T>> {
    let (mut groups, mut positions): (Vec<Vec<T>>, FxHashMap<K, usize>) = Default::default();
    for item in items {
        let position = *positions.entry(key(&item)).or_insert(groups.len());
        groups.extend((position == groups.len()).then(Vec::new));
        groups[position].push(item);
    }
    groups
}

/// How many rows of moves fit on the page beside so many other lines.
pub(super) fn rows_beside(lines: usize) -> usize {
    PAGE_LINES.saturating_sub(lines).max(MIN_ROWS)
}
