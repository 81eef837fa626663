//! The new references: which created instances each unknown value may come from.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{KindId, Model, New, NodeId, Nodes};
use crate::address::{InstanceKey, ModuleInstance};
use crate::config::{Part, Reference, Resolver, Source};
use crate::parallel;
use crate::slice::Slice;
use crate::stack::{ChangeId, StackId};
use crate::value::{AttributePath, Text, Value};

pub(crate) struct Link {
    pub(crate) path: AttributePath,
    /// The make-up of the value, if known.
    pub(super) parts: Box<[Part<New>]>,
    /// Known strings that the value is probably made of, where its make-up is not known.
    pub(super) words: Slice<Text>,
    /// Strings that the value spells out for sure, inside an encoded document.
    pub(crate) quoted: Slice<Text>,
    pub(super) targets: Slice<Target>,
    /// It goes through something that could not be read, so its targets are only a bound.
    pub(super) is_blind: bool,
}

/// The instances of one kind that a value may come from.
pub(super) struct Target {
    pub(super) kind: KindId,
    /// Only those of the kind that lack a settled object count.
    pub(super) ranges: Slice<Nodes>,
    pub(super) size: usize,
    /// The first few.
    pub(super) sample: Slice<New>,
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

    /// All the known text that the value is made of.
    pub(crate) fn known_text(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(Part::text).chain(&self.words).chain(&self.quoted).map(|text| &**text)
    }

    /// The instances that it refers to for sure, or as surely as the plan can show.
    pub(crate) fn parents(&self) -> impl Iterator<Item = New> {
        self.targets
            .iter()
            .filter(|target| target.size == 1 || self.is_exact())
            .flat_map(|target| target.sample.iter().copied())
    }

    /// The first few of each kind that it may refer to.
    pub(crate) fn possible_parents(&self) -> impl Iterator<Item = New> {
        self.targets.iter().flat_map(|target| target.sample.iter().copied())
    }
}

impl Target {
    pub(super) fn contains(&self, new: New) -> bool {
        self.ranges.iter().any(|range| range.contains(new))
    }
}

/// An attribute of a kind, in all its instances.
pub(super) type Column = (KindId, Text);

/// What the old code's references looked like, which bounds what may be guessed about the new ones.
#[derive(Default)]
struct OldReferences {
    parent_kinds: FxHashSet<KindId>,
    /// Some instance referred to a sibling of the parent that has its own key.
    crosses_keys: bool,
    /// Some instance inside a module referred to something outside it.
    leaves_module: bool,
}

impl Model<'_> {
    fn old_references(&self) -> FxHashMap<Column, OldReferences> {
        let mut columns: FxHashMap<Column, OldReferences> = FxHashMap::default();
        for node in self.nodes() {
            for mention in &node.mentions {
                let (own, parent) = (&node.change.address, &self[mention.parent]);
                let column = columns.entry((node.kind, mention.path.attribute_name())).or_default();
                let has_namesake = || {
                    self.find(parent.id.stack, &parent.change.address.family().instance(own.key.clone()))
                        .is_some_and(|found| self[found].change.is_stored())
                };
                column.parent_kinds.insert(parent.kind);
                column.crosses_keys = column.crosses_keys || own.key != parent.change.address.key && has_namesake();
                column.leaves_module |= !own.module.is_root() && !own.module.contains(&parent.change.address.module);
            }
        }
        columns
    }
}

/// The positions in the plan that a source names.
pub(super) fn explicit_range(source: &Source) -> Option<Range<usize>> {
    match source {
        Source::Instance(position) | Source::SameKey { instance: position, .. } => Some(*position..position + 1),
        Source::Family(range) => Some(range.clone()),
        Source::Local { .. } | Source::Word(_) | Source::Quoted(_) | Source::Opaque => None,
    }
}

pub(super) struct Linker {
    old_references: FxHashMap<Column, OldReferences>,
    /// For each kind, the sorted nodes that others can get an unknown value from.
    unsettled: Vec<Vec<NodeId>>,
    reaches: FxHashMap<(StackId, ModuleInstance), Vec<Nodes>>,
}

