//! From pairs to moved, removed and import blocks.

mod attempt;
mod declared;
mod detour;
mod draft;
mod existing;
mod folder;
mod hoist;
mod import;
mod modules;
mod order;
mod plan;
mod release;
mod simulate;
mod site;
mod solve;
mod statement;
mod together;
mod transfer;
mod written;

pub(crate) use detour::{changes_provider, detour};
pub(crate) use existing::Mentions;
pub(crate) use folder::FolderBlocks;
pub(crate) use import::{Import, ImportKey};
pub(crate) use plan::{BlockOptions, BlockPlan};
pub(crate) use simulate::simulate;
pub(crate) use statement::{Reach, Statement, rebased};
pub(crate) use written::{Trace, Traced};
