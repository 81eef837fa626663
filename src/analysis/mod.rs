//! Everything that tfmoved concludes from a set of stacks. Values appear here only as [`Shown`] text.

mod explain;
mod forecast;
mod gate;
mod hazards;
mod notices;
mod overlaps;

use crate::catalog::Catalog;
use crate::matching::{self, DirectionError, Matching};
use crate::model::{Comparison, Evidence, Model, New, Old, Pairing, Position, Shape};
use crate::parallel;
use crate::plan::Totals;
use crate::settings::Settings;
use crate::stack::{ChangeId, Pair, Stack};
use crate::value::{AttributePath, Secrets, Shown, Value};
pub(crate) use explain::{Cause, Deletion, DeletionReason, Forcing, Objection, Replacement};
use forecast::Forecast;
pub(crate) use forecast::{Effect, Prediction};
pub(crate) use gate::Verdict;
pub(crate) use hazards::{Hazard, HazardKind};
pub(crate) use notices::Notice;

pub(crate) struct Analysis {
    pub(crate) catalog: Catalog,
    /// The secrets of all the stacks.
    pub(crate) secrets: Secrets,
    pub(crate) moves: Vec<Move>,
    /// Each deleted object that a create of another type stands for, where no move can cross the types. Sorted.
    pub(crate) handovers: Vec<Pair>,
    pub(crate) undecided: Vec<Undecided>,
    /// Sorted by the destroyed object.
    pub(crate) hazards: Vec<Hazard>,
    /// What is still deleted after the moves, undecided objects included.
    pub(crate) deletions: Vec<Deletion>,
    /// What is still replaced after the moves, by root cause.
    pub(crate) replacements: Vec<Replacement>,
    pub(crate) notices: Vec<Notice>,
    pub(crate) totals_before: Totals,
    pub(crate) totals_after: Totals,
}

pub(crate) struct Move {
    pub(crate) pair: Pair,
    pub(crate) reason: Reason,
    pub(crate) prediction: Prediction,
    /// A scope, such as the cluster, in which the plan cannot show that the two agree.
    pub(crate) unconfirmed_scope: Option<String>,
}

/// Why a pair was made.
pub(crate) enum Reason {
    Given,
    Revealed,
    Identity(Vec<AttributePath>),
    ConsistentIdentity(Vec<AttributePath>),
    Attributes,
    RefersTo(ChangeId),
    UsedBy(ChangeId),
    Anchor(Vec<AttributePath>),
    Position(Position),
}

/// Objects and instances that fit each other equally.
pub(crate) struct Undecided {
    pub(crate) from: Vec<ChangeId>,
    pub(crate) to: Vec<ChangeId>,
}

#[derive(serde::Serialize)]
pub(crate) struct ValueChange {
    #[serde(rename = "attribute")]
    pub(crate) path: AttributePath,
    pub(crate) before: Shown,
    pub(crate) after: Shown,
}

/// What the parts of the analysis all read.
struct Context<'a> {
    model: &'a Model<'a>,
    pairing: &'a Pairing,
    secrets: &'a Secrets,
}

impl Analysis {
    pub(crate) fn new(stacks: &[Stack], settings: &Settings) -> Result<Self, DirectionError> {
        let catalog = Catalog::with_rules(&settings.rules);
        let mut secrets = Secrets::default();
        stacks.iter().for_each(|stack| secrets.extend(&stack.plan.secrets));
        let model = Model::new(stacks, &catalog, &settings.ignore);
        let Matching { pairing, undecided, near_misses, unused } = matching::decide(&model, settings)?;
        let context = Context { model: &model, pairing: &pairing, secrets: &secrets };

        let forecast = Forecast::new(&context);
        let (movable, handovers): (Vec<_>, Vec<_>) =
            pairing.pairs().filter(|(old, new)| old.0 != new.0).partition(|(old, new)| model.can_move(*old, *new));
        let moves = parallel::filter_map(&movable, |(old, new)| context.describe_move(*old, *new, &forecast));
        let handovers = handovers.into_iter().map(|(old, new)| context.pair(old, new)).collect();
        let hazards = hazards::find(&context, &forecast);
        let deletions = explain::deletions(&context, &undecided, &near_misses);
        let replacements = explain::replacements(&context, &forecast);
        let notices = notices::gather(&model, settings, unused, &replacements);
        let undecided = undecided.iter().map(|group| Undecided {
            from: group.olds.iter().map(|old| context.id(old.0)).collect(),
            to: group.news.iter().map(|new| context.id(new.0)).collect(),
        });
        let undecided = undecided.collect();
        let totals_before = model.nodes.iter().map(|node| node.change.action).collect();
        let totals_after = forecast.totals(&context);
        drop(model);
        Ok(Self {
            catalog,
            secrets,
            moves,
            handovers,
            undecided,
            hazards,
            deletions,
            replacements,
            notices,
            totals_before,
            totals_after,
        })
    }