impl Linker {
    pub(super) fn new(
        model: &Model<'_>,
        resolvers: &mut [Resolver<'_>],
        references: &[(NodeId, Vec<Reference>)],
    ) -> Self {
        let find_unsettled = || {
            let mut unsettled: Vec<Vec<NodeId>> = vec![Vec::new(); model.kinds.len()];
            for node in model.ids().filter(|node| model[*node].has_unsettled_values()) {
                unsettled[model[node].kind.0].push(node);
            }
            unsettled
        };
        let (old_references, unsettled) = parallel::both(references.len(), || model.old_references(), find_unsettled);
        let mut linker = Self { old_references, unsettled, reaches: FxHashMap::default() };
        for (holder, references) in references {
            for source in references.iter().flat_map(|reference| &reference.sources) {
                if let Source::Local { module, .. } = source {
                    let stack = model[*holder].id.stack;
                    linker.find_reach(model, &mut resolvers[stack], stack, module);
                }
            }
        }
        linker
    }

    pub(super) fn link(&self, model: &Model<'_>, holder: NodeId, mut reference: Reference) -> Link {
        let (mut words, mut quoted) = (Vec::new(), Vec::new());
        for source in reference.sources.extract_if(.., |source| source.is_word()) {
            match source {
                Source::Word(word) => words.push(word),
                Source::Quoted(text) => quoted.push(text),
                _ => {}
            }
        }
        // An unread local could hold any word.
        if reference.sources.iter().any(|source| matches!(source, Source::Local { .. })) {
            words.clear();
        }
        let stack = model[holder].id.stack;
        let at = |position: usize| model.node_of(ChangeId { stack, position });
        let column = (model[holder].kind, reference.path.attribute_name());
        let mut ranges: Vec<(KindId, Nodes)> = Vec::new();
        let mut reach = Vec::new();
        let none = OldReferences::default();
        let old = self.old_references.get(&column).unwrap_or(&none);
        for source in &reference.sources {
            let range = match source {
                Source::SameKey { family, .. } if old.crosses_keys => Some(family.clone()),
                _ => explicit_range(source),
            };
            match (range, source) {
                (Some(range), _) => ranges.push((model[at(range.start)].kind, model.nodes_at(stack, range))),
                (None, Source::Local { module, .. }) => {
                    reach.extend_from_slice(&self.reaches[&(stack, module.clone())])
                }
                (None, _) => reach.push(model.in_stack(stack)),
            }
        }
        let is_by_key = |kind: KindId| {
            let is_keyed = |source: &Source| matches!(source, Source::SameKey { instance, .. } if model[at(*instance)].kind == kind);
            reference.sources.iter().any(is_keyed)
        };
        let has_explicit_sources = !ranges.is_empty();
        for kind in old.parent_kinds.iter().filter(|kind| !is_by_key(**kind)) {
            // A module's locals nearly always route its own resources, unless the old ones did not.
            let own = match reference.sources.as_slice() {
                [Source::Local { module, key }, ..] if !old.leaves_module && !has_explicit_sources => {
                    let key = if old.crosses_keys { &InstanceKey::None } else { key };
                    self.own_parents(model, holder, *kind, model.subtree(stack, module), key)
                }
                _ => None,
            };
            match own {
                Some(own) => ranges.push((*kind, own)),
                None => ranges.extend(reach.iter().map(|range| (*kind, range.clone()))),
            }
        }
        let part = |part: Part| match part {
            Part::Text(text) => Part::Text(text),
            Part::Attribute(position, path) => Part::Attribute(New(at(position)), path),
            Part::Gap => Part::Gap,
        };
        Link {
            path: reference.path,
            words: words.into(),
            quoted: quoted.into(),
            parts: reference.parts.into_iter().map(part).collect(),
            targets: self.targets(ranges, holder),
            is_blind: !reach.is_empty(),
        }
    }

    /// The module's own instances of a kind, or the one with the key if they are all of one resource.
    fn own_parents(
        &self,
        model: &Model<'_>,
        holder: NodeId,
        kind: KindId,
        module: Nodes,
        key: &InstanceKey,
    ) -> Option<Nodes> {
        let members = module.part_of(&self.unsettled[kind.0]);
        let (first, last) = (*members.iter().find(|member| **member != holder)?, *members.last()?);
        let is_one_resource = !key.is_none() && model[first].family == model[last].family;
        let keyed = model.find(model[holder].id.stack, &model.address(first).family().instance(key.clone()));
        Some(keyed.filter(|keyed| is_one_resource && *keyed != holder).map_or(module, Nodes::only))
    }

    fn targets(&self, mut ranges: Vec<(KindId, Nodes)>, holder: NodeId) -> Slice<Target> {
        ranges.sort_by_key(|(kind, range)| (*kind, range.start()));
        ranges.dedup_by(|(next_kind, Nodes(next)), (kind, Nodes(merged))| {
            let overlaps = next_kind == kind && next.start <= merged.end;
            merged.end = if overlaps { merged.end.max(next.end) } else { merged.end };
            overlaps
        });
        let target = |group: &[(KindId, Nodes)]| {
            let members = || group.iter().map(|(kind, range)| range.part_of(&self.unsettled[kind.0]));
            Target {
                kind: group[0].0,
                ranges: group.iter().map(|(_, range)| range.clone()).collect(),
                size: members()
                    .map(|members| members.len() - usize::from(members.binary_search(&holder).is_ok()))
                    .sum(),
                sample: members()
                    .flatten()
                    .copied()
                    .filter(|member| *member != holder)
                    .take(SAMPLE_SIZE)
                    .map(New)
                    .collect(),
            }
        };
        ranges.chunk_by(|a, b| a.0 == b.0).map(target).collect()
    }

    /// All that a local of the module can hold: the module's own resources, and what is passed in.
    fn find_reach(
        &mut self,
        model: &Model<'_>,
        resolver: &mut Resolver<'_>,
        stack: StackId,
        module: &ModuleInstance,
    ) -> Vec<Nodes> {
        let key = (stack, module.clone());
        if let Some(reach) = self.reaches.get(&key) {
            return reach.clone();
        }
        let mut reach = vec![model.subtree(stack, module)];
        for source in resolver.inputs(module).into_iter().filter(|source| !source.is_word()) {
            match (explicit_range(&source), source) {
                (Some(range), _) => reach.push(model.nodes_at(stack, range)),
                (None, Source::Local { module: other, .. }) if other.steps().len() >= module.steps().len() => {
                    reach.push(model.subtree(stack, &other))
                }
                (None, Source::Local { module: caller, .. }) => {
                    reach.extend(self.find_reach(model, resolver, stack, &caller))
                }
                (None, _) => reach.push(model.in_stack(stack)),
            }
        }
        self.reaches.insert(key, reach.clone());
        reach
    }
}
