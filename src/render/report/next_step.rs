//! The command that the report ends with.

use super::Report;
use crate::analysis::BlockFault;
use crate::moves::Written;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum NextStep {
    Blocks,
    StateMoves,
    Questions,
}

impl Report<'_> {
    pub(crate) fn recommended(&self) -> Option<NextStep> {
        if self.analysis.faulty_blocks.iter().any(|faulty| matches!(faulty.fault, BlockFault::Crossed { .. })) {
            None
        } else if !self.analysis.moves.is_empty() {
            // An import loses what only the state knows.
            let suits_blocks =
                self.blocks().unexpressed.is_empty() && self.stacks.iter().all(|stack| stack.state_file.is_none());
            Some(if suits_blocks { NextStep::Blocks } else { NextStep::StateMoves })
        } else if self.written_repairs().values().any(|own| matches!(own, Written::Here(_)))
            || self.stacks.iter().any(|stack| !stack.given_blocks.is_empty())
        {
            Some(NextStep::Blocks)
        } else {
            self.analysis.open_questions().next().map(|_| NextStep::Questions)
        }
    }

    pub(super) fn has_printed_plan(&self) -> bool {
        self.stacks.iter().any(|stack| stack.plan.printed.is_some())
    }

    /// Open questions are asked by the same command that records the moves, so that one plan serves both.
    pub(super) fn next_step(&self) -> Option<String> {
        let arguments = self.arguments.as_ref()?;
        let asks = !self.was_asked && !self.is_piped && self.analysis.open_questions().next().is_some();
        let arguments = if asks { format!(" --interactive{arguments}") } else { arguments.clone() };
        let can_run_engine = self.stacks.iter().all(|stack| stack.engine.is_some() || stack.state_file.is_some());
        let command = match self.recommended()? {
            NextStep::Blocks if self.blocks().folders.iter().any(|own| self.stacks[own.stack].is_unread()) => {
                format!("tfmoved blocks{arguments}")
            }
            NextStep::Blocks => format!("tfmoved blocks --write{arguments}"),
            NextStep::StateMoves if self.has_printed_plan() => {
                return Some(
                    "run tfmoved on the folder or the plan JSON, as blocks cannot express every move".to_owned(),
                );
            }
            NextStep::StateMoves if can_run_engine => format!("tfmoved migrate{arguments}"),
            NextStep::StateMoves => format!("tfmoved script{arguments} > moves.sh"),
            NextStep::Questions => asks.then(|| format!("tfmoved{arguments}"))?,
        };
        Some(if self.is_piped { command + "  # with the same plan piped in" } else { command })
    }
}
