//! Where in the user's files a part, or a moved block, is written.

use super::sides::without_open_keys;
use crate::address::{Endpoint, InstanceKey, ModuleInstance};
use crate::config::symbolic::{Expansion, PartId};
use crate::config::{RecordSubject, SourceLine};
use crate::moves::rebased;

pub(super) fn of_part(side: &Expansion<'_>, id: PartId) -> Option<SourceLine> {
    let container = side[id].address.container();
    match (&side.configuration.module(&container)?.home, side[id].declaration.location()) {
        (Some(home), Some(own)) => Some(SourceLine { path: home.join(&own.file), line: own.line }),
        // In an installed module, the call is what the user has written.
        _ => of_part(side, side.find(&Endpoint::Module(container))?),
    }
}

/// Of the moved block that ends at the place, in its own module or the nearest caller.
pub(super) fn of_block_to(side: &Expansion<'_>, place: &Endpoint) -> Option<SourceLine> {
    let mut modules = std::iter::successors(Some(place.container()), |own| Some(own.split_last()?.0));
    modules.find_map(|instance: ModuleInstance| {
        let module = side.configuration.module(&instance)?;
        let end = without_open_keys(&rebased(place, instance.steps().len(), &[]));
        let ends = [end.clone(), end.with_last_key(InstanceKey::None)];
        let record = ends.iter().find_map(|end| {
            module.records.iter().find(|own| matches!(&own.subject, RecordSubject::Moved(block) if block.to == *end))
        })?;
        Some(SourceLine { path: module.home.as_ref()?.join(&record.file), line: record.line })
    })
}