    pub(crate) fn pairs(&self) -> Vec<Pair> {
        self.moves.iter().map(|found| found.pair).collect()
    }

    /// The deletes that may be renames: those in a group, and those with a suggestion.
    pub(crate) fn open_questions(&self) -> impl Iterator<Item = &Deletion> {
        let is_open =
            |deletion: &&Deletion| deletion.reason == DeletionReason::Undecided || deletion.suggestion().is_some();
        self.deletions.iter().filter(is_open)
    }
}

impl Move {
    /// Whether a replacement after the move leaves the pair unrefuted.
    pub(crate) fn may_be_replaced(&self) -> bool {
        self.prediction.tolerates_replacement
    }
}

/// Shows both sides of one attribute of a pair, hiding what either side marks as sensitive.
pub(crate) fn value_change(
    stacks: &[Stack],
    secrets: &Secrets,
    pair: Pair,
    path: &AttributePath,
    values: [&Value; 2],
) -> ValueChange {
    let marks = [pair.from, pair.to].into_iter().filter_map(|id| id.of(stacks).sensitive_mark(path));
    let mark_depth = marks.map(|mark| mark.steps().len().max(1)).min();
    let shown_path = secrets.showable(&path.steps().iter().take(mark_depth.unwrap_or(usize::MAX)).cloned().collect());
    let is_hidden = mark_depth.is_some() || shown_path != *path;
    let [before, after] = values.map(|value| if is_hidden { Shown::hidden() } else { secrets.show(path, value) });
    ValueChange { path: shown_path, before, after }
}

impl Context<'_> {
    fn id(&self, index: usize) -> ChangeId {
        self.model.nodes[index].id
    }

    fn pair(&self, old: Old, new: New) -> Pair {
        Pair { from: self.id(old.0), to: self.id(new.0) }
    }

    fn compare(&self, old: Old, new: New) -> Comparison {
        self.model.compare(self.pairing, old, new)
    }

    fn change_at(&self, old: Old, new: New, path: &AttributePath, shape: Shape) -> ValueChange {
        let (from, to) = (&self.model.nodes[old.0], &self.model.nodes[new.0]);
        let after = if shape == Shape::Repointed { &Value::Unknown } else { to.after.at(path) };
        // After a conversion the two sides know the attribute by different names, and either may mark it.
        let is_marked =
            from.change.sensitive_mark(&from.own_path(path)).is_some() && from.own_path(path) != to.own_path(path);
        let mut change = value_change(
            self.model.stacks,
            self.secrets,
            self.pair(old, new),
            &to.own_path(path),
            [from.before.at(path), after],
        );
        if is_marked {
            change =
                ValueChange { path: change.path.steps()[..1].into(), before: Shown::hidden(), after: Shown::hidden() };
        }
        change
    }

    fn describe_move(&self, old: Old, new: New, forecast: &Forecast) -> Option<Move> {
        let filled = |paths: &[AttributePath]| {
            let filled = paths.iter().filter(|path| !self.model.nodes[old.0].before.at(path).is_empty());
            filled.map(|path| self.model.nodes[new.0].own_path(path)).collect()
        };
        let reason = match self.pairing.evidence(new)? {
            Evidence::Stays | Evidence::Renewed => return None,
            Evidence::Given => Reason::Given,
            Evidence::Revealed => Reason::Revealed,
            Evidence::Identity => Reason::Identity(filled(self.model.kind_of(new.0).identity)),
            Evidence::ConsistentIdentity => Reason::ConsistentIdentity(filled(self.model.kind_of(new.0).identity)),
            Evidence::Attributes => Reason::Attributes,
            Evidence::Reference(parent) => Reason::RefersTo(self.id(parent.0)),
            Evidence::Dependant(child) => Reason::UsedBy(self.id(child.0)),
            Evidence::Anchor(paths) => Reason::Anchor(filled(paths)),
            Evidence::Position(position) => Reason::Position(*position),
        };
        let unconfirmed_scope = self.model.unconfirmed_scope(old, new).map(str::to_owned);
        Some(Move {
            pair: self.pair(old, new),
            reason,
            prediction: forecast.prediction(self, old, new),
            unconfirmed_scope,
        })
    }
}
