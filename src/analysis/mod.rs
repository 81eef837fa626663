//! Everything that tfmoved concludes from a set of stacks. Values appear here only as `Shown` text.

mod certainty;
mod choices;
mod context;
mod destroys;
mod explanation;
mod faulty_blocks;
mod forecast;
mod gate;
mod grounds;
mod hazards;
mod notices;
mod prediction;
mod value_change;

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::catalog::Catalog;
use crate::matching::{self, DirectionError, Leftovers, Matching};
use crate::model::{Model, New, Old};
use crate::moves::Repair;
use crate::parallel;
use crate::plan::Totals;
use crate::settings::Settings;
use crate::stack::{ChangeId, Pair, Stack, StackId};
use crate::value::Secrets;
pub(crate) use choices::{Choice, choices};
use context::Context;
pub(crate) use destroys::{Cause, Deletion, DeletionReason, Forcing, Objection, Replacement};
pub(crate) use explanation::{Candidate, Decision, ExplainError, Explanation};
pub(crate) use faulty_blocks::{BlockFault, FaultyBlock};
pub(crate) use forecast::Effect;
use forecast::Forecast;
pub(crate) use gate::{Verdict, is_accepted};
pub(crate) use grounds::{Consumer, Ground, Reason, Refused, Subject};
pub(crate) use hazards::{Hazard, HazardKind, Remedy};
pub(crate) use notices::Notice;
pub(crate) use prediction::Prediction;
pub(crate) use value_change::{ValueChange, value_change};

pub(crate) struct Analysis {
    pub(crate) catalog: Catalog,
    /// The secrets of all the stacks.
    pub(crate) secrets: Secrets,
    pub(crate) moves: Vec<Move>,
    /// The hazards' remedies that are blocks, and each object that goes to a type which no move can reach. Sorted.
    pub(crate) repairs: Vec<(Pair, Repair)>,
    /// The question that settles most comes first.
    pub(crate) undecided: Vec<Undecided>,
    /// Sorted by the destroyed object.
    pub(crate) hazards: Vec<Hazard>,
    /// Those that are hazards only if both objects are in one scope, and that no question covers.
    pub(crate) possible_hazards: Vec<Hazard>,
    pub(crate) faulty_blocks: Vec<FaultyBlock>,
    /// What is still deleted after the moves, undecided objects included.
    pub(crate) deletions: Vec<Deletion>,
    /// What is still replaced after the moves, by root cause.
    pub(crate) replacements: Vec<Replacement>,
    pub(crate) notices: Vec<Notice>,
    /// One for each stack.
    pub(crate) totals: Vec<BeforeAndAfter>,
    /// Whether some of the stacks are copies of one configuration.
    pub(crate) has_copies: bool,
}

/// A plan's totals as it stands, and with the moves.
#[derive(Clone, Copy, Default, serde::Serialize)]
pub(crate) struct BeforeAndAfter {
    pub(crate) before: Totals,
    pub(crate) after: Totals,
}

pub(crate) struct Move {
    pub(crate) pair: Pair,
    pub(crate) reason: Reason,
    pub(crate) prediction: Prediction,
    /// A scope, such as the cluster, in which the plan cannot show that the two agree.
    pub(crate) unconfirmed_scope: Option<String>,
}

/// Objects that may be these instances.
pub(crate) struct Undecided {
    pub(crate) from: Vec<ChangeId>,
    pub(crate) to: Vec<ChangeId>,
    /// The likeliest answer, or one of several that are equally likely.
    pub(crate) suggestion: Pair,
    /// Why that pair was not made, unless only its rivals are, and how its two sides differ.
    pub(crate) refused: Option<Refused>,
    pub(crate) differences: Vec<ValueChange>,
    /// The objects that cannot be judged before it is answered.
    pub(crate) waiting: Vec<ChangeId>,
}

