//! How a run reports its progress.

/// What the engine is about to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Initialising,
    Planning,
    ReadingPlan,
    ReadingSchemas,
    CopyingState,
    TryingMoves,
}

pub(crate) type Observer<'a> = &'a dyn Fn(Step);
