//! Why a pair cannot be written in one of the outputs.

use crate::stack::Pair;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Unexpressed {
    pub(crate) pair: Pair,
    pub(crate) obstacle: Obstacle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, thiserror::Error)]
pub(crate) enum Obstacle {
    #[error("the old address is still declared, as in a shift or a swap")]
    StillDeclared,
    #[error("the new address holds another object")]
    Occupied,
    #[error("a block would clash with the moved blocks that are already there")]
    ExistingBlocks,
    #[error("moved blocks need Terraform 1.1 or later")]
    NoMovedBlocks,
    #[error("a block that reaches into a remote module needs Terraform 1.3 or later")]
    RemoteModule,
    #[error("removed blocks need version 1.7 of the engine, and import blocks 1.5")]
    NoRemovedOrImportBlocks,
    #[error("the id that imports it is not known for sure")]
    UnknownImportId,
    #[error("the id that imports it holds a sensitive value")]
    SensitiveImportId,
    #[error("a removed block would also forget the deposed object at its address")]
    Deposed,
    #[error("`state mv` cannot change a resource's type")]
    TypeChange,
    #[error("it would block a pending moved block that changes a resource's type; apply that first")]
    PendingTypeChange,
    #[error("a single `state mv` cannot reach into another state")]
    OtherState,
    #[error("the new address holds an object that must not be destroyed")]
    ProtectedOccupant,
    #[error("the state still lists an object at the new address that no longer exists")]
    StaleEntry,
    #[error("another part of the same object cannot be imported or forgotten")]
    OtherPart,
    #[error("another state runs the same code, and there the block would fail or move the wrong object")]
    OtherEnvironment,
}

impl Obstacle {
    /// Whether it stands only in the way of blocks, and not of state moves.
    pub(crate) fn yields_to_state_moves(self) -> bool {
        !matches!(self, Self::TypeChange | Self::PendingTypeChange | Self::ProtectedOccupant | Self::StaleEntry)
    }
}
