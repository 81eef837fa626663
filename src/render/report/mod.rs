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
mod remedies;
mod text;
mod undecided;

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::Verification;
use crate::analysis::{Analysis, Hazard, Remedy, Verdict};
use crate::moves::{BlockOptions, BlockPlan, Repair, Written, write_each};
use crate::stack::{ChangeId, Pair, Stack};
use crate::text::shell_word;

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
    written_repairs: OnceLock<FxHashMap<Pair, Written>>,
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
            written_repairs: OnceLock::new(),
        }
    }

    fn blocks(&self) -> &BlockPlan {
        let Analysis { catalog, secrets, .. } = self.analysis;
        let options = BlockOptions::default();
        self.blocks.get_or_init(|| BlockPlan::new(self.stacks, &self.analysis.pairs(), &[], catalog, secrets, &options))
    }

    fn written_repairs(&self) -> &FxHashMap<Pair, Written> {
        self.written_repairs.get_or_init(|| {
            let repair = |hazard: &Hazard| match &hazard.remedy {
                Remedy::Blocks(repair) => Some((hazard.pair(), repair.clone())),
                _ => None,
            };
            let repairs: Vec<(Pair, Repair)> = self.analysis.hazards.iter().filter_map(repair).collect();
            write_each(self.stacks, &repairs, &self.analysis.catalog, &self.analysis.secrets)
        })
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
