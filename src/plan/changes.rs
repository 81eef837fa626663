//! The list of a plan's changes. It is most of the file, so the other cores read its entries while it is scanned.

use std::fmt;

use serde::de::{Deserialize, Deserializer, SeqAccess, Visitor};

use super::entries::{Findings, Reader, action};
use super::wire::{BATCH, ResourceChange, Word};
use super::{Action, Change, PlanError, order};
use crate::address::Quoting;
use crate::parallel::{self, Started};

#[derive(Default)]
pub(super) struct Changes<'a> {
    pub(super) signs: Signs,
    found: Findings,
    /// The changes of `found`, being sorted while the rest of the file is scanned.
    sorted: Option<Started<Vec<Change>>>,
    /// Entries whose addresses can be parsed only with the engine's version, which may come later in the file.
    set_aside: Vec<ResourceChange<'a>>,
    error: Option<PlanError>,
}

/// What the entries say of the plan as a whole.
#[derive(Clone, Copy, Default)]
pub(super) struct Signs {
    pub(super) has_entries: bool,
    pub(super) has_current_object: bool,
    /// Some entry is anything but a delete without a reason.
    pub(super) has_ordinary_change: bool,
    pub(super) has_opentofu_provider: bool,
}

impl Signs {
    fn of(entry: &ResourceChange<'_>) -> Self {
        let host = entry.provider_name.as_ref().and_then(|Word(name)| name.split('/').next());
        Self {
            has_entries: true,
            has_current_object: entry.deposed.is_none(),
            has_ordinary_change: entry.action_reason.is_some() || action(entry) != Action::Delete,
            has_opentofu_provider: host.is_some_and(|host| host.contains("opentofu")),
        }
    }

    fn add(&mut self, other: Self) {
        self.has_entries |= other.has_entries;
        self.has_current_object |= other.has_current_object;
        self.has_ordinary_change |= other.has_ordinary_change;
        self.has_opentofu_provider |= other.has_opentofu_provider;
    }
}

impl<'a> Changes<'a> {
    fn read(batch: Vec<ResourceChange<'a>>) -> Self {
        let (mut read, mut reader) = (Self::default(), Reader::new(Quoting::Hcl));
        reader.found.changes.reserve(batch.len());
        for entry in batch {
            read.signs.add(Signs::of(&entry));
            if depends_on_version(&entry) {
                read.set_aside.push(entry);
            } else if let Err(error) = reader.add_change(&entry) {
                read.error.get_or_insert(error);
            }
        }
        Self { found: reader.found, ..read }
    }

    fn add(&mut self, part: Self) {
        // Room that is not used costs no memory, while each copy of a list that grows does.
        const MOST_ROOM: usize = 1 << 20;
        let changes = &mut self.found.changes;
        if changes.capacity() - changes.len() < part.found.changes.len() {
            changes.reserve((32 * changes.len()).min(MOST_ROOM));
        }
        self.signs.add(part.signs);
        self.found.add(part.found);
        self.set_aside.extend(part.set_aside);
        self.error = self.error.take().or(part.error);
    }

    /// Reads what was set aside. The changes come out sorted.
    pub(super) fn finish(mut self, quoting: Quoting) -> Result<Findings, PlanError> {
        self.error.map_or(Ok(()), Err)?;
        let mut reader = Reader::new(quoting);
        self.set_aside.iter().try_for_each(|entry| reader.add_change(entry))?;
        self.found.changes = self.sorted.map(Started::wait).unwrap_or_default();
        if !self.set_aside.is_empty() {
            self.found.add(reader.found);
            order::sort(&mut self.found.changes);
        }
        Ok(self.found)
    }
}

fn depends_on_version(entry: &ResourceChange<'_>) -> bool {
    let may_hold_a_template = |Word(address): &Word<'_>| address.contains('{');
    may_hold_a_template(&entry.address)
        || entry.previous_address.as_ref().is_some_and(may_hold_a_template)
        || entry.index.is_some() && !entry.address.0.ends_with(']')
}

impl<'de: 'a, 'a> Deserialize<'de> for Changes<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de: 'a, 'a> Visitor<'de> for Changes<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of changes")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut sequence: A) -> Result<Self, A::Error> {
        let mut entries = std::iter::from_fn(|| sequence.next_element().transpose()).fuse();
        let batches = std::iter::from_fn(|| {
            let mut batch: Vec<ResourceChange<'a>> = Vec::with_capacity(BATCH);
            let filled = entries.by_ref().take(BATCH).try_for_each(|entry| entry.map(|own| batch.push(own)));
            (filled.is_err() || !batch.is_empty()).then(|| filled.map(|()| batch))
        });
        parallel::pipeline(batches, Self::read, |part| self.add(part))?;
        let mut changes = std::mem::take(&mut self.found.changes);
        self.sorted = Some(parallel::start(changes.len(), move || {
            order::sort(&mut changes);
            changes
        }));
        Ok(self)
    }
}
