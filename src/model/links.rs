//! The new references: which created instances each unknown value may come from.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{KindId, Model, New};
use crate::address::{InstanceKey, ModuleInstance};
use crate::config::{Part, Reference, Resolver, Source};
use crate::stack::StackId;
use crate::value::{AttributePath, Text, Value};

pub(crate) struct Link {
    pub(crate) path: AttributePath,
    /// The make-up of the value, if known. Positions are node indexes.
    pub(super) parts: Vec<Part>,
    /// Known strings that the value is probably made of, where its make-up is not known.
    pub(super) words: Vec<Text>,
    pub(super) targets: Vec<Target>,
    /// It goes through something that could not be read, so its targets are only a bound.
    pub(super) is_blind: bool,
}

/// The instances of one kind that a value may come from.
pub(super) struct Target {
    pub(super) kind: KindId,
    /// Node indexes; only those of the kind that lack a settled object count.
    pub(super) ranges: Vec<Range<usize>>,
    pub(super) size: usize,
    /// The first few.
    pub(super) sample: Vec<New>,
}

const SAMPLE_SIZE: usize = 16;

impl Link {
    pub(crate) fn is_exact(&self) -> bool {
        !self.parts.is_empty() && !self.parts.iter().any(|part| matches!(part, Part::Gap))
    }

    /// Whether an old value holds any of the words, if there are any.
    pub(super) fn has_word_in(&self, held: &Value) -> Option<bool> {
        let held = held.as_str().filter(|_| !self.words.is_empty())?.to_lowercase();
        Some(self.words.iter().any(|word| held.contains(&word.to_lowercase())))
    }

    /// The instances that it refers to for sure, or as surely as the plan can show.
    pub(crate) fn parents(&self) -> impl Iterator<Item = New> {
        self.targets
            .iter()
            .filter(|target| target.size == 1 || self.is_exact())
            .flat_map(|target| target.sample.iter().copied())
    }
}

impl Target {
    pub(super) fn contains(&self, new: New) -> bool {
        self.ranges.iter().any(|range| range.contains(&new.0))
    }
}

/// An attribute of a kind, in all its instances.
pub(super) type Column = (KindId, Text);

/// What the old code's references looked like, which bounds what may be guessed about the new ones.
#[derive(Default)]
struct Habits {
    parent_kinds: FxHashSet<KindId>,
    /// Some instance referred to a sibling of the parent that has its own key.
    crosses_keys: bool,
    /// Some instance inside a module referred to something outside it.
    leaves_module: bool,
}

impl Model<'_> {
    fn habits(&self) -> FxHashMap<Column, Habits> {
        let mut habits: FxHashMap<Column, Habits> = FxHashMap::default();
        for node in &self.nodes {
            for mention in &node.mentions {
                let (own, parent) = (&node.change.address, &self.nodes[mention.parent.0]);
                let habit = habits.entry((node.kind, mention.path.attribute().into())).or_default();
                let has_namesake = || {
                    self.find(parent.id.stack, &parent.change.address.family().instance(own.key.clone()))
                        .is_some_and(|found| self.nodes[found].change.is_stored())
                };
                habit.parent_kinds.insert(parent.kind);
                habit.crosses_keys = habit.crosses_keys || own.key != parent.change.address.key && has_namesake();
                habit.leaves_module |= !own.module.contains(&parent.change.address.module);
            }
        }
        habits
    }
}

pub(super) fn explicit_range(source: &Source) -> Option<Range<usize>> {
    match source {
        Source::Instance(position) | Source::SameKey { instance: position, .. } => Some(*position..position + 1),
        Source::Family(range) => Some(range.clone()),
        Source::Local { .. } | Source::Word(_) | Source::Opaque => None,
    }
}

pub(super) struct Linker<'r, 'a> {
    resolvers: &'r mut [Resolver<'a>],
    habits: FxHashMap<Column, Habits>,
    /// For each kind, the sorted nodes that others can get an unknown value from.
    unsettled: Vec<Vec<usize>>,
    reaches: FxHashMap<(StackId, ModuleInstance), Vec<Range<usize>>>,
}

