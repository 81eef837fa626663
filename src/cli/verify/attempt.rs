//! The blocks or state moves that one round of trials carries out: the same that the user would get.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Carrier;
use crate::analysis::Analysis;
use crate::cli::session::Session;
use crate::engine::TrialFile;
use crate::moves::{BlockOptions, BlockPlan, Operation, StatePlan, Unexpressed};
use crate::render::blocks::{self, BlockFile};
use crate::stack::{Pair, Stack, StackId};
use crate::verify::{Claim, Means};

const TRIAL_FILE: &str = "tfmoved-trial.tf";

pub(super) struct Attempt {
    pub(super) means: Means,
    pub(super) pairs: Vec<Pair>,
    /// Moves that these means cannot express.
    pub(super) untried: Vec<Pair>,
    pub(super) operations: Vec<Operation>,
    files: Vec<BlockFile>,
}

impl Attempt {
    pub(super) fn new(session: &Session, carrier: &Carrier<'_>) -> Self {
        match carrier {
            Carrier::Blocks(options) => Self::with_blocks(session, options),
            Carrier::StateMoves => Self::with_state_moves(session),
            Carrier::Either => {
                let blocks = Self::with_blocks(session, &BlockOptions::default());
                let state_moves = (!blocks.untried.is_empty()).then(|| Self::with_state_moves(session));
                state_moves.filter(|attempt| attempt.untried.len() < blocks.untried.len()).unwrap_or(blocks)
            }
        }
    }

    fn with_blocks(session: &Session, options: &BlockOptions) -> Self {
        let analysis = &session.analysis;
        let (moves, handovers) = (analysis.pairs(), analysis.handovers.clone());
        let plan = BlockPlan::new(session.stacks(), &moves, &handovers, &analysis.catalog, &analysis.secrets, options);
        let (mut pairs, untried) = split(moves, &plan.unexpressed);
        pairs.extend(split(handovers, &plan.unexpressed).0);
        Self { means: Means::Blocks, pairs, untried, operations: Vec::new(), files: blocks::files(&plan) }
    }

    fn with_state_moves(session: &Session) -> Self {
        let moves = session.analysis.pairs();
        let plan = StatePlan::new(session.stacks(), &moves);
        let (pairs, untried) = split(moves, &plan.unexpressed);
        Self {
            means: Means::StateMoves,
            pairs,
            untried,
            operations: plan.commands(session.stacks()),
            files: Vec::new(),
        }
    }

    /// Whether the stack's plan could come out differently.
    pub(super) fn touches(&self, stack: StackId, stacks: &[Stack]) -> bool {
        self.pairs.iter().any(|pair| pair.from.stack == stack || pair.to.stack == stack)
            || self.files.iter().any(|file| is_in_child_module(file, stacks))
    }

    /// The stack's own blocks, and those of every child module, which it may share.
    pub(super) fn files_for(&self, stack: StackId, stacks: &[Stack]) -> Vec<TrialFile> {
        let files = self.files.iter().filter(|file| file.stack == stack || is_in_child_module(file, stacks));
        files.map(|file| TrialFile { path: file.folder.join(TRIAL_FILE), content: file.hcl.clone().into() }).collect()
    }

    pub(super) fn claims<'a>(&self, analysis: &'a Analysis) -> Vec<Claim<'a>> {
        let moves: FxHashMap<Pair, _> = analysis.moves.iter().map(|found| (found.pair, found)).collect();
        let claim = |&pair: &Pair| match moves.get(&pair) {
            Some(&found) => Claim {
                pair,
                may_be_replaced: found.may_be_replaced(),
                may_change: Box::new(|attribute| found.prediction.allows_change_to(attribute)),
            },
            // A handover to another type, whose attributes cannot be compared. It must only survive.
            None => Claim { pair, may_be_replaced: false, may_change: Box::new(|_| true) },
        };
        self.pairs.iter().map(claim).collect()
    }
}

fn is_in_child_module(file: &BlockFile, stacks: &[Stack]) -> bool {
    file.folder != stacks[file.stack].folder
}

/// Into the expressed and the rest.
fn split(pairs: Vec<Pair>, unexpressed: &[Unexpressed]) -> (Vec<Pair>, Vec<Pair>) {
    let unexpressed: FxHashSet<Pair> = unexpressed.iter().map(|own| own.pair).collect();
    pairs.into_iter().partition(|pair| !unexpressed.contains(pair))
}
