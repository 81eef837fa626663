//! Numbers the parts of an expansion, so that terms and tables can refer to them.

use std::ops::{Index, IndexMut};

/// A part's position in its expansion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct PartId(pub(super) usize);

/// One item for each part.
#[derive(Clone)]
pub(crate) struct PerPart<T>(pub(super) Vec<T>);

impl<T> Index<PartId> for PerPart<T> {
    type Output = T;

    fn index(&self, id: PartId) -> &T {
        &self.0[id.0]
    }
}

impl<T> IndexMut<PartId> for PerPart<T> {
    fn index_mut(&mut self, id: PartId) -> &mut T {
        &mut self.0[id.0]
    }
}
