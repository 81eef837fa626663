//! Builds the dependency graph on both sides: links for the new instances, mentions for the old objects.

use rustc_hash::{FxHashMap, FxHashSet};

use super::links::{Column, Linker, explicit_range};
use super::mentions::{Mention, Tokens};
use super::{KindId, Link, Model, New, Node, NodeId, Old, Standing};
use crate::address::InstanceKey;
use crate::catalog::CONVENTIONS;
use crate::config::{Part, Reference, Resolver, Source};
use crate::parallel;
use crate::stack::ChangeId;
use crate::value::{AttributePath, Step, Text, Value};

impl<'a> Model<'a> {
    /// `stale` are the references behind values that only hold as long as nothing moves.
    pub(super) fn link(&mut self, resolvers: &mut [Resolver<'a>], stale: FxHashMap<NodeId, Vec<Reference>>) {
        let references = self.references(stale);
        if references.is_empty() {
            return;
        }
        self.find_mentions(&references);
        let linker = Linker::new(self, resolvers, &references);
        let links: Vec<(NodeId, Box<[Link]>)> = parallel::into_map(references, |(id, references)| {
            (id, references.into_iter().map(|reference| linker.link(self, id, reference)).collect())
        });
        let dependants =
            links.iter().flat_map(|(id, links)| links.iter().flat_map(Link::parents).map(|parent| (parent, New(*id))));
        self.new_dependants = dependants.collect();
        for (id, links) in links {
            self.nodes[id].links = links;
            self.nodes[id].canonical_after.take();
        }
    }

    /// The nodes that have any, in order.
    fn references(&self, mut stale: FxHashMap<NodeId, Vec<Reference>>) -> Vec<(NodeId, Vec<Reference>)> {
        let desired: Vec<NodeId> = self.ids().filter(|id| self[*id].change.is_desired()).collect();
        let of_part = |part: &[NodeId]| {
            let mut resolvers = super::resolvers(self.stacks);
            let found = self
                .with_values_at_hand(part)
                .map(|id| (id, self.references_of(&self[id], &mut resolvers[self[id].id.stack])));
            found.filter(|(_, references)| !references.is_empty()).collect::<Vec<_>>()
        };
        let mut all: Vec<_> = parallel::chunks(&desired, of_part).into_iter().flatten().collect();
        for (id, references) in &mut all {
            references.splice(..0, stale.remove(id).unwrap_or_default());
        }
        all.extend(stale);
        all.sort_by_key(|(id, _)| *id);
        all
    }

    fn references_of(&self, node: &Node<'a>, resolver: &mut Resolver<'a>) -> Vec<Reference> {
        let mut references = resolver.references(node.id.position);
        let has_files = self.has_files(node);
        for (name, value) in node.change.after.entries().iter().filter(|(_, value)| !has_files && !value.is_known()) {
            // The outline hides dynamic blocks, and some plans have no outline at all.
            let is_hidden = match node.block {
                Some(block) => !value.is_unknown() && block.sets(name) != Some(true),
                None => {
                    CONVENTIONS.holds_a_handle(name)
                        || self.kinds[node.kind.0].identity.iter().any(|path| path.attribute() == &**name)
                }
            };
            if is_hidden {
                let path = AttributePath::of_attribute(name);
                references.push(Reference {
                    path,
                    parts: Vec::new(),
                    sources: vec![
                        Source::Local { module: node.change.address.module.clone(), key: InstanceKey::None },
                        Source::Opaque,
                    ],
                });
            }
        }
        for reference in &mut references {
            reference.path = narrowed_to_only_unknown(&node.after, node.model_path(&reference.path));
        }
        references.shrink_to_fit();
        references
    }

    fn find_mentions(&mut self, references: &[(NodeId, Vec<Reference>)]) {
        let references_at = |id: NodeId| {
            references.binary_search_by_key(&id, |(own, _)| *own).map_or(&[][..], |found| &references[found].1)
        };
        // For each linked column, the kinds that it refers to; `None` stands for any.
        let mut columns: FxHashMap<Column, FxHashSet<Option<KindId>>> = FxHashMap::default();
        let mut outputs: FxHashSet<Column> = FxHashSet::default();
        for (id, references) in references {
            let node = &self[*id];
            let kind_at = |position: usize| self[self.node_of(ChangeId { position, ..node.id })].kind;
            for reference in references {
                let kinds = reference
                    .sources
                    .iter()
                    .filter(|source| !source.is_word())
                    .map(|source| explicit_range(source).map(|range| kind_at(range.start)));
                columns.entry((node.kind, reference.path.attribute_name())).or_default().extend(kinds);
                for part in &reference.parts {
                    if let Part::Attribute(position, path) = part {
                        outputs.insert((kind_at(*position), path.attribute_name()));
                    }
                }
            }
        }
        let ids: Vec<NodeId> = self.ids().collect();
        let computed_in = |part: &[NodeId]| {
            let mut computed: FxHashSet<(KindId, &Text)> = FxHashSet::default();
            for (id, node) in
                self.with_values_at_hand(part).map(|id| (id, &self[id])).filter(|(_, node)| node.has_unsettled_values())
            {
                let is_copied = |name: &str| references_at(id).iter().any(|own| own.path.attribute() == name);
                for (name, _) in node.after.entries().iter().filter(|(_, value)| value.is_unknown()) {
                    if !computed.contains(&(node.kind, name)) && !is_copied(name) {
                        computed.insert((node.kind, name));
                    }
                }
            }
            computed
        };
        outputs
            .extend(parallel::chunks(&ids, computed_in).into_iter().flatten().map(|(kind, name)| (kind, name.clone())));
        let wanted: FxHashSet<Option<KindId>> = columns.values().flatten().copied().collect();
        let is_parent = |node: &Node<'_>| {
            node.standing != Standing::Aside && (wanted.contains(&None) || wanted.contains(&Some(node.kind)))
        };
        let parents = parallel::filter_map(&ids, |id| is_parent(&self[*id]).then_some(Old(*id)));
        let tokens = Tokens::new(self, &parents, |old, name| {
            CONVENTIONS.handles.contains(name) || outputs.contains(&(self[old].kind, name.clone()))
        });
        let holders: FxHashSet<KindId> = columns.keys().map(|(kind, _)| *kind).collect();
        let found = parallel::filter_map(&ids, |id| {
            let node = &self[*id];
            if !holders.contains(&node.kind) || node.standing == Standing::Fixed && references_at(*id).is_empty() {
                return None;
            }
            let is_near = self.is_near(node.id.stack);
            let mentions = node.before.entries().iter().filter_map(|(name, value)| {
                let kinds = columns.get(&(node.kind, name.clone()))?;
                let is_wanted = |kind| kinds.contains(&None) && is_near(kind) || kinds.contains(&Some(kind));
                Some(tokens.mentions(Some(Old(*id)), name, value, &is_wanted))
            });
            Some((Old(*id), mentions.flatten().collect::<Box<[Mention]>>())).filter(|(_, all)| !all.is_empty())
        });
        self.old_dependants =
            found.iter().flat_map(|(old, mentions)| mentions.iter().map(|mention| (mention.parent, *old))).collect();
        found.into_iter().for_each(|(old, mentions)| self.nodes[old].mentions = mentions);
    }
}

impl Node<'_> {
    /// Whether others can get an unknown value from it.
    pub(super) fn has_unsettled_values(&self) -> bool {
        self.change.is_desired() && (self.standing != Standing::Fixed || !self.after.is_known())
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
