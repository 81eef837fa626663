//! From the outcomes of the trials to the paths of the table.

use super::facts::Facts;
use super::member::{Member, Shape};
use super::schema::{Nesting, Type};
use super::search::Tallies;
use super::trial::Outcome;

/// What the trials of one argument have shown.
#[derive(Default)]
pub struct Tally {
    replaces: bool,
    replaces_if_unknown: bool,
    updates: bool,
    is_entangled: bool,
    is_unfinished: bool,
}

/// In the order in which one verdict stands for several.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Never,
    Unanswered,
    Sometimes,
    Always,
}

impl Tally {
    pub fn note(&mut self, outcome: Outcome, is_to_unknown: bool) {
        match outcome {
            Outcome::Replaces if is_to_unknown => self.replaces_if_unknown = true,
            Outcome::Replaces => self.replaces = true,
            Outcome::Updates => self.updates = true,
            Outcome::Entangled => self.is_entangled = true,
            Outcome::Silent => {}
        }
    }

    pub fn cut_short(&mut self) {
        self.is_unfinished = true;
    }

    pub fn is_silent(&self) -> bool {
        !self.replaces && !self.updates
    }

    pub fn is_entangled(&self) -> bool {
        self.is_entangled
    }

    fn verdict(&self) -> Verdict {
        if self.replaces && !self.updates && !self.is_unfinished {
            Verdict::Always
        } else if self.replaces || self.replaces_if_unknown {
            Verdict::Sometimes
        } else if self.updates && !self.is_unfinished {
            Verdict::Never
        } else {
            Verdict::Unanswered
        }
    }
}

pub fn record(members: &[Member], tallies: &Tallies<'_>, facts: &mut Facts) {
    for member in members.iter().filter(|member| member.is_argument) {
        let verdicts = verdicts(member, tallies);
        if verdicts.iter().any(|(_, verdict)| *verdict == Verdict::Never) {
            facts.in_place.push(member.path.clone());
        }
        for (path, verdict) in verdicts {
            match verdict {
                Verdict::Always => facts.forces.push(path),
                Verdict::Sometimes => facts.may_force.push(path),
                Verdict::Unanswered => facts.unanswered.push(path),
                Verdict::Never => {}
            }
        }
    }
    for paths in [&mut facts.forces, &mut facts.may_force, &mut facts.unanswered, &mut facts.in_place] {
        paths.sort();
    }
}

/// The fewest paths that say it all: a block stands for its members where they agree.
fn verdicts(member: &Member, tallies: &Tallies<'_>) -> Vec<(String, Verdict)> {
    let own = tallies.get(&*member.path).map(Tally::verdict);
    let whole = |verdict| vec![(member.path.clone(), verdict)];
    // An argument of any type was tried only with text, which says little of the documents that it is meant for.
    if matches!(member.shape, Shape::Leaf(Type::Dynamic)) {
        return whole(own.unwrap_or(Verdict::Unanswered).min(Verdict::Sometimes));
    }
    let Some(nest) = member.nest() else { return whole(own.unwrap_or(Verdict::Unanswered)) };
    let arguments = nest.members.iter().filter(|inner| inner.is_argument);
    let mut inner: Vec<(String, Verdict)> = arguments.flat_map(|inner| verdicts(inner, tallies)).collect();
    let all = || inner.iter().map(|(_, verdict)| *verdict);
    let (Some(least), Some(most)) = (all().min(), all().max()) else {
        return whole(own.unwrap_or(Verdict::Unanswered));
    };
    // Leaving out a block often means "as it is", so a count that never changed does not speak against its members.
    let count = own.filter(|own| *own != Verdict::Unanswered);
    if least == most && count.is_none_or(|count| count == most) {
        return whole(most);
    }
    // A path cannot name what lies beneath a key that the user chooses.
    if nest.nesting == Nesting::Map {
        return whole(count.map_or(most, |count| count.max(most)).min(Verdict::Sometimes));
    }
    inner.extend(count.map(|count| (format!("{}.#", member.path), count)));
    inner
}
