//! Exit statuses 0 and 2.

/// How a command that did not fail ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    Done,
    NeedsAttention,
}
