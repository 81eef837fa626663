//! Builds the dependency graph on both sides: links for the new instances, mentions for the old objects.

use rustc_hash::{FxHashMap, FxHashSet};

use super::links::{Column, Linker, explicit_range};
use super::mentions::Tokens;
use super::{KindId, Link, Model, New, Node, Old, Standing};
use crate::address::InstanceKey;
use crate::config::{Part, Reference, Resolver, Source};
use crate::value::{AttributePath, Step, Text, Value};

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
        let mut linker = Linker::new(self, resolvers);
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
                    .filter(|source| !source.is_word())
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
