//! From pairs to blocks or ordered state operations, simulated before they are trusted.

mod blocks;
mod inventory;
mod obstacle;
mod state;

pub(crate) use blocks::{BlockOptions, BlockPlan, FolderBlocks, Import, ImportKey};
pub(crate) use obstacle::{Obstacle, Unexpressed};
pub(crate) use state::{Eviction, Operation, StatePlan};
