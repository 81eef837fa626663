//! Moves that go under one headline: those between two resources, or between two modules, that end alike.

use crate::address::InstanceAddress;
use crate::analysis::{Effect, Move};
use crate::render::report::Report;
use crate::render::report::instances::{Calls, Pattern};
use crate::render::report::outline::grouped;
use crate::stack::{ChangeId, StackId};
use crate::text::{counted, printable};

pub(in crate::render::report) struct Group<'a> {
    pub(in crate::render::report) moves: Vec<&'a Move>,
    pub(super) outcome: Outcome,
}

/// What the plan does to an object after its move, from the least harm to the most.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Outcome {
    Unchanged,
    MayBeUpdated,
    Updated,
    MayBeUpdatedOrReplaced,
    MayBeReplaced,
    ReplacedInTrial,
    Replaced,
    Tainted,
    Hazard,
}

impl Outcome {
    pub(super) fn replaces(self) -> bool {
        self >= Self::MayBeReplaced
    }

    pub(super) fn in_full(self) -> Option<&'static str> {
        Some(match self {
            Self::Unchanged => return None,
            Self::MayBeUpdated => "then may be updated in place",
            Self::Updated => "then updated in place",
            Self::MayBeUpdatedOrReplaced => "then may be updated or replaced",
            Self::MayBeReplaced => "then may be replaced, in order",
            Self::ReplacedInTrial => "then replaced, as the trial plan shows",
            Self::Replaced => "then replaced, in order",
            Self::Tainted => "then replaced, as it is tainted",
            Self::Hazard => "then replaced; see the hazard above",
        })
    }

    pub(super) fn in_brief(self) -> Option<&'static str> {
        Some(match self {
            Self::Unchanged => return None,
            Self::MayBeUpdated => "maybe updated",
            Self::Updated => "updated",
            Self::MayBeUpdatedOrReplaced => "maybe updated or replaced",
            Self::MayBeReplaced => "maybe replaced",
            Self::ReplacedInTrial | Self::Replaced | Self::Tainted | Self::Hazard => "replaced",
        })
    }
}

impl<'a> Group<'a> {
    pub(super) fn scope(&self) -> Option<&'a str> {
        self.moves[0].unconfirmed_scope.as_deref()
    }

    pub(super) fn stack(&self) -> StackId {
        self.moves[0].pair.from.stack
    }
}

impl<'a> Report<'a> {
    pub(in crate::render::report) fn move_groups(&self, moves: impl Iterator<Item = &'a Move>) -> Vec<Group<'a>> {
        let key = |(found, outcome): &(&'a Move, Outcome)| {
            let (from, to) = (self.block(found.pair.from), self.block(found.pair.to));
            let resources = (outcome.replaces() || !self.changes_only_module(found)).then_some((from.2, to.2));
            let calls: [(_, Calls<'a>); 2] = [(from.0, from.1), (to.0, to.1)];
            (calls, resources, *outcome, found.unconfirmed_scope.as_deref())
        };
        let judged = moves.map(|found| (found, self.outcome(found)));
        let groups = if self.detail.folds() { grouped(judged, key) } else { judged.map(|own| vec![own]).collect() };
        let group = |same: Vec<(&'a Move, Outcome)>| Group {
            outcome: same[0].1,
            moves: same.into_iter().map(|(found, _)| found).collect(),
        };
        groups.into_iter().map(group).collect()
    }

    fn ends(&self, found: &Move) -> (&'a InstanceAddress, &'a InstanceAddress) {
        (&found.pair.from.of(self.stacks).address, &found.pair.to.of(self.stacks).address)
    }

    fn changes_only_module(&self, found: &Move) -> bool {
        let (from, to) = self.ends(found);
        from.resource == to.resource && from.key == to.key && !from.module.is_root() && !to.module.is_root()
    }

    fn outcome(&self, found: &Move) -> Outcome {
        let prediction = &found.prediction;
        match prediction.effect {
            Effect::Replaced if found.pair.from.of(self.stacks).tainted => Outcome::Tainted,
            Effect::Replaced if self.is_hazard(found.pair.from) => Outcome::Hazard,
            Effect::Replaced if prediction.is_certain => Outcome::Replaced,
            _ if self.verification.is_some_and(|own| own.replaced.contains(&found.pair)) => Outcome::ReplacedInTrial,
            Effect::Replaced => Outcome::MayBeReplaced,
            Effect::Updated if prediction.is_certain => Outcome::Updated,
            Effect::Updated if prediction.stays_in_place => Outcome::MayBeUpdated,
            Effect::Updated => Outcome::MayBeUpdatedOrReplaced,
            Effect::Unchanged => Outcome::Unchanged,
        }
    }

    /// `a[…] → b[…]  (3 objects; updated)`. Keys are listed where they do not stay the same.
    pub(super) fn move_headline(&self, group: &Group<'a>, outcome: Option<&str>, marks_scope: bool) -> String {
        let (first, moves) = (group.moves[0], &group.moves);
        let (from, to) = self.patterns(group);
        let keeps_keys = |found: &&Move| from.open_keys(self.ends(found).0).eq(to.open_keys(self.ends(found).1));
        let count = match (moves.iter().all(keeps_keys), self.focus) {
            (true, Some(_)) => None,
            (true, None) => (moves.len() > 1).then(|| counted(moves.len(), "object")),
            (false, _) => {
                let filled = |found: &&Move| (from.filling(self.ends(found).0), to.filling(self.ends(found).1));
                let mut keys: Vec<(String, String)> = moves.iter().map(filled).collect();
                keys.dedup();
                let keys = self.detail.listed(keys.iter().map(|(from, to)| format!("{from} → {to}")));
                Some(format!("{}: {keys}", counted(moves.len(), "object")))
            }
        };
        let scope = group.scope().filter(|_| marks_scope).map(|scope| format!("if in one {}", printable(scope)));
        let remarks: Vec<String> = count.into_iter().chain(outcome.map(str::to_owned)).chain(scope).collect();
        let name = |id: ChangeId, pattern: &Pattern<'_>| self.in_stack(id.stack, pattern);
        let arrow = format!("{} → {}", name(first.pair.from, &from), name(first.pair.to, &to));
        if remarks.is_empty() { arrow } else { format!("{arrow}  ({})", remarks.join("; ")) }
    }

    fn patterns(&self, group: &Group<'a>) -> (Pattern<'a>, Pattern<'a>) {
        let (ends, (first_from, first_to)) =
            (|| group.moves.iter().map(|own| self.ends(own)), self.ends(group.moves[0]));
        let from = Pattern::new(first_from, ends().map(|(from, _)| from));
        let to = Pattern::new(first_to, ends().map(|(_, to)| to));
        // Environments have their own keys and counts, which would keep the same rename from being said once.
        let is_general = self.focus.is_some() && self.detail.folds() && !group.outcome.replaces();
        let is_module = ends().any(|(from, _)| from.resource != first_from.resource);
        if is_module || is_general && self.changes_only_module(group.moves[0]) {
            (from.of_modules(), to.of_modules())
        } else if is_general && ends().all(|(from, to)| from.key == to.key && !from.key.is_none()) {
            (from.with_last_key_open(), to.with_last_key_open())
        } else {
            (from, to)
        }
    }
}
