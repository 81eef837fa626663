//! From pairs to blocks or ordered state operations, simulated before they are trusted.

mod blocks;
mod cost;
mod inventory;
mod obstacle;
mod order;
mod remedies;
mod repair;
mod secrecy;
mod spent;
mod state;

pub(crate) use blocks::{
    BlockOptions, BlockPlan, FolderBlocks, Import, ImportKey, Mentions, Reach, Statement, Trace, Traced,
    changes_provider, detour, rebased, simulate,
};
pub(crate) use cost::Cost;
pub(crate) use obstacle::{Obstacle, Unexpressed};
pub(crate) use order::apply_order;
pub(crate) use remedies::{Written, write_each};
pub(crate) use repair::Repair;
pub(crate) use spent::{Judged, Standing as BlockStanding, judge_blocks};
pub(crate) use state::{Fingerprint, Operation, Push, StatePlan, Step, Whereabouts};

#[cfg(test)]
mod tests;
