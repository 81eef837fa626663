//! Which changes to try on a type, and in which groups, so that few plans tell about every argument.

use std::collections::BTreeMap;

use anyhow::Result;
use rmpv::Value;

use super::member::Member;
use super::resource::{Resource, Setting};
use super::samples::{Samples, TIMES};
use super::trial::{self, Change, Outcome};
use super::value;
use super::verdict::Tally;

/// Enough for every pair of six choices.
const MAX_CHANGES: usize = 33;
/// A nested argument that needs plans of its own gets only the first few changes.
const MAX_LONE_CHANGES: usize = 4;

pub type Tallies<'m> = BTreeMap<&'m str, Tally>;

pub fn tallies<'p>(resource: &mut Resource<'p, '_>) -> Result<Tallies<'p>> {
    let arguments: Vec<&Member> = resource.members.iter().flat_map(Member::arguments).collect();
    resource.samples = Samples::learn(resource, &arguments)?;
    let is_plannable = find_plannable_object(resource, &arguments)?;
    let (blocks, leaves): (Vec<&Member>, Vec<&Member>) = arguments.iter().partition(|member| member.nest().is_some());
    let changes = arguments.iter().map(|member| (&*member.path, changes(&resource.samples, member))).collect();
    let mut search = Search { resource, changes, tallies: Tallies::new() };
    if is_plannable {
        search.in_rounds(leaves.clone())?;
        // Blocks of one depth come and go independently.
        for depth in 0..=blocks.iter().map(|block| block.depth()).max().unwrap_or(0) {
            search.in_rounds(blocks.iter().copied().filter(|block| block.depth() == depth).collect())?;
        }
    }
    // What forces replacement can depend on the other arguments, which so far were all set.
    for leaf in leaves {
        let is_silent = search.tallies.get(&*leaf.path).is_none_or(Tally::is_silent);
        if leaf.depth() == 0 || is_plannable && is_silent {
            search.try_group(vec![leaf], 0)?;
        }
    }
    let Search { resource, mut tallies, .. } = search;
    if resource.is_abandoned() {
        tallies.values_mut().for_each(Tally::cut_short);
    }
    Ok(tallies)
}

/// Looks for an object that the provider will plan: the required arguments, and one more if need be.
fn find_plannable_object<'p>(resource: &mut Resource<'p, '_>, arguments: &[&'p Member]) -> Result<bool> {
    let extras = arguments.iter().filter(|member| !member.is_required && member.depth() <= 1);
    let plain = resource.id;
    let ids = [plain, TIMES[0]].map(|id| (id, Vec::new()));
    for (id, needed) in ids.into_iter().chain(extras.map(|member| (plain, vec![*member]))) {
        (resource.id, resource.needed) = (id, needed);
        let config = resource.config(&[]);
        let prior = resource.state(&config);
        let plan = resource.plan(&prior, &config)?;
        if !plan.is_refused {
            let state = resource.applied(&plan.planned, &prior);
            resource.defaults = value::object(resource.members, |member| match config[&*member.name] {
                Value::Nil if member.is_argument => state[&*member.name].clone(),
                _ => Value::Nil,
            });
            return Ok(true);
        }
    }
    (resource.id, resource.needed) = (plain, Vec::new());
    Ok(false)
}

/// The changes to try on one argument, the most telling first.
fn changes<'m>(samples: &Samples, member: &'m Member) -> Vec<Change<'m>> {
    let mut pairs = Vec::new();
    if let Some(nest) = member.nest() {
        let counts = [(!member.is_required).then_some((0, 1)), nest.is_repeatable.then_some((1, 2))];
        let counts = counts.into_iter().flatten().flat_map(|(few, more)| [(few, more), (more, few)]);
        pairs.extend(counts.map(|(from, to)| (Setting::Items(from), Setting::Items(to))));
    } else {
        let values = samples.of(member);
        let mut others = (1..values.len())
            .flat_map(|gap| (gap..values.len()).flat_map(move |last| [(last - gap, last), (last, last - gap)]))
            .map(|(from, to)| (values[from].clone(), values[to].clone()));
        let mut all: Vec<(Value, Value)> = others.by_ref().take(2).collect();
        if !member.is_required {
            all.extend([(Value::Nil, values[0].clone()), (values[0].clone(), Value::Nil)]);
        }
        all.push((values[0].clone(), value::unknown()));
        all.extend(others);
        pairs.extend(all.into_iter().map(|(from, to)| (Setting::Value(from), Setting::Value(to))));
    }
    pairs.into_iter().take(MAX_CHANGES).map(|(from, to)| Change { member, from, to }).collect()
}

struct Search<'s, 'p, 'a> {
    resource: &'s mut Resource<'p, 'a>,
    changes: BTreeMap<&'p str, Vec<Change<'p>>>,
    tallies: Tallies<'p>,
}

impl<'p> Search<'_, 'p, '_> {
    /// Round `n` makes the `n`th change to every argument. A group that had to be split stays so.
    fn in_rounds(&mut self, members: Vec<&'p Member>) -> Result<()> {
        let mut groups = vec![members];
        for round in 0..MAX_CHANGES {
            for mut group in std::mem::take(&mut groups) {
                let is_spent = round >= MAX_LONE_CHANGES
                    && matches!(group[..], [lone] if self.tallies.get(&*lone.path).is_some_and(Tally::is_entangled));
                group.retain(|member| round < self.changes[&*member.path].len());
                if !is_spent {
                    groups.extend(self.try_group(group, round)?);
                }
            }
        }
        Ok(())
    }

    /// Returns the groups that it took.
    fn try_group(&mut self, mut group: Vec<&'p Member>, round: usize) -> Result<Vec<Vec<&'p Member>>> {
        if group.is_empty() || self.resource.is_abandoned() {
            return Ok(Vec::new());
        }
        let changes: Vec<Change<'p>> = group.iter().map(|member| self.changes[&*member.path][round].clone()).collect();
        let Some(outcomes) = trial::run(self.resource, &changes)? else {
            let half = group.split_off(group.len() / 2);
            return Ok([self.try_group(group, round)?, self.try_group(half, round)?].concat());
        };
        let mut groups = vec![Vec::new()];
        for (change, outcome) in changes.iter().zip(outcomes) {
            self.tallies.entry(&change.member.path).or_default().note(outcome, change.is_to_unknown());
            match outcome {
                Outcome::Entangled => groups.extend(self.try_group(vec![change.member], round)?),
                _ => groups[0].push(change.member),
            }
        }
        Ok(groups)
    }
}
