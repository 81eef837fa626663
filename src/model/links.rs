//! The new references: which created instances each unknown value may come from.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::mentions::Tokens;
use super::{KindId, Model, New, Node, Old, Standing};
use crate::address::ModuleInstance;
use crate::config::{Part, Reference, Resolver, Source};
use crate::value::{AttributePath, Step, Text, Value};

pub(crate) struct Link {
    pub(crate) path: AttributePath,
    /// The exact make-up of the value, if known. Positions are node indexes.
    pub(super) parts: Vec<Part>,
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
        !self.parts.is_empty()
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
type Column = (KindId, Text);

/// What the old code's references looked like, which bounds what may be guessed about the new ones.
#[derive(Default)]
struct Habits {
    parent_kinds: FxHashSet<KindId>,
    /// Some instance referred to a sibling of the parent that has its own key.
    crosses_keys: bool,
    /// Some instance inside a module referred to something outside it.
    leaves_module: bool,
}

impl<'a> Model<'a> {
    pub(super) fn link(&mut self, resolvers: &mut [Resolver<'a>], mut references: FxHashMap<usize, Vec<Reference>>) {
        for (index, node) in self.nodes.iter().enumerate().filter(|(_, node)| node.change.is_desired()) {
            let found = self.references_of(node, &mut resolvers[node.id.stack]);
            if !found.is_empty() {
                references.entry(index).or_default().extend(found);
            }
        }
        if references.is_empty() {
            return;
        }
        self.find_mentions(&references);
        let habits = self.habits();
        let mut unsettled: Vec<Vec<usize>> = vec![Vec::new(); self.kinds.len()];
        for (index, node) in self.nodes.iter().enumerate().filter(|(_, node)| node.has_unsettled_values()) {
            unsettled[node.kind.0].push(index);
        }
        let mut linker = Linker { resolvers, habits, unsettled, reaches: FxHashMap::default() };
        for index in 0..self.nodes.len() {
            let Some(references) = references.remove(&index) else { continue };
            let links: Vec<Link> =
                references.into_iter().map(|reference| linker.link(self, index, reference)).collect();
            for parent in links.iter().flat_map(Link::parents) {
                let dependants = self.new_dependants.entry(parent).or_default();
                if dependants.last() != Some(&New(index)) {
                    dependants.push(New(index));
                }
            }
            self.nodes[index].links = links;
            self.nodes[index].canonical_after.take();
        }
    }

    fn references_of(&self, node: &Node<'a>, resolver: &mut Resolver<'a>) -> Vec<Reference> {
        let mut references = resolver.references(node.id.position);
        let has_files = self.stacks[node.id.stack]
            .configuration
            .module(&node.change.address.module)
            .is_some_and(|module| module.folder.is_some());
        for (name, value) in node.change.after.entries().iter().filter(|(_, value)| !has_files && !value.is_known()) {
            // The outline hides dynamic blocks, and some plans have no outline at all.
            let is_hidden = match node.block {
                Some(block) => !value.is_unknown() && block.sets(name) != Some(true),
                None => {
                    name.ends_with("_id")
                        || name.ends_with("_arn")
                        || self.kinds[node.kind.0].identity.iter().any(|path| path.attribute() == &**name)
                }
            };
            if is_hidden {
                let path = [Step::Key(name.clone())].into_iter().collect();
                references.push(Reference {
                    path,
                    parts: Vec::new(),
                    sources: vec![Source::Local(node.change.address.module.clone()), Source::Opaque],
                });
            }
        }
        for reference in &mut references {
            reference.path = narrowed_to_only_unknown(&node.after, node.model_path(&reference.path));
        }
        references
    }

    fn find_mentions(&mut self, references: &FxHashMap<usize, Vec<Reference>>) {
        // For each linked column, the kinds that it refers to; `None` stands for any.
        let mut columns: FxHashMap<Column, FxHashSet<Option<KindId>>> = FxHashMap::default();
        let mut outputs: FxHashSet<Column> = FxHashSet::default();
        for (index, references) in references {
            let (node, offset) = (&self.nodes[*index], self.offsets[self.nodes[*index].id.stack]);
            for reference in references {
                let kinds = reference
                    .sources
                    .iter()
                    .map(|source| explicit_range(source).map(|range| self.nodes[offset + range.start].kind));
                columns.entry((node.kind, reference.path.attribute().into())).or_default().extend(kinds);
                for part in &reference.parts {
                    if let Part::Attribute(position, path) = part {
                        outputs.insert((self.nodes[offset + position].kind, path.attribute().into()));
                    }
                }
            }
        }
        for (index, node) in self.nodes.iter().enumerate().filter(|(_, node)| node.has_unsettled_values()) {
            let is_copied = |name: &Text| {
                references.get(&index).is_some_and(|own| own.iter().any(|own| own.path.attribute() == &**name))
            };
            let computed = node.after.entries().iter().filter(|(name, value)| value.is_unknown() && !is_copied(name));
            outputs.extend(computed.map(|(name, _)| (node.kind, name.clone())));
        }
        let wanted: FxHashSet<Option<KindId>> = columns.values().flatten().copied().collect();
        let is_parent = |node: &Node<'_>| {
            node.standing != Standing::Aside && (wanted.contains(&None) || wanted.contains(&Some(node.kind)))
        };
        let parents = (0..self.nodes.len()).filter(|index| is_parent(&self.nodes[*index])).map(Old);
        let tokens = Tokens::new(self, parents, |old, name| {
            matches!(&**name, "id" | "arn") || outputs.contains(&(self.nodes[old.0].kind, name.clone()))
        });
        for (index, node) in self.nodes.iter_mut().enumerate() {
            if node.standing == Standing::Fixed && !references.contains_key(&index) {
                continue;
            }
            for (name, value) in node.before.entries() {
                if let Some(kinds) = columns.get(&(node.kind, name.clone())) {
                    node.mentions.extend(tokens.mentions(Old(index), name, value, &|kind| {
                        kinds.contains(&None) || kinds.contains(&Some(kind))
                    }));
                }
            }
            for mention in &node.mentions {
                let dependants = self.old_dependants.entry(mention.parent).or_default();
                if dependants.last() != Some(&Old(index)) {
                    dependants.push(Old(index));
                }
            }
        }
    }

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

impl Node<'_> {
    /// Whether others can get an unknown value from it.
    fn has_unsettled_values(&self) -> bool {
        self.change.is_desired() && (self.standing != Standing::Fixed || !self.after.is_known())
    }
}

fn explicit_range(source: &Source) -> Option<Range<usize>> {
    match source {
        Source::Instance(position) | Source::SameKey { instance: position, .. } => Some(*position..position + 1),
        Source::Family(range) => Some(range.clone()),
        Source::Local(_) | Source::Opaque => None,
    }
}

fn narrowed_to_only_unknown(after: &Value, mut path: AttributePath) -> AttributePath {
    loop {
        let value = after.at(&path);
        let mut unknown = value.entries().iter().filter(|(_, member)| !member.is_known());
        path = match (unknown.next(), unknown.next(), value.items()) {
            (Some((key, _)), None, _) => path.child(Step::Key(key.clone())),
            (None, _, [_]) => path.child(Step::Index(0)),
            _ => return path,
        };
    }
}

struct Linker<'r, 'a> {
    resolvers: &'r mut [Resolver<'a>],
    habits: FxHashMap<Column, Habits>,
    /// For each kind, the sorted nodes that others can get an unknown value from.
    unsettled: Vec<Vec<usize>>,
    reaches: FxHashMap<(usize, ModuleInstance), Vec<Range<usize>>>,
}

