//! The wording of moves.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::grounds::evidence_kind;
use super::outline::{Entry, Section, Tone};
use super::{Detail, Report};
use crate::analysis::{Effect, Move, value_change};
use crate::text::counted;
use crate::value::AttributePath;

/// Fewer instances than this are easier to read one by one.
const MIN_FOLDED_INSTANCES: usize = 4;

impl Report<'_> {
    pub(super) fn move_section(&self) -> Section {
        let mut groups = self.folded();
        groups.sort_by_key(|(_, moves)| std::cmp::Reverse(moves[0].prediction.effect));
        let entries = self.capped(groups, |(headline, moves)| match headline {
            Some(headline) if self.focus.is_some() => {
                let details = ["every object keeps its key; -v lists them".to_owned()];
                Entry { headline, details: details.into_iter().chain(self.doubt_tally(&moves)).collect() }
            }
            Some(headline) => Entry {
                headline,
                details: [Some(evidence_tally(&moves)), self.doubt_tally(&moves)].into_iter().flatten().collect(),
            },
            None => self.move_entry(moves[0]),
        });
        Section { title: counted(self.analysis.moves.len(), "move"), tone: Tone::Good, entries }
    }

    /// Moves that differ only in their module, or only in their resource, go under one headline.
    fn folded(&self) -> Vec<(Option<String>, Vec<&Move>)> {
        let mut groups: Vec<(Option<String>, usize, Vec<&Move>)> = Vec::new();
        let mut positions: FxHashMap<String, usize> = FxHashMap::default();
        for found in self.analysis.moves.iter().filter(|found| self.shows(found.pair.from)) {
            let fold = self.fold(found);
            let position = fold
                .as_ref()
                .map_or(groups.len(), |(headline, _)| *positions.entry(headline.clone()).or_insert(groups.len()));
            if position == groups.len() {
                let (headline, least) = fold.unzip();
                groups.push((headline, least.unwrap_or(usize::MAX), Vec::new()));
            }
            groups[position].2.push(found);
        }
        let unfold = |(headline, least, moves): (Option<String>, usize, Vec<_>)| match headline
            .filter(|_| moves.len() >= least || self.focus.is_some())
        {
            // Environments have their own keys and counts, which would keep the same rename from being said once.
            Some(headline) if self.focus.is_some() => vec![(Some(headline), moves)],
            Some(headline) => vec![(Some(format!("{headline}  ({})", counted(moves.len(), "object"))), moves)],
            None => moves.into_iter().map(|found| (None, vec![found])).collect(),
        };
        groups.into_iter().flat_map(unfold).collect()
    }

    /// The headline that a move can go under, and how many moves make it worth using.
    fn fold(&self, found: &Move) -> Option<(String, usize)> {
        let (from, to) = (&found.pair.from.of(self.stacks).address, &found.pair.to.of(self.stacks).address);
        let is_plain = found.prediction.effect == Effect::Unchanged
            && found.unconfirmed_scope.is_none()
            && !self.is_replaced_in_trial(found);
        let arrow = |from: &dyn std::fmt::Display, to: &dyn std::fmt::Display| {
            format!("{} → {}", self.in_stack(found.pair.from.stack, from), self.in_stack(found.pair.to.stack, to))
        };
        if self.detail > Detail::Folded || !is_plain || from.key != to.key {
            None
        } else if from.resource == to.resource && !from.module.is_root() && !to.module.is_root() {
            Some((arrow(&from.module, &to.module), 2))
        } else {
            (!from.key.is_none()).then(|| (arrow(&from.family(), &to.family()), MIN_FOLDED_INSTANCES))
        }
    }

    fn doubt_tally(&self, moves: &[&Move]) -> Option<String> {
        // What makes every forecast of a printed plan uncertain is said once, in its notice.
        let has_own_doubt = |found: &Move| {
            !found.prediction.may_change.is_empty() || found.pair.from.of(self.stacks).withheld.is_none()
        };
        let doubtful = moves.iter().filter(|found| !found.prediction.is_certain && has_own_doubt(found)).count();
        let count = if self.focus.is_some() { "some".to_owned() } else { doubtful.to_string() };
        (doubtful > 0 && self.verification.is_none()).then(|| format!("{count} of them may change; -v says where"))
    }

    fn is_replaced_in_trial(&self, found: &Move) -> bool {
        self.verification.is_some_and(|verification| verification.replaced.contains(&found.pair))
    }

    fn move_entry(&self, found: &Move) -> Entry {
        let mut details = vec![self.evidence(&found.reason, true)];
        if self.detail == Detail::AgreeingValues {
            details.extend(self.agreeing_values(found));
        }
        details.extend(self.forecast_lines(found));
        details.extend(
            found
                .unconfirmed_scope
                .iter()
                .map(|scope| format!("make sure that both are in one {scope}: the plan does not say")),
        );
        Entry { headline: self.pair_name(found.pair), details }
    }

    fn forecast_lines(&self, found: &Move) -> Vec<String> {
        let prediction = &found.prediction;
        let is_hazard = || self.analysis.hazards.binary_search_by_key(&found.pair.from, |own| own.address).is_ok();
        let label = match prediction.effect {
            Effect::Replaced if found.pair.from.of(self.stacks).tainted => Some("then replaced, as it is tainted"),
            Effect::Replaced if is_hazard() => Some("then replaced; see the hazard above"),
            Effect::Replaced if prediction.is_certain => Some("then replaced, in order"),
            _ if self.is_replaced_in_trial(found) => Some("then replaced, as the trial plan shows"),
            Effect::Replaced => Some("then may be replaced, in order"),
            Effect::Updated if prediction.is_certain => Some("then updated in place"),
            Effect::Updated if prediction.stays_in_place => Some("then may be updated in place"),
            Effect::Updated => Some("then may be updated or replaced"),
            Effect::Unchanged => None,
        };
        let changes = self.change_lines(prediction.changes.iter());
        let mut lines = label.map(|label| Self::labelled(label, changes)).unwrap_or_default();
        if !prediction.is_certain && !prediction.may_change.is_empty() && self.verification.is_none() {
            let paths: Vec<String> = prediction.may_change.iter().map(ToString::to_string).collect();
            lines.push(format!("{} may change: the plan does not show", paths.join(", ")));
        }
        lines
    }

    fn agreeing_values(&self, found: &Move) -> Vec<String> {
        let (from, to) = (found.pair.from.of(self.stacks), found.pair.to.of(self.stacks));
        let agreeing =
            to.after.entries().iter().filter(|(name, value)| !value.is_empty() && from.before.get(name) == value);
        let shown = agreeing.map(|(name, value)| {
            value_change(
                self.stacks,
                &self.analysis.secrets,
                found.pair,
                &AttributePath::of_attribute(name),
                [value, value],
            )
        });
        shown.map(|same| format!("  {} = {}", same.path, same.after)).collect()
    }
}

fn evidence_tally(moves: &[&Move]) -> String {
    let mut tally: BTreeMap<&str, usize> = BTreeMap::new();
    moves.iter().for_each(|found| *tally.entry(evidence_kind(&found.reason)).or_default() += 1);
    format!(
        "evidence: {}",
        tally.iter().map(|(kind, count)| format!("{kind} ({count})")).collect::<Vec<String>>().join(", ")
    )
}