impl Analysis {
    pub(crate) fn new(stacks: &[Stack], settings: &Settings) -> Result<Self, DirectionError> {
        let catalog = Catalog::with_rules(&settings.rules);
        let secrets = secrets_of(stacks);
        let model = Model::new(stacks, &catalog, &settings.ignore);
        let Matching { pairing, leftovers, unused, comparisons, .. } = matching::decide(&model, settings)?;
        let context = Context::new(&model, &pairing, &secrets);

        let forecast = Forecast::new(&context, comparisons);
        let (movable, handovers): (Vec<_>, Vec<_>) =
            pairing.pairs().filter(|(old, new)| !old.is_at(*new)).partition(|(old, new)| model.can_move(*old, *new));
        let totals = |stack: StackId| BeforeAndAfter {
            before: stacks[stack].plan.changes.iter().map(|change| change.action).collect(),
            after: forecast.totals(&context, stack),
        };
        let (moves, (hazards, replacements, faulty_blocks, totals, deletions, notices)) = parallel::both(
            movable.len(),
            || {
                model.filter_map_pairs(
                    &movable,
                    |pair| *pair,
                    |(old, new)| context.describe_move(*old, *new, &forecast),
                )
            },
            || {
                let totals: Vec<BeforeAndAfter> = StackId::all(stacks).map(totals).collect();
                let replacements = destroys::replacements(&context, &forecast);
                let notices = notices::gather(&context, settings, unused, &replacements, &leftovers);
                let (hazards, deletions) =
                    (hazards::find(&context, &forecast), destroys::deletions(&context, &leftovers));
                (hazards, replacements, faulty_blocks::find(&context), totals, deletions, notices)
            },
        );
        let undecided = context.questions(&leftovers);
        let (hazards, mut possible_hazards): (Vec<Hazard>, Vec<Hazard>) =
            hazards.into_iter().partition(|hazard| hazard.unknown_scope.is_none());
        let asked: FxHashSet<&ChangeId> = undecided.iter().flat_map(|question| &question.from).collect();
        possible_hazards.retain(|hazard| !asked.contains(&hazard.address));
        let mut repairs: BTreeMap<Pair, Repair> =
            handovers.into_iter().map(|(old, new)| (context.pair(old, new), Repair::HandOver)).collect();
        for hazard in hazards.iter().filter(|hazard| !gate::is_accepted(hazard, stacks, &settings.accepted)) {
            if let Remedy::Blocks(repair) = &hazard.remedy {
                repairs.insert(hazard.pair(), repair.clone());
            }
        }
        let has_copies = model.copies.exist();
        forecast.discard();
        model.discard();
        Ok(Self {
            catalog,
            secrets,
            moves,
            repairs: repairs.into_iter().collect(),
            undecided,
            hazards,
            possible_hazards,
            deletions,
            replacements,
            notices,
            faulty_blocks,
            totals,
            has_copies,
        })
    }

    /// Keeps the notices of unchecked states, which come from the sources and which no analysis finds again.
    pub(crate) fn replace_with(&mut self, later: Self) {
        let earlier = std::mem::replace(self, later).notices;
        self.notices.extend(earlier.into_iter().filter(|own| matches!(own, Notice::Unchecked(_))));
    }

    pub(crate) fn pairs(&self) -> Vec<Pair> {
        self.moves.iter().map(|found| found.pair).collect()
    }

    pub(crate) fn grand_totals(&self) -> BeforeAndAfter {
        let add = |sum: BeforeAndAfter, own: &BeforeAndAfter| BeforeAndAfter {
            before: sum.before + own.before,
            after: sum.after + own.after,
        };
        self.totals.iter().fold(BeforeAndAfter::default(), add)
    }

    /// The objects that the user is asked about, and those that wait on them.
    pub(crate) fn undecided_count(&self) -> usize {
        self.undecided.iter().map(|question| question.from.len() + question.waiting.len()).sum()
    }

    /// The objects that the user is asked about. Those that wait on them are not.
    pub(crate) fn open_questions(&self) -> impl Iterator<Item = ChangeId> {
        self.undecided.iter().flat_map(|question| question.from.iter().copied())
    }
}

fn secrets_of(stacks: &[Stack]) -> Secrets {
    let mut secrets = Secrets::default();
    stacks.iter().for_each(|stack| secrets.extend(&stack.plan.secrets));
    secrets
}

impl Move {
    /// Whether a replacement after the move leaves the pair unrefuted.
    pub(crate) fn may_be_replaced(&self) -> bool {
        self.prediction.tolerates_replacement
    }
}

impl Context<'_> {
    fn describe_move(&self, old: Old, new: New, forecast: &Forecast) -> Option<Move> {
        let comparison = forecast.comparison(self, old, new);
        Some(Move {
            pair: self.pair(old, new),
            reason: self.reason(old, new, self.pairing.evidence(new)?)?,
            prediction: Prediction::new(self, forecast, old, new, &comparison),
            unconfirmed_scope: self.model.unconfirmed_scope(&comparison.scope, old, new).map(|name| name.to_string()),
        })
    }

    fn questions(&self, leftovers: &Leftovers) -> Vec<Undecided> {
        let questions = leftovers.questions.iter().map(|question| {
            let (old, new) = question.suggestion;
            Undecided {
                from: question.olds.iter().map(|old| self.id(*old)).collect(),
                to: question.news.iter().map(|new| self.id(*new)).collect(),
                suggestion: self.pair(old, new),
                refused: question.refusal.as_ref().map(|refusal| self.refused(old, new, refusal)),
                differences: destroys::differences(self, old, new, &self.compare(old, new)),
                waiting: question.waiting.iter().map(|old| self.id(*old)).collect(),
            }
        });
        questions.collect()
    }
}
