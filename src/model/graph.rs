//! Builds the dependency graph on both sides: links for the new instances, mentions for the old objects.

use rustc_hash::{FxHashMap, FxHashSet};

use super::links::{Column, Linker, explicit_range};
use super::mentions::Tokens;
use super::{KindId, Link, Model, New, Node, NodeId, Old, Standing};
use crate::address::InstanceKey;
use crate::catalog::CONVENTIONS;
use crate::config::{Part, Reference, Resolver, Source};
use crate::stack::ChangeId;
use crate::value::{AttributePath, Step, Text, Value};

impl<'a> Model<'a> {
    pub(super) fn link(&mut self, resolvers: &mut [Resolver<'a>], mut references: FxHashMap<NodeId, Vec<Reference>>) {
        for id in self.ids().filter(|id| self[*id].change.is_desired()) {
            let node = &self[id];
            let found = self.references_of(node, &mut resolvers[node.id.stack]);
            if !found.is_empty() {
                references.entry(id).or_default().extend(found);
            }
        }
        if references.is_empty() {
            return;
        }
        self.find_mentions(&references);
        let mut linker = Linker::new(self, resolvers);
        for id in self.ids() {
            let Some(references) = references.remove(&id) else { continue };
            let links: Vec<Link> = references.into_iter().map(|reference| linker.link(self, id, reference)).collect();
            for parent in links.iter().flat_map(Link::parents) {
                let dependants = self.new_dependants.entry(parent).or_default();
                if dependants.last() != Some(&New(id)) {
                    dependants.push(New(id));
                }
            }
            self.nodes[id].links = links;
            self.nodes[id].canonical_after.take();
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
        references
    }

    fn find_mentions(&mut self, references: &FxHashMap<NodeId, Vec<Reference>>) {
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
                columns.entry((node.kind, reference.path.attribute().into())).or_default().extend(kinds);
                for part in &reference.parts {
                    if let Part::Attribute(position, path) = part {
                        outputs.insert((kind_at(*position), path.attribute().into()));
                    }
                }
            }
        }
        for id in self.ids().filter(|id| self[*id].has_unsettled_values()) {
            let node = &self[id];
            let is_copied = |name: &Text| {
                references.get(&id).is_some_and(|own| own.iter().any(|own| own.path.attribute() == &**name))
            };
            let computed = node.after.entries().iter().filter(|(name, value)| value.is_unknown() && !is_copied(name));
            outputs.extend(computed.map(|(name, _)| (node.kind, name.clone())));
        }
        let wanted: FxHashSet<Option<KindId>> = columns.values().flatten().copied().collect();
        let is_parent = |node: &Node<'_>| {
            node.standing != Standing::Aside && (wanted.contains(&None) || wanted.contains(&Some(node.kind)))
        };
        let parents = self.ids().filter(|id| is_parent(&self.nodes[*id])).map(Old);
        let tokens = Tokens::new(self, parents, |old, name| {
            CONVENTIONS.handles.contains(name) || outputs.contains(&(self[old].kind, name.clone()))
        });
        for id in self.ids() {
            let node = &mut self.nodes[id];
            if node.standing == Standing::Fixed && !references.contains_key(&id) {
                continue;
            }
            let environment = self.kinds[node.kind.0].environment;
            for (name, value) in node.before.entries() {
                if let Some(kinds) = columns.get(&(node.kind, name.clone())) {
                    node.mentions.extend(tokens.mentions(Some(Old(id)), name, value, &|kind| {
                        kinds.contains(&None) && self.kinds[kind.0].environment == environment
                            || kinds.contains(&Some(kind))
                    }));
                }
            }
            for mention in &node.mentions {
                let dependants = self.old_dependants.entry(mention.parent).or_default();
                if dependants.last() != Some(&Old(id)) {
                    dependants.push(Old(id));
                }
            }
        }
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
