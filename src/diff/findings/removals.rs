//! What disappears with no block.

use crate::address::Endpoint;
use crate::base::Base;
use crate::config::symbolic::{Expansion, PartId};
use crate::diff::location::SourceLine;
use crate::diff::sides::without_open_keys;

pub(crate) struct Removal {
    pub(crate) address: Endpoint,
    /// Where a block in the code leaves it, which the code does not declare.
    pub(crate) stranded_at: Option<Endpoint>,
    pub(crate) is_undecided: bool,
    /// Of the old declaration. The path is in the working tree, where the file may be gone, and the line is the old one.
    pub(crate) location: Option<SourceLine>,
    /// Of the moved block that strands it.
    pub(crate) block_location: Option<SourceLine>,
}

impl Removal {
    pub(super) fn of(old: &Expansion<'_>, id: PartId, base: &Base) -> Self {
        let location = SourceLine::of_part(old, id).map(|own| SourceLine { path: base.place_of(&own.path), ..own });
        let address = without_open_keys(&old[id].address);
        Self { address, stranded_at: None, is_undecided: false, location, block_location: None }
    }

    /// By address, and each once.
    pub(super) fn listed(all: impl Iterator<Item = Self>) -> Vec<Self> {
        let mut removals: Vec<Self> = all.collect();
        removals.sort_by(|a, b| a.address.cmp(&b.address));
        removals.dedup_by(|a, b| a.address == b.address);
        removals
    }
}
