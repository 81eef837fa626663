//! The report of `report` and `check`, as text, Markdown or JSON.

mod destroys;
mod hazards;
mod json;
mod markdown;
mod moves;
mod outline;
mod question;
mod text;

use std::cell::OnceCell;

use super::Verification;
use crate::analysis::{Analysis, Verdict};
use crate::moves::{BlockOptions, BlockPlan};
use crate::stack::{ChangeId, Pair, Stack};
use crate::text::printable;

pub(crate) struct Report<'a> {
    stacks: &'a [Stack],
    analysis: &'a Analysis,
    pub(crate) verification: Option<&'a Verification>,
    /// Set by `check`.
    pub(crate) verdict: Option<&'a Verdict>,
    pub(crate) detail: Detail,
    /// The arguments that a follow-up command needs to see the same plans, already quoted for the shell.
    pub(crate) arguments: String,
    blocks: OnceCell<BlockPlan>,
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
            blocks: OnceCell::new(),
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

    /// An address, with its source where there are several.
    fn name(&self, id: ChangeId) -> String {
        self.in_stack(id.stack, &id.of(self.stacks).address)
    }

    fn in_stack(&self, stack: usize, address: &dyn std::fmt::Display) -> String {
        if self.stacks.len() > 1 {
            format!("{}: {address}", printable(&self.stacks[stack].label))
        } else {
            address.to_string()
        }
    }

    fn pair_flag(&self, from: ChangeId, to: ChangeId) -> String {
        format!("--pair {} {}", shell_word(&self.address(from)), shell_word(&self.address(to)))
    }
}

/// Quotes text for a command that the reader may paste.
pub(crate) fn shell_word(text: &str) -> String {
    let text = printable(text);
    if !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "._-/=:,@+".contains(c)) {
        text.into_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