impl<'r, 'a> Linker<'r, 'a> {
    pub(super) fn new(model: &Model<'a>, resolvers: &'r mut [Resolver<'a>]) -> Self {
        let mut unsettled: Vec<Vec<usize>> = vec![Vec::new(); model.kinds.len()];
        for (index, node) in model.nodes.iter().enumerate().filter(|(_, node)| node.has_unsettled_values()) {
            unsettled[node.kind.0].push(index);
        }
        Self { resolvers, habits: model.habits(), unsettled, reaches: FxHashMap::default() }
    }

    pub(super) fn link(&mut self, model: &Model<'a>, index: usize, mut reference: Reference) -> Link {
        let words = reference.sources.extract_if(.., |source| source.is_word());
        let mut words: Vec<Text> =
            words.filter_map(|word| if let Source::Word(word) = word { Some(word) } else { None }).collect();
        // An unread local could hold any word.
        if reference.sources.iter().any(|source| matches!(source, Source::Local { .. })) {
            words.clear();
        }
        let node = &model.nodes[index];
        let (stack, offset) = (node.id.stack, model.offsets[node.id.stack]);
        let no_habits = Habits::default();
        let column = (node.kind, Text::from(reference.path.attribute()));
        let mut ranges: Vec<(KindId, Range<usize>)> = Vec::new();
        let mut reach = Vec::new();
        for source in &reference.sources {
            let crosses_keys = self.habits.get(&column).is_some_and(|habits| habits.crosses_keys);
            let range = match source {
                Source::SameKey { family, .. } if crosses_keys => Some(family.clone()),
                _ => explicit_range(source),
            };
            match (range, source) {
                (Some(range), _) => {
                    ranges.push((model.nodes[offset + range.start].kind, offset + range.start..offset + range.end))
                }
                (None, Source::Local { module, .. }) => reach.extend(self.reach(model, stack, module)),
                (None, _) => reach.push(model.stack_range(stack)),
            }
        }
        let habits = self.habits.get(&column).unwrap_or(&no_habits);
        let is_by_key = |kind: KindId| {
            let mut keyed = reference.sources.iter().filter_map(|source| {
                if let Source::SameKey { instance, .. } = source { Some(offset + instance) } else { None }
            });
            keyed.any(|instance| model.nodes[instance].kind == kind)
        };
        let has_explicit_sources = !ranges.is_empty();
        for kind in habits.parent_kinds.iter().filter(|kind| !is_by_key(**kind)) {
            // A module's locals nearly always route its own resources, unless the old ones did not.
            let own = match reference.sources.as_slice() {
                [Source::Local { module, key }, ..] if !habits.leaves_module && !has_explicit_sources => {
                    let key = if habits.crosses_keys { &InstanceKey::None } else { key };
                    self.own_parents(model, index, *kind, model.subtree(stack, module), key)
                }
                _ => None,
            };
            match own {
                Some(own) => ranges.push((*kind, own)),
                None => ranges.extend(reach.iter().map(|range| (*kind, range.clone()))),
            }
        }
        let shifted = |part: Part| {
            if let Part::Attribute(position, path) = part { Part::Attribute(offset + position, path) } else { part }
        };
        Link {
            path: reference.path,
            words,
            parts: reference.parts.into_iter().map(shifted).collect(),
            targets: self.targets(ranges, index),
            is_blind: !reach.is_empty(),
        }
    }

    /// The module's own instances of a kind, or the one with the key if they are all of one resource.
    fn own_parents(
        &self,
        model: &Model<'a>,
        holder: usize,
        kind: KindId,
        module: Range<usize>,
        key: &InstanceKey,
    ) -> Option<Range<usize>> {
        let members = self.members(kind, &module);
        let (first, last) = (*members.iter().find(|member| **member != holder)?, *members.last()?);
        let is_one_resource = !key.is_none() && model.nodes[first].family == model.nodes[last].family;
        let keyed = model.find(model.nodes[holder].id.stack, &model.address(first).family().instance(key.clone()));
        Some(keyed.filter(|keyed| is_one_resource && *keyed != holder).map_or(module, |keyed| keyed..keyed + 1))
    }

    fn members(&self, kind: KindId, range: &Range<usize>) -> &[usize] {
        let all = &self.unsettled[kind.0];
        &all[all.partition_point(|index| *index < range.start)..all.partition_point(|index| *index < range.end)]
    }

    fn targets(&self, mut ranges: Vec<(KindId, Range<usize>)>, holder: usize) -> Vec<Target> {
        ranges.sort_by_key(|(kind, range)| (*kind, range.start));
        ranges.dedup_by(|next, merged| {
            let overlaps = next.0 == merged.0 && next.1.start <= merged.1.end;
            merged.1.end = if overlaps { merged.1.end.max(next.1.end) } else { merged.1.end };
            overlaps
        });
        let target = |group: &[(KindId, Range<usize>)]| {
            let members = || group.iter().map(|(kind, range)| self.members(*kind, range));
            Target {
                kind: group[0].0,
                ranges: group.iter().map(|(_, range)| range.clone()).collect(),
                size: members()
                    .map(|members| members.len() - usize::from(members.binary_search(&holder).is_ok()))
                    .sum(),
                sample: members()
                    .flatten()
                    .filter(|member| **member != holder)
                    .take(SAMPLE_SIZE)
                    .map(|member| New(*member))
                    .collect(),
            }
        };
        ranges.chunk_by(|a, b| a.0 == b.0).map(target).collect()
    }

    /// All that a local of the module can hold: the module's own resources, and what is passed in.
    fn reach(&mut self, model: &Model<'a>, stack: StackId, module: &ModuleInstance) -> Vec<Range<usize>> {
        let key = (stack, module.clone());
        if let Some(reach) = self.reaches.get(&key) {
            return reach.clone();
        }
        let (mut reach, offset) = (vec![model.subtree(stack, module)], model.offsets[stack]);
        for source in self.resolvers[stack].inputs(module).into_iter().filter(|source| !source.is_word()) {
            match (explicit_range(&source), source) {
                (Some(range), _) => reach.push(offset + range.start..offset + range.end),
                (None, Source::Local { module: other, .. }) if other.steps().len() >= module.steps().len() => {
                    reach.push(model.subtree(stack, &other))
                }
                (None, Source::Local { module: caller, .. }) => reach.extend(self.reach(model, stack, &caller)),
                (None, _) => reach.push(model.stack_range(stack)),
            }
        }
        self.reaches.insert(key, reach.clone());
        reach
    }
}
