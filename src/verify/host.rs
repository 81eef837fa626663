//! What verifying needs from its caller, so that it knows neither the terminal nor how blocks are spelled.

use crate::engine::{EngineError, Observer, RootModule};
use crate::matching::DirectionError;
use crate::moves::FolderBlocks;
use crate::stack::StackId;

pub(crate) trait Host {
    /// A stack's folder, ready to be planned as it was at first.
    fn root_module(&self, stack: StackId) -> Result<RootModule, EngineError>;

    /// The blocks exactly as the user would get them.
    fn hcl(&self, blocks: &FolderBlocks) -> String;

    /// Does the work for each stack, perhaps side by side. Gives the results in order, or the first failure.
    fn for_each<T: Send, E: Send>(
        &self,
        stacks: &[StackId],
        work: impl Fn(StackId, Observer<'_>) -> Result<T, E> + Sync,
    ) -> Result<Vec<T>, E>;

    fn warn(&self, warning: Warning);
}

/// Given at once, since it may explain a failure that follows.
pub(crate) enum Warning {
    /// The stack runs in HCP Terraform, but its trial runs here.
    PlansLocally(StackId),
    /// The last round that is allowed still revealed moves.
    Unfinished { rounds: usize },
    /// Revealed pairs clash with the user's settings, which stand.
    RevealedLeftOut(DirectionError),
}
