//! The report of `report` and `check`, as text, Markdown or JSON, and `explain` in the same words.

mod destroys;
mod explanation;
mod grounds;
mod hazards;
mod json;
mod markdown;
mod moves;
mod outline;
mod question;
mod text;
mod undecided;

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;

use super::Verification;
use crate::analysis::{Analysis, Verdict};
use crate::moves::{BlockOptions, BlockPlan};
use crate::stack::{ChangeId, Pair, Stack};
use crate::text::shell_word;

const SIMULATION_BUDGET: usize = 1_000_000;

pub(crate) struct Report<'a> {
    stacks: &'a [Stack],
    analysis: &'a Analysis,
    pub(crate) verification: Option<&'a Verification>,
    /// Set by `check`.
    pub(crate) verdict: Option<&'a Verdict>,
    pub(crate) detail: Detail,
    /// The arguments that a follow-up command needs to see the same plans, already quoted for the shell.
    pub(crate) arguments: String,
    blocks: OnceLock<BlockPlan>,
    /// A remedy's blocks are simulated on the whole state, so only so many objects' worth are worked out.
    simulation_budget: AtomicUsize,
}

/// `-v` to `-vvv`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Detail {
    Folded,
    EveryObject,
    EveryDifference,
    AgreeingValues,
}

impl<'a> Report<'a> {
    pub(crate) fn new(stacks: &'a [Stack], analysis: &'a Analysis) -> Self {
        Self {
            stacks,
            analysis,
            verification: None,
            verdict: None,
            detail: Detail::Folded,
            arguments: String::new(),
            blocks: OnceLock::new(),
            simulation_budget: AtomicUsize::new(SIMULATION_BUDGET),
        }
    }

    fn blocks(&self) -> &BlockPlan {
        self.blocks.get_or_init(|| self.block_plan(&self.analysis.pairs(), &[]))
    }

    fn block_plan(&self, pairs: &[Pair], handovers: &[Pair]) -> BlockPlan {
        BlockPlan::new(
            self.stacks,
            pairs,
            handovers,
            &self.analysis.catalog,
            &self.analysis.secrets,
            &BlockOptions::default(),
        )
    }

    fn address(&self, id: ChangeId) -> String {
        id.of(self.stacks).address.to_string()
    }

    fn name(&self, id: ChangeId) -> String {
        id.name(self.stacks)
    }

    fn pair_flag(&self, from: ChangeId, to: ChangeId) -> String {
        format!("--pair {} {}", shell_word(&self.address(from)), shell_word(&self.address(to)))
    }
}