impl<'a> Linker<'_, 'a> {
    fn link(&mut self, model: &Model<'a>, index: usize, reference: Reference) -> Link {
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
                (None, Source::Local(module)) => reach.extend(self.reach(model, stack, module)),
                (None, _) => reach.push(model.stack_range(stack)),
            }
        }
        let habits = self.habits.get(&column).unwrap_or(&no_habits);
        for kind in &habits.parent_kinds {
            // A module's locals nearly always route its own resources, unless the old ones did not.
            let own = match reference.sources.as_slice() {
                [Source::Local(module), ..] if !habits.leaves_module && ranges.is_empty() => {
                    Some(subtree(model, stack, module))
                }
                _ => None,
            };
            match own.filter(|own| self.members(*kind, own).iter().any(|member| *member != index)) {
                Some(own) => ranges.push((*kind, own)),
                None => ranges.extend(reach.iter().map(|range| (*kind, range.clone()))),
            }
        }
        let shifted = |part: Part| {
            if let Part::Attribute(position, path) = part { Part::Attribute(offset + position, path) } else { part }
        };
        Link {
            path: reference.path,
            parts: reference.parts.into_iter().map(shifted).collect(),
            targets: self.targets(ranges, index),
            is_blind: !reach.is_empty(),
        }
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
    fn reach(&mut self, model: &Model<'a>, stack: usize, module: &ModuleInstance) -> Vec<Range<usize>> {
        let key = (stack, module.clone());
        if let Some(reach) = self.reaches.get(&key) {
            return reach.clone();
        }
        let (mut reach, offset) = (vec![subtree(model, stack, module)], model.offsets[stack]);
        for source in self.resolvers[stack].inputs(module) {
            match (explicit_range(&source), source) {
                (Some(range), _) => reach.push(offset + range.start..offset + range.end),
                (None, Source::Local(other)) if other.steps().len() >= module.steps().len() => {
                    reach.push(subtree(model, stack, &other))
                }
                (None, Source::Local(caller)) => reach.extend(self.reach(model, stack, &caller)),
                (None, _) => reach.push(model.stack_range(stack)),
            }
        }
        self.reaches.insert(key, reach.clone());
        reach
    }
}

fn subtree(model: &Model<'_>, stack: usize, module: &ModuleInstance) -> Range<usize> {
    let changes = &model.stacks[stack].plan.changes;
    let start = changes.partition_point(|change| change.address.module < *module);
    let length = changes[start..].partition_point(|change| module.contains(&change.address.module));
    model.offsets[stack] + start..model.offsets[stack] + start + length
}
