//! Finds the updates and unchanged objects that may be part of a shift.
//!
//! The plan shows such an instance with the id of the object that is at its address now, and copies
//! that id into whatever refers to it. Those values are stale if the objects move, so they are turned
//! back into unknowns and references.

use rustc_hash::{FxHashMap, FxHashSet};

use super::mentions::Tokens;
use super::{Model, ModuleId, New, Node, NodeId, Old, Standing};
use crate::address::{InstanceAddress, InstanceKey, Resource};
use crate::catalog::CONVENTIONS;
use crate::config::{Reference, Resolver, Source};
use crate::plan::{Action, Change, Role};
use crate::stack::StackId;
use crate::value::{AttributePath, Text, Value};

/// How many references away from a shifted object others are taken to shift with it.
const MAX_DISTANCE: usize = 4;

impl<'a> Model<'a> {
    /// Makes the suspects [`Standing::Contested`], and returns the references behind their stale copies.
    pub(super) fn loosen_shifted(&mut self, resolvers: &mut [Resolver<'a>]) -> FxHashMap<NodeId, Vec<Reference>> {
        let mut references: FxHashMap<NodeId, Vec<Reference>> = FxHashMap::default();
        let mut fresh = self.suspects();
        for _ in 0..MAX_DISTANCE {
            if fresh.is_empty() {
                break;
            }
            for id in &fresh {
                let node = &mut self.nodes[*id];
                node.standing = Standing::Contested;
                node.after = without_inherited(node, &mut resolvers[node.id.stack]);
                node.canonical_after.take();
            }
            let tokens = Tokens::new(self, &fresh.iter().copied().map(Old).collect::<Vec<Old>>(), |old, name| {
                is_stale(&self[old], name, self.is_generated(old))
            });
            fresh.clear();
            for id in self.ids() {
                let found = self.take_stale_copies(id, &tokens, &mut resolvers[self.nodes[id].id.stack]);
                if !found.is_empty() {
                    fresh.extend(can_loosen(&self.nodes[id]).then_some(id));
                    references.entry(id).or_default().extend(found);
                }
            }
        }
        references
    }

    /// Updates that rename their object, and what lies in the same resized list or module as one, or serves one.
    fn suspects(&self) -> Vec<NodeId> {
        let mut changing = vec![0_usize; self.kinds.len()];
        for node in self.nodes().filter(|node| !matches!(node.change.action, Action::NoOp | Action::NotPlanned)) {
            changing[node.kind.0] += 1;
        }
        let is_renamed = |id: &NodeId| {
            let node = &self.nodes[*id];
            let is_changed =
                node.standing == Standing::Contested || can_loosen(node) && node.change.action == Action::Update;
            is_changed && changing[node.kind.0] > 1 && self.is_renamed_in_place(*id, self.is_in_resized_list(*id))
        };
        let renamed: FxHashSet<NodeId> = self.ids().filter(is_renamed).collect();
        let modules: FxHashSet<ModuleId> =
            renamed.iter().filter(|id| !self.address(**id).module.is_root()).map(|id| self.nodes[*id].module).collect();
        // Where one item leaves and another joins, the passwords show no change at all, and only their users do.
        let listed = renamed.iter().filter(|id| self.is_in_a_list(**id)).map(|id| &self[*id]);
        let used: FxHashSet<(StackId, &Resource)> =
            listed.flat_map(|node| node.change.dependencies.iter().map(|own| (node.id.stack, &own.resource))).collect();
        let is_used = |id: NodeId| {
            used.contains(&(self[id].id.stack, &self.address(id).resource))
                && self.is_generated(Old(id))
                && self.is_in_a_list(id)
        };
        let is_suspect = |id: &NodeId| {
            let node = &self.nodes[*id];
            can_loosen(node)
                && (renamed.contains(id)
                    || self.is_in_resized_list(*id)
                    || modules.contains(&node.module)
                    || is_used(*id))
        };
        let is_shifted = |id: &NodeId| !renamed.is_empty() && is_suspect(id);
        self.ids().filter(|id| is_shifted(id) || self.is_first_by_default(*id)).collect()
    }

    /// A password whose block gains a `count` of several. The engine puts it first, whichever item it was for.
    fn is_first_by_default(&self, id: NodeId) -> bool {
        let has_gained_count = |change: &Change| {
            let is_unkeyed = |own: &InstanceAddress| own.key.is_none() && own.family() == change.address.family();
            change.address.key == InstanceKey::Index(0) && change.previous_address.as_deref().is_some_and(is_unkeyed)
        };
        self.is_generated(Old(id))
            && has_gained_count(self[id].change)
            && can_loosen(&self[id])
            && self.is_in_resized_list(id)
    }

    fn is_renamed_in_place(&self, id: NodeId, in_resized_list: bool) -> bool {
        let (kind, old, new) = (self.kind_of(id), self.old_value(Old(id)), self.new_value(New(id)));
        let differs =
            |path: &AttributePath| new.at(path).is_known() && !new.at(path).is_null() && old.at(path) != new.at(path);
        if kind.identity.iter().chain(kind.anchors().iter().flatten()).chain(&CONVENTIONS.names).any(differs)
            || differs(&CONVENTIONS.generated_name.prefix)
        {
            return true;
        }
        in_resized_list
            && !kind.has_identity()
            && new.entries().iter().any(|(name, value)| value.is_known() && old.get(name) != value)
    }

    fn take_stale_copies(&mut self, id: NodeId, tokens: &Tokens, resolver: &mut Resolver<'a>) -> Vec<Reference> {
        let node = &self.nodes[id];
        let mut references = Vec::new();
        for (name, value) in node.after.entries() {
            let mut mentions = tokens.mentions(Some(Old(id)), name, value, &|_| true);
            mentions.retain(|mention| self[mention.parent].id.stack == node.id.stack);
            if mentions.is_empty() || !(is_block(value) || resolver.configures(node.id.position, node.own_name(name))) {
                continue;
            }
            for at_leaf in mentions.chunk_by(|a, b| a.path == b.path) {
                let sources =
                    at_leaf.iter().map(|mention| Source::Instance(self[mention.parent].id.position)).collect();
                references.push(Reference { path: at_leaf[0].path.clone(), parts: Vec::new(), sources });
            }
        }
        let node = &mut self.nodes[id];
        for reference in &references {
            node.after = node.after.with(reference.path.steps(), Value::Unknown);
            node.canonical_after.take();
        }
        references
    }
}

fn is_block(value: &Value) -> bool {
    value.items().first().is_some_and(|item| !item.entries().is_empty())
}

fn can_loosen(node: &Node<'_>) -> bool {
    node.standing == Standing::Fixed
        && node.change.role == Role::Current
        && matches!(node.change.action, Action::NoOp | Action::Update)
}

/// What the code does not set, and the plan does not change, comes from the object at the address.
fn without_inherited<'a>(node: &Node<'a>, resolver: &mut Resolver<'a>) -> Value {
    let attribute = |(name, value): &(Text, Value)| {
        let is_inherited = node.before.get(name) == value
            && (&**name == "id"
                || is_block(value)
                    && value.items()[0].entries().iter().any(|(key, _)| CONVENTIONS.holds_a_handle(key))
                || node.block.is_some_and(|block| block.sets(name).is_none())
                || !resolver.configures(node.id.position, node.own_name(name)));
        (name.clone(), if is_inherited { Value::Unknown } else { value.clone() })
    };
    Value::map(node.after.entries().iter().map(attribute).collect())
}

/// An id that merely repeats a configured name is copied by name, and is not stale.
fn is_stale(node: &Node<'_>, attribute: &Text, is_generated: bool) -> bool {
    let value = node.before.get(attribute);
    let repeats_configured =
        || node.before.entries().iter().any(|(name, other)| other == value && !node.after.get(name).is_unknown());
    let is_telling = value
        .as_str()
        .is_some_and(|text| text.len() >= 8 && (is_generated || text.contains(|c: char| c.is_ascii_digit())));
    is_telling
        && node.after.get(attribute).is_unknown()
        && node.change.after.get(attribute) == value
        && !repeats_configured()
}
