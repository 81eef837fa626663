//! Blocks that keep an object safe where the plan would lose it, or collide with it.

use crate::value::Value;

/// What to do about an object, and an instance that manages the same thing.
#[derive(Clone)]
pub(crate) enum Repair {
    Move,
    Forget,
    /// With the import id, if it is known.
    Import(Option<Value>),
    ForgetAndImport(Option<Value>),
    /// Forget the object and import it as it is, under another name of its type or in another state.
    HandOver,
}

impl Repair {
    pub(crate) fn forgets(&self) -> bool {
        matches!(self, Self::Forget | Self::ForgetAndImport(_) | Self::HandOver)
    }

    pub(crate) fn imports(&self) -> bool {
        matches!(self, Self::Import(_) | Self::ForgetAndImport(_) | Self::HandOver)
    }
}
