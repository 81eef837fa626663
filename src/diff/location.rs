//! Where in the user's files a part, or a moved block, is written.

use std::path::PathBuf;

use super::sides::without_open_keys;
use crate::address::{Endpoint, InstanceKey, ModuleInstance};
use crate::config::RecordSubject;
use crate::config::symbolic::{Expansion, PartId};
use crate::moves::rebased;

#[derive(Clone)]
pub(crate) struct SourceLine {
    pub(crate) path: PathBuf,
    pub(crate) line: usize,
}

impl SourceLine {
    pub(super) fn of_part(side: &Expansion<'_>, id: PartId) -> Option<Self> {
        let container = side[id].address.container();
        match (&side.configuration.module(&container)?.home, side[id].declaration.location()) {
            (Some(home), Some(own)) => Some(Self { path: home.join(&own.file), line: own.line }),
            // In an installed module, the call is what the user has written.
            _ => Self::of_part(side, side.find(&Endpoint::Module(container))?),
        }
    }

    /// Of the moved block that ends at the place, in its own module or the nearest caller.
    pub(super) fn of_block_to(side: &Expansion<'_>, place: &Endpoint) -> Option<Self> {
        let mut modules = std::iter::successors(Some(place.container()), |own| Some(own.split_last()?.0));
        modules.find_map(|instance: ModuleInstance| {
            let module = side.configuration.module(&instance)?;
            let end = without_open_keys(&rebased(place, instance.steps().len(), &[]));
            let ends = [end.clone(), end.with_last_key(InstanceKey::None)];
            let record = ends.iter().find_map(|end| {
                module
                    .records
                    .iter()
                    .find(|own| matches!(&own.subject, RecordSubject::Moved(block) if block.to == *end))
            })?;
            let line = record.place.as_ref().map_or(1, |own| own.line);
            Some(Self { path: module.home.as_ref()?.join(&record.file), line })
        })
    }
}
