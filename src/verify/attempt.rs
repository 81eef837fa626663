//! The blocks or state moves that one round of trials carries out: the same that the user would get.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::check::Claim;
use super::comparison::Means;
use super::host::Host;
use crate::analysis::Analysis;
use crate::engine::TrialFile;
use crate::moves::{BlockOptions, BlockPlan, Operation, StatePlan, Unexpressed};
use crate::stack::{Pair, Stack, StackId};

const TRIAL_FILE: &str = "tfmoved-trial.tf";
/// Terragrunt puts a unit's files and its module's into one folder.
const MODULE_TRIAL_FILE: &str = "tfmoved-module-trial.tf";

/// How the moves will be carried out, and hence how they are tried.
pub(crate) enum Carrier<'a> {
    Blocks(&'a BlockOptions),
    StateMoves,
    /// Blocks where they can express every move, state moves otherwise.
    Either(&'a BlockOptions),
}

pub(super) struct Attempt {
    pub(super) means: Means,
    pub(super) pairs: Vec<Pair>,
    /// Moves that these means cannot express.
    pub(super) untried: Vec<Pair>,
    pub(super) operations: Vec<Operation>,
    /// By the stack that reads them.
    files: BTreeMap<StackId, Vec<TrialFile>>,
}

impl Attempt {
    pub(super) fn new(stacks: &[Stack], analysis: &Analysis, carrier: &Carrier<'_>, host: &impl Host) -> Self {
        match carrier {
            Carrier::Blocks(options) => Self::with_blocks(stacks, analysis, options, host),
            Carrier::StateMoves => Self::with_state_moves(stacks, analysis),
            Carrier::Either(_) if stacks.iter().any(|stack| stack.state_file.is_some()) => {
                Self::with_state_moves(stacks, analysis)
            }
            Carrier::Either(options) => {
                let blocks = Self::with_blocks(stacks, analysis, options, host);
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
        let mut files: BTreeMap<StackId, Vec<TrialFile>> = BTreeMap::new();
        for blocks in &plan.folders {
            let name = if blocks.in_module { MODULE_TRIAL_FILE } else { TRIAL_FILE };
            let content: Vec<u8> = host.hcl(blocks).into();
            for (stack, folder) in blocks.readers(stacks) {
                files.entry(stack).or_default().push(TrialFile { path: folder.join(name), content: content.clone() });
            }
        }
        Self { means: Means::Blocks, pairs, untried, operations: Vec::new(), files }
    }

    fn with_state_moves(stacks: &[Stack], analysis: &Analysis) -> Self {
        let moves = analysis.pairs();
        let plan = StatePlan::new(stacks, &moves);
        let (pairs, untried) = split(moves, &plan.unexpressed);
        Self {
            means: Means::StateMoves,
            pairs,
            untried,
            operations: plan.net_moves().into_iter().cloned().collect(),
            files: BTreeMap::new(),
        }
    }

    /// Whether the stack's plan could come out differently.
    pub(super) fn touches(&self, stack: StackId) -> bool {
        self.pairs.iter().any(|pair| pair.from.stack == stack || pair.to.stack == stack)
            || self.files.contains_key(&stack)
    }

    pub(super) fn files_for(&self, stack: StackId) -> &[TrialFile] {
        self.files.get(&stack).map_or(&[], Vec::as_slice)
    }

    pub(super) fn has_nothing_to_try(&self) -> bool {
        self.pairs.is_empty() && self.files.is_empty()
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
