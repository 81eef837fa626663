//! From pairs to blocks or ordered state operations, simulated before they are trusted.

#[derive(Default)]
pub(crate) struct BlockOptions {}
