//! The report of `report` and `check`, as text, Markdown, JSON or findings for a review, and `explain` in the same words.

mod carriers;
mod code;
mod destroys;
mod environments;
mod explanation;
mod faulty_blocks;
mod findings;
mod grounds;
mod hazards;
mod instances;
mod json;
mod markdown;
mod moves;
mod next_step;
mod outline;
mod page;
mod question;
mod remedies;
mod replacements;
mod sections;
mod summary;
mod text;
mod undecided;
mod verdict;

use std::fmt::Write;
use std::hash::Hash;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use crate::analysis::{Analysis, Hazard, Remedy, Verdict};
use crate::config::SourceLine;
use crate::moves::{BlockOptions, BlockPlan, Repair, Written, write_each};
use crate::settings::{Qualified, Scoped};
use crate::stack::{ChangeId, Declarations, Pair, Stack, StackId, in_stack};
use crate::text::{printable, shell_word};
use crate::verify::Verification;
pub(crate) use code::{CodeReport, explanation_json, explanation_text};
pub(crate) use next_step::NextStep;
pub(crate) use outline::Detail;
pub(crate) use summary::notable_workspace;

#[derive(Clone)]
pub(crate) struct Report<'a> {
    stacks: &'a [Stack],
    analysis: &'a Analysis,
    pub(crate) verification: Option<&'a Verification>,
    /// Set by `check`.
    pub(crate) verdict: Option<&'a Verdict>,
    pub(crate) detail: Detail,
    /// The arguments that a follow-up command needs to see the same plans, already quoted for the shell.
    /// Without them no next step is given.
    pub(crate) arguments: Option<String>,
    pub(crate) block_options: BlockOptions,
    /// The questions that are open have just been left so.
    pub(crate) was_asked: bool,
    /// A plan came on the standard input, where no answer can.
    pub(crate) is_piped: bool,
    /// Whether a hazard's blocks stand in its entry.
    shows_hcl: bool,
    /// Set while a finding of this stack is worded as it would be in any copy, without the stack's name.
    focus: Option<StackId>,
    blocks: Arc<OnceLock<BlockPlan>>,
    written_repairs: Arc<OnceLock<FxHashMap<Pair, Written>>>,
    declarations: Arc<OnceLock<Vec<Declarations<'a>>>>,
}

impl<'a> Report<'a> {
    pub(crate) fn new(stacks: &'a [Stack], analysis: &'a Analysis) -> Self {
        Self {
            stacks,
            analysis,
            verification: None,
            verdict: None,
            detail: Detail::Folded,
            arguments: None,
            block_options: BlockOptions::default(),
            was_asked: false,
            is_piped: false,
            shows_hcl: true,
            focus: None,
            blocks: Arc::default(),
            written_repairs: Arc::default(),
            declarations: Arc::default(),
        }
    }

    pub(crate) fn without_next_step(self) -> Self {
        Self { arguments: None, ..self }
    }

    fn blocks(&self) -> &BlockPlan {
        let Analysis { catalog, secrets, .. } = self.analysis;
        let options = self.block_options;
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

    fn declarations(&self) -> &[Declarations<'a>] {
        self.declarations.get_or_init(|| self.stacks.iter().map(Declarations::new).collect())
    }

    fn location(&self, id: ChangeId) -> Option<SourceLine> {
        self.declarations()[id.stack].of(&id.of(self.stacks).address)
    }

    /// Items of one key together, unless every object is to be shown by itself.
    fn alike<T, K: Hash + Eq>(&self, items: impl Iterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<Vec<T>> {
        if self.detail.folds() { outline::grouped(items, key) } else { items.map(|item| vec![item]).collect() }
    }

    fn is_hazard(&self, id: ChangeId) -> bool {
        self.analysis.hazards.binary_search_by_key(&id, |hazard| hazard.address).is_ok()
    }

    fn names(&self, ids: &[ChangeId]) -> String {
        self.detail.listed(ids.iter().map(|id| self.name(*id)))
    }

    fn address(&self, id: ChangeId) -> String {
        // Room for most, which spares a report of many addresses much copying.
        let mut text = String::with_capacity(96);
        let _ = write!(text, "{}", id.of(self.stacks).address);
        text
    }

    fn in_stack(&self, stack: StackId, address: &dyn std::fmt::Display) -> String {
        if self.focus == Some(stack) { address.to_string() } else { in_stack(self.stacks, stack, address) }
    }

    fn name(&self, id: ChangeId) -> String {
        self.in_stack(id.stack, &id.of(self.stacks).address)
    }

    fn pair_name(&self, pair: Pair) -> String {
        format!("{} → {}", self.name(pair.from), self.name(pair.to))
    }

    /// It names the state, unless every state that has the address asks the same.
    fn pair_flag(&self, from: ChangeId, to: ChangeId) -> String {
        let address = |id: ChangeId| &id.of(self.stacks).address;
        let asks_the_same = |stack: StackId| {
            let mut suggestions = self.analysis.undecided.iter().map(|question| question.suggestion);
            suggestions.any(|own| {
                [own.from.stack, own.to.stack] == [stack; 2]
                    && (address(own.from), address(own.to)) == (address(from), address(to))
            })
        };
        let has_it = |stack: &StackId| {
            self.stacks[*stack].plan.changes.binary_search_by(|change| change.address.cmp(address(from))).is_ok()
        };
        let is_common = self.analysis.has_copies && StackId::all(self.stacks).filter(has_it).all(asks_the_same);
        let spell = |id: ChangeId, is_plain: bool| match is_plain || self.stacks.len() == 1 {
            true => address(id).to_string(),
            false => printable(&Qualified::of(&Scoped::instance(id.stack, address(id)), self.stacks).to_string())
                .into_owned(),
        };
        format!("--pair {} {}", shell_word(&spell(from, is_common)), shell_word(&spell(to, from.stack == to.stack)))
    }
}
