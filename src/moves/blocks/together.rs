//! One set of blocks for all the states that run one root module.
//!
//! Each state is solved alone, the blocks are put together, and the whole is simulated on every state. What fails
//! anywhere is made finer, and in the end withheld.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::draft::{Limits, Purpose};
use super::existing::Mentions;
use super::site::Site;
use super::solve::{Solution, Wishes, solve};
use super::statement::Statement;
use crate::moves::inventory::ObjectId;

/// After so many, every move that is left is withheld. Each round gives up all the blocks of one size that failed.
const MAX_ROUNDS: usize = 32;

pub(super) struct Member<'a> {
    site: &'a Site<'a>,
    wishes: Wishes,
    limits: Limits,
    withheld: FxHashSet<ObjectId>,
}

/// The statements of all, each with the members that need it and why.
#[derive(Default)]
struct Union {
    statements: Vec<Statement>,
    owners: Vec<Vec<(usize, Purpose)>>,
    positions: rustc_hash::FxHashMap<Statement, usize>,
}

impl<'a> Member<'a> {
    pub(super) fn new(site: &'a Site<'a>, wishes: Wishes, instances_only: bool) -> Self {
        let limits = Limits { instances_only, banned: FxHashSet::default() };
        Self { site, wishes, limits, withheld: FxHashSet::default() }
    }

    fn solve(&self) -> Solution {
        solve(self.site, self.wishes.clone(), self.limits.clone(), &self.withheld)
    }
}

/// One solution for each member, all with the same statements.
pub(super) fn solve_together(mut members: Vec<Member<'_>>) -> Vec<Solution> {
    if let [Member { site, wishes, limits, withheld }] = &mut members[..] {
        return vec![solve(site, std::mem::take(wishes), limits.clone(), withheld)];
    }
    for _ in 0..MAX_ROUNDS {
        let mut solutions: Vec<Solution> = members.iter().map(Member::solve).collect();
        let union = Union::of(&members, &solutions);
        let (mut failed, mut strays) = (BTreeSet::new(), Vec::new());
        for (position, (member, solution)) in members.iter().zip(&mut solutions).enumerate() {
            match member.site.judge_shared(&union.statements, &solution.places, &solution.wished) {
                Ok(places) => (solution.places, solution.statements) = (places, union.statements.clone()),
                Err(faults) => {
                    failed.extend(faults.statements);
                    strays.extend(faults.strays.into_iter().map(|object| (position, Purpose::Object(object))));
                }
            }
        }
        if failed.is_empty() && strays.is_empty() {
            return solutions;
        }
        let blamed: Vec<_> = failed.into_iter().flat_map(|position| union.owners[position].iter().cloned()).collect();
        if !retreat(&mut members, &blamed) && !retreat(&mut members, &strays) {
            break;
        }
    }
    members.iter_mut().for_each(|member| member.withheld.extend(member.wishes.keys()));
    members.iter().map(Member::solve).collect()
}

/// Gives up the coarsest of the failed blocks, and says whether there were any to give up.
fn retreat(members: &mut [Member<'_>], failed: &[(usize, Purpose)]) -> bool {
    let coarsest = failed.iter().map(|(_, purpose)| purpose.fineness()).min();
    let mut has_retreated = false;
    for (member, purpose) in failed.iter().filter(|(_, purpose)| Some(purpose.fineness()) == coarsest) {
        let member = &mut members[*member];
        has_retreated |= match purpose {
            Purpose::Object(object) => member.wishes.contains_key(object) && member.withheld.insert(*object),
            Purpose::Modules(..) | Purpose::Family(_) => member.limits.banned.insert(purpose.clone()),
            Purpose::Implied => false,
        };
    }
    has_retreated
}

impl Union {
    /// The coarsest blocks come first, and a finer one is left out where they already do its work.
    fn of(members: &[Member<'_>], solutions: &[Solution]) -> Self {
        let mut union = Self::default();
        let carried = |(member, solution): (&Member<'_>, &Solution)| {
            member.site.run(&solution.statements, |_| true).map(|outcome| outcome.carried).unwrap_or_default()
        };
        let carried: Vec<_> = members.iter().zip(solutions).map(carried).collect();
        let sizes: BTreeSet<usize> = solutions.iter().flat_map(|own| &own.purposes).map(Purpose::fineness).collect();
        for size in sizes {
            let known = union.statements.clone();
            for (position, (member, solution)) in members.iter().zip(solutions).enumerate() {
                let places = member.site.run(&known, |_| true).map(|outcome| outcome.places).unwrap_or_default();
                let (mut done, mut needed) = (FxHashSet::default(), FxHashSet::default());
                for &(object, statement) in &carried[position] {
                    let has_arrived = places.get(object) == Some(&solution.places[object]);
                    if has_arrived { &mut done } else { &mut needed }.insert(statement);
                }
                for (own, (statement, purpose)) in solution.statements.iter().zip(&solution.purposes).enumerate() {
                    if purpose.fineness() == size && (needed.contains(&own) || !done.contains(&own)) {
                        union.add(statement, (position, purpose.clone()));
                    }
                }
            }
        }
        union.spell_out_implied_moves(members, solutions);
        union
    }

    fn add(&mut self, statement: &Statement, owner: (usize, Purpose)) {
        let position = *self.positions.entry(statement.clone()).or_insert(self.statements.len());
        if position == self.statements.len() {
            self.statements.push(statement.clone());
            self.owners.push(Vec::new());
        }
        self.owners[position].push(owner);
    }

    /// One state's block turns off another's implied move for the same resource.
    fn spell_out_implied_moves(&mut self, members: &[Member<'_>], solutions: &[Solution]) {
        let known = self.statements.clone();
        let mentions = Mentions::of(&known);
        for (position, (Member { site, .. }, solution)) in members.iter().zip(solutions).enumerate() {
            let stays = |object: ObjectId| site.places[object] == solution.places[object];
            for implied in site.implied.iter().filter(|own| mentions.silence(own) && own.object.is_none_or(stays)) {
                self.add(&implied.statement, (position, Purpose::Implied));
            }
        }
    }
}
