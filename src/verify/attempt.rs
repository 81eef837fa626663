//! The blocks or state moves that one round of trials carries out: the same that the user would get.

use std::path::PathBuf;

use rustc_hash::{FxHashMap, FxHashSet};

use super::check::Claim;
use super::comparison::Means;
use super::host::Host;
use crate::analysis::Analysis;
use crate::engine::TrialFile;
use crate::moves::{BlockOptions, BlockPlan, FolderBlocks, Operation, StatePlan, Unexpressed};
use crate::stack::{Pair, Stack, StackId};

const TRIAL_FILE: &str = "tfmoved-trial.tf";

/// How the moves will be carried out, and hence how they are tried.
pub(crate) enum Carrier<'a> {
    Blocks(&'a BlockOptions),
    StateMoves,
    /// Blocks where they can express every move, state moves otherwise.
    Either,
}

pub(super) struct Attempt {
    pub(super) means: Means,
    pub(super) pairs: Vec<Pair>,
    /// Moves that these means cannot express.
    pub(super) untried: Vec<Pair>,
    pub(super) operations: Vec<Operation>,
    files: Vec<BlockFile>,
}

struct BlockFile {
    stack: StackId,
    in_child_module: bool,
    path: PathBuf,
    hcl: String,
}

impl Attempt {
    pub(super) fn new(stacks: &[Stack], analysis: &Analysis, carrier: &Carrier<'_>, host: &impl Host) -> Self {
        match carrier {
            Carrier::Blocks(options) => Self::with_blocks(stacks, analysis, options, host),
            Carrier::StateMoves => Self::with_state_moves(stacks, analysis),
            Carrier::Either => {
                let blocks = Self::with_blocks(stacks, analysis, &BlockOptions::default(), host);
                let state_moves = (!blocks.untried.is_empty()).then(|| Self::with_state_moves(stacks, analysis));
                state_moves.filter(|attempt| attempt.untried.len() < blocks.untried.len()).unwrap_or(blocks)
            }
        }
    }

    fn with_blocks(stacks: &[Stack], analysis: &Analysis, options: &BlockOptions, host: &impl Host) -> Self {
        let (moves, repairs) = (analysis.pairs(), &analysis.repairs);
        let plan = BlockPlan::new(stacks, &moves, repairs, &analysis.catalog, &analysis.secrets, options);
        let (mut pairs, untried) = split(moves, &plan.unexpressed);
        let imports = repairs.iter().filter(|(_, repair)| repair.imports()).map(|(pair, _)| *pair).collect();
        pairs.extend(split(imports, &plan.unexpressed).0);
        let file = |blocks: &FolderBlocks| BlockFile {
            stack: blocks.stack,
            in_child_module: blocks.folder != stacks[blocks.stack].folder,
            path: blocks.folder.join(TRIAL_FILE),
            hcl: host.hcl(blocks),
        };
        let files = plan.folders.iter().map(file).collect();
        Self { means: Means::Blocks, pairs, untried, operations: Vec::new(), files }
    }

    fn with_state_moves(stacks: &[Stack], analysis: &Analysis) -> Self {
        let moves = analysis.pairs();
        let plan = StatePlan::new(stacks, &moves);
        let (pairs, untried) = split(moves, &plan.unexpressed);
        Self { means: Means::StateMoves, pairs, untried, operations: plan.commands(stacks), files: Vec::new() }
    }

    /// Whether the stack's plan could come out differently.
    pub(super) fn touches(&self, stack: StackId) -> bool {
        self.pairs.iter().any(|pair| pair.from.stack == stack || pair.to.stack == stack)
            || self.files.iter().any(|file| file.stack == stack || file.in_child_module)
    }

    /// The stack's own blocks, and those of every child module, which it may share.
    pub(super) fn files_for(&self, stack: StackId) -> Vec<TrialFile> {
        let files = self.files.iter().filter(|file| file.stack == stack || file.in_child_module);
        files.map(|file| TrialFile { path: file.path.clone(), content: file.hcl.clone().into() }).collect()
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

/// Into the expressed and the rest.
fn split(pairs: Vec<Pair>, unexpressed: &[Unexpressed]) -> (Vec<Pair>, Vec<Pair>) {
    let unexpressed: FxHashSet<Pair> = unexpressed.iter().map(|own| own.pair).collect();
    pairs.into_iter().partition(|pair| !unexpressed.contains(pair))
}
