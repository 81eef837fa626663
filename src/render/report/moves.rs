//! The wording of moves and of open questions.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::outline::{Entry, Section, Tone};
use super::{Detail, Report};
use crate::analysis::{Effect, Move, Reason, Undecided, value_change};
use crate::model::Position;
use crate::stack::in_stack;
use crate::text::counted;
use crate::value::AttributePath;

/// Fewer instances than this are easier to read one by one.
const MIN_FOLDED_INSTANCES: usize = 4;

pub(super) fn evidence_kind(reason: &Reason) -> &'static str {
    match reason {
        Reason::Given => "given",
        Reason::Revealed => "trial",
        Reason::Identity(_) => "identity",
        Reason::Attributes => "attributes",
        Reason::ConsistentIdentity(_) | Reason::RefersTo(_) | Reason::UsedBy(_) => "references",
        Reason::Anchor(_) => "anchor",
        Reason::Position(_) => "position",
    }
}

impl Report<'_> {
    pub(super) fn evidence(&self, reason: &Reason) -> String {
        let listed =
            |paths: &[AttributePath]| paths.iter().map(ToString::to_string).collect::<Vec<String>>().join(", ");
        match reason {
            Reason::Given => "paired by you".to_owned(),
            Reason::Revealed => "found by planning again with the other moves".to_owned(),
            Reason::Identity(paths) if paths.is_empty() => "same identity: there is only one in its scope".to_owned(),
            Reason::Identity(paths) => format!("same identity: {}", listed(paths)),
            Reason::ConsistentIdentity(paths) => {
                format!("same identity as far as the plan shows, and no rival: {}", listed(paths))
            }
            Reason::Attributes => "same attributes, and nothing else has them".to_owned(),
            Reason::RefersTo(parent) => {
                format!("same attributes and references, such as to {}", self.name(*parent))
            }
            Reason::UsedBy(child) => format!("{} uses it, before and after", self.name(*child)),
            Reason::Anchor(paths) => format!("same {}, and nothing else has that", listed(paths)),
            Reason::Position(Position::SameKey) => "one of several that fit equally: same key".to_owned(),
            Reason::Position(Position::SameName) => "same name, in modules that correspond".to_owned(),
            Reason::Position(Position::OnlyOne) => "the only one that fits, in modules that correspond".to_owned(),
            Reason::Position(Position::Pattern) => {
                "one of several that fit equally: renamed as all the sure moves are".to_owned()
            }
        }
    }

    pub(super) fn move_section(&self) -> Section {
        let mut groups = self.folded();
        groups.sort_by_key(|(_, moves)| std::cmp::Reverse(moves[0].prediction.effect));
        let entries = self.capped(groups, |(headline, moves)| match headline {
            Some(headline) => Entry { headline, details: vec![evidence_tally(&moves)] },
            None => self.move_entry(moves[0]),
        });
        Section { title: counted(self.analysis.moves.len(), "move"), tone: Tone::Good, entries }
    }

    /// Moves that differ only in their module, or only in their resource, go under one headline.
    fn folded(&self) -> Vec<(Option<String>, Vec<&Move>)> {
        let mut groups: Vec<(Option<String>, usize, Vec<&Move>)> = Vec::new();
        let mut positions: FxHashMap<String, usize> = FxHashMap::default();
        for found in &self.analysis.moves {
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
            .filter(|_| moves.len() >= least)
        {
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
            format!(
                "{} → {}",
                in_stack(self.stacks, found.pair.from.stack, from),
                in_stack(self.stacks, found.pair.to.stack, to)
            )
        };
        if self.detail > Detail::Folded || !is_plain || from.key != to.key {
            None
        } else if from.resource == to.resource && !from.module.is_root() && !to.module.is_root() {
            Some((arrow(&from.module, &to.module), 2))
        } else {
            (!from.key.is_none()).then(|| (arrow(&from.family(), &to.family()), MIN_FOLDED_INSTANCES))
        }
    }

    fn is_replaced_in_trial(&self, found: &Move) -> bool {
        self.verification.is_some_and(|verification| verification.replaced.contains(&found.pair))
    }

    fn move_entry(&self, found: &Move) -> Entry {
        let mut details = vec![self.evidence(&found.reason)];
        if self.detail == Detail::AgreeingValues {
            details.extend(self.agreeing_values(found));
        }
        let changes = self.change_lines(found.prediction.changes.iter());
        let has_rule = self.analysis.catalog.rule(found.pair.to.of(self.stacks).address.resource_type()).is_some();
        details.extend(match found.prediction.effect {
            Effect::Replaced if found.pair.from.of(self.stacks).tainted => {
                Self::labelled("then replaced, as it is tainted", changes)
            }
            Effect::Replaced => Self::labelled("then replaced, in order", changes),
            _ if self.is_replaced_in_trial(found) => Self::labelled("then replaced, as the trial plan shows", changes),
            Effect::Updated if has_rule => Self::labelled("then updated in place", changes),
            Effect::Updated => Self::labelled("then updated or replaced", changes),
            Effect::Unchanged => Vec::new(),
        });
        details.extend(
            found
                .unconfirmed_scope
                .iter()
                .map(|scope| format!("make sure that both are in one {scope}: the plan does not say")),
        );
        Entry { headline: found.pair.name(self.stacks), details }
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

    pub(super) fn undecided_section(&self) -> Section {
        let suggestions =
            self.analysis.deletions.iter().filter_map(|deletion| Some((deletion.id, deletion.suggestion()?)));
        let mut entries = self.capped(&self.analysis.undecided, |group| self.group_entry(group));
        entries.extend(self.capped(suggestions, |(id, suggestion)| {
            let differences = self.change_lines(suggestion.differences.iter());
            let mut details =
                if differences.is_empty() { Vec::new() } else { Self::labelled("but they differ", differences) };
            details.push(format!("if so, pass: {}", self.pair_flag(id, suggestion.id)));
            Entry { headline: format!("{} may be {}", self.name(id), self.name(suggestion.id)), details }
        }));
        Section {
            title: format!("{} undecided, and destroyed unless you choose", self.analysis.open_questions().count()),
            tone: Tone::Doubt,
            entries,
        }
    }

    fn group_entry(&self, group: &Undecided) -> Entry {
        let (from, to) = (self.names(&group.from), self.names(&group.to));
        let headline = match (group.from.len(), group.to.len()) {
            (1, 1) => format!("{from} fits {to}, but too little shows that they are one object"),
            (1, _) => format!("{from} fits {to} equally"),
            _ => format!("{from} fit {to} equally"),
        };
        Entry { headline, details: vec![format!("choose with: {}", self.pair_flag(group.from[0], group.to[0]))] }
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
