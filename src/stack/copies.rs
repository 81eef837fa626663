//! Which stacks are copies of one configuration, as dev and prod are, and which may be partners in a split.

use std::cmp::Ordering;

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashSet;

use super::{Stack, StackId};
use crate::address::{Name, Resource, ResourceType};
use crate::config::outline_of;
use crate::plan::{Action, Change};

/// The stacks whose objects are matched with each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct EnvironmentId(usize);

pub(crate) struct Copies {
    /// Each pair both ways round.
    apart: FxHashSet<(StackId, StackId)>,
    environments: Vec<EnvironmentId>,
}

type Declarations<'a> = FxHashSet<(Vec<Name>, &'a Resource)>;

impl Copies {
    pub(crate) fn new(stacks: &[Stack]) -> Self {
        let pairs = || StackId::all(stacks).flat_map(|a| StackId::all(stacks).map(move |b| (a, b)));
        let declared: Vec<Declarations<'_>> = match stacks {
            [_] => Vec::new(),
            _ => stacks.iter().map(|stack| stack.configuration.managed_resources().into_iter().collect()).collect(),
        };
        let are_copies = |&(a, b): &(StackId, StackId)| {
            let names = stacks[a].environment.as_ref().zip(stacks[b].environment.as_ref());
            a != b
                && (names.is_some_and(|(a, b)| a != b)
                    || share_root_module(&stacks[a], &stacks[b])
                    || are_mostly_alike([&declared[a], &declared[b]], [&stacks[a], &stacks[b]]))
        };
        let copies: FxHashSet<(StackId, StackId)> = pairs().filter(are_copies).collect();
        if copies.is_empty() {
            return Self { apart: copies, environments: vec![EnvironmentId::default(); stacks.len()] };
        }
        // `dev/app` is no partner of `prod/network`, since its copy `prod/app` is.
        let words: Vec<FxHashSet<&str>> = stacks.iter().map(|stack| words_of(&stack.label)).collect();
        let nearness = |a: StackId, b: StackId| words[a].intersection(&words[b]).count();
        let mut apart = copies.clone();
        for &(a, copy) in &copies {
            let others = StackId::all(stacks).filter(|b| ![a, copy].contains(b) && !copies.contains(&(copy, *b)));
            apart.extend(others.filter(|b| nearness(copy, *b) > nearness(a, *b)).flat_map(|b| [(a, b), (b, a)]));
        }

        let leaving: Vec<_> = stacks.iter().map(|stack| types(stack, may_leave)).collect();
        let arriving: Vec<_> = stacks.iter().map(|stack| types(stack, |change| change.action.creates())).collect();
        let mut sets = UnionFind::<usize>::new(stacks.len());
        for (a, b) in pairs().filter(|pair| !apart.contains(pair)) {
            if !leaving[a].is_disjoint(&arriving[b]) {
                sets.union(a.index(), b.index());
            }
        }
        Self { apart, environments: sets.into_labeling().into_iter().map(EnvironmentId).collect() }
    }

    /// Whether they are two environments, between which likeness proves nothing.
    pub(crate) fn are_apart(&self, a: StackId, b: StackId) -> bool {
        a != b && self.apart.contains(&(a, b))
    }

    pub(crate) fn exist(&self) -> bool {
        !self.apart.is_empty()
    }

    /// Two copies share one only where a third state gives objects to both, or takes from both.
    pub(crate) fn environment(&self, stack: StackId) -> EnvironmentId {
        self.environments[stack]
    }
}

/// The stacks that each root module serves, in order. A block that is written for one is read by all of them.
pub(crate) fn by_root_module(stacks: &[Stack]) -> Vec<Vec<StackId>> {
    let mut groups: Vec<Vec<StackId>> = Vec::new();
    for (id, stack) in StackId::enumerate(stacks) {
        match groups.iter_mut().find(|group| share_root_module(&stacks[group[0]], stack)) {
            Some(group) => group.push(id),
            None => groups.push(vec![id]),
        }
    }
    groups
}

/// Plan files of unrelated modules may lie in one folder, so the code must fit both.
fn share_root_module(a: &Stack, b: &Stack) -> bool {
    let outlines = [a, b].map(|stack| &stack.plan.configuration);
    a.real_folder == b.real_folder
        && ([a, b].iter().all(|stack| !stack.is_unread()) || !outlines[0].is_null() && outlines[0] == outlines[1])
}

/// Folders that were copied drift apart, while the two sides of a split have little in common. Half may be chance.
fn are_mostly_alike([a, b]: [&Declarations<'_>; 2], stacks: [&Stack; 2]) -> bool {
    let shared: Vec<_> = a.intersection(b).collect();
    let is_written_alike = |(path, resource): &&(Vec<Name>, &Resource)| {
        let [a, b] = stacks.map(|stack| outline_of(&stack.plan.configuration, path, resource));
        a == b
    };
    match (shared.len() * 2).cmp(&a.len().max(b.len())) {
        Ordering::Greater => true,
        Ordering::Equal => !shared.is_empty() && shared.iter().all(is_written_alike),
        Ordering::Less => false,
    }
}

fn words_of(label: &str) -> FxHashSet<&str> {
    label.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
}

fn may_leave(change: &Change) -> bool {
    change.action.destroys() || matches!(change.action, Action::Forget | Action::ForgetAndCreate)
}

fn types(stack: &Stack, is_wanted: impl Fn(&Change) -> bool) -> FxHashSet<&ResourceType> {
    stack.plan.changes.iter().filter(|change| is_wanted(change)).map(|change| change.address.resource_type()).collect()
}
